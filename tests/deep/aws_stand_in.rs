//! Answers as botocore's models say that AWS does, with one object on each page.

use crate::lab::SECRET;
use crate::server::{Reply, Request};

/// The action, its service, the largest page, and the elements down to an object's name.
const ACTIONS: &str = "\
DescribeCacheParameterGroups elasticache 100 CacheParameterGroups CacheParameterGroup CacheParameterGroupName
DescribeCacheSubnetGroups elasticache 100 CacheSubnetGroups CacheSubnetGroup CacheSubnetGroupName
DescribeDBParameterGroups rds 100 DBParameterGroups DBParameterGroup DBParameterGroupName
DescribeDBSubnetGroups rds 100 DBSubnetGroups DBSubnetGroup DBSubnetGroupName
DescribeEgressOnlyInternetGateways ec2 255 egressOnlyInternetGatewaySet item egressOnlyInternetGatewayId
DescribeImages ec2 0 imagesSet item imageId
DescribeInstances ec2 1000 reservationSet item instancesSet item instanceId
DescribeInternetGateways ec2 1000 internetGatewaySet item internetGatewayId
DescribeKeyPairs ec2 0 keySet item keyName
DescribeNatGateways ec2 1000 natGatewaySet item natGatewayId
DescribeNetworkInterfaces ec2 1000 networkInterfaceSet item networkInterfaceId
DescribeOptionGroups rds 100 OptionGroupsList OptionGroup OptionGroupName
DescribeRouteTables ec2 100 routeTableSet item routeTableId
DescribeSecurityGroups ec2 1000 securityGroupInfo item groupId
DescribeSubnets ec2 1000 subnetSet item subnetId
DescribeVpcPeeringConnections ec2 1000 vpcPeeringConnectionSet item vpcPeeringConnectionId
ListInstanceProfiles iam 1000 InstanceProfiles member InstanceProfileName";

/// It ends each page token, which must survive both XML and a form.
const TOKEN_END: &str = "+/=&";

/// Who signed a request, and for where.
#[derive(Debug, PartialEq)]
pub(crate) struct Scope<'a> {
    pub access_key: &'a str,
    pub region: &'a str,
    pub service: &'a str,
}

pub(crate) fn scope(request: &Request) -> Scope<'_> {
    let credential = request.header("authorization").split("Credential=").last();
    let parts = Vec::from_iter(credential.unwrap().split('/'));
    Scope { access_key: parts[0], region: parts[2], service: parts[3] }
}

/// An account that has one object of each kind, called `present`.
pub(crate) fn simple(request: &Request) -> Reply {
    answer(request, &["present"])
}

/// An account whose objects of every kind are `names`. Its ID is all ones for a role, and all nines
/// for a user.
pub(crate) fn answer(request: &Request, names: &[&str]) -> Reply {
    let action = request.parameter("Action");
    if action.starts_with("AssumeRole") {
        return assume_role(request);
    }
    if action == "GetCallerIdentity" {
        let account = if scope(request).access_key.starts_with("ASIA") { "1" } else { "9" };
        return success(action, true, &nest(&["Account"], &account.repeat(12)));
    }
    let may_hide = matches!(action, "DescribeInstances" | "DescribeNetworkInterfaces");
    assert_eq!(request.parameter("IncludeManagedResources"), if may_hide { "true" } else { "" });
    let mut rows = ACTIONS.lines().map(|row| Vec::from_iter(row.split(' ')));
    let row = rows.find(|row| row[0] == action).unwrap();
    let (service, largest, elements) = (row[1], row[2].parse().unwrap(), &row[3..]);
    let (version, size, token) = match service {
        "ec2" => ("2016-11-15", "MaxResults", "NextToken"),
        "iam" => ("2010-05-08", "MaxItems", "Marker"),
        "rds" => ("2014-10-31", "MaxRecords", "Marker"),
        _ => ("2015-02-02", "MaxRecords", "Marker"),
    };
    assert_eq!(request.parameter("Version"), version);
    assert_eq!(scope(request).service, service);
    assert!(request.parameter(size).parse().unwrap_or(0) <= largest);

    let by_name =
        |parameter, absent| match names.iter().find(|n| **n == request.parameter(parameter)) {
            Some(name) => Ok((vec![*name], None)),
            None => Err(error("400", absent)),
        };
    let page = match action {
        "DescribeImages" => by_name("ImageId.1", "InvalidAMIID.NotFound"),
        "DescribeOptionGroups" => by_name("OptionGroupName", "OptionGroupNotFoundFault"),
        "DescribeKeyPairs" => Ok((names.to_vec(), None)),
        _ => {
            let start = request.parameter(token).strip_suffix(TOKEN_END);
            let start = start.map_or(0, |start| start.parse().unwrap());
            let next = (start + 1 < names.len()).then(|| format!("{}{TOKEN_END}", start + 1));
            Ok((vec![names[start]], next))
        }
    };
    let (names, next) = match page {
        Ok(page) => page,
        Err(reply) => return reply,
    };
    let items: String = names.iter().map(|name| nest(&elements[1..], &escape(name))).collect();
    let mut body = nest(&elements[..1], &items);
    if service == "iam" {
        body += &nest(&["IsTruncated"], &next.is_some().to_string());
    }
    if let Some(next) = next {
        let element = if service == "ec2" { "nextToken" } else { "Marker" };
        body += &nest(&[element], &escape(&next));
    }
    success(action, service != "ec2", &body)
}

/// Its message echoes a secret, as AWS's does after a wrong signature.
pub(crate) fn error(status: &'static str, code: &str) -> Reply {
    let error = format!("<Code>{code}</Code><Message>The token was {SECRET}</Message>");
    Reply(status, nest(&["ErrorResponse", "Error"], &error))
}

/// The role `NAME` gets the access key `ASIANAME`.
fn assume_role(request: &Request) -> Reply {
    let (role, name) = request.parameter("RoleArn").split_once(":role/").unwrap();
    let account = role.rsplit(':').next().unwrap();
    let body = format!(
        "<Credentials><AccessKeyId>ASIA{name}</AccessKeyId>\
         <SecretAccessKey>{SECRET}</SecretAccessKey><SessionToken>{name}-{SECRET}</SessionToken>\
         <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>\
         <AssumedRoleUser><AssumedRoleId>AROA:rlint</AssumedRoleId>\
         <Arn>arn:aws:sts::{account}:assumed-role/{name}/rlint</Arn></AssumedRoleUser>"
    );
    success(request.parameter("Action"), true, &body)
}

fn success(action: &str, is_wrapped: bool, body: &str) -> Reply {
    let body = if is_wrapped { &nest(&[&format!("{action}Result")], body) } else { body };
    let namespace = "xmlns=\"https://aws.invalid/doc/\"";
    Reply("200", format!("<{action}Response {namespace}>\n{body}\n</{action}Response>"))
}

fn nest(elements: &[&str], inner: &str) -> String {
    (elements.iter().rev()).fold(inner.into(), |inner, e| format!("<{e}>{inner}</{e}>"))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
}
