//! Searching and replacing with regular expressions.

use std::cell::RefCell;
use std::rc::Rc;

use regex::Captures;
use rustc_hash::FxHashMap;

use super::go_regex::{Pattern, PatternError};
use super::prelude::*;
use crate::value::text;

/// The pattern alone tells the type of the result.
const SEARCH: &[Param] = &[STRING, STRING.maybe_unknown()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("regex", SEARCH, Kind::Any, regex),
    Function::new("regexall", SEARCH, Kind::List(&Kind::Any), regexall),
    Function::new("replace", &[STRING; 3], Kind::String, replace),
];

/// A short pattern such as `\pL{999}` can be huge once compiled. Each of these sizes is paid for and
/// tried in turn, so that common patterns stay cheap.
const SIZES: [usize; 3] = [16 << 10, 256 << 10, 4 << 20];

/// How many patterns a thread keeps compiled, and a module has paid for.
const KEPT: usize = 64;

/// The pattern `source`, and payment for one pass of it over `text`. Compiling takes far longer
/// than matching, and a module uses its few patterns again and again, so it pays for that once.
fn compile(call: &Call, source: &str, text: &str) -> Outcome<Rc<Pattern>> {
    /// Parsing alone expands each `\pL` to hundreds of ranges.
    const COST_PER_BYTE: usize = 1024;
    let mut receipts = call.context.budget().receipts().borrow_mut();
    let is_paid = receipts.contains(source);
    let cost = |size| source.len().saturating_mul(COST_PER_BYTE).max(size);
    let pattern =
        kept_or_compiled(source, |size| Ok(call.charge(if is_paid { 0 } else { cost(size) })?))?;
    if !is_paid {
        if receipts.len() == KEPT {
            receipts.clear();
        }
        receipts.insert(source.to_owned());
    }
    call.charge(text.len().saturating_mul(pattern.size / SIZES[0]))?;
    Ok(pattern)
}

/// Calls `pay` before each size that has to be tried, whether or not the pattern was kept.
fn kept_or_compiled(source: &str, pay: impl Fn(usize) -> Outcome<()>) -> Outcome<Rc<Pattern>> {
    thread_local! {
        static CACHE: RefCell<FxHashMap<String, Rc<Pattern>>> = RefCell::default();
    }
    CACHE.with_borrow_mut(|cache| {
        if let Some(pattern) = cache.get(source) {
            SIZES.into_iter().filter(|&size| size <= pattern.size).try_for_each(pay)?;
            return Ok(Rc::clone(pattern));
        }
        if cache.len() == KEPT {
            cache.clear();
        }
        let pattern = Rc::new(compile_afresh(source, pay)?);
        cache.insert(source.to_owned(), Rc::clone(&pattern));
        Ok(pattern)
    })
}

fn compile_afresh(source: &str, pay: impl Fn(usize) -> Outcome<()>) -> Outcome<Pattern> {
    for size in SIZES {
        pay(size)?;
        match Pattern::new(source, size) {
            Ok(pattern) => return Ok(pattern),
            Err(PatternError::Invalid(reason)) => {
                return Err(invalid(format!("the pattern is not valid: {reason}")));
            }
            Err(PatternError::TooLarge) => {}
        }
    }
    Err(Inexact)
}

/// The pattern of `regex` or `regexall`, whose groups decide the type of a match.
fn extracting_pattern(call: &Call) -> Outcome<Rc<Pattern>> {
    let pattern = compile(call, call.str(0), call.args[1].as_str().unwrap_or_default())?;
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

fn match_value(call: &Call, pattern: &Pattern, captures: &Captures) -> Outcome {
    call.charge(captures.len().saturating_mul(Budget::ELEMENT + captures[0].len()))?;
    Ok(extract(pattern, |index| {
        captures.get(index).map_or(Value::null(Type::String), |group| group.as_str().into())
    }))
}

fn regex(call: &Call) -> Outcome {
    let pattern = extracting_pattern(call)?;
    if !call.args[1].is_known() {
        return Ok(Value::unknown(match_type(&pattern)));
    }
    let captures = pattern.regex.captures(call.str(1));
    let captures = captures.ok_or_else(|| {
        invalid(format!("the pattern does not match {}", call.quote(call.str(1))))
    })?;
    match_value(call, &pattern, &captures)
}

fn regexall(call: &Call) -> Outcome {
    let pattern = extracting_pattern(call)?;
    if !call.args[1].is_known() {
        return Ok(Value::unknown(Type::list(match_type(&pattern))));
    }
    let matches = all_matches(call, &pattern, call.str(1))
        .map(|captures| match_value(call, &pattern, &captures?));

    Ok(Value::list(match_type(&pattern), matches.collect::<Outcome<Vec<_>>>()?))
}

/// Each search may scan all the rest of the text, so each pays for a share of it.
fn all_matches<'a>(
    call: &'a Call,
    pattern: &'a Pattern,
    text: &'a str,
) -> impl Iterator<Item = Outcome<Captures<'a>>> {
    pattern.regex.captures_iter(text).map(|captures| {
        call.charge(Budget::ELEMENT + text.len() / 16)?;
        Ok(captures)
    })
}

fn replace(call: &Call) -> Outcome {
    let (text, search, replacement) = (call.str(0), call.str(1), call.str(2));
    let Some(source) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        call.charge(text.matches(search).count().saturating_mul(replacement.len()))?;
        return Ok(text.replace(search, replacement).into());
    };
    let pattern = compile(call, source, text)?;
    let (mut out, mut copied) = (String::new(), 0);
    for captures in all_matches(call, &pattern, text) {
        let captures = captures?;
        let whole = captures.get_match();
        call.charge(
            replacement.len() + replacement.matches('$').count().saturating_mul(whole.len()),
        )?;
        out.push_str(&text[copied..whole.start()]);
        expand(replacement, &pattern, &captures, &mut out);
        copied = whole.end();
    }
    Ok((out + &text[copied..]).into())
}

/// Appends `template` with `$1`, `${name}` and `$$` filled in. An unknown group is empty.
fn expand(mut template: &str, pattern: &Pattern, captures: &Captures, out: &mut String) {
    while let Some((before, after)) = template.split_once('$') {
        out.push_str(before);
        let Some((name, rest)) = group_reference(after) else {
            out.push('$');
            template = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        let group = match name.parse::<usize>() {
            Ok(index) if name == "0" || !name.starts_with('0') => captures.get(index),
            _ => (pattern.names.iter().zip(captures.iter().skip(1))).find_map(
                |(candidate, group)| group.filter(|_| candidate.as_deref() == Some(name)),
            ),
        };
        out.push_str(group.map_or("", |group| group.as_str()));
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
