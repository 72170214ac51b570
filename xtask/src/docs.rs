//! Writes docs/rules from the rules' own documentation.

use std::fs;
use std::path::PathBuf;

use rules::Preset;

#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> anyhow::Result<()> {
    fs::create_dir_all(folder())?;
    for entry in fs::read_dir(folder())? {
        fs::remove_file(entry?.path())?;
    }
    for (name, text) in pages() {
        fs::write(folder().join(name), text)?;
    }
    Ok(())
}

fn folder() -> PathBuf {
    crate::root().join("docs/rules")
}

fn pages() -> Vec<(String, String)> {
    let registry = hosted_rules::all_rules();
    let pages =
        registry.rules().map(|rule| (format!("{}.md", rule.name()), rule.info.page.clone()));
    pages.chain([("README.md".to_owned(), index())]).collect()
}

fn index() -> String {
    let mut page = String::from(
        "# Built-in rules\n\n\
         `rlint --explain RULE` prints a rule's page, and `rlint --list-rules` shows which rules your config runs.\n\
         The cloud rules are in [rulesets](../rulesets.md). `cargo xtask docs` writes this folder from `rules/`.\n\n\
         | rule | preset | |\n|---|---|---|\n",
    );
    for rule in hosted_rules::all_rules().rules() {
        let preset = match rule.preset {
            Preset::Named => "none".to_owned(),
            Preset::ProviderSchema => "`--provider-schema`".to_owned(),
            preset => format!("{preset:?}").to_lowercase(),
        };
        page += &format!("| [{0}]({0}.md) | {preset} | {1} |\n", rule.name(), rule.info.summary);
    }
    page
}

#[test]
fn the_committed_pages_are_current() {
    let pages = pages();
    for (name, text) in &pages {
        let committed = fs::read_to_string(folder().join(name)).unwrap_or_default();
        assert!(committed.lines().eq(text.lines()), "{name} is stale: run `cargo xtask docs`");
    }
    assert_eq!(fs::read_dir(folder()).unwrap().count(), pages.len());
}
