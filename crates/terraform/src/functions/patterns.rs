//! Searching and replacing with regular expressions.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::go_regex::{Match, Pattern, PatternError};
use super::prelude::*;
use crate::value::text;

/// The pattern alone tells the type of the result.
const SEARCH: &[Param] = &[STRING, STRING.maybe_unknown()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("regex", SEARCH, Kind::Any, regex),
    Function::new("regexall", SEARCH, Kind::List(&Kind::Any), regexall),
    Function::new("replace", &[STRING; 3], Kind::String, replace),
];

/// How many patterns a thread keeps compiled, and a module has paid for.
const KEPT: usize = 64;

/// The pattern `source`. Compiling takes far longer than matching, and a module uses its few
/// patterns again and again, so it pays for that once.
fn compile(call: &Call, source: &str) -> Outcome<Rc<Pattern>> {
    let budget = call.context.budget();
    let mut paid_for = budget.paid_for().borrow_mut();
    if let Some(Ok(pattern)) = paid_for.get(source).cloned().map(Rc::downcast) {
        return Ok(pattern);
    }
    let pattern = kept_or_compiled(source, budget)?;
    if paid_for.len() == KEPT {
        paid_for.clear();
    }
    paid_for.insert(source.to_owned(), Rc::<Pattern>::clone(&pattern));
    Ok(pattern)
}

/// Charges the same whether or not the thread has kept the pattern.
fn kept_or_compiled(source: &str, budget: &Budget) -> Outcome<Rc<Pattern>> {
    /// Larger ones are rare, and would add up over the threads.
    const LARGEST_KEPT_BYTES: usize = 1 << 20;
    thread_local! {
        static CACHE: RefCell<FxHashMap<String, Rc<Pattern>>> = RefCell::default();
    }
    CACHE.with_borrow_mut(|cache| {
        if let Some(pattern) = cache.get(source) {
            pattern.charges.iter().try_for_each(|&cost| budget.charge(cost))?;
            return Ok(Rc::clone(pattern));
        }
        let pattern = Rc::new(Pattern::new(source, budget)?.map_err(|error| match error {
            PatternError::Invalid(reason) => invalid(format!("the pattern is not valid: {reason}")),
            PatternError::TooLarge => Inexact,
        })?);
        if cache.len() == KEPT {
            cache.clear();
        }
        if pattern.memory_usage() <= LARGEST_KEPT_BYTES {
            cache.insert(source.to_owned(), Rc::clone(&pattern));
        }
        Ok(pattern)
    })
}

/// The pattern of `regex` or `regexall`, whose groups decide the type of a match.
fn extracting_pattern(call: &Call) -> Outcome<Rc<Pattern>> {
    let pattern = compile(call, call.str(0))?;
    call.charge_elements(pattern.names.len())?;
    if pattern.names.iter().any(Option::is_some) && pattern.names.iter().any(Option::is_none) {
        return Err(invalid("the pattern mixes named and unnamed groups"));
    }
    Ok(pattern)
}

/// The whole match if there are no groups; else a tuple of them, or an object if they have names.
fn extract(pattern: &Pattern, group: impl Fn(usize) -> Value) -> Value {
    let groups = (1..=pattern.names.len()).map(&group);
    match pattern.names.first() {
        None => group(0),
        Some(None) => Value::tuple(groups),
        Some(Some(_)) => {
            Value::object(pattern.names.iter().flatten().map(|name| text(name)).zip(groups))
        }
    }
}

fn match_type(pattern: &Pattern) -> Type {
    extract(pattern, |_| Value::null(Type::String)).ty()
}

fn match_value(call: &Call, pattern: &Pattern, found: &Match) -> Outcome {
    let lengths = (0..=pattern.names.len()).map(|index| found.group(index).map_or(0, str::len));
    let name_lengths = pattern.names.iter().flatten().map(String::len);
    call.charge(lengths.map(|length| Budget::ELEMENT + length).chain(name_lengths).sum())?;
    Ok(extract(pattern, |index| found.group(index).map_or(Value::null(Type::String), Value::from)))
}

fn regex(call: &Call) -> Outcome {
    let pattern = extracting_pattern(call)?;
    if !call.args[1].is_known() {
        return Ok(Value::unknown(match_type(&pattern)));
    }
    let found = pattern.find_all(call.str(1), call.context.budget()).next();
    let found = found.ok_or_else(|| {
        invalid(format!("the pattern does not match {}", call.quote(call.str(1))))
    })?;
    match_value(call, &pattern, &found?)
}

fn regexall(call: &Call) -> Outcome {
    let pattern = extracting_pattern(call)?;
    if !call.args[1].is_known() {
        return Ok(Value::unknown(Type::list(match_type(&pattern))));
    }
    let matches = pattern.find_all(call.str(1), call.context.budget());
    let matches = matches.map(|found| match_value(call, &pattern, &found?));
    Ok(Value::list(match_type(&pattern), matches.collect::<Outcome<Vec<_>>>()?))
}

fn replace(call: &Call) -> Outcome {
    let (text, search, replacement) = (call.str(0), call.str(1), call.str(2));
    let Some(source) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        call.charge(text.matches(search).count().saturating_mul(replacement.len()))?;
        return Ok(text.replace(search, replacement).into());
    };
    let pattern = compile(call, source)?;
    let references = replacement.matches('$').count();
    let (mut out, mut copied) = (String::new(), 0);
    for found in pattern.find_all(text, call.context.budget()) {
        let found = found?;
        // A reference may be sought among all names, and copy the whole match.
        let per_reference = Budget::ELEMENT / 4 + pattern.names.len() + found.end() - found.start();
        call.charge(references.saturating_mul(per_reference).saturating_add(replacement.len()))?;
        out.push_str(&text[copied..found.start()]);
        expand(replacement, &pattern, &found, &mut out);
        copied = found.end();
    }
    Ok((out + &text[copied..]).into())
}

/// Appends `template` with `$1`, `${name}` and `$$` filled in. An unknown group is empty.
fn expand(mut template: &str, pattern: &Pattern, found: &Match, out: &mut String) {
    while let Some((before, after)) = template.split_once('$') {
        out.push_str(before);
        let Some((name, rest)) = group_reference(after) else {
            out.push('$');
            template = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        let group = match name.parse::<usize>() {
            Ok(index) if name == "0" || !name.starts_with('0') => found.group(index),
            _ => (pattern.names.iter().zip(1..))
                .filter(|(candidate, _)| candidate.as_deref() == Some(name))
                .find_map(|(_, index)| found.group(index)),
        };
        out.push_str(group.unwrap_or_default());
        template = rest;
    }
    out.push_str(template);
}

/// Splits `name…` or `{name}…` into the name and the rest.
fn group_reference(text: &str) -> Option<(&str, &str)> {
    let braced = text.strip_prefix('{');
    let text = braced.unwrap_or(text);
    let end = text.find(|character: char| !character.is_alphanumeric() && character != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let rest = if braced.is_some() { rest.strip_prefix('}')? } else { rest };
    (!name.is_empty()).then_some((name, rest))
}
