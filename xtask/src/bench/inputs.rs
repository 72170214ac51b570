//! The configs and modules that the benchmark writes for itself.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use tempfile::TempDir;

pub const ALL_RULES: &str = r#"
plugin "terraform" {
  enabled = true
  preset  = "all"
}
rule "terraform_module_shallow_clone" { enabled = true }
"#;

pub const SMALL_AWS_MODULE: &str = r#"
variable "size" { default = "t3.mirco" }
resource "aws_instance" "web" { instance_type = var.size }
"#;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    /// Writes a file, and gives its folder.
    pub fn write(&self, folder: &str, name: &str, text: &str) -> Result<PathBuf> {
        let folder = self.0.path().join(folder);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), text)?;
        Ok(folder)
    }

    /// A folder with `count` copies of the Terraform files beneath `folders`.
    pub fn copies(&self, folders: &[PathBuf], count: usize) -> Result<PathBuf> {
        let root = self.0.path().join(format!("{count}-copies"));
        for (index, folder) in folders.iter().cycle().take(count * folders.len()).enumerate() {
            for file in terraform_files(folder) {
                let copy = root.join(index.to_string()).join(file.strip_prefix(folder)?);
                fs::create_dir_all(copy.parent().context("a file has a folder")?)?;
                fs::copy(&file, copy)?;
            }
        }
        Ok(root)
    }

    /// A module with `count` each of variables, locals and resources, each with a finding, and a
    /// line with as many findings.
    pub fn generated_module(&self, count: usize) -> Result<PathBuf> {
        let (mut text, mut long_line) = (String::new(), String::new());
        for n in 0..count {
            writeln!(text, "variable \"v{n}\" {{ default = \"t3.size{n}\" }}")?;
            writeln!(text, "locals {{ l{n} = \"${{var.v{n}}}\" }}")?;
            writeln!(text, "resource \"aws_instance\" \"R{n}\" {{ instance_type = local.l{n} }}")?;
            write!(long_line, "\"é${{aws_instance.R{n}.ipv6_addresses.0}}\", ")?;
        }
        writeln!(text, "output \"all\" {{ value = [{long_line}] }}")?;
        self.write(&format!("generated-{count}"), "main.tf", &text)
    }
}

fn terraform_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkBuilder::new(folder).git_ignore(false).build().flatten();
    entries
        .filter(|entry| terraform::is_module_file(entry.file_name()))
        .map(ignore::DirEntry::into_path)
}

/// The module with the most text.
pub fn largest_module(folders: &[PathBuf]) -> Result<PathBuf> {
    let mut sizes = BTreeMap::<PathBuf, u64>::new();
    for file in folders.iter().flat_map(|folder| terraform_files(folder)) {
        *sizes.entry(file.with_file_name("")).or_default() += file.metadata()?.len();
    }
    let (largest, _) =
        sizes.into_iter().max_by_key(|&(_, size)| size).context("the folders hold no module")?;
    Ok(largest)
}
