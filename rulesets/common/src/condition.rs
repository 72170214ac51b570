//! The conditions in tables, such as `fifo_queue=true & name!=*.fifo`. `docs/rule-data.md` lists the
//! terms. A condition holds only if that is certain.

use std::rc::Rc;

use rlint_sdk::plan::{Argument, Block, Data, Place, Value};

use crate::memo::{Memo, remembered};
use crate::wildcard;

pub struct Condition(Rc<[Term]>);

struct Term {
    path: &'static str,
    /// Whether the path starts at the resource, and not at the nested block that is judged.
    is_from_top: bool,
    test: Test,
    /// Whether it holds too if the argument is not set.
    allows_absence: bool,
    /// Whether it holds unless the rest of it certainly does.
    is_doubt: bool,
}

enum Test {
    IsSet,
    IsAbsent,
    Is(&'static str),
    IsNot(&'static str),
    /// With a number, or the name of another argument.
    Below(&'static str),
    Above(&'static str),
    HasFewer(usize),
}

/// Why a condition holds.
pub struct Evidence {
    /// For each term, the place that meets it, unless it is met by something missing.
    pub by_term: Vec<Option<Place>>,
    /// All that the terms read.
    pub read: Vec<Place>,
    /// Whether a term requires that something is missing.
    pub is_omission: bool,
}

impl Condition {
    pub fn parse(text: &'static str) -> Self {
        thread_local!(static PARSED: Memo<Rc<[Term]>> = Memo::default());
        let parse = || text.split_terminator(" & ").map(Term::parse).collect();
        Self(remembered(&PARSED, text, "", parse))
    }

    /// What to ask for, to judge the nested blocks at `block`.
    pub fn paths(&self, block: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for term in self.0.iter() {
            let other = match term.test {
                Test::Below(bound) | Test::Above(bound) if bound.parse::<i64>().is_err() => {
                    Some(bound)
                }
                _ => None,
            };
            let start =
                if term.is_from_top || block.is_empty() { "" } else { &format!("{block}.") };
            paths.extend([term.path].into_iter().chain(other).map(|path| [start, path].concat()));
        }
        paths
    }

    pub fn holds(&self, block: &Block) -> bool {
        self.evidence(block, block).is_some()
    }

    /// `block` is `top`, or one nested in it.
    pub fn evidence(&self, top: &Block, block: &Block) -> Option<Evidence> {
        let is_omission = self.0.iter().any(|term| matches!(term.test, Test::IsAbsent));
        let (mut by_term, mut read) = (Vec::new(), Vec::new());
        for term in self.0.iter() {
            let met = term.meet(if term.is_from_top { top } else { block }, &mut read).ok();
            if met.is_some() == term.is_doubt {
                return None;
            }
            by_term.push(met.flatten());
        }
        Some(Evidence { by_term, read, is_omission })
    }
}

/// A term is false, or not known to be true.
struct Unmet;

impl Term {
    fn parse(text: &'static str) -> Self {
        let (left, right) = text
            .split_at(text[1..].find(['?', '!', '=', '<', '>']).map_or(text.len(), |at| at + 1));
        let (allows_absence, right) =
            right.strip_prefix('?').map_or((false, right), |rest| (true, rest));
        let test = match right.split_at_checked(1) {
            None if left.starts_with('!') => Test::IsAbsent,
            None => Test::IsSet,
            Some(("=", values)) => Test::Is(values),
            Some(("!", values)) => Test::IsNot(values.trim_start_matches('=')),
            Some(("<", count)) if left.starts_with('#') => {
                Test::HasFewer(count.parse().unwrap_or(0))
            }
            Some(("<", bound)) => Test::Below(bound),
            Some((_, bound)) => Test::Above(bound),
        };
        let path = left.trim_start_matches(['!', '#', '~']);
        let allows_absence = allows_absence || matches!(test, Test::IsAbsent);
        Self {
            path: path.trim_start_matches('/'),
            is_from_top: path.starts_with('/'),
            test,
            allows_absence,
            is_doubt: left.starts_with('~'),
        }
    }

    fn meet(&self, block: &Block, read: &mut Vec<Place>) -> Result<Option<Place>, Unmet> {
        let (arguments, nested) = (block.arguments_at(self.path), block.blocks_at(self.path));
        read.extend(arguments.iter().map(|argument| argument.place));
        if let Some(met) = arguments.iter().find(|it| self.is_met_by(it, block, read)) {
            return Ok(Some(met.place));
        }
        if let (Test::IsSet, Some(first)) = (&self.test, nested.first()) {
            return Ok(Some(first.header));
        }
        let is_absent = || {
            arguments.iter().all(|argument| is_empty(&argument.value))
                && nested.is_empty()
                && !block.may_have_more(self.path)
        };
        if self.allows_absence && is_absent() { Ok(None) } else { Err(Unmet) }
    }

    fn is_met_by(&self, argument: &Argument, block: &Block, read: &mut Vec<Place>) -> bool {
        let value = &argument.value;
        let mut compare = |bound: &str| {
            let other = block.argument(bound);
            read.extend(other.map(|it| it.place));
            let bound = other.map_or_else(|| bound.parse().ok(), |it| it.value.as_integer());
            Some(value.as_integer()?.cmp(&bound?))
        };
        match self.test {
            Test::IsSet => is_set(value),
            Test::IsAbsent => false,
            Test::Is(values) => value.items().iter().any(|it| is_one_of(it, values) == Some(true)),
            Test::IsNot(values) => {
                !is_empty(value)
                    && value.items().iter().all(|it| is_one_of(it, values) == Some(false))
            }
            Test::Below(bound) => compare(bound).is_some_and(std::cmp::Ordering::is_lt),
            Test::Above(bound) => compare(bound).is_some_and(std::cmp::Ordering::is_gt),
            Test::HasFewer(count) => {
                value.as_list().is_some_and(|it| (1..count).contains(&it.len()))
            }
        }
    }
}

/// `patterns` are separated by `|`, and `\*` is a star itself. `None` if it is not known.
pub fn is_one_of(value: &Value, patterns: &str) -> Option<bool> {
    let mut patterns = patterns.split('|');
    if let Some(text) = value.as_str() {
        let fits = |it: &str| {
            it.strip_prefix('\\').map_or_else(|| wildcard::matches(it, text), |it| it == text)
        };
        return Some(patterns.any(fits));
    }
    // The known end of a template settles a pattern such as `*.fifo`.
    let Data::Template(pieces) = &value.data else { return None };
    let end = pieces.last()?.as_str()?;
    let fits = |pattern: &str| {
        let wanted = pattern.strip_prefix('*').filter(|it| !it.contains(['*', '?']))?;
        (end.len() >= wanted.len() || !wanted.ends_with(end))
            .then(|| wildcard::matches(pattern, end))
    };
    let verdicts = Vec::from_iter(patterns.map(fits));
    if verdicts.contains(&Some(true)) {
        Some(true)
    } else {
        verdicts.iter().all(Option::is_some).then_some(false)
    }
}

/// Whether providers take it for an argument that is not set.
pub fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_str() == Some("")
        || value.as_list().is_some_and(<[_]>::is_empty)
        || value.as_map().is_some_and(<[_]>::is_empty)
}

/// Whether it is certainly neither null nor empty.
pub fn is_set(value: &Value) -> bool {
    match &value.data {
        Data::Template(pieces) => pieces.iter().any(is_set),
        Data::Json(_) => true,
        Data::Unknown | Data::Present => value
            .origins
            .last()
            .is_some_and(|it| matches!(&*it.attribute, "id" | "arn" | "self_link" | "json")),
        _ => value.is_known() && !is_empty(value),
    }
}
