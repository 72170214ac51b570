//! The invariants of docs/architecture.md that can be read from the sources.

mod cycles;
mod rule_names;
mod scope;
mod source;
mod uses;

use std::fs;
use std::path::Path;

use source::Crate;

/// They use rlint from outside, as its tests do, and so may name its rules.
const TOOLS: [&str; 2] = ["xtask", "fuzz"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[test]
fn no_folder_imports_one_that_imports_it() {
    let found: Vec<_> = Crate::all_beneath(root()).iter().flat_map(cycles::find).collect();
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn each_crate_and_folder_uses_only_what_its_row_says() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let mut found = uses::not_in_table(&page, "## The crates", &uses::of_crates(root()));
    let crates = Crate::all_beneath(root());
    for (heading, folder) in
        [("### Inside `src`", ""), ("### Inside `crates/terraform`", "crates/terraform")]
    {
        let source = crates.iter().find(|it| it.folder == Path::new(folder)).unwrap();
        found.extend(uses::not_in_table(&page, heading, &uses::of_folders(source)));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn only_its_own_file_names_a_built_in_rule() {
    let mut crates = Crate::all_beneath(root());
    crates.retain(|it| !TOOLS.iter().any(|tool| it.folder == Path::new(tool)));
    let found = rule_names::find(&crates, &built_in_rules());
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

/// Each has a page.
fn built_in_rules() -> Vec<String> {
    let pages = fs::read_dir(root().join("docs/rules")).unwrap().map(|it| it.unwrap().path());
    let names = pages.map(|page| page.file_stem().unwrap().to_str().unwrap().to_owned());
    names.filter(|name| name != "README").collect()
}

/// Else both checks would pass on nothing.
#[test]
fn the_checks_see_the_crates_and_the_rules() {
    let crates = Crate::all_beneath(root());
    for folder in ["", "rules", "crates/hcl", "rulesets/aws"] {
        let is_read = |it: &Crate| it.folder == Path::new(folder) && it.modules.len() > 10;
        assert!(crates.iter().any(is_read), "{folder}");
    }
    assert!(built_in_rules().iter().any(|name| name == "terraform_comment_syntax"));
}
