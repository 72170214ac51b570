//! Which version of a provider a module gets, and what is said of those that are not checked.

use super::{check, locking, requiring};
use crate::repository::Repository;

const REFUSED: &str = r#"
resource "aws_lake" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type] there is no resource type `aws_lake`
"#;
const ROUTE_TABLE: &str = r#"
resource "aws_route_table" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_missing_argument]
"#;
const SKIPPED: &str = "resource \"aws_lake\" \"a\" {}\n";
const CALL: &str = "module \"next\" { source = \"./next\" }\n";

/// aws 6 removed `vpc` and added `region`.
fn in_major(majors: &[u8]) -> String {
    let mark = |major, carets| if majors.contains(&major) { carets } else { "" };
    let vpc_in_5 = mark(5, "# ^^^ [aws_deprecated_argument] is deprecated; use `domain`\n");
    let vpc_in_6 = mark(6, "# ^^^ [aws_unknown_argument]\n");
    let region = mark(5, "# ^^^^^^ [aws_unknown_argument] it came with aws 6\n");
    format!(
        "resource \"aws_eip\" \"a\" {{\n  vpc = true\n{vpc_in_5}{vpc_in_6}}}\n\
         resource \"aws_sqs_queue\" \"b\" {{\n  region = \"eu-west-1\"\n{region}}}\n"
    )
}

#[test]
fn the_source_and_the_constraint_decide() {
    for (entry, main) in [
        (r#"{ source = "Registry.Terraform.io/HashiCorp/AWS" }"#, REFUSED),
        (r#"{ version = ">= 2" }"#, REFUSED),
        (r#"{ version = ">= 3, < 6" }"#, &in_major(&[5])),
        (r#"{ version = "~> 5" }"#, &in_major(&[5])),
        (r#"{ version = "6.3.0" }"#, &in_major(&[6])),
        (r#"{ source = "mirror.example.com/hashicorp/aws" }"#, SKIPPED),
        (r#""~> 2.7""#, SKIPPED),
        (r#"{ version = "latest" }"#, SKIPPED),
        ("{ version = \"~> 2.7\", }}\n# broken", SKIPPED),
    ] {
        check(&[("main.tf", main), ("versions.tf", &requiring(entry))], &[]);
    }
}

#[test]
fn the_lock_file_comes_before_constraints_that_allow_it() {
    for (entry, major) in [(r#"">= 2""#, 5), (r#""~> 6.0""#, 6)] {
        let lock = (".terraform.lock.hcl", &*locking("5.100.0"));
        check(&[("main.tf", &in_major(&[major])), ("versions.tf", &requiring(entry)), lock], &[]);
    }
}

#[test]
fn the_topmost_caller_decides_whichever_path_is_given() {
    let files = [
        ("main.tf", CALL),
        (".terraform.lock.hcl", &locking("5.100.0")),
        ("next/main.tf", CALL),
        ("next/.terraform.lock.hcl", &locking("6.0.0")),
        ("next/next/main.tf", &in_major(&[5])),
    ];
    for path in [".", "next", "next/next/main.tf"] {
        check(&files, &[path]);
    }
}

#[test]
fn what_holds_for_any_caller_is_reported_once() {
    let caller = |version| requiring(version) + "module \"a\" { source = \"../shared\" }\n";
    let files = [
        ("a/main.tf", &*caller(r#""~> 5.0""#)),
        ("b/main.tf", &caller(r#""~> 6.0""#)),
        ("c/main.tf", &caller(r#""6.2.0""#)),
        ("shared/main.tf", &in_major(&[5, 6])),
        ("shared/lake.tf", REFUSED),
        ("shared/route.tf", ROUTE_TABLE),
    ];
    check(&files, &["shared"]);
}

#[test]
fn a_called_module_holds_its_caller_and_its_siblings() {
    let calls = format!("{CALL}module \"old\" {{ source = \"./old\" }}\n");
    let (main, old) = (in_major(&[5]), requiring(r#""< 6""#));
    let files =
        [("main.tf", &*main), ("calls.tf", &calls), ("next/main.tf", &main), ("old/main.tf", &old)];
    check(&files, &["."]);
}

#[test]
fn modules_that_call_each_other_keep_their_own_version() {
    let back = requiring(r#""< 6""#) + "module \"back\" { source = \"../\" }\n# broken\n";
    check(&[("main.tf", CALL), ("next/main.tf", &in_major(&[5])), ("next/b.tf", &back)], &["."]);
}

#[test]
fn a_unit_brings_its_lock_file() {
    let files = [
        ("live/terragrunt.hcl", "terraform {\n  source = \"../modules//queue\"\n}\n"),
        ("live/.terraform.lock.hcl", &locking("5.100.0")),
        ("modules/queue/.terraform.lock.hcl", &locking("6.0.0")),
        ("modules/queue/main.tf", &in_major(&[5])),
    ];
    check(&files, &["modules/queue"]);
}

#[test]
fn a_release_before_the_last_has_only_the_first_ones_deprecations() {
    let main = "resource \"aws_instance\" \"a\" {\n  ami = \"a\"\n  instance_type = \"t3.micro\"\n}\n\
                output \"a\" { value = aws_instance.a.network_interface }";
    check(&[("main.tf", main), (".terraform.lock.hcl", &locking("6.0.0"))], &[]);
    let mark = "#                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_deprecated_argument]";
    check(&[("main.tf", &format!("{main}\n{mark}"))], &[]);
}

#[test]
fn a_later_release_is_held_only_to_what_minor_releases_keep() {
    let main = r#"
resource "aws_lake" "a" {}
resource "aws_sns_topc" "b" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type]
resource "aws_opsworks_stack" "c" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_type]
resource "aws_route_table" "d" {}
resource "aws_eip" "e" {
  vpc     = true
# ^^^ [aws_unknown_argument]
  domains = []
  adress  = "10.0.0.1"
# ^^^^^^ [aws_unknown_argument]
  tide    = "high"
  tags {}
# ^^^^ [aws_unknown_argument]
  instance = ["a"]
#            ^^^^^ [aws_invalid_value]
}
output "f" { value = [aws_eip.e.depth, aws_eip.e.pubic_ip] }
#                                      ^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute]
"#;
    check(&[("main.tf", main), (".terraform.lock.hcl", &locking("6.999.0"))], &[]);
    // The module's own constraints leave the release to its caller.
    let own = ("next/versions.tf", &*requiring(r#""~> 6.0""#));
    let lock = (".terraform.lock.hcl", &*locking("6.999.0"));
    check(&[("main.tf", CALL), lock, own, ("next/main.tf", main)], &["next"]);
}

#[test]
fn a_name_of_another_major_version_is_told_from_a_typo() {
    let main = "resource \"aws_instance\" \"a\" {\n  ami = \"a\"\n  instance_type = \"t3.micro\"\n  \
                cpu_core_count = 1\n# ^^^^^^^^^^^^^^ removed after aws 5; use `cpu_options\n}\n";
    check(&[("main.tf", main)], &[]);
}

#[test]
fn google_beta_has_its_own_names_and_googles_rules() {
    let main = r#"
resource "google_project_service_identity" "a" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [google_unknown_type]
  service = "pubsub.googleapis.com"
}
resource "google_project_service_identity" "b" {
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [google_missing_argument]
  provider = google-beta
}
resource "terraform_data" "c" {
  triggers = []
# ^^^^^^^^ [provider_unknown_argument]
}
"#;
    check(&[("main.tf", main)], &[]);
}

#[test]
fn strict_says_what_it_did_not_check() {
    let blocks = "resource \"aws_vpc\" \"a\" {}\ndata \"aws_vpc\" \"a\" {}\nprovider \"aws\" {}\n";
    let old = requiring(r#""~> 2.7""#) + blocks;
    let repository = Repository::new(&[
        ("a/main.tf", &old),
        ("b/main.tf", &old),
        ("c/main.tf", "resource \"lake_inlet\" \"a\" {}\nresource \"aws_vpc\" \"a\" {}\n"),
        ("d/main.tf", &(requiring(r#""> 5, < 4""#) + blocks)),
    ]);
    let notes = |args: &[&str]| -> Vec<_> {
        let stderr = repository.run(args).stderr;
        let notes = stderr.lines().filter(|line| line.contains("--provider-schema"));
        notes.map(|line| line.split(';').next().unwrap().to_owned()).collect()
    };
    assert_eq!(
        notes(&["--strict", "."]),
        [
            "note: 1 block of hashicorp/lake was not checked, because rlint has no schema for that provider",
            "note: 2 blocks of hashicorp/aws were not checked, because no version meets all the constraints",
            "note: 4 blocks of hashicorp/aws 2 were not checked, because rlint has no schema for that major version",
        ]
    );
    assert_eq!(notes(&["."]), [""; 0]);
    repository.write(".tflint.hcl", "plugin \"aws\" { enabled = false }\n");
    assert_eq!(notes(&["--strict", "."]).len(), 1);
}

#[test]
fn an_ignore_is_not_unused_where_a_caller_silences_its_rule() {
    let ignore = "# tflint-ignore: aws_unknown_argument\nresource \"aws_vpc\" \"a\" {}";
    let old = requiring(r#""< 3""#);
    let files = [("main.tf", CALL), ("versions.tf", &old), ("next/main.tf", ignore)];
    let repository = Repository::new(&files);
    let rules = ["--only=terraform_unused_ignore", "--only=aws_unknown_argument"];
    let places = |top| repository.lint(&[rules[0], rules[1], top]).places();
    assert!(places("next").is_empty() && places(".").is_empty());
    repository.write("versions.tf", "");
    assert_eq!(places("next"), ["next/main.tf:1"]);
}
