//! The verbs for numbers.

use num_traits::Zero;

use super::Verb;
use crate::functions::prelude::*;
use crate::value::Decimal;

/// Go stops reading a verb at a width or precision above this, and prints a complaint instead.
const WIDEST: usize = 1_000_000;
const DEFAULT_PRECISION: usize = 6;

pub(super) fn write(verb: &Verb, number: &Number) -> Outcome<String> {
    if verb.width.max(verb.precision.unwrap_or(0)) > WIDEST {
        return Err(Inexact);
    }
    match verb.letter {
        'b' => integer(verb, number, 2, "0b"),
        'o' => integer(verb, number, 8, "0"),
        'd' => integer(verb, number, 10, ""),
        'x' | 'X' => integer(verb, number, 16, "0x"),
        _ => Ok(float(verb, number)),
    }
}

/// The number as `%v` writes it.
pub(super) fn shortest(number: &Number) -> String {
    match number.shortest_decimal() {
        Some(decimal) => {
            format!("{}{}", if decimal.negative { "-" } else { "" }, general(decimal, None))
        }
        None => number.to_string(),
    }
}

fn integer(verb: &Verb, number: &Number, radix: u32, prefix: &str) -> Outcome<String> {
    let integer = number.to_bigint().ok_or_else(|| invalid("a verb needs a whole number"))?;
    if integer.is_zero() && verb.precision == Some(0) {
        return Ok(String::new());
    }
    let digits = integer.magnitude().to_str_radix(radix);
    let digits = zeros(verb.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
    let lead =
        [sign(verb, number.is_negative()), if verb.has_flag('#') { prefix } else { "" }].concat();
    let takes_zeros = !verb.has_flag('-') && verb.precision.is_none();
    Ok(justify(verb, &lead, &digits, takes_zeros))
}

fn float(verb: &Verb, number: &Number) -> String {
    let is_general = matches!(verb.letter, 'g' | 'G');
    let is_shortest = is_general && verb.precision.is_none();
    let Some(decimal) =
        (if is_shortest { number.shortest_decimal() } else { number.exact_decimal() })
    else {
        let sign = match sign(verb, number.is_negative()) {
            "-" => "-",
            _ if verb.has_flag(' ') => " ",
            _ => "+",
        };
        return fill(verb, sign, "Inf", false);
    };
    let sign = sign(verb, decimal.negative);
    let places = verb.precision.unwrap_or(DEFAULT_PRECISION);
    let digits = match verb.letter {
        _ if is_general => general(decimal, verb.precision),
        'f' => fixed(decimal, places),
        _ => scientific(decimal, places),
    };
    justify(verb, sign, &digits, true)
}

fn sign(verb: &Verb, negative: bool) -> &'static str {
    if negative {
        "-"
    } else if verb.has_flag('+') {
        "+"
    } else if verb.has_flag(' ') {
        " "
    } else {
        ""
    }
}

/// Like [`fill`], with letters in the case of the verb.
fn justify(verb: &Verb, lead: &str, digits: &str, takes_zeros: bool) -> String {
    let text = fill(verb, lead, digits, takes_zeros);
    if verb.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
}

/// Fills the verb's width. Zeros go between the sign or prefix and the digits.
fn fill(verb: &Verb, lead: &str, digits: &str, takes_zeros: bool) -> String {
    let missing = verb.width.saturating_sub(lead.len() + digits.len());
    if takes_zeros && verb.has_flag('0') {
        [lead, &zeros(missing), digits].concat()
    } else if verb.has_flag('-') {
        [lead, digits, &" ".repeat(missing)].concat()
    } else {
        [&" ".repeat(missing), lead, digits].concat()
    }
}

fn zeros(count: usize) -> String {
    "0".repeat(count)
}

/// `%f`, without the sign.
fn fixed(mut decimal: Decimal, places: usize) -> String {
    decimal.negative = false;
    decimal.round(decimal.point + places as i64);
    let text = decimal.to_string();
    match text.split_once('.') {
        Some((_, fraction)) => [&*text, &zeros(places - fraction.len())].concat(),
        None if places > 0 => [&*text, ".", &zeros(places)].concat(),
        None => text,
    }
}

/// `%e`, without the sign.
fn scientific(mut decimal: Decimal, places: usize) -> String {
    decimal.round(places as i64 + 1);
    let exponent = if decimal.digits.is_empty() { 0 } else { decimal.point - 1 };
    format!("{}e{exponent:+03}", fixed(Decimal { point: 1, ..decimal }, places))
}

/// `%g`, without the sign: scientific for large and small exponents, and never with final zeros.
fn general(mut decimal: Decimal, precision: Option<usize>) -> String {
    let precision = precision.map(|precision| precision.max(1) as i64);
    if let Some(precision) = precision {
        decimal.round(precision);
    }
    let length = decimal.digits.len();
    if length == 0
        || (-4..precision.unwrap_or(DEFAULT_PRECISION as i64)).contains(&(decimal.point - 1))
    {
        Decimal { negative: false, ..decimal }.to_string()
    } else {
        scientific(decimal, length - 1)
    }
}
