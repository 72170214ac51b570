//! Durations as Go writes them, such as `1h30m` or `-1.5s`.

use jiff::SignedDuration;

/// `None` if the text is malformed, or longer than the 292 years that fit Go's type.
pub(super) fn parse(text: &str) -> Option<SignedDuration> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(SignedDuration::ZERO);
    }
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total = 0_i64;
    loop {
        let (amount, after) = rest.split_at(rest.find(|character| !is_numeric(character))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        total = total.checked_add(nanoseconds(amount, unit)?)?;
        rest = after;
        if rest.is_empty() {
            return Some(SignedDuration::from_nanos(if text.starts_with('-') {
                -total
            } else {
                total
            }));
        }
    }
}

#[expect(clippy::cast_precision_loss, reason = "Terraform rounds in the same way")]
fn nanoseconds(amount: &str, unit: &str) -> Option<i64> {
    let unit: i64 = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return None;
    }
    let integer = |digits: &str| format!("0{digits}").parse::<i64>().ok();
    // Go reads as many digits as fit, works out their share in floats, and cuts off the rest.
    let places =
        (0..=fraction.len().min(19)).rfind(|places| integer(&fraction[..*places]).is_some())?;
    let share =
        integer(&fraction[..places])? as f64 * (unit as f64 / 10_u64.pow(places as u32) as f64);
    integer(whole)?.checked_mul(unit)?.checked_add(share as i64)
}
