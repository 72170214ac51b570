use crate::prelude::*;
use crate::support::module_source::{Repository, known_calls};

rule! {
    /// Finds pinned Git module sources that are cloned with their whole history.
    ///
    /// `depth=1` makes `terraform init` faster. Git cannot clone a commit that way, so a `ref` that
    /// looks like a commit hash is skipped.
    ///
    /// ```hcl,bad
    /// module "network" { source = "git::https://git.example.com/network.git?ref=v1.4.0" }
    /// ```
    ///
    /// ```hcl,good
    /// module "network" { source = "git::https://git.example.com/network.git?depth=1&ref=v1.4.0" }
    /// ```
    name: "terraform_module_shallow_clone",
    severity: Warning,
    preset: Named,
    needs: { inputs: Inputs::OneValue },
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for call in known_calls(ctx) {
        let Some(repository) = Repository::parse(&call.address)
            .filter(|repository| repository.is_git && !repository.lacks_host())
        else {
            continue;
        };
        let is_named = repository.parameter("ref").is_some_and(|revision| !is_commit(&revision));
        if is_named && repository.parameter("depth").is_none_or(|depth| depth != "1") {
            let message = format!(
                "module `{}` is cloned with its history; add `depth=1` to its source",
                call.block.name()
            );
            let can_clone =
                repository.parameter("ref").is_some_and(|revision| is_branch_or_tag(&revision));
            let edit = if can_clone { set_depth(call.source) } else { None };
            if let Some(finding) = call.report(ctx, call.source, call.source.location(), &message) {
                finding.fix(Safety::Safe, edit.map(|edit| vec![edit]));
            }
        }
    }
}

fn is_commit(revision: &str) -> bool {
    (4..=64).contains(&revision.len())
        && revision.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// A shallow clone names its revision with `git clone --branch`, which takes nothing else.
fn is_branch_or_tag(revision: &str) -> bool {
    let is_qualified =
        ["refs/", "tags/", "heads/", "origin/"].iter().any(|prefix| revision.starts_with(prefix));
    !is_qualified
        && revision != "HEAD"
        && !revision.contains(['~', '^'])
        && !is_commit(&revision.to_ascii_lowercase())
}

fn set_depth(source: Expr) -> Option<Edit> {
    if source.as_str().is_none() || source.file().is_json() {
        return None;
    }
    let written = source.source().strip_suffix('"')?;
    let (address, query) = written.split_once('?')?;
    let others = query.split('&').filter(|parameter| !parameter.starts_with("depth="));
    let query: Vec<_> = ["depth=1"].into_iter().chain(others).collect();
    Some(Edit::replace(source.span(), format!("{address}?{}\"", query.join("&"))))
}

#[test]
fn tags_but_not_commits() {
    check_rule(
        &RULE,
        r#"
module "a" { source = "github.com/o/n?ref=v1&depth=9" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ module `a` is cloned with its history; add `depth=1` to its source
module "b" { source = "github.com/o/n?ref=00ff" }"#,
    )
    .fixes_to(
        r#"
module "a" { source = "github.com/o/n?depth=1&ref=v1" }
module "b" { source = "github.com/o/n?ref=00ff" }"#,
    );
}

#[test]
fn what_git_cannot_clone_by_name_stays() {
    check_rule(
        &RULE,
        r#"
module "a" { source = "github.com/o/n?ref=tags/v1" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ module `a` is cloned with its history
module "b" { source = "github.com/o/n?ref=00FF" }
#                     ^^^^^^^^^^^^^^^^^^^^^^^^^ module `b` is cloned with its history"#,
    )
    .has_no_fix();
}
