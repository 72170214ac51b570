use std::collections::BTreeMap;

use rlint_sdk::schema::TypeKind::{Data, Ephemeral, Provider, Resource};
use terraform::value::Type;

use super::Deprecations::{OfFirstRelease, OfLastRelease};
use super::record::{Field, Types};
use super::*;
use crate::model::Syntax;

const KINDS: [TypeKind; 4] = [Provider, Resource, Data, Ephemeral];

fn major(source: &str, number: u64) -> &'static Major {
    find(source).unwrap().major(number).unwrap()
}

fn resource(source: &str, number: u64, name: &str) -> Shape {
    major(source, number).shape(Resource, name, OfLastRelease).unwrap().unwrap()
}

#[test]
fn a_source_matches_in_any_case_and_on_either_registry() {
    let address = |source| find(source).map(|provider| provider.address);
    for source in ["aws", "HashiCorp/AWS", "registry.opentofu.org/hashicorp/aws"] {
        assert_eq!(address(source), Some("hashicorp/aws"));
    }
    assert_eq!(address("Registry.Terraform.io/DataDog/datadog"), Some("datadog/datadog"));
    assert_eq!(address("acme/aws"), None);
    assert_eq!(address("example.com/hashicorp/aws"), None);
}

#[test]
fn every_major_unpacks() {
    for provider in providers() {
        for major in provider.majors {
            let label = format!("{} {}", provider.address, major.number);
            let own_blocks: Vec<_> = major.type_names(Provider).unwrap().collect();
            assert_eq!(own_blocks, [provider.name()], "{label}");
            for kind in KINDS {
                let names: Vec<_> = major.type_names(kind).unwrap().collect();
                assert!(names.is_sorted(), "{label}");
                for name in names.iter().step_by(97).chain(names.last()) {
                    let shape = major.shape(kind, name, OfLastRelease);
                    assert!(matches!(shape, Ok(Some(_))), "{label}: {name}");
                }
            }
        }
    }
}

#[test]
fn each_major_has_its_own_names() {
    let has = |number, name| resource("aws", number, "aws_eip").members.contains_key(name);
    assert!(has(5, "vpc") && !has(5, "region"));
    assert!(!has(6, "vpc") && has(6, "region"));
    assert_eq!(major("aws", 4).has(Data, "aws_subnet_ids"), Ok(true));
    assert_eq!(major("aws", 5).has(Data, "aws_subnet_ids"), Ok(false));
    assert_eq!(major("aws", 4).has(Resource, "aws_subnet_ids"), Ok(false));
}

#[test]
fn a_member_keeps_what_the_provider_says_of_it() {
    let members = resource("aws", 6, "aws_db_instance").members;
    assert_eq!(members["instance_class"].least, 1);
    assert_eq!(members["port"].ty, Some(Type::Number));
    assert!(members["arn"].read_only && members["password"].sensitive);
    assert_eq!(members["s3_import"].syntax, Syntax::Block);
    assert_eq!(members["s3_import"].most, Some(1));
    let ingress = &resource("aws", 6, "aws_security_group").members["ingress"];
    assert!(ingress.syntax == Syntax::Either && ingress.ty.is_some());
}

#[test]
fn a_deprecation_during_a_major_is_not_its_first_releases() {
    let vpc = |number, deprecations| {
        let shape = major("aws", number).shape(Resource, "aws_eip", deprecations);
        let vpc = shape.unwrap().unwrap().members.remove("vpc").unwrap();
        (vpc.deprecated, vpc.replacement)
    };
    assert_eq!(vpc(4, OfLastRelease), (false, None));
    assert_eq!(vpc(5, OfLastRelease), (true, Some("domain".into())));

    let name = |deprecations| {
        let shape = major("aws", 4).shape(Resource, "aws_vpc", deprecations).unwrap().unwrap();
        shape.members["enable_classiclink"].deprecated
    };
    assert!(name(OfLastRelease) && !name(OfFirstRelease));
}

#[test]
fn what_no_source_vouches_for_is_open() {
    let acl = resource("aws", 6, "aws_wafv2_web_acl");
    let rule = &acl.members["rule"].inner.as_ref().unwrap().1;
    assert!(!rule.open && rule.members["statement"].inner.as_ref().unwrap().1.open);
    assert!(major("aws", 6).lists_all(Ephemeral) && major("google-beta", 6).lists_all(Resource));
    assert!(!major("google-beta", 6).lists_all(Ephemeral));
}

#[test]
fn backports_are_in_their_major() {
    assert_eq!(major("aws", 3).has(Resource, "aws_s3_bucket_versioning"), Ok(true));
    for source in ["google", "google-beta"] {
        let bucket = resource(source, 4, "google_storage_bucket");
        assert!(bucket.members.contains_key("soft_delete_policy"));
        assert!(!bucket.members.contains_key("terraform_labels"));
    }
}

/// Two majors, whose types are too large to share a chunk.
fn sample() -> BTreeMap<u64, Types> {
    let types = |major: u64| {
        let bodies = ["a", "b", "c"].into_iter().skip(major as usize).map(|name| {
            let field = |at| (format!("{name}{major}{}", "_".repeat(at)), Field::default());
            let body = Body { fields: (0..190).map(field).collect(), ..Body::default() };
            ((Resource, name.to_owned()), body)
        });
        (major, Types { bodies: bodies.collect(), lists_ephemeral: false })
    };
    [types(0), types(1)].into()
}

#[test]
fn damage_gives_an_error_and_never_a_wrong_schema() {
    let sample = sample();
    let bytes = pack(&sample).unwrap();
    let read_all = |bytes: Vec<u8>| {
        let pack = Pack::new("acme/pantry", bytes.leak());
        for (&major, types) in &sample {
            for ((kind, name), body) in &types.bodies {
                assert_eq!(pack.body(major, *kind, name)?.as_ref(), Some(body));
            }
        }
        assert_eq!(pack.body(1, Resource, "a")?, None);
        pack.has(u64::MAX, Resource, "a")
    };
    assert_eq!(read_all(bytes.clone()), Ok(false));

    for at in (0..bytes.len()).step_by(23) {
        let error = read_all(bytes[..at].to_vec()).unwrap_err();
        assert!(error.to_string().starts_with("the schemas of acme/pantry inside this program"));
        let mut changed = bytes.clone();
        changed[at] ^= 0x55;
        assert_ne!(read_all(changed), Ok(true));
    }
}

#[test]
fn a_major_that_cannot_be_stored_is_refused() {
    assert!(pack(&[(64, Types::default())].into()).unwrap_err().contains("too high"));
}
