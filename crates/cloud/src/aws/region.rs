//! Region names, and the hosts that they lead to.

use std::sync::LazyLock;

use regex::Regex;

use super::operations::Service;
use crate::common::failure::Failure;

/// A name that is safe to put in a host name. It keeps out `s3-us-west-2` too, under which
/// anyone could own a host.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Region(String);

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^([a-z]{2}|eusc)(-[a-z]+){1,2}-[0-9]+$").expect("the pattern is valid")
});

struct Partition {
    /// How the names of its regions start.
    prefix: &'static str,
    domain: &'static str,
    /// The region that global services are signed for.
    home: &'static str,
    sign_in_domain: &'static str,
}

const PARTITIONS: [Partition; 8] = [
    partition("cn-", "amazonaws.com.cn", "cn-north-1", "amazonaws.cn"),
    partition("eusc-", "amazonaws.eu", "eusc-de-east-1", "amazonaws-eusc.eu"),
    partition("eu-isoe-", "cloud.adc-e.uk", "eu-isoe-west-1", "csphome.adc-e.uk"),
    partition("us-gov-", "amazonaws.com", "us-gov-west-1", "amazonaws-us-gov.com"),
    partition("us-iso-", "c2s.ic.gov", "us-iso-east-1", "c2shome.ic.gov"),
    partition("us-isob-", "sc2s.sgov.gov", "us-isob-east-1", "sc2shome.sgov.gov"),
    partition("us-isof-", "csp.hci.ic.gov", "us-isof-south-1", "csphome.hci.ic.gov"),
    partition("", "amazonaws.com", "us-east-1", "aws.amazon.com"),
];

const fn partition(
    prefix: &'static str,
    domain: &'static str,
    home: &'static str,
    sign_in_domain: &'static str,
) -> Partition {
    Partition { prefix, domain, home, sign_in_domain }
}

impl Region {
    pub(crate) fn parse(name: &str) -> Result<Self, Failure> {
        if !NAME.is_match(name) {
            return Err(Failure::invalid(name, "an AWS region"));
        }
        Ok(Self(name.into()))
    }

    /// For a name that no message may show, as from a credentials file. `origin` stands for it.
    pub(crate) fn parse_unquoted(name: &str, origin: &str) -> Result<Self, Failure> {
        let refusal = |_| Failure::new(format!("{origin} is not an AWS region"), "Correct it");
        Self::parse(name).map_err(refusal)
    }

    pub(crate) fn for_sdk(&self) -> aws_config::Region {
        aws_config::Region::new(self.0.clone())
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The region in which `service` answers for this one.
    pub(crate) fn serving(&self, service: &Service) -> Self {
        if service.is_global { Self(self.partition().home.into()) } else { self.clone() }
    }

    /// The endpoint of `service` in a region that [`Self::serving`] gave.
    pub(crate) fn endpoint(&self, service: &Service) -> String {
        let (name, domain) = (service.name, self.partition().domain);
        match (service.is_global, self.as_str()) {
            (true, "us-east-1") => format!("https://{name}.{domain}"),
            (true, "us-gov-west-1") => format!("https://{name}.us-gov.{domain}"),
            (_, region) => format!("https://{name}.{region}.{domain}"),
        }
    }

    pub(crate) fn sign_in_endpoint(&self) -> String {
        format!("https://{}.signin.{}", self.0, self.partition().sign_in_domain)
    }

    fn partition(&self) -> &'static Partition {
        let found = PARTITIONS.iter().find(|p| self.0.starts_with(p.prefix));
        found.expect("the last prefix is empty")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::aws::operations::Operation;

    #[test]
    fn only_region_names_parse() {
        let others = [
            "",
            "us-east",
            "US-EAST-1",
            "us-east-1\n",
            "us-east-1a",
            "us-east-1.example.invalid",
            "example.invalid/us-east-1",
            "us-east-1@example.invalid",
            "us-east-1:8080",
            "us-east-1#",
            "s3-us-west-2",
            "compute-1",
            "us-east-１",
        ];
        for name in others {
            assert!(Region::parse(name).is_err(), "{name}");
        }
    }

    #[test]
    fn each_partition_has_its_hosts() {
        let (ec2, iam) = ("DescribeSubnets", "ListInstanceProfiles");
        let cases = [
            (ec2, "us-east-1", "ec2.us-east-1.amazonaws.com"),
            (ec2, "us-gov-east-1", "ec2.us-gov-east-1.amazonaws.com"),
            (ec2, "cn-north-1", "ec2.cn-north-1.amazonaws.com.cn"),
            (ec2, "eusc-de-east-1", "ec2.eusc-de-east-1.amazonaws.eu"),
            (iam, "ap-northeast-1", "iam.amazonaws.com"),
            (iam, "us-gov-east-1", "iam.us-gov.amazonaws.com"),
            (iam, "cn-northwest-1", "iam.cn-north-1.amazonaws.com.cn"),
            (iam, "us-iso-west-1", "iam.us-iso-east-1.c2s.ic.gov"),
        ];
        for (action, region, host) in cases {
            let service = Operation::named(action).unwrap().service;
            let region = Region::parse(region).unwrap().serving(service);
            assert_eq!(region.endpoint(service), format!("https://{host}"));
        }
    }
}
