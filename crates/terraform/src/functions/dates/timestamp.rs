//! Reading and writing timestamps.

use std::fmt;
use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use regex::{Captures, Regex};

/// A time on the clock of a place, and how far that clock is ahead of UTC.
pub(in crate::functions) struct Timestamp {
    pub local: DateTime,
    pub offset_minutes: i64,
}

/// Every form that is a timestamp somewhere. Each reader takes some of them.
static FORMS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) ^ (?<year>\d{4}) - (?<month>\d\d?) - (?<day>\d\d?)
        ( (?<separator>[Tt]|\x20+) (?<hour>\d\d?) : (?<minute>\d\d?) : (?<second>\d\d?)
          ( [.,] (?<fraction>\d+) )?
          (?<zone> Z | (?<sign>[+-]) (?<zone_hour>\d\d) : (?<zone_minute>\d\d) )? )? $";
    Regex::new(pattern).expect("the pattern is valid")
});

impl Timestamp {
    pub(crate) fn from_rfc3339(text: &str) -> Option<Self> {
        let parts = FORMS.captures(text)?;
        let is_at_most = |name, most| parts.name(name).is_none_or(|part| part.as_str() <= most);
        let is_strict = parts.name("hour")?.len() == 2
            && !text.contains(',')
            && is_at_most("zone_hour", "23")
            && is_at_most("zone_minute", "59");
        if is_strict { Self::from_loose_rfc3339(text) } else { None }
    }

    /// Also takes an hour of one digit, a decimal comma, and an offset of 24 hours or 60 minutes.
    pub(crate) fn from_loose_rfc3339(text: &str) -> Option<Self> {
        let parts = FORMS.captures(text)?;
        let is_full = parts.name("zone").is_some()
            && &parts["separator"] == "T"
            && ["month", "day", "minute", "second"].iter().all(|name| parts[*name].len() == 2);
        if is_full { Self::from_parts(&parts) } else { None }
    }

    /// A date alone, with `T`, a time and a zone, or with a space and a time.
    pub(crate) fn from_yaml(text: &str) -> Option<Self> {
        let has_zone_after_letter = |parts: &Captures| {
            let has_letter = parts
                .name("separator")
                .is_some_and(|separator| !separator.as_str().starts_with(' '));
            has_letter == parts.name("zone").is_some()
        };
        Self::from_parts(&FORMS.captures(text).filter(has_zone_after_letter)?)
    }

    fn from_parts(parts: &Captures) -> Option<Self> {
        let text = |name| parts.name(name).map_or("", |part| part.as_str());
        let number = |name| text(name).parse::<i8>().unwrap_or(0);
        let offset = match (number("zone_hour"), number("zone_minute")) {
            (hours @ ..=24, minutes @ ..=60) => i64::from(hours) * 60 + i64::from(minutes),
            _ => return None,
        };
        let local = DateTime::new(
            text("year").parse().unwrap_or(0),
            number("month"),
            number("day"),
            number("hour"),
            number("minute"),
            number("second"),
            format!("{:0<9.9}", text("fraction")).parse().unwrap_or(0),
        );
        let offset_minutes = if text("sign") == "-" { -offset } else { offset };
        Some(Self { local: local.ok()?, offset_minutes })
    }

    pub(crate) fn since_epoch(&self) -> SignedDuration {
        self.local.duration_since(DateTime::ZERO) - SignedDuration::from_mins(self.offset_minutes)
    }

    /// `Z`, or the offset.
    pub(crate) fn zone(&self) -> String {
        if self.offset_minutes == 0 { "Z".to_owned() } else { self.offset(":") }
    }

    pub(crate) fn offset(&self, separator: &str) -> String {
        let sign = if self.offset_minutes < 0 { '-' } else { '+' };
        let minutes = self.offset_minutes.abs();
        format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
    }
}

/// Writes RFC 3339, in whole seconds.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}{}", self.local, self.zone())
    }
}
