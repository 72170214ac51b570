use serde::Deserialize;
use terraform::version::Version;

use crate::prelude::*;
use crate::support::module_source::{Repository, known_calls};

rule! {
    /// Finds Git and Mercurial module sources that name no revision, or a default branch.
    ///
    /// Such a module can change between two runs of `terraform init`. If a called module builds a
    /// `source` from its variables, the finding is reported at the argument that supplies the
    /// value.
    ///
    /// ```hcl,bad
    /// module "network" { source = "git::https://git.example.com/network.git?ref=main" }
    /// ```
    ///
    /// ```hcl,good
    /// module "network" { source = "git::https://git.example.com/network.git?ref=v1.4.0" }
    /// ```
    ///
    /// | option | default | meaning |
    /// |---|---|---|
    /// | `style` | `"flexible"` | `"flexible"` accepts any revision but a default branch; `"semver"` only a version |
    /// | `default_branches` | `["master", "main", "default", "develop"]` | what `"flexible"` refuses |
    name: "terraform_module_pinned_source",
    severity: Warning,
    preset: Recommended,
    needs: { inputs: Inputs::OneValue },
    options: Options,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    style: Style,
    default_branches: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Style {
    Flexible,
    Semver,
}

impl Default for Options {
    fn default() -> Self {
        let default_branches = ["master", "main", "default", "develop"].map(String::from).into();
        Self { style: Style::Flexible, default_branches }
    }
}

// A source can hold a password, so no message repeats it.
fn check(ctx: &mut Context, options: &Options) {
    for call in known_calls(ctx) {
        let Some(repository) = Repository::parse(&call.address) else {
            continue;
        };
        let revision = repository.parameter("ref").or_else(|| repository.parameter("rev"));
        let problem = match (revision, &options.style) {
            _ if repository.lacks_host() => "names no host; write it as a full URL".to_owned(),
            (None, _) if repository.is_git => {
                "names no revision; add `?ref=` with a tag or commit".to_owned()
            }
            (None, _) => "names no revision; add `?rev=` with a tag or changeset".to_owned(),
            (Some(branch), Style::Flexible)
                if options.default_branches.iter().any(|default| *default == branch) =>
            {
                format!("follows the branch {branch:?}; pin it to a tag or commit")
            }
            (Some(revision), Style::Semver) if !is_version(&revision) => {
                format!("is pinned to {revision:?}; pin it to a version such as `v1.2.0`")
            }
            _ => continue,
        };
        let message = format!("the source of module `{}` {problem}", call.block.name());
        call.report(ctx, call.source, call.source.location(), &message);
    }
}

fn is_version(revision: &str) -> bool {
    // `Version` reads a commit such as `9fceb02` as 9 with a prerelease.
    Version::parse(revision).is_some_and(|version| {
        version.numbers.len() <= 3
            && version.prerelease.is_none_or(|tag| revision.contains(&format!("-{tag}")))
    })
}

#[test]
fn repositories_need_a_fixed_revision() {
    check_rule(
        &RULE,
        r#"
module "a" { source = "git@example.com:net.git//vpc" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the source of module `a` names no revision; add `?ref=` with a tag or commit
module "b" { source = "hg::http://example.com?rev=default" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the source of module `b` follows the branch "default"; pin it to a tag or commit
module "c" { source = "git::ssh:///net?ref=v1" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^ the source of module `c` names no host; write it as a full URL
module "g" { source = "git::example.com/net?ref=v1" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ the source of module `g` names no host
module "d" { source = "git::file:///srv/net?ref=v1" }
module "e" { source = "https://example.com/net.git" }
module "f" { source = "github.com/o/net?depth=1&ref=next" }"#,
    );
}

#[test]
fn semver_style() {
    check_rule_with(
        &RULE,
        serde_json::json!({ "style": "semver" }),
        r#"
module "a" { source = "github.com/o/n?ref=1abc" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^ the source of module `a` is pinned to "1abc"; pin it to a version such as `v1.2.0`
module "b" { source = "github.com/o/n?ref=v01.2-rc.1" }"#,
    );
}

#[test]
fn a_source_that_a_called_module_builds() {
    check_rule(
        &RULE,
        r#"
module "a" {
  source = "./wrapper"
  branch = "main"
#          ^^^^^^ the source of module `given` follows the branch "main"
  unused = "main"
}
module "b" {
  source = "./wrapper"
  branch = "v1"
}
# file: wrapper/main.tf
variable "branch" {}
variable "unused" { default = "" }
module "given" { source = "github.com/o/n?ref=${var.branch}" }
module "own" { source = "github.com/o/n" }"#,
    );
}

#[test]
fn mercurial_has_its_own_parameter() {
    check_rule(
        &RULE,
        r#"
module "a" { source = "hg::http://example.com/net" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ add `?rev=` with a tag or changeset
"#,
    );
}
