//! Turns what rules and plugins found into findings that outlive the module's trees.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rules::Place;
use rustc_hash::FxHashMap;

use crate::report::{Finding, Fix, Location, RuleInfo};

static BUILT_IN_RULES: LazyLock<FxHashMap<&str, Arc<RuleInfo>>> = LazyLock::new(|| {
    let info = |rule: &rules::Rule| RuleInfo {
        name: rule.name.into(),
        summary: rule.summary().into(),
        page: rule.documentation(),
        link: String::new(),
    };
    rules::all().map(|rule| (rule.name, Arc::new(info(rule)))).collect()
});

/// `folder` is the module's. With `has_excerpt`, the finding keeps its source lines.
pub fn from_built_in(found: rules::Finding, folder: &Path, has_excerpt: bool) -> Finding {
    let parses = matches!(found.place, Place::At(at) if at.file.errors().is_empty());
    let location = match found.place {
        Place::At(at) => locate(at, has_excerpt && !found.is_secret),
        Place::Absent { name, start, end } => Location {
            file: terraform::join(folder, name).to_string_lossy().into(),
            start: start.into(),
            end: end.into(),
            ..Location::default()
        },
    };
    Finding {
        rule: Arc::clone(&BUILT_IN_RULES[found.rule.name]),
        severity: found.rule.severity,
        // Shrinking in place would keep the spare room.
        message: found.message.as_str().into(),
        location,
        callers: found.callers.into_iter().map(Location::without_excerpt).collect(),
        fix: found.fix.filter(|_| parses).map(Box::new),
        fixed: false,
    }
}

pub fn from_plugin(found: query::Finding, has_excerpt: bool) -> Finding {
    // A plugin writes native syntax.
    let file = found.location.file;
    let fix = found.fix.filter(|_| !file.is_json() && file.errors().is_empty());
    let fix =
        fix.map(|query::Fix { safety, edits }| Fix { safety, edits, is_module_specific: false });
    Finding {
        rule: Arc::new(RuleInfo {
            name: found.rule.into(),
            summary: found.summary.into(),
            page: String::new(),
            link: found.link,
        }),
        severity: found.severity,
        message: found.message.into(),
        location: locate(found.location, has_excerpt && !found.is_secret),
        callers: found.callers.into_iter().map(Location::without_excerpt).collect(),
        fix: fix.map(Box::new),
        fixed: false,
    }
}

fn locate(at: hcl::Location, has_excerpt: bool) -> Location {
    if has_excerpt { at.into() } else { Location::without_excerpt(at) }
}
