use super::check;
use crate::repository::Repository;

const SCHEMA: &str = r#"{"provider_schemas": {"registry.terraform.io/hashicorp/aws": {
  "provider": {"block": {"attributes": {"realm": {"type": "string", "required": true}}}},
  "resource_schemas": {"aws_lake": {"block": {
    "attributes": {"shores": {"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {
      "length": {"type": "number", "required": true}
    }}}},
    "block_types": {"inlet": {"nesting_mode": "set", "min_items": 2, "block": {}}}
  }}}
}}}"#;

#[test]
fn a_file_replaces_an_embedded_schema_whatever_the_version() {
    let main = r#"
provider "aws" { version = "~> 1.0" }
resource "aws_vpc" "a" {}
#^^^^^^^^^^^^^^^^^^^^^ [provider_unknown_type] there is no resource type `aws_vpc` (my schema.json)
resource "aws_lake" "b" {
#^^^^^^^^^^^^^^^^^^^^^^ [provider_missing_argument] `aws_lake` needs 2 `inlet` blocks (my schema.json)
  shores = { north = {} }
#          ^^^^^^^^^^^^^^ [provider_missing_argument] `shores` needs a value for `length` (my schema.json)
  inlet {}
}
output "c" { value = aws_lake.b.shores.north.length }
output "d" { value = aws_lake.b.shores.north.width }
#                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [provider_unknown_attribute] `shores` has no attribute `width` (my schema.json)
"#;
    let saved = format!("\u{feff}{}", SCHEMA.replace('\n', "\r\n"));
    check(&[("main.tf", main), ("my schema.json", &saved)], &["--provider-schema=my schema.json"]);
}

#[test]
fn a_file_without_schemas_is_an_error_that_quotes_nothing() {
    for text in ["", "{}", r#"{"provider_schemas": "hunter2"}"#] {
        let run = Repository::new(&[("state.json", text)]).run(&["--provider-schema=state.json"]);
        let output = run.stdout + &run.stderr;
        assert_eq!(run.status, 1);
        assert!(
            output.contains("state.json is not what") && !output.contains("hunter2"),
            "{output}"
        );
    }
}

#[test]
fn without_strict_a_file_brings_five_rules_for_its_own_providers() {
    let main = "resource \"aws_vpc\" \"a\" {}\nresource \"random_lake\" \"b\" {}\n\
                resource \"aws_lake\" \"c\" {\n  inlet {}\n  inlet {}\n  depth = \"deep\"\n}\n";
    let schema = SCHEMA
        .replace(r#"{"shores""#, r#"{"depth": {"type": "number", "optional": true}, "shores""#);
    let off = "plugin \"terraform\" { enabled = false }\n";
    let repository =
        Repository::new(&[("main.tf", main), ("a.json", &schema), (".tflint.hcl", off)]);
    let places = |args: &[&str]| repository.lint(args).places();
    assert_eq!(places(&["--provider-schema=a.json"]), ["main.tf:1"]);
    assert_eq!(
        places(&["--provider-schema=a.json", "--strict"]),
        ["main.tf:1", "main.tf:2", "main.tf:6"]
    );
}
