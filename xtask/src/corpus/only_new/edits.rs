//! Edits that change no finding, and one that makes one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hcl::File;
use ignore::WalkBuilder;

use crate::corpus::report::{Entry, Report};

const UNIT_FILE: &str = "terragrunt.hcl";

/// The Terraform and Terragrunt files in native syntax that a run on the repository reads.
pub(super) fn editable_files(repository: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkBuilder::new(repository).ignore(false).sort_by_file_name(Ord::cmp).build() {
        let entry = entry?;
        let is_code = entry.path().extension().is_some_and(|it| it == "tf" || it == "hcl");
        if is_code && entry.file_type().is_some_and(|it| it.is_file()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Gives the number of files that changed. Those that do not parse are left.
pub(super) fn rewrite(files: &[PathBuf], edit: fn(&File) -> String) -> Result<usize> {
    let mut changed = 0;
    for path in files {
        let file = File::parse_bytes(path.to_string_lossy(), fs::read(path)?);
        if file.errors().is_empty() && !file.has_replaced_bytes() {
            let text = edit(&file);
            changed += usize::from(text != file.text());
            fs::write(path, text)?;
        }
    }
    Ok(changed)
}

/// What must stay first, then each top-level block with the lines before it, then the rest.
fn pieces(file: &File) -> (&str, Vec<&str>, &str) {
    let text = file.text();
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
    let has_file_comment = text[..line_end(0)].contains("tflint-ignore-file");
    let mark = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let head = if has_file_comment { line_end(0) } else { mark };
    let (mut blocks, mut start) = (Vec::new(), head);
    for end in file.body().blocks().map(|block| line_end(block.span().end as usize)) {
        blocks.push(&text[start..end.max(start)]);
        start = end.max(start);
    }
    (&text[..head], blocks, &text[start..])
}

/// One before each block, and one as the first line in it.
pub(super) fn with_comments(file: &File) -> String {
    let (head, pieces, rest) = pieces(file);
    let (mut text, mut start) = (head.to_owned(), head.len());
    for (piece, block) in pieces.iter().zip(file.body().blocks()) {
        let opening = (block.body().span().start as usize + 1).saturating_sub(start);
        let (header, body) = piece.split_at(opening);
        let inner = if body.starts_with('\n') { "\n  # A note." } else { "" };
        text.extend(["# A note.\n", header, inner, body]);
        start += piece.len();
    }
    text + rest
}

pub(super) fn with_blocks_reversed(file: &File) -> String {
    let (head, blocks, rest) = pieces(file);
    let ended =
        |block: &&str| format!("{}\n", block.strip_suffix('\n').unwrap_or(block.trim_end()));
    [head, &blocks.iter().rev().map(ended).collect::<String>(), rest].concat()
}

pub(super) struct Planted {
    /// From the top of the repository.
    pub file: PathBuf,
    line: u32,
    rule: &'static str,
}

impl Planted {
    pub(super) fn is(&self, entry: &Entry) -> bool {
        (entry.rule_name(), entry.file(), entry.line())
            == (Some(self.rule), Some(&*self.file), Some(self.line))
    }
}

/// Into the file with the most old findings, of those whose module loads.
pub(super) fn plant(repository: &Path, files: &[PathBuf], old: &Report) -> Result<Planted> {
    let errors = old.entries.iter().filter(|entry| !entry.is_finding());
    let broken: BTreeSet<_> = errors.filter_map(|error| error.file()?.parent()).collect();
    let names = files.iter().filter_map(|path| path.strip_prefix(repository).ok());
    let names = names.filter(|name| {
        (name.ends_with(UNIT_FILE) || name.extension().is_some_and(|it| it == "tf"))
            && !terraform::is_override(&name.to_string_lossy())
            && name.parent().is_some_and(|folder| !broken.contains(folder))
    });
    let findings = |name: &&Path| old.entries.iter().filter(|it| it.file() == Some(name)).count();
    let file = names.max_by_key(findings).context("there is no file to plant a mistake in")?;
    let (mistake, rule) = if file.ends_with(UNIT_FILE) {
        ("dependency \"planted\" {\n  config_path = \"../planted\"\n}\n", "terragrunt_missing_path")
    } else {
        (
            "resource \"terraform_data\" \"planted\" {\n  input = var.planted\n}\n",
            "terraform_undefined_reference",
        )
    };
    let text = fs::read_to_string(repository.join(file))?.trim_end().to_owned() + "\n\n";
    fs::write(repository.join(file), [&text, mistake].concat())?;
    Ok(Planted { file: file.to_owned(), line: text.lines().count() as u32 + 2, rule })
}

#[test]
fn comments_stay_with_what_they_ignore() {
    let file = File::parse("", "# tflint-ignore-file: x\na {\n}\n# tflint-ignore: y\nb {}");
    assert_eq!(
        with_blocks_reversed(&file),
        "# tflint-ignore-file: x\n# tflint-ignore: y\nb {}\na {\n}\n"
    );
    assert_eq!(
        with_comments(&file),
        "# tflint-ignore-file: x\n# A note.\na {\n  # A note.\n}\n# A note.\n# tflint-ignore: y\nb {}"
    );
}
