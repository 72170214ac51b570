//! Which files make up a module.

use std::ffi::{OsStr, OsString};

use hcl::File;

use super::grammar::json_shape;

/// Decides between `x.tf` and `x.tofu` where both exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Terraform,
    OpenTofu,
}

/// A file's name, taken apart.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Name<'a> {
    stem: &'a [u8],
    is_json: bool,
    dialect: Dialect,
}

impl<'a> Name<'a> {
    fn parse(name: &'a [u8]) -> Option<Self> {
        let native = name.strip_suffix(b".json").unwrap_or(name);
        let (stem, dialect) = match native.strip_suffix(b".tf") {
            Some(stem) => (stem, Dialect::Terraform),
            None => (native.strip_suffix(b".tofu")?, Dialect::OpenTofu),
        };
        (!name.starts_with(b".")).then_some(Self { stem, is_json: native != name, dialect })
    }
}

/// Whether a file of this name belongs to the module in its folder.
pub fn is_module_file(name: &OsStr) -> bool {
    Name::parse(name.as_encoded_bytes()).is_some()
}

pub(crate) fn is_test_file(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    let native = name.strip_suffix(b".json").unwrap_or(name);
    native.ends_with(b".tftest.hcl") || native.ends_with(b".tofutest.hcl")
}

fn name_of(path: &str) -> Option<Name<'_>> {
    Name::parse(path.rsplit(std::path::is_separator).next()?.as_bytes())
}

/// Whether the file at `path` is merged into what the others declare.
pub fn is_override(path: &str) -> bool {
    name_of(path).is_some_and(|name| name.stem == b"override" || name.stem.ends_with(b"_override"))
}

/// Whether the file at `path` has this name in either dialect.
pub(crate) fn is_named(path: &str, name: &str) -> bool {
    let names = name_of(path).zip(name_of(name));
    names.is_some_and(|(own, wanted)| (own.stem, own.is_json) == (wanted.stem, wanted.is_json))
}

impl Dialect {
    /// The files to read, in name order, and those that give way to a twin in this dialect.
    pub(crate) fn select(self, names: &[OsString]) -> (Vec<&OsStr>, Vec<&OsStr>) {
        let parse =
            |name: &'_ OsStr| Name::parse(name.as_encoded_bytes()).map(|parts| parts.dialect);
        let mut files: Vec<_> =
            names.iter().map(OsString::as_os_str).filter(|name| is_module_file(name)).collect();
        files.sort_unstable();
        files.dedup();
        let has_twin = |name: &OsStr| {
            let Some(Name { stem, is_json, .. }) = Name::parse(name.as_encoded_bytes()) else {
                return false;
            };
            let extension: &[u8] = if self == Self::Terraform { b".tf" } else { b".tofu" };
            let twin = [stem, extension, if is_json { b".json" } else { b"" }].concat();
            files.binary_search_by(|file| file.as_encoded_bytes().cmp(&twin)).is_ok()
        };
        files.iter().partition(|name| parse(name) == Some(self) || !has_twin(name))
    }
}

/// Parses a module's file in the syntax that its name calls for.
pub fn parse_file(name: &str, text: String) -> File {
    if name.ends_with(".json") {
        File::parse_json(name, text, json_shape)
    } else {
        File::parse(name, text)
    }
}
