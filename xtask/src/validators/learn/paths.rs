//! Resource IDs such as Azure's, which are paths of keys and names.

use anyhow::Result;
use regex_syntax::escape;
use schema::validators::Test;

use super::known::{avoids, matches};
use super::{Trials, lists};

const START: &str = "/subscriptions/12345678-1234-9876-4563-123456789012/resourceGroups/abc/providers/Microsoft.Abc";
const OTHER: &str = "zq9";

/// The IDs that a complaint about `value` gives as examples, or leads to by naming a missing key.
pub(super) fn suggested(value: &str, message: &str) -> Vec<String> {
    if let Some((_, rest)) = message.split_once("ID was missing the ")
        && let Some(key) = lists::quotations(rest).next()
    {
        let start =
            if value.contains("/things/") || !value.starts_with(START) { START } else { value };
        return vec![format!("{start}/{key}/abc")];
    }
    let examples = message.lines().filter_map(|line| line.strip_prefix("> "));
    examples.filter(|it| it.starts_with('/')).take(1).map(String::from).collect()
}

/// Tests for the IDs that are like `example`, from the strictest down.
pub(super) fn tests(example: &str, trials: &mut Trials) -> Result<Vec<Test>> {
    let segments: Vec<_> = example.split('/').skip(1).collect();
    let changed = |at: usize, new: &str| {
        let mut segments = segments.clone();
        segments[at] = new;
        format!("/{}", segments.join("/"))
    };
    let is_key = |&at: &usize| at % 2 == 0 || segments[at - 1] == "providers";
    trials.ask((0..segments.len()).filter(is_key).map(|at| changed(at, OTHER)))?;
    // A key, unlike a namespace, that the provider does not call literal may have other values.
    let explanation = trials
        .said
        .values()
        .flatten()
        .find(|it| it.contains(example) && it.contains("literal value"));
    let is_literal = |at: usize| {
        at % 2 == 1 || explanation.is_none_or(|it| it.contains(&format!("\"{}\"", segments[at])))
    };
    let fixed = (0..segments.len()).filter(is_key);
    let fixed: Vec<_> =
        fixed.filter(|&at| trials.refuses(&changed(at, OTHER)) && is_literal(at)).collect();

    trials.ask(fixed.iter().map(|&at| changed(at, &segments[at].to_lowercase())))?;
    trials.ask(fixed.last().map(|&at| changed(at, &segments[at].to_uppercase())))?;
    trials.ask(rearranged(&segments))?;

    let Some(&first) = fixed.first() else {
        return Ok(Vec::new());
    };
    let template = |free: &str, quote: fn(&str) -> String| {
        let part = |at| if fixed.contains(&at) { quote(segments[at]) } else { free.into() };
        (first..segments.len()).map(part).collect::<Vec<_>>().join("/")
    };
    // What comes before the first key is a scope of any length.
    let (start, scope) = if first == 0 { ("^/?", "") } else { ("(^|/)", "…") };
    let words = format!("be an ID such as {scope}/{}", template("…", str::to_owned));
    let whole = format!("{start}{}/?$", template("[^/]*", escape));
    let mut tests = vec![matches(&whole, &words), matches(&format!("(?i){whole}"), &words)];
    for key in fixed.iter().map(|&at| segments[at]) {
        let words = format!("be an ID that has /{key}/");
        tests.extend(
            ["", "(?i)"].map(|case| matches(&format!("{case}(^|/){}/", escape(key)), &words)),
        );
    }
    let words = format!("be an ID of at most {} segments", segments.len());
    tests.push(avoids(&format!("^(/[^/]+){{{}}}", segments.len() + 1), &words));
    Ok(tests)
}

/// The changes that lenient parsers allow.
fn rearranged(segments: &[&str]) -> Vec<String> {
    let pairs: Vec<_> = segments.chunks(2).map(|pair| format!("/{}", pair.join("/"))).collect();
    let id = pairs.concat();
    let mut changes =
        vec![id[1..].to_owned(), format!("{id}/"), format!("/{id}"), format!("{id}/{OTHER}/abc")];
    for at in 0..pairs.len() {
        changes.push([&pairs[..at], &pairs[at + 1..]].concat().concat());
    }
    if let [before @ .., a, b] = &pairs[..] {
        changes.push(format!("{}{b}{a}", before.concat()));
        changes.push(format!("{}{a}/{OTHER}/abc{b}", before.concat()));
    }
    changes
}
