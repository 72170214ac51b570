//! Turns a plugin's issue into a finding.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use diagnostic::{Finding, Fix, Inputs, Needs, Place, RuleInfo, Safety, Severity};
use hcl::{File, Span};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::source;
use crate::wire::messages::{Issue, NOTICE, Range, Rule, WARNING};

/// A plugin says no more of a rule than its findings do.
pub(crate) fn describe(plugin: &str, Rule { name, severity, link, .. }: Rule) -> RuleInfo {
    RuleInfo {
        aliases: Vec::new(),
        name: name.into(),
        severity: match severity {
            WARNING => Severity::Warning,
            NOTICE => Severity::Notice,
            _ => Severity::Error,
        },
        summary: format!("A rule of the tflint plugin \"{plugin}\".").into(),
        page: String::new(),
        link,
        needs: Needs { inputs: Inputs::Outside, reads_called_modules: true, ..Needs::default() },
    }
}

/// `file` is the one that the issue names, if rlint has read it.
pub(super) fn finding<'a>(
    checker: &Checker<'_, 'a>,
    file: Option<&'a File>,
    issue: &Issue,
) -> Finding<'a> {
    let rule = Arc::new(describe(&checker.launch.name, issue.rule.clone()));
    let mut finding = Finding::new(&rule, place(checker, &rule, file, issue), &issue.message);
    if issue.fixable {
        finding.fix = Some(Box::new(Fix::new(Safety::Safe, Vec::new())));
    }
    finding
}

fn place<'a>(
    checker: &Checker<'_, 'a>,
    rule: &RuleInfo,
    file: Option<&'a File>,
    Issue { range, fixable, .. }: &Issue,
) -> Place<'a> {
    let folder = checker.root.module().folder();
    let Some(file) = file else {
        return as_given(folder, &range.filename, range);
    };
    if let Some(span) = source::span(file, range) {
        return file.at(span).into();
    }
    // A range such as "from 1:1 to 0:0" is reported as it is, but comments and fixes need a place.
    let start = source::offset(file, &range.start).unwrap_or(0);
    let nearest = file.at(Span { start, end: start }).into();
    if *fixable || !checker.screen.shows(rule, nearest) {
        return nearest;
    }
    as_given(folder, file.name(), range)
}

/// `name` is relative to the folder where rlint started, as `folder` is. It may be empty.
fn as_given(folder: &Path, name: &str, range: &Range) -> Place<'static> {
    let path = files::join(Path::new("."), name);
    let from_module = match path.strip_prefix(folder) {
        _ if name.is_empty() => PathBuf::new(),
        Ok(inside) => inside.into(),
        Err(_) if folder == Path::new(".") => path,
        Err(_) if folder.starts_with("..") => std::path::absolute(&path).unwrap_or(path),
        Err(_) => folder.iter().map(|_| "..").collect::<PathBuf>().join(path),
    };
    Place::Absent {
        name: interned(&files::path_text(&from_module)),
        start: source::line_and_column(&range.start),
        end: source::line_and_column(&range.end),
    }
}

/// A place borrows its file's name. Rules name few files that rlint has not read, so they are kept.
fn interned(name: &str) -> &'static str {
    static NAMES: LazyLock<Mutex<FxHashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| String::leak(name.into()));
    names.insert(name);
    name
}
