//! Terraform's numbers: binary floats that each know their precision.
//!
//! A literal has 512 bits, a count such as `length()` 64, and the result of `pow()` 53. A result
//! has the larger precision of its operands, and is printed with the fewest digits that identify
//! it at that precision.

mod arithmetic;
mod decimal;
mod float;
mod parse;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, float::FloatCore};

use super::{Error, Result};
pub use decimal::Decimal;
use float::Float;

/// Magnitudes beyond two to this power, about 10⁴⁹³², or below its inverse are refused.
const MAX_EXPONENT: i64 = 16_384;

/// A number. `==` is Terraform's: fractions are equal if they print alike.
#[derive(Clone, Debug)]
pub struct Number(Repr);

/// Each number has one form: an integer that fits `Small` is never `Big`.
#[derive(Clone, Debug)]
enum Repr {
    Small { value: i64, precision: u32 },
    Big { value: Arc<Float>, precision: u32 },
    NegativeZero { precision: u32 },
    Infinite { negative: bool },
}

impl Number {
    /// The precision of literals, and of strings converted to numbers.
    pub const PARSED_PRECISION: u32 = 512;

    pub fn infinity(negative: bool) -> Self {
        Self(Repr::Infinite { negative })
    }

    /// A number with a precision of 53 bits. NaN is an error.
    pub fn from_f64(value: f64) -> Result<Self> {
        if value.is_nan() {
            return Err(not_a_number());
        }
        if value.is_infinite() {
            return Ok(Self::infinity(value < 0.0));
        }
        if value == 0.0 {
            return Ok(Self::zero(value.is_sign_negative(), f64::MANTISSA_DIGITS));
        }
        let (mantissa, exponent, sign) = value.integer_decode();
        Self::rounded(
            Float::new(BigInt::from(mantissa) * sign, exponent.into()),
            f64::MANTISSA_DIGITS,
        )
    }

    /// An exact integer, with as much precision as it needs and at least 64 bits.
    pub fn from_bigint(value: BigInt) -> Result<Self> {
        let precision = u32::try_from(value.bits()).map_err(|_| out_of_range())?;
        Self::rounded(Float::new(value, 0), precision.max(i64::BITS))
    }

    fn zero(negative: bool, precision: u32) -> Self {
        Self(if negative {
            Repr::NegativeZero { precision }
        } else {
            Repr::Small { value: 0, precision }
        })
    }

    fn rounded(value: Float, precision: u32) -> Result<Self> {
        let value = value.round(precision);
        if value.magnitude().abs() > MAX_EXPONENT {
            return Err(out_of_range());
        }
        Ok(Self(match value.to_i64() {
            Some(value) => Repr::Small { value, precision },
            None => Repr::Big { value: Arc::new(value), precision },
        }))
    }

    /// The bits of mantissa that the number has.
    pub fn precision(&self) -> u32 {
        match self.0 {
            Repr::Small { precision, .. }
            | Repr::Big { precision, .. }
            | Repr::NegativeZero { precision } => precision,
            Repr::Infinite { .. } => 0,
        }
    }

    fn finite(&self) -> Option<Cow<'_, Float>> {
        match &self.0 {
            Repr::Small { value, .. } => Some(Cow::Owned(Float::new((*value).into(), 0))),
            Repr::Big { value, .. } => Some(Cow::Borrowed(value)),
            Repr::NegativeZero { .. } => Some(Cow::Owned(Float::new(BigInt::ZERO, 0))),
            Repr::Infinite { .. } => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether the number is below zero, which `-0` is not.
    pub fn is_negative(&self) -> bool {
        self.has_minus_sign() && !self.is_zero()
    }

    fn has_minus_sign(&self) -> bool {
        match &self.0 {
            Repr::Small { value, .. } => *value < 0,
            Repr::Big { value, .. } => value.mantissa.is_negative(),
            Repr::NegativeZero { .. } => true,
            Repr::Infinite { negative } => *negative,
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self.0, Repr::Infinite { .. })
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small { .. } | Repr::NegativeZero { .. } => true,
            Repr::Big { value, .. } => value.exponent >= 0,
            Repr::Infinite { .. } => false,
        }
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small { value, .. } => Some(value),
            Repr::NegativeZero { .. } => Some(0),
            _ => None,
        }
    }

    /// The number, if it is whole, not negative, and fits.
    pub fn to_usize(&self) -> Option<usize> {
        self.to_i64()?.to_usize()
    }

    /// The number, if it is whole.
    pub fn to_bigint(&self) -> Option<BigInt> {
        if !self.is_integer() {
            return None;
        }
        Some(self.finite()?.truncate())
    }

    /// The nearest `f64`, which may be infinite.
    pub fn to_f64(&self) -> f64 {
        match self.exact_decimal() {
            Some(decimal) => decimal.to_f64(),
            None if self.is_negative() => f64::NEG_INFINITY,
            None => f64::INFINITY,
        }
    }

    /// Every digit of a finite number.
    pub fn exact_decimal(&self) -> Option<Decimal> {
        Some(Decimal::exact(&*self.finite()?, self.has_minus_sign()))
    }

    /// The fewest digits that identify a finite number.
    pub fn shortest_decimal(&self) -> Option<Decimal> {
        Some(Decimal::shortest(&*self.finite()?, self.precision(), self.has_minus_sign()))
    }

    /// Orders by exact value.
    pub fn compare(&self, other: &Self) -> Ordering {
        if let (Some(left), Some(right)) = (self.to_i64(), other.to_i64()) {
            return left.cmp(&right);
        }
        let infinity = |number: &Self| {
            i8::from(number.is_infinite()) * if number.is_negative() { -1 } else { 1 }
        };
        match (self.finite(), other.finite()) {
            (Some(left), Some(right)) => left.compare(&right),
            _ => infinity(self).cmp(&infinity(other)),
        }
    }

    /// What printing the number costs beyond a small integer, in the units of a budget.
    pub(super) fn weight(&self) -> usize {
        match &self.0 {
            Repr::Big { value, precision } => {
                *precision as usize + 8 * value.magnitude().unsigned_abs() as usize
            }
            _ => 0,
        }
    }
}

fn not_a_number() -> Error {
    Error::invalid("the result is not a number")
}

fn out_of_range() -> Error {
    Error::limit("the number is too large or too small to evaluate")
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self(Repr::Small { value, precision: i64::BITS })
    }
}

impl From<usize> for Number {
    /// Counts things in memory, of which there are never more than `i64::MAX`.
    fn from(count: usize) -> Self {
        i64::try_from(count).unwrap_or(i64::MAX).into()
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        if self.is_integer() || other.is_integer() || self.precision() == other.precision() {
            self.compare(other).is_eq()
        } else {
            self.to_string() == other.to_string()
        }
    }
}

/// Writes the number as `tostring` does: never with an exponent.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Repr::Small { value, precision } if precision >= i64::BITS => write!(f, "{value}"),
            _ => match self.shortest_decimal() {
                Some(decimal) => write!(f, "{decimal}"),
                None => f.write_str(if self.is_negative() { "-Inf" } else { "+Inf" }),
            },
        }
    }
}
