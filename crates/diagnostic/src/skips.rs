//! The skip comments of Checkov, Trivy and tfsec, which name a rule by one of its aliases.

use hcl::{File, Location};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

const CHECKOV_MARKER: &str = "checkov:skip=";
const TRIVY_MARKERS: [&str; 2] = ["trivy:ignore:", "tfsec:ignore:"];

/// Whether a comment hides a finding at `at` of a rule with these `aliases`.
pub fn is_skipped(at: Location, aliases: &[String]) -> bool {
    if aliases.is_empty() {
        return false;
    }
    let skips = at.file.derived(Skips::read);
    skips.in_block(at, aliases) || skips.on_or_above(at, aliases)
}

/// Those of one file, in order.
struct Skips {
    /// Each ID with the offset of its comment.
    checkov: Vec<(u32, Box<str>)>,
    trivy: Vec<Ignore>,
}

struct Ignore {
    id: Box<str>,
    /// The last line of the stack of such comments that it is in.
    last_line: u32,
    line: u32,
    /// Whether code precedes it on its line, so that the comments above are for that code.
    starts_stack: bool,
    /// The first day on which it no longer counts.
    expiry: Date,
}

impl Skips {
    fn read(file: &File) -> Self {
        let mut skips = Self { checkov: Vec::new(), trivy: Vec::new() };
        for comment in file.comments() {
            let ids = checkov_ids(comment.text);
            skips.checkov.extend(ids.map(|id| (comment.span.start, id.into())));
            if TRIVY_MARKERS.iter().any(|marker| comment.text.contains(marker)) {
                let first = file.position(comment.span.start).line;
                let before = &file.text()[..comment.span.start as usize];
                let follows_code = !before.trim_end_matches([' ', '\t']).ends_with('\n');
                for (text, line) in comment.text.lines().zip(first..) {
                    let starts_stack = follows_code && line == first;
                    let words = text.split_whitespace();
                    skips.trivy.extend(words.filter_map(|it| ignore(it, line, starts_stack)));
                }
            }
        }
        for at in (1..skips.trivy.len()).rev() {
            let Ignore { line, last_line, starts_stack, .. } = skips.trivy[at];
            let above = &mut skips.trivy[at - 1];
            if line == above.line || (line == above.line + 1 && !starts_stack) {
                above.last_line = last_line;
            }
        }
        skips
    }

    fn in_block(&self, at: Location, aliases: &[String]) -> bool {
        let Some(block) = at.file.body().block_at(at.span.start) else {
            return false;
        };
        let first = self.checkov.partition_point(|(offset, _)| *offset < block.span().start);
        let mut inside = self.checkov[first..].iter().take_while(|it| it.0 < block.span().end);
        inside.any(|(_, id)| names(id, aliases))
    }

    fn on_or_above(&self, at: Location, aliases: &[String]) -> bool {
        if self.trivy.is_empty() {
            return false;
        }
        let covers = |first: u32, last: u32| {
            let [first, last] = [first, last].map(|offset| at.file.position(offset).line);
            let nearest = self.trivy.partition_point(|it| it.last_line + 1 < first);
            let mut near = self.trivy[nearest..].iter().take_while(|it| it.line <= last);
            near.any(|it| names(&it.id, aliases) && today() < it.expiry)
        };
        let mut body = at.file.body();
        while let Some(block) = body.block_at(at.span.start) {
            if covers(block.span().start, block.span().start) {
                return true;
            }
            body = block.body();
        }
        body.attribute_at(at.span.start).is_some_and(|it| covers(it.span().start, it.span().end))
    }
}

/// The IDs of `checkov:skip=A,B:reason`.
fn checkov_ids(comment: &str) -> impl Iterator<Item = &str> {
    comment.split(CHECKOV_MARKER).skip(1).flat_map(|rest| {
        let ends_list = |it: char| !it.is_alphanumeric() && !"_-, ".contains(it);
        let list = rest.split(ends_list).next().unwrap_or_default();
        list.split(',').filter_map(|item| item.split_whitespace().next())
    })
}

/// Reads a word such as `#trivy:ignore:ID:exp:2030-01-31`. A malformed date has passed.
fn ignore(word: &str, line: u32, starts_stack: bool) -> Option<Ignore> {
    let word = word.trim_start_matches(['#', '/', '*']).trim_end_matches("*/");
    let rest = TRIVY_MARKERS.iter().find_map(|marker| word.strip_prefix(marker))?;
    // Conditions in brackets, and `:ws:`, only narrow the comment. They are taken to hold.
    let id = rest.split([':', '[', ',']).next()?;
    let date = rest.split_once(":exp:").and_then(|(_, date)| date.split(':').next());
    let expiry = date.map_or(Some(Date::MAX), |date| date.parse().ok()).unwrap_or(Date::MIN);
    Some(Ignore { id: id.into(), line, last_line: line, starts_stack, expiry })
}

/// Whether `id`, which may end in `*`, is one of the `aliases`.
fn names(id: &str, aliases: &[String]) -> bool {
    let id = without_prefix(id);
    aliases.iter().map(|alias| without_prefix(alias)).any(|alias| match id.strip_suffix('*') {
        Some(start) => alias.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)),
        None => alias.eq_ignore_ascii_case(id),
    })
}

fn without_prefix(id: &str) -> &str {
    match id.split_at_checked("AVD-".len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case("AVD-") => rest,
        _ => id,
    }
}

fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a finding at the word `BAD` is hidden.
    fn hides(text: &str) -> bool {
        let aliases = ["CKV_X_1", "AVD-X-0001", "x-long-name"].map(String::from);
        let [unix, windows] = [text.to_owned(), text.replace('\n', "\r\n")].map(|text| {
            let start = text.find("BAD").unwrap();
            let file = File::parse("main.tf", text);
            assert!(file.errors().is_empty());
            is_skipped(file.at(hcl::Span::new(start, start + 3)), &aliases)
        });
        assert_eq!(unix, windows);
        unix
    }

    #[test]
    fn checkov_counts_inside_the_block() {
        assert!(hides("a {\n  x = BAD\n  b {\n # checkov:skip=CKV_X_9,ckv_x_1: why\n  }\n}\n"));
        assert!(!hides("#checkov:skip=CKV_X_1\na {\n  x = BAD\n}\n"));
        assert!(!hides("a {\n  #checkov:skip=CKV_X_12:unlike CKV_X_1\n  x = BAD\n}\n"));
        assert!(!hides("a {\n  x = BAD\n}\nb {\n  #checkov:skip=CKV_X_1\n}\n"));
    }

    #[test]
    fn trivy_counts_on_or_directly_above() {
        assert!(hides("#trivy:ignore:x-0001\n// tfsec:ignore:other\na {\n  y = 1\n  x = BAD\n}\n"));
        assert!(hides("a {\n  #tfsec:ignore:a tfsec:ignore:x-long-name\n  b {\n x = BAD\n }\n}\n"));
        assert!(hides("a {\n  x = [BAD,\n 1, /* trivy:ignore:AVD-X-0001 */\n  ]\n}\n"));
        assert!(hides("a {\n  x = BAD #trivy:ignore:x-long-*\n}\n"));
        assert!(!hides("#trivy:ignore:X-0001\n\na {\n  x = BAD\n}\n"));
        assert!(!hides("a {\n  #trivy:ignore:X-0001\n  y = 1\n  x = BAD\n}\n"));
        assert!(!hides("a {\n #trivy:ignore:X-0001\n  y = 1 #trivy:ignore:Y\n  x = BAD\n}\n"));
    }

    #[test]
    fn a_date_ends_a_comment() {
        for (date, counts) in [("2999-01-01", true), ("2021-03-01", false), ("soon", false)] {
            assert_eq!(
                hides(&format!("a {{\n x = BAD #tfsec:ignore:X-0001:exp:{date}\n}}")),
                counts
            );
        }
    }
}
