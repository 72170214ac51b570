use serde::Deserialize;
use terraform::version::Constraints;

use crate::context::text;
use crate::prelude::*;
use crate::rule::Switch;
use crate::support::module_source::{is_registry, known_calls};

rule! {
    /// Finds registry modules that are called without a version.
    ///
    /// Terraform then installs the newest version, even if that is a new major version.
    ///
    /// ```hcl,bad
    /// module "network" { source = "example/network/aws" }
    /// ```
    ///
    /// ```hcl,good
    /// module "network" {
    ///   source  = "example/network/aws"
    ///   version = "~> 5.1"
    /// }
    /// ```
    ///
    /// | option | default | meaning |
    /// |---|---|---|
    /// | `exact` | `false` | also report a constraint that is not one full version, such as `5.1.2` |
    name: "terraform_module_version",
    severity: Warning,
    preset: Recommended,
    needs: { inputs: Inputs::OneValue },
    options: Options,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    exact: Switch,
}

fn check(ctx: &mut Context, options: &Options) {
    for call in known_calls(ctx).iter().filter(|it| is_registry(&it.address)) {
        let name = call.block.name();
        let Some(version) = call.block.attribute("version") else {
            let message = format!("module `{name}` comes from a registry; give it a `version`");
            call.report(ctx, call.source, call.block.header(), &message);
            continue;
        };
        if options.exact.0 && text(&call.scope, version.value()).is_some_and(|it| is_range(&it)) {
            let message =
                format!("module `{name}` allows several versions; name one, such as `1.2.0`");
            call.report(ctx, version.value(), version.location(), &message);
        }
    }
}

fn is_range(constraints: &str) -> bool {
    let version = constraints.trim().trim_start_matches('=').trim_start();
    Constraints::parse(constraints).is_some() && semver::Version::parse(version).is_err()
}

#[test]
fn only_registry_sources() {
    check_rule(
        &RULE,
        r#"
module "a" { source = "example.com:8443/o/n/aws//sub" }
#^^^^^^^^^ module `a` comes from a registry; give it a `version`
module "b" { source = "github.com/o/n/aws" }
module "c" { source = "./o/n/aws" }
module "d" { source = "o/n/AWS" }
module "e" { source = "git::https://example.com/o/n" }
# file: o/n/aws/main.tf"#,
    );
}

#[test]
fn exact_versions() {
    check_rule_with(
        &RULE,
        serde_json::json!({ "exact": true }),
        r#"
module "a" {
  source  = "o/n/aws"
  version = "v1.2.3"
# ^^^^^^^^^^^^^^^^^^ module `a` allows several versions; name one, such as `1.2.0`
}
module "b" {
  source  = "o/n/aws"
  version = "= 1.2.3-rc.1"
}"#,
    );
}

#[test]
fn a_version_that_a_called_module_is_given() {
    check_rule_with(
        &RULE,
        serde_json::json!({ "exact": true }),
        r#"
module "a" {
  source  = "./wrapper"
  release = "~> 1.2"
#           ^^^^^^^^ module `given` allows several versions
}
# file: wrapper/main.tf
variable "release" {}
module "given" {
  source  = "o/n/aws"
  version = var.release
}
module "own" { source = "o/n/aws" }"#,
    );
}
