//! The `severity` tables of `rlint.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use diagnostic::{Location, Severity};
use serde::Deserialize;
use toml::Spanned;

use super::path_patterns::PathPatterns;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Notice,
    Warning,
    Error,
    Off,
}

/// By rule name.
pub(super) type Table = BTreeMap<Spanned<String>, Level>;

#[derive(Debug)]
pub struct Severities {
    everywhere: BTreeMap<String, Level>,
    of_scopes: Vec<BTreeMap<String, Level>>,
    /// The patterns of those scopes, in order.
    paths: PathPatterns,
    scope_of_path: Vec<usize>,
    /// Each rule that a table names, with one place that does.
    pub named: BTreeMap<String, Location>,
}

impl Severities {
    /// Fails with the place of a pattern that is invalid.
    pub(super) fn new<'d>(
        everywhere: &Table,
        scopes: impl Iterator<Item = (&'d [Spanned<String>], &'d Table)>,
        locate: impl Fn(Range<usize>) -> Location,
    ) -> Result<Self, (Range<usize>, globset::Error)> {
        let mut named = BTreeMap::new();
        let mut read = |table: &Table| {
            for rule in table.keys() {
                named.entry(rule.get_ref().clone()).or_insert_with(|| locate(rule.span()));
            }
            table.iter().map(|(rule, &level)| (rule.get_ref().clone(), level)).collect()
        };
        let everywhere = read(everywhere);
        let (mut of_scopes, mut paths, mut scope_of_path) = (Vec::new(), Vec::new(), Vec::new());
        for (patterns, table) in scopes {
            paths.extend(patterns);
            scope_of_path.resize(paths.len(), of_scopes.len());
            of_scopes.push(read(table));
        }
        Ok(Self { everywhere, of_scopes, paths: PathPatterns::new(paths)?, scope_of_path, named })
    }

    /// That of a rule's findings in a file, or `None` if it is off there. The path is from the
    /// project's folder, if the file is beneath that.
    pub(super) fn of(&self, rule: &str, usual: Severity, file: Option<&Path>) -> Option<Severity> {
        if !self.named.contains_key(rule) {
            return Some(usual);
        }
        let in_scope = |file| {
            let mut scopes = self.paths.matches(file).map(|path| self.scope_of_path[path]);
            scopes.find_map(|scope| self.of_scopes[scope].get(rule))
        };
        match file.and_then(in_scope).or_else(|| self.everywhere.get(rule)) {
            None => Some(usual),
            Some(Level::Notice) => Some(Severity::Notice),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
            Some(Level::Off) => None,
        }
    }

    /// The rules that are off, and that no scope turns on again.
    pub fn off_everywhere(&self) -> impl Iterator<Item = &String> {
        let is_off = |table: &BTreeMap<String, Level>, rule| {
            table.get(rule).is_none_or(|&level| level == Level::Off)
        };
        self.everywhere.keys().filter(move |&rule| {
            is_off(&self.everywhere, rule) && self.of_scopes.iter().all(|it| is_off(it, rule))
        })
    }
}
