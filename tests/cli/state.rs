//! Modules and units that share their state.

use crate::marked::{check, workspace};

const ARGS: &[&str] = &["--only=terraform_duplicate_backend_key", "."];
const MARKED_PREFIX: &str = "\"app\"\n#        ^^^^^ `a` and `b` share the state `state/app`";

fn gcs(folder: &str, bucket: &str, prefix: &str) -> String {
    let backend = format!("backend \"gcs\" {{\nbucket = \"{bucket}\"\nprefix = {prefix}\n}}");
    format!("# file: {folder}/main.tf\nterraform {{\n{backend}\n}}\n")
}

#[test]
fn an_ignored_key_still_collides_with_the_other() {
    let files = [
        gcs("a", "state", MARKED_PREFIX),
        gcs("b", "state", "\"app\" # tflint-ignore: all"),
        gcs("c", "other", "\"app\""),
    ];
    check(ARGS, &files.concat());
}

#[test]
fn placeholders_and_unknown_parts_equal_nothing() {
    for (bucket, prefix) in
        [("YOUR_BUCKET", "\"a\""), ("b", "\"<a>\""), ("b", "var.a"), ("", "\"a\"")]
    {
        check(ARGS, &(gcs("a", bucket, prefix) + &gcs("b", bucket, prefix)));
    }
}

#[test]
fn a_source_has_its_state_once_for_each_unit_that_keeps_its_backend() {
    let unit = |name| format!("# file: {name}/terragrunt.hcl\nterraform {{ source = \"../m\" }}\n");
    let one = gcs("m", "state", "\"app\"") + &unit("a");
    check(ARGS, &one);
    check(ARGS, &(gcs("m", "state", MARKED_PREFIX) + &unit("a") + &unit("b")));
    check(ARGS, &(one + &unit("b") + "remote_state { backend = \"local\" }\n"));
}

#[test]
fn a_generated_backend_is_reported_where_its_text_is_written() {
    let unit =
        |name| format!("# file: {name}/terragrunt.hcl\ninclude {{ path = \"../root.hcl\" }}\n");
    let root = r#"
# file: root.hcl
terraform { source = "github.com/acme/modules//app" }
generate "backend" {
  path      = "backend.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
#             ^^^^^^ `a` and `b` share the state
    terraform {
      backend "s3" {
        bucket = "state"
        key    = "${basename(get_terragrunt_dir())}"
      }
    }
  EOT
}
"#;
    let apart = [root, &unit("a"), &unit("b")].concat();
    assert_eq!(workspace(&apart).lint(ARGS).places(), [""; 0]);
    let same = root.replace("get_terragrunt_dir", "get_parent_terragrunt_dir");
    check(ARGS, &[same, unit("a"), unit("b")].concat());
}

#[test]
fn another_endpoint_is_another_state() {
    let s3 = |folder, endpoint| {
        let backend = format!("backend \"s3\" {{\nbucket = \"b\"\nkey = \"k\"\n{endpoint}\n}}");
        format!("# file: {folder}/main.tf\nterraform {{\n{backend}\n}}\n")
    };
    let files = [s3("a", ""), s3("b", "endpoint = \"b\""), s3("c", "endpoints = { s3 = \"c\" }")];
    check(ARGS, &files.concat());
}
