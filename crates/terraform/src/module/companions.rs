//! Test and query files, which are no part of a module but read its declarations.

use std::ffi::OsStr;

use hcl::{File, Shape};

use super::names::Dialect;

/// The name of such a file, taken apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Companion<'a> {
    pub is_test: bool,
    pub(crate) dialect: Dialect,
    stem: &'a [u8],
    is_json: bool,
}

impl<'a> Companion<'a> {
    pub fn named(name: &'a OsStr) -> Option<Self> {
        let name = name.as_encoded_bytes();
        let (rest, is_json) = match name.strip_suffix(b".json") {
            Some(rest) => (rest, true),
            None => (name.strip_suffix(b".hcl")?, false),
        };
        let kinds = [
            (".tftest", true, Dialect::Terraform),
            (".tofutest", true, Dialect::OpenTofu),
            (".tfquery", false, Dialect::Terraform),
        ];
        kinds.into_iter().find_map(|(suffix, is_test, dialect)| {
            Some(Self { is_test, dialect, stem: rest.strip_suffix(suffix.as_bytes())?, is_json })
        })
    }

    /// Whether the two are one test's files for different dialects.
    pub(crate) fn is_twin_of(self, other: Self) -> bool {
        self.dialect != other.dialect && self == Self { dialect: self.dialect, ..other }
    }
}

pub(crate) fn parse_companion(name: &str, text: String) -> File {
    if name.ends_with(".json") {
        File::parse_json(name, text, json_shape)
    } else {
        File::parse(name, text)
    }
}

/// What a property of such a file means in JSON.
fn json_shape(enclosing: &[&str], name: &str) -> Shape {
    let labels = match (enclosing, name) {
        ([], "list") => 2,
        ([], "run" | "variable" | "provider" | "mock_provider") => 1,
        ([], "locals")
        | (["run"], "assert" | "module" | "plan_options")
        | ([] | ["run"], "variables") => 0,
        (
            [] | ["run" | "mock_provider"],
            "override_data" | "override_resource" | "override_module",
        ) => 0,
        (["run"], "expect_failures" | "providers")
        | (["list"], "provider" | "depends_on")
        | (["run", "plan_options"], "replace" | "target")
        | ([.., "override_data" | "override_resource" | "override_module"], "target") => {
            return Shape::Expression;
        }
        _ => return Shape::Argument,
    };
    Shape::Block { labels }
}
