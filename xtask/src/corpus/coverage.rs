//! Misspells an argument in every resource of a copy, and counts those that `--strict` reports.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use files::FileSystem;
use hcl::{Edit, Patch};
use ignore::Walk;
use tempfile::TempDir;
use terraform::{Block, Dialect, Kind, Sources};

use super::fixes::copy_repository;
use super::{Args, Linter, is_module_file};

const TARGET_PERCENT: usize = 95;
const META_ARGUMENTS: [&str; 4] = ["count", "depends_on", "for_each", "provider"];

struct Planted {
    file: PathBuf,
    old_line: u32,
    line: u32,
    /// The address of the resource's provider.
    provider: String,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    planted: usize,
    found: usize,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let [linter, ..] = Linter::all(args.rlint)?;
    let mut by_provider = BTreeMap::<String, Tally>::new();
    for repository in &args.folders {
        let scratch = TempDir::new()?;
        let copy = scratch.path().canonicalize()?.join("repository");
        copy_repository(&repository.canonicalize()?, &copy)?;
        let before = unknown_arguments(&linter, &copy)?;
        let planted = plant(&copy)?;
        let after = unknown_arguments(&linter, &copy)?;
        for Planted { file, old_line, line, provider } in planted {
            let is_found = after.contains(&(file.clone(), line))
                && !before.contains(&(file.clone(), old_line));
            if !is_found && is_listed(&provider) {
                eprintln!("missed: {}:{old_line} ({provider})", repository.join(file).display());
            }
            let tally = by_provider.entry(provider).or_default();
            tally.planted += 1;
            tally.found += usize::from(is_found);
        }
    }

    println!("| provider | resources | found | share |\n|---|--:|--:|--:|");
    let (mut listed, mut all) = (Tally::default(), Tally::default());
    for (provider, &tally) in &by_provider {
        all.add(tally);
        if is_listed(provider) {
            listed.add(tally);
            tally.print(provider);
        }
    }
    listed.print("the embedded providers");
    all.print("all providers");
    ensure!(listed.planted > 0, "there is no resource of an embedded provider");
    ensure!(listed.found * 100 >= listed.planted * TARGET_PERCENT, "under {TARGET_PERCENT}%");
    Ok(())
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.planted += other.planted;
        self.found += other.found;
    }

    fn print(self, name: &str) {
        let Self { planted, found } = self;
        let tenths = (found * 1000).checked_div(planted).unwrap_or(0);
        println!("| {name} | {planted} | {found} | {}.{}% |", tenths / 10, tenths % 10);
    }
}

/// At any version, so that a major version which is not embedded counts as a miss.
fn is_listed(provider: &str) -> bool {
    schema::store::find(provider).is_some()
}

fn unknown_arguments(linter: &Linter, repository: &Path) -> Result<HashSet<(PathBuf, u32)>> {
    let entries = linter.baseline(repository)?.entries;
    let unknown = entries
        .iter()
        .filter(|it| it.rule_name().is_some_and(|rule| rule.ends_with("_unknown_argument")));
    Ok(unknown.filter_map(|it| Some((it.file()?.to_owned(), it.line()?))).collect())
}

/// A linked file is changed under its own name only, and JSON not at all.
fn plant(repository: &Path) -> Result<Vec<Planted>> {
    let mut folders = HashSet::new();
    for entry in Walk::new(repository) {
        let entry = entry?;
        if is_module_file(entry.file_name()) {
            folders.extend(entry.path().strip_prefix(repository)?.parent().map(Path::to_owned));
        }
    }
    let sources = Sources::new(FileSystem::at(repository)?, Dialect::Terraform);
    let (mut planted, mut texts) = (Vec::new(), Vec::new());
    for folder in folders {
        let module = sources.module(&files::join(Path::new("."), folder))?;
        for file in module.files() {
            let path = repository.join(file.name());
            if file.is_json() || path.is_symlink() {
                continue;
            }
            let (mut patch, mut added_lines) = (Patch::default(), 0);
            let resources = module.blocks(Kind::Resource).iter();
            let mut own: Vec<_> =
                resources.filter(|it| it.header().file.name() == file.name()).collect();
            own.sort_by_key(|it| it.header().span);
            for resource in own {
                let provider = resource.provider().and_then(|it| schema::address(&module, it.name));
                let edit = misspelling(resource);
                let line = file.at(edit.span).start().line;
                let (file, provider) = (file.name().into(), provider.unwrap_or_default());
                planted.push(Planted { file, old_line: line, line: line + added_lines, provider });
                added_lines += u32::from(edit.text.contains('\n'));
                patch.add(&[edit]);
            }
            texts.push((path, patch.apply(file.text())));
        }
    }
    texts.into_iter().try_for_each(|(path, text)| fs::write(path, text))?;
    Ok(planted)
}

/// Doubles the second letter of the first argument's name. A resource that has none gets one.
fn misspelling(resource: &Block) -> Edit {
    let block = resource.written();
    let mut arguments = block.body().attributes();
    if let Some(argument) = arguments.find(|it| !META_ARGUMENTS.contains(&it.name()))
        && let Some(letter) = argument.name().get(1..2)
    {
        return Edit::insert(argument.name_span().start + 1, letter);
    }
    let is_one_line = !block.file().text()[block.span()].contains('\n');
    Edit::insert(block.span().end - 1, if is_one_line { " naame = 1 " } else { "naame = 1\n" })
}

#[test]
fn every_resource_gets_one_mistake() {
    let folder = TempDir::new().unwrap();
    let text = "resource \"aws_vpc\" \"a\" {\n  count = 1\n  tags = {}\n}\nresource \"lake_inlet\" \"b\" {}\n";
    fs::write(folder.path().join("main.tf"), text).unwrap();
    let planted = plant(folder.path()).unwrap();
    let planted: Vec<_> = planted.iter().map(|it| (it.line, is_listed(&it.provider))).collect();
    assert_eq!(planted, [(3, true), (5, false)]);
    assert_eq!(
        fs::read_to_string(folder.path().join("main.tf")).unwrap(),
        text.replace("tags", "taags").replace("\"b\" {}", "\"b\" { naame = 1 }")
    );
}
