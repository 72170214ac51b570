//! The operations that a guest may name, as botocore's API models describe them.

pub(crate) struct Service {
    /// In host names, signatures and IAM actions.
    pub name: &'static str,
    pub version: &'static str,
    pub endpoint_variable: &'static str,
    /// Whether one endpoint serves a whole partition.
    pub is_global: bool,
    ignores_case: bool,
    /// The parameter for the size of a page.
    pub size_parameter: &'static str,
    /// The parameter that asks for the next page, and the element that gives its value.
    pub token_parameter: &'static str,
    pub token_element: &'static str,
}

pub(crate) struct Operation {
    pub service: &'static Service,
    pub action: &'static str,
    /// The paths of the elements that name an object, from inside the result.
    pub paths: &'static [&'static str],
    /// The largest that the API allows.
    pub page_size: Option<u16>,
    pub by_name: Option<ByName>,
    /// Whether the account's settings can hide the objects that AWS services manage.
    pub may_hide_managed: bool,
}

/// How to ask about one object.
pub(crate) struct ByName {
    pub parameter: &'static str,
    /// The start of the error codes which say that there is no such object.
    pub absent: &'static str,
}

const EC2: Service = Service {
    name: "ec2",
    version: "2016-11-15",
    endpoint_variable: "AWS_ENDPOINT_URL_EC2",
    is_global: false,
    ignores_case: false,
    size_parameter: "MaxResults",
    token_parameter: "NextToken",
    token_element: "nextToken",
};

const RDS: Service = Service {
    name: "rds",
    version: "2014-10-31",
    endpoint_variable: "AWS_ENDPOINT_URL_RDS",
    is_global: false,
    ignores_case: true,
    size_parameter: "MaxRecords",
    token_parameter: "Marker",
    token_element: "Marker",
};

const ELASTICACHE: Service = Service {
    name: "elasticache",
    version: "2015-02-02",
    endpoint_variable: "AWS_ENDPOINT_URL_ELASTICACHE",
    ..RDS
};

const IAM: Service = Service {
    name: "iam",
    version: "2010-05-08",
    endpoint_variable: "AWS_ENDPOINT_URL_IAM",
    is_global: true,
    size_parameter: "MaxItems",
    ..RDS
};

#[rustfmt::skip]
static OPERATIONS: [Operation; 17] = [
    EC2.operation("DescribeEgressOnlyInternetGateways", &["egressOnlyInternetGatewaySet/item/egressOnlyInternetGatewayId"]).paged(255),
    // There are too many public images to list, and one bad ID fails a request for several.
    EC2.operation("DescribeImages", &["imagesSet/item/imageId"]).by_name("ImageId.1", "InvalidAMIID."),
    EC2.operation("DescribeInstances", &["reservationSet/item/instancesSet/item/instanceId"]).paged(1000).hiding_managed(),
    EC2.operation("DescribeInternetGateways", &["internetGatewaySet/item/internetGatewayId"]).paged(1000),
    EC2.operation("DescribeKeyPairs", &["keySet/item/keyName"]),
    EC2.operation("DescribeNatGateways", &["natGatewaySet/item/natGatewayId"]).paged(1000),
    EC2.operation("DescribeNetworkInterfaces", &["networkInterfaceSet/item/networkInterfaceId"]).paged(1000).hiding_managed(),
    EC2.operation("DescribeRouteTables", &["routeTableSet/item/routeTableId"]).paged(100),
    EC2.operation("DescribeSecurityGroups", &["securityGroupInfo/item/groupId"]).paged(1000),
    EC2.operation("DescribeSubnets", &["subnetSet/item/subnetId"]).paged(1000),
    EC2.operation("DescribeVpcPeeringConnections", &["vpcPeeringConnectionSet/item/vpcPeeringConnectionId"]).paged(1000),
    ELASTICACHE.operation("DescribeCacheParameterGroups", &["CacheParameterGroups/CacheParameterGroup/CacheParameterGroupName"]).paged(100),
    ELASTICACHE.operation("DescribeCacheSubnetGroups", &["CacheSubnetGroups/CacheSubnetGroup/CacheSubnetGroupName"]).paged(100),
    // A launch configuration takes the name or the ARN.
    IAM.operation("ListInstanceProfiles", &["InstanceProfiles/member/InstanceProfileName", "InstanceProfiles/member/Arn"]).paged(1000),
    RDS.operation("DescribeDBParameterGroups", &["DBParameterGroups/DBParameterGroup/DBParameterGroupName"]).paged(100),
    RDS.operation("DescribeDBSubnetGroups", &["DBSubnetGroups/DBSubnetGroup/DBSubnetGroupName"]).paged(100),
    RDS.operation("DescribeOptionGroups", &["OptionGroupsList/OptionGroup/OptionGroupName"]).by_name("OptionGroupName", "OptionGroupNotFoundFault"),
];

impl Service {
    const fn operation(
        &'static self,
        action: &'static str,
        paths: &'static [&'static str],
    ) -> Operation {
        Operation {
            service: self,
            action,
            paths,
            page_size: None,
            by_name: None,
            may_hide_managed: false,
        }
    }

    /// The spelling in which names are compared.
    pub(crate) fn normalize(&self, name: &str) -> String {
        if self.ignores_case { name.to_ascii_lowercase() } else { name.into() }
    }
}

impl Operation {
    pub(crate) fn named(action: &str) -> Option<&'static Self> {
        OPERATIONS.iter().find(|known| known.action == action)
    }

    /// Its name in an IAM policy.
    pub(crate) fn permission(&self) -> String {
        format!("{}:{}", self.service.name, self.action)
    }

    const fn paged(mut self, size: u16) -> Self {
        self.page_size = Some(size);
        self
    }

    const fn hiding_managed(mut self) -> Self {
        self.may_hide_managed = true;
        self
    }

    const fn by_name(mut self, parameter: &'static str, absent: &'static str) -> Self {
        self.by_name = Some(ByName { parameter, absent });
        self
    }
}

#[test]
fn the_documented_policy_allows_exactly_these() {
    let page = include_str!("../../../../docs/deep-check.md");
    let policy = page.split("```json").nth(1).unwrap().split("```").next();
    let policy: serde_json::Value = serde_json::from_str(policy.unwrap()).unwrap();
    let permissions = Vec::from_iter(OPERATIONS.iter().map(Operation::permission));
    assert_eq!(policy["Statement"][0]["Action"], serde_json::json!(permissions));
}
