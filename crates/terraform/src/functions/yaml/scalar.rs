//! What a scalar means: null, a bool, a number, a time or a string.

use libyaml_safer::ScalarStyle;
use num_bigint::BigInt;

use crate::functions::dates::Timestamp;
use crate::functions::prelude::*;

/// The name of a tag such as `!!str`. Terraform takes no others.
pub(super) fn standard_tag(tag: &str) -> Outcome<&str> {
    tag.strip_prefix("tag:yaml.org,2002:")
        .ok_or_else(|| invalid("the document has a tag that is not a standard one"))
}

pub(super) fn resolve(call: &Call, text: &str, tag: Option<&str>, style: ScalarStyle) -> Outcome {
    match (tag.map(standard_tag).transpose()?, style) {
        (None, ScalarStyle::Plain) => plain(call, text),
        // Terraform reads an empty block as null, and follows other tags only in part.
        (None, ScalarStyle::Literal | ScalarStyle::Folded) if text.is_empty() => Err(Inexact),
        (None | Some("str"), _) => Ok(text.into()),
        (Some("bool" | "float" | "int"), ScalarStyle::Plain) => {
            Some(plain(call, text)?).filter(|value| value.as_str().is_none()).ok_or(Inexact)
        }
        (Some(_), _) => Err(Inexact),
    }
}

fn plain(call: &Call, text: &str) -> Outcome {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::NULL,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            false.into()
        }
        ".nan" | ".NaN" | ".NAN" => return Err(invalid("the document holds NaN")),
        _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => {
            Number::infinity(text.starts_with('-')).into()
        }
        _ if is_decimal(text) => call.parse_number(text)?,
        _ => match prefixed_integer(text) {
            Some(integer) => integer?,
            None => Timestamp::from_yaml(text)
                .map_or_else(|| text.into(), |time| time.to_string().into()),
        },
    })
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

fn is_decimal(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (significand, exponent) =
        unsigned(text).split_once(['e', 'E']).unwrap_or((unsigned(text), "0"));
    is_digits(unsigned(exponent)) && is_digits(&significand.replacen('.', "", 1))
}

fn prefixed_integer(text: &str) -> Option<Outcome> {
    let (digits, radix) =
        (text.strip_prefix("0x").zip(Some(16))).or(text.strip_prefix("0o").zip(Some(8)))?;
    let is_integer = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    is_integer.then(|| {
        let integer = u64::from_str_radix(digits, radix)
            .map_err(|_| invalid("an integer has more than 64 bits"))?;
        Ok(Number::from_bigint(BigInt::from(integer))?.into())
    })
}
