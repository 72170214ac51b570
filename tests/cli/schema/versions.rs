use super::check;

const REFUSED: &str = r#"
resource "aws_lake" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type] there is no resource type `aws_lake`
"#;
const PASSED_OVER: &str = "resource \"aws_lake\" \"a\" {}\n";
const CALL: &str = "module \"next\" { source = \"./next\" }\n";

fn requiring(entry: &str) -> String {
    format!("terraform {{\n  required_providers {{\n    aws = {entry}\n  }}\n}}\n")
}

fn locking(version: &str) -> String {
    format!("provider \"registry.opentofu.org/hashicorp/aws\" {{\n  version = {version:?}\n}}\n")
}

#[test]
fn the_source_and_the_constraint_decide() {
    for (entry, main) in [
        (r#"{ source = "Registry.Terraform.io/HashiCorp/AWS" }"#, REFUSED),
        (r#"{ version = ">= 2" }"#, REFUSED),
        (r#"{ source = "mirror.example.com/hashicorp/aws" }"#, PASSED_OVER),
        (r#""~> 2.7""#, PASSED_OVER),
        (r#"{ version = "latest" }"#, PASSED_OVER),
        ("{ version = \"~> 2.7\", }}\n# broken", PASSED_OVER),
    ] {
        check(&[("main.tf", main), ("versions.tf", &requiring(entry))], &[]);
    }
}

#[test]
fn the_lock_file_comes_before_constraints() {
    let versions = requiring(r#"">= 2""#);
    for (locked, main) in [("6.1.0", REFUSED), ("5.9.0", PASSED_OVER), ("6.900.0", PASSED_OVER)] {
        let lock = (".terraform.lock.hcl", &*locking(locked));
        check(&[("main.tf", main), ("versions.tf", &versions), lock], &[]);
    }
}

#[test]
fn a_caller_in_the_run_holds_all_beneath_it() {
    let (old, lock) = (locking("4.0.0"), locking("6.0.0"));
    check(
        &[
            ("main.tf", CALL),
            (".terraform.lock.hcl", &old),
            ("next/call.tf", CALL),
            ("next/main.tf", REFUSED),
            ("next/.terraform.lock.hcl", &lock),
            ("next/next/main.tf", PASSED_OVER),
            ("apart/main.tf", REFUSED),
        ],
        &["."],
    );
}

#[test]
fn an_ignore_is_not_unused_where_a_caller_silences_its_rule() {
    let ignore = "# tflint-ignore: aws_unknown_argument\nresource \"aws_vpc\" \"a\" {}";
    let old = requiring(r#""< 3""#);
    let files = [("main.tf", CALL), ("versions.tf", &old), ("next/main.tf", ignore)];
    let repository = crate::repository::Repository::new(&files);
    let rules = ["--only=terraform_unused_ignore", "--only=aws_unknown_argument"];
    let places = |top| repository.lint(&[super::CLOUDS[0], rules[0], rules[1], top]).places();
    assert!(places("next").is_empty() && places(".").is_empty());
    repository.write("versions.tf", "");
    assert_eq!(places("next"), ["next/main.tf:1"]);
}

#[test]
fn a_called_module_holds_its_caller() {
    let old = requiring(r#""< 3""#);
    let files = [("main.tf", PASSED_OVER), ("call.tf", CALL), ("next/versions.tf", &old)];
    check(&files, &[]);
}
