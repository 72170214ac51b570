//! Dates and times.

mod duration;
mod timestamp;

use super::prelude::*;
pub(super) use timestamp::Timestamp;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("formatdate", &[STRING; 2], Kind::String, formatdate),
    Function::new("timeadd", &[STRING; 2], Kind::String, timeadd),
    Function::new("timecmp", &[STRING; 2], Kind::Number, timecmp),
];

fn timestamp(call: &Call, index: usize, read: fn(&str) -> Option<Timestamp>) -> Outcome<Timestamp> {
    read(call.str(index))
        .ok_or_else(|| call.needs(index, "an RFC 3339 timestamp, such as \"2030-01-31T12:00:00Z\""))
}

fn timeadd(call: &Call) -> Outcome {
    let start = timestamp(call, 0, Timestamp::from_rfc3339)?;
    let duration = duration::parse(call.str(1));
    let duration = duration
        .ok_or_else(|| call.needs(1, "a duration such as \"1h30m\", in ns, us, ms, s, m and h"))?;
    let local =
        start.local.checked_add(duration).ok().filter(|end| end.year() >= 0).ok_or(Inexact)?;
    Ok(Timestamp { local, ..start }.to_string().into())
}

fn timecmp(call: &Call) -> Outcome {
    let instant = |index| {
        timestamp(call, index, Timestamp::from_loose_rfc3339).map(|time| time.since_epoch())
    };
    let order = instant(0)?.cmp(&instant(1)?);
    Ok((order as i64).into())
}

fn formatdate(call: &Call) -> Outcome {
    let time = timestamp(call, 1, Timestamp::from_rfc3339)?;
    let (mut rest, mut out) = (call.str(0), String::new());
    call.charge(4 * rest.len())?;
    while let Some(first) = rest.chars().next() {
        if first.is_ascii_alphabetic() {
            let (verb, after) = rest.split_at(rest.len() - rest.trim_start_matches(first).len());
            out += &field(&time, verb).ok_or_else(|| {
                invalid(format!(
                    "{} is no part of a date; put text in single quotes",
                    call.quote(verb)
                ))
            })?;
            rest = after;
        } else if let Some(after) = rest.strip_prefix("''") {
            out.push('\'');
            rest = after;
        } else if first == '\'' {
            rest = quoted(&rest[1..], &mut out)?;
        } else {
            out.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    Ok(out.into())
}

/// Appends the text up to the closing quote, where `''` is a quote, and gives what follows.
fn quoted<'a>(mut rest: &'a str, out: &mut String) -> Outcome<&'a str> {
    loop {
        let (text, after) =
            rest.split_once('\'').ok_or_else(|| invalid("a quote in the format is not closed"))?;
        out.push_str(text);
        let Some(more) = after.strip_prefix('\'') else {
            return Ok(after);
        };
        out.push('\'');
        // Terraform lets a doubled quote at the very end close the text too.
        if more.is_empty() {
            return Ok(more);
        }
        rest = more;
    }
}

fn field(time: &Timestamp, verb: &str) -> Option<String> {
    let directive = match verb {
        "YYYY" => return Some(format!("{:04}", time.local.year())),
        "YY" => return Some(format!("{:02}", time.local.year() % 100)),
        "Z" => return Some(time.zone()),
        "ZZZ" if time.offset_minutes == 0 => return Some("UTC".to_owned()),
        "ZZZ" | "ZZZZ" => return Some(time.offset("")),
        "ZZZZZ" => return Some(time.offset(":")),
        "MMMM" => "%B",
        "MMM" => "%b",
        "MM" => "%m",
        "M" => "%-m",
        "DD" => "%d",
        "D" => "%-d",
        "EEEE" => "%A",
        "EEE" => "%a",
        "hh" => "%H",
        "h" => "%-H",
        "HH" => "%I",
        "H" => "%-I",
        "AA" => "%p",
        "aa" => "%P",
        "mm" => "%M",
        "m" => "%-M",
        "ss" => "%S",
        "s" => "%-S",
        _ => return None,
    };
    Some(time.local.strftime(directive).to_string())
}
