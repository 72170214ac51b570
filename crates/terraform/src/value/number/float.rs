//! Exact binary fractions, and their rounding.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// `mantissa × 2^exponent`. The mantissa is odd, or both are zero.
#[derive(Clone, Debug)]
pub(super) struct Float {
    pub mantissa: BigInt,
    pub exponent: i64,
}

impl Float {
    pub(super) fn new(mantissa: BigInt, exponent: i64) -> Self {
        match mantissa.trailing_zeros() {
            Some(zeros) => {
                Self { mantissa: mantissa >> zeros, exponent: exponent + zeros.cast_signed() }
            }
            None => Self { mantissa, exponent: 0 },
        }
    }

    /// The power of two just above the absolute value.
    pub(super) fn magnitude(&self) -> i64 {
        self.mantissa.bits().cast_signed() + self.exponent
    }

    /// The nearest value of at most `precision` bits; a tie goes to the even one.
    pub(super) fn round(self, precision: u32) -> Self {
        let excess = self.mantissa.bits().saturating_sub(precision.into());
        if excess == 0 {
            return self;
        }
        let (sign, bits) = self.mantissa.into_parts();
        let kept = &bits >> excess;
        // The lowest bit is set, so only a single dropped bit can be exactly half.
        let rounds_up = bits.bit(excess - 1) && (excess > 1 || kept.is_odd());
        Self::new(
            BigInt::from_biguint(sign, kept + u8::from(rounds_up)),
            self.exponent + excess.cast_signed(),
        )
    }

    /// The mantissa that the value has at a lower or equal `exponent`.
    pub(super) fn scaled_to(&self, exponent: i64) -> BigInt {
        &self.mantissa << (self.exponent - exponent)
    }

    pub(super) fn truncate(&self) -> BigInt {
        if self.exponent >= 0 {
            return self.scaled_to(0);
        }
        BigInt::from_biguint(self.mantissa.sign(), self.mantissa.magnitude() >> -self.exponent)
    }

    pub(super) fn to_i64(&self) -> Option<i64> {
        if self.exponent >= 0 && self.magnitude() <= 64 { self.truncate().to_i64() } else { None }
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        self.scaled_to(exponent).cmp(&other.scaled_to(exponent))
    }

    pub(super) fn sum(&self, other: &Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        Self::new(self.scaled_to(exponent) + other.scaled_to(exponent), exponent)
    }

    pub(super) fn product(&self, other: &Self) -> Self {
        Self::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }

    /// The quotient by a divisor other than zero, with enough bits to round well to `precision`.
    pub(super) fn quotient(&self, divisor: &Self, precision: u32) -> Self {
        let shift = divisor.mantissa.bits() + u64::from(precision) + 2;
        let (quotient, remainder) =
            (self.mantissa.magnitude() << shift).div_rem(divisor.mantissa.magnitude());
        // One more bit records that something was left over, which breaks a false tie.
        let bits = (quotient << 1_u8) + u8::from(!remainder.is_zero());
        let sign = self.mantissa.sign() * divisor.mantissa.sign();
        Self::new(
            BigInt::from_biguint(sign, bits),
            self.exponent - divisor.exponent - shift.cast_signed() - 1,
        )
    }
}
