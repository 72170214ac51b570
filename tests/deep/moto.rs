//! The AWS rules against moto, whose idea of the APIs and of signatures is independent of ours.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, Write};

use reqwest::blocking::Client;

use crate::aws_stand_in::simple;
use crate::lab::{INSTANCE, Lab, SECRET};
use crate::rules::assert_each_rule;

const URL_VARIABLE: &str = "RLINT_TEST_MOTO_URL";
const REQUIRED_VARIABLE: &str = "RLINT_TEST_REQUIRE_MOTO";

/// Each line creates an object: the operation that finds it (or any label), the service, the
/// element that names it, and the request, in which `{LABEL}` is an earlier object's name.
const OBJECTS: &str = "\
Vpc ec2 vpcId CreateVpc&CidrBlock=10.0.0.0/16
Peer ec2 vpcId CreateVpc&CidrBlock=10.1.0.0/16
DescribeSubnets ec2 subnetId CreateSubnet&VpcId={Vpc}&CidrBlock=10.0.0.0/24
DescribeSecurityGroups ec2 groupId CreateSecurityGroup&VpcId={Vpc}&GroupName=web&GroupDescription=web
DescribeImages ec2 imageId RegisterImage&Name=web
DescribeInstances ec2 instanceId RunInstances&ImageId={DescribeImages}&MinCount=1&MaxCount=1
DescribeKeyPairs ec2 keyName CreateKeyPair&KeyName=deployer&KeyType=ed25519
DescribeInternetGateways ec2 internetGatewayId CreateInternetGateway
DescribeEgressOnlyInternetGateways ec2 egressOnlyInternetGatewayId CreateEgressOnlyInternetGateway&VpcId={Vpc}
DescribeNatGateways ec2 natGatewayId CreateNatGateway&SubnetId={DescribeSubnets}&ConnectivityType=private
DescribeNetworkInterfaces ec2 networkInterfaceId CreateNetworkInterface&SubnetId={DescribeSubnets}
DescribeRouteTables ec2 routeTableId CreateRouteTable&VpcId={Vpc}
DescribeVpcPeeringConnections ec2 vpcPeeringConnectionId CreateVpcPeeringConnection&VpcId={Vpc}&PeerVpcId={Peer}
ListInstanceProfiles iam Arn CreateInstanceProfile&InstanceProfileName=web
DescribeDBSubnetGroups rds DBSubnetGroupName CreateDBSubnetGroup&DBSubnetGroupName=data&DBSubnetGroupDescription=d&SubnetIds.SubnetIdentifier.1={DescribeSubnets}
DescribeDBParameterGroups rds DBParameterGroupName CreateDBParameterGroup&DBParameterGroupName=tuned&DBParameterGroupFamily=mysql8.0&Description=d
DescribeOptionGroups rds OptionGroupName CreateOptionGroup&OptionGroupName=audit&EngineName=mysql&MajorEngineVersion=8.0&OptionGroupDescription=d
DescribeCacheSubnetGroups elasticache CacheSubnetGroupName CreateCacheSubnetGroup&CacheSubnetGroupName=cache&CacheSubnetGroupDescription=d&SubnetIds.SubnetIdentifier.1={DescribeSubnets}
User iam UserName CreateUser&UserName=lint";

struct Moto {
    url: String,
    client: Client,
}

impl Moto {
    fn find() -> Option<Self> {
        let url = env::var(URL_VARIABLE).ok()?;
        assert!(url.starts_with("http://127.0.0.1:"), "moto must be on loopback");
        rlint::tls::install_provider();
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(None);
        let client = client.build().unwrap();
        Some(Self { url, client })
    }

    /// Unless signatures are checked, moto reads only the service and region of one.
    #[track_caller]
    fn post(&self, path: &str, service: &str, body: String) -> String {
        let scope = format!("test/20260101/eu-west-1/{service}/aws4_request");
        let signature = format!("AWS4-HMAC-SHA256 Credential={scope}, Signature=0");
        let mut request = self.client.post(format!("{}/{path}", self.url)).body(body);
        if path.is_empty() {
            request = (request.header("authorization", signature))
                .header("content-type", "application/x-www-form-urlencoded");
        }
        let response = request.send().unwrap();
        let (status, text) = (response.status(), response.text().unwrap());
        assert!(status.is_success(), "{text}");
        text
    }

    #[track_caller]
    fn call(&self, service: &str, action: &str) -> String {
        self.post("", service, format!("Action={action}"))
    }

    /// From now on, signatures and IAM policies count, or no longer do.
    fn authenticate(&self, on: bool) {
        let unchecked_requests = if on { "0" } else { "inf" };
        self.post("moto-api/reset-auth", "", unchecked_requests.into());
    }

    /// Their names, by label.
    fn create_objects(&self) -> BTreeMap<&'static str, String> {
        let mut names = BTreeMap::<_, String>::new();
        for line in OBJECTS.lines() {
            let [label, service, name, action] = Vec::from_iter(line.split(' '))[..] else {
                panic!("{line}")
            };
            let fill = |text: String, (label, name)| text.replace(&format!("{{{label}}}"), name);
            let known = names.iter().map(|(label, name)| (label, name.as_str()));
            let created = self.call(service, &known.fold(action.into(), fill));
            names.insert(label, element(&created, name));
        }
        names
    }

    fn allow_the_documented_policy(&self) {
        let page = include_str!("../../docs/deep-check.md");
        let policy = page.split("```json").nth(1).unwrap().split("```").next();
        let policy: String = form_urlencoded::byte_serialize(policy.unwrap().as_bytes()).collect();
        let action = format!("PutUserPolicy&UserName=lint&PolicyName=lint&PolicyDocument={policy}");
        self.call("iam", &action);
    }
}

fn element(xml: &str, name: &str) -> String {
    let document = roxmltree::Document::parse(xml).unwrap();
    let found = document.descendants().find(|node| node.has_tag_name(name));
    found.and_then(|node| node.text()).expect(xml).into()
}

/// It is one test because moto's state, and whether it authenticates, is global.
#[test]
fn rules_roles_signatures_and_the_documented_policy() {
    let Some(moto) = Moto::find() else {
        assert!(env::var_os(REQUIRED_VARIABLE).is_none(), "{URL_VARIABLE} is not set");
        // Unlike `eprintln!`, this is shown for a test that passes.
        let left_out = "LEFT OUT: moto::rules_roles_signatures_and_the_documented_policy";
        return writeln!(io::stderr(), "{left_out} needs {URL_VARIABLE}").unwrap();
    };
    moto.authenticate(false);
    moto.post("moto-api/reset", "", String::new());
    let names = moto.create_objects();
    let mut lab = Lab::aws("", simple);
    lab.set("AWS_ENDPOINT_URL", &moto.url).set("RLINT_DEEP_CHECK_TIMEOUT", "300");

    // Another account lacks the subnet.
    lab.repository.write("main.tf", INSTANCE.replace("present", &names["DescribeSubnets"]));
    lab.assert_clean();
    lab.configure_aws("assume_role { role_arn = \"arn:aws:iam::222222222222:role/lint\" }");
    assert_eq!(lab.lint().places(), ["main.tf:1"]);
    lab.configure_aws("");

    let key = moto.call("iam", "CreateAccessKey&UserName=lint");
    lab.unset("AWS_SESSION_TOKEN")
        .set("AWS_ACCESS_KEY_ID", &element(&key, "AccessKeyId"))
        .set("AWS_SECRET_ACCESS_KEY", &element(&key, "SecretAccessKey"));
    moto.authenticate(true);
    lab.assert_fails(&["denied"]);

    moto.authenticate(false);
    moto.allow_the_documented_policy();
    moto.authenticate(true);
    // It lacks DescribeCacheParameterGroups, which two rules use.
    assert_eq!(assert_each_rule(&lab, |operation| names.get(operation).cloned()), 27);

    lab.repository.write("main.tf", INSTANCE);
    lab.set("AWS_SECRET_ACCESS_KEY", SECRET).assert_fails(&["not valid"]);
    moto.authenticate(false);
}
