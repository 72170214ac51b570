//! Numbers from text.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Float, MAX_EXPONENT, Number, Repr, out_of_range};
use crate::value::{Error, Result};

/// Reading digits takes quadratic time. Every number in range can be written out with fewer.
const MAX_DIGITS: usize = 20_000;

impl Number {
    /// Reads a literal, or a string as `tonumber` does: a sign, decimal digits with a point, and
    /// a power of ten (`e3`) or of two (`p3`); or `Inf`.
    pub fn parse(text: &str) -> Result<Self> {
        let precision = Self::PARSED_PRECISION;
        if let Ok(value) = text.parse::<i64>()
            && !text.starts_with("-0")
        {
            return Ok(Self(Repr::Small { value, precision }));
        }
        let malformed = || Error::invalid("a number is needed, and this string is not one");
        let negative = text.starts_with('-');
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if matches!(unsigned, "Inf" | "inf") {
            return Ok(Self::infinity(negative));
        }
        let (significand, exponent) = match unsigned.split_once(['e', 'E', 'p', 'P']) {
            Some((significand, exponent)) => {
                (significand, exponent.parse::<i64>().map_err(|_| malformed())?)
            }
            None => (unsigned, 0),
        };
        let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        if digits.len() > MAX_DIGITS {
            return Err(out_of_range());
        }
        let mantissa: BigInt = digits.parse().map_err(|_| malformed())?;
        if mantissa.is_zero() {
            return Ok(Self::zero(negative, precision));
        }
        if exponent.unsigned_abs() > MAX_EXPONENT.unsigned_abs() {
            return Err(out_of_range());
        }

        let twos = exponent - fraction.len() as i64;
        let fives = if unsigned.contains(['p', 'P']) { twos - exponent } else { twos };
        let scaled = Float::new(if negative { -mantissa } else { mantissa }, twos);
        let power = Float::new(BigInt::from(5).pow(fives.unsigned_abs() as u32), 0);
        Self::rounded(
            if fives < 0 { scaled.quotient(&power, precision) } else { scaled.product(&power) },
            precision,
        )
    }
}
