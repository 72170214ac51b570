//! Which files make up a module.

use std::ffi::{OsStr, OsString};

use hcl::File;

use crate::grammar::json_shape;

/// Where `terraform init` records the version that it chose of each provider.
pub const LOCK_FILE: &str = ".terraform.lock.hcl";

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
    /// The dialect that the name of the module file at `path` gives.
    pub fn of_file(path: &str) -> Self {
        name_of(path).map(|name| name.dialect).unwrap_or_default()
    }

    /// The files to read, in name order, and those that only the other tool reads. Without twins
    /// that is every file. With twins it is a set that one of the tools would read.
    pub(crate) fn select(self, names: &[OsString]) -> (Vec<&OsStr>, Vec<&OsStr>) {
        let mut files: Vec<_> =
            names.iter().map(OsString::as_os_str).filter(|name| is_module_file(name)).collect();
        files.sort_unstable();
        files.dedup();
        let is_own = |name: &OsStr| {
            Name::parse(name.as_encoded_bytes()).is_some_and(|parts| parts.dialect == self)
        };
        let has_twin = |name: &OsStr| {
            let Some(Name { stem, is_json, .. }) = Name::parse(name.as_encoded_bytes()) else {
                return false;
            };
            let extension: &[u8] = if self == Self::Terraform { b".tf" } else { b".tofu" };
            let twin = [stem, extension, if is_json { b".json" } else { b"" }].concat();
            files.binary_search_by(|file| file.as_encoded_bytes().cmp(&twin)).is_ok()
        };
        let gives_way = |name: &OsStr| !is_own(name) && has_twin(name);
        if self == Self::Terraform && files.iter().any(|name| gives_way(name)) {
            files.iter().partition(|name| is_own(name))
        } else {
            files.iter().partition(|name| !gives_way(name))
        }
    }
}

/// Parses a module's file in the syntax that its name calls for.
pub fn parse_file(name: &str, text: impl Into<Vec<u8>>) -> File {
    if name.ends_with(".json") {
        File::parse_json_bytes(name, text.into(), json_shape)
    } else {
        File::parse_bytes(name, text.into())
    }
}
