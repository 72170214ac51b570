//! The decimal digits of a number.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::Float;

/// `0.digits × 10^point`. The digits neither start nor end with `0`, so zero has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub negative: bool,
    pub digits: String,
    pub point: i64,
}

impl Decimal {
    /// `integer × 10^exponent`.
    fn new(integer: &BigUint, exponent: i64, negative: bool) -> Self {
        let mut digits = integer.to_string();
        let point = if integer.is_zero() { 0 } else { digits.len() as i64 + exponent };
        digits.truncate(digits.trim_end_matches('0').len());
        Self { negative, digits, point }
    }

    pub(super) fn exact(value: &Float, negative: bool) -> Self {
        let (unit, exponent) = power_of_two(value.exponent);
        Self::new(&(value.mantissa.magnitude() * unit), exponent, negative)
    }

    /// The fewest digits that lie within half a unit of the last of `precision` bits.
    pub(super) fn shortest(value: &Float, precision: u32, negative: bool) -> Self {
        if value.mantissa.is_zero() {
            return Self::exact(value, negative);
        }
        let half_unit = value.magnitude() - i64::from(precision) - 1;
        let halves = value.scaled_to(half_unit).into_parts().1;
        // A bound itself reads back as this number only if the tie goes to it, being even.
        let bounds_count = !halves.bit(1);
        let (tolerance, exponent) = power_of_two(half_unit);
        let exact = halves * &tolerance;
        let fits =
            |distance: &BigUint| *distance < tolerance || (bounds_count && *distance == tolerance);
        let without_digits = |dropped: u32| {
            let step = BigUint::from(10_u8).pow(dropped);
            let (kept, below) = exact.div_rem(&step);
            let above = step - &below;
            let rounds_up = above < below || (above == below && kept.is_odd());
            fits(if rounds_up { &above } else { &below }).then(|| kept + u8::from(rounds_up))
        };

        // If dropping some digits stays in bounds, so does dropping fewer: bisect.
        let (mut best, mut dropped) = (exact.clone(), 0);
        let mut too_many = (exact.bits() / 3 + 2) as u32;
        while dropped + 1 < too_many {
            let middle = dropped.midpoint(too_many);
            match without_digits(middle) {
                Some(kept) => (best, dropped) = (kept, middle),
                None => too_many = middle,
            }
        }
        Self::new(&best, exponent + i64::from(dropped), negative)
    }

    /// Rounds to `count` leading digits, which may be none or fewer; a tie goes to the even one.
    pub fn round(&mut self, count: i64) {
        let dropped = self.digits.len() as i64 - count;
        if dropped <= 0 {
            return;
        }
        let (kept, rest) = self.digits.split_at(count.max(0) as usize);
        let kept: BigUint = kept.parse().unwrap_or_default();
        let rounds_up = count >= 0 && (rest > "5" || (rest == "5" && kept.is_odd()));
        *self = Self::new(&(kept + u8::from(rounds_up)), self.point - count, self.negative);
    }

    pub(super) fn to_f64(&self) -> f64 {
        let sign = if self.negative { "-" } else { "" };
        format!("{sign}0.{}0e{}", self.digits, self.point)
            .parse()
            .expect("this is a float's syntax")
    }
}

/// `2^exponent` as an integer times a power of ten.
fn power_of_two(exponent: i64) -> (BigUint, i64) {
    if exponent >= 0 {
        (BigUint::from(1_u8) << exponent, 0)
    } else {
        (BigUint::from(5_u8).pow(exponent.unsigned_abs() as u32), exponent)
    }
}

/// Writes all the digits, without an exponent.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { negative, digits, point } = self;
        let sign = if *negative { "-" } else { "" };
        let places = point.unsigned_abs() as usize;
        if digits.is_empty() {
            write!(f, "{sign}0")
        } else if *point <= 0 {
            write!(f, "{sign}0.{:0<places$}{digits}", "")
        } else if places >= digits.len() {
            write!(f, "{sign}{digits:0<places$}")
        } else {
            write!(f, "{sign}{}.{}", &digits[..places], &digits[places..])
        }
    }
}
