//! Arithmetic, with a fast path for results that are small integers.

use num_bigint::BigInt;

use super::{Float, Number, Repr, not_a_number};
use crate::value::{Error, Result};

impl Number {
    #[must_use]
    pub fn negate(&self) -> Self {
        let precision = self.precision();
        match (&self.0, self.finite()) {
            _ if self.is_zero() => Self::zero(!self.has_minus_sign(), precision),
            (Repr::Small { value, .. }, _) if *value != i64::MIN => {
                Self(Repr::Small { value: -value, precision })
            }
            (_, Some(value)) => {
                let negated = Float::new(-&value.mantissa, value.exponent);
                Self::rounded(negated, precision).expect("the magnitude has not changed")
            }
            (_, None) => Self::infinity(!self.has_minus_sign()),
        }
    }

    #[must_use]
    pub fn abs(&self) -> Self {
        if self.has_minus_sign() { self.negate() } else { self.clone() }
    }

    pub fn add(&self, other: &Self) -> Result<Self> {
        let precision = self.precision().max(other.precision());
        if self.is_zero() && other.is_zero() {
            return Ok(Self::zero(self.has_minus_sign() && other.has_minus_sign(), precision));
        }
        if let Some(sum) = self.small_result(other, i64::checked_add) {
            return Ok(sum);
        }
        match (self.finite(), other.finite()) {
            (Some(left), Some(right)) => Self::rounded(left.sum(&right), precision),
            (None, None) if self.is_negative() != other.is_negative() => Err(not_a_number()),
            (None, _) => Ok(self.clone()),
            (_, None) => Ok(other.clone()),
        }
    }

    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.add(&other.negate())
    }

    /// Unlike the other operations, this raises the precision as far as 512 bits to stay exact.
    pub fn multiply(&self, other: &Self) -> Result<Self> {
        let precision = self.precision().max(other.precision());
        let negative = self.has_minus_sign() != other.has_minus_sign();
        if self.is_zero() || other.is_zero() {
            let finite = !self.is_infinite() && !other.is_infinite();
            return if finite { Ok(Self::zero(negative, precision)) } else { Err(not_a_number()) };
        }
        if let Some(product) = self.small_result(other, i64::checked_mul) {
            return Ok(product);
        }
        let (Some(left), Some(right)) = (self.finite(), other.finite()) else {
            return Ok(Self::infinity(negative));
        };
        let product = left.product(&right).round(Self::PARSED_PRECISION);
        let needed = product.mantissa.bits() as u32;
        Self::rounded(product, precision.max(needed))
    }

    /// Anything but zero, divided by zero, is infinite.
    pub fn divide(&self, other: &Self) -> Result<Self> {
        let precision = self.precision().max(other.precision());
        let negative = self.has_minus_sign() != other.has_minus_sign();
        if self.is_zero() && other.is_zero() {
            return Err(Error::invalid("zero cannot be divided by zero"));
        }
        if self.is_zero() || (other.is_infinite() && !self.is_infinite()) {
            return Ok(Self::zero(negative, precision));
        }
        let exact = |left: i64, right: i64| (left.checked_rem(right)? == 0).then(|| left / right);
        if let Some(quotient) = self.small_result(other, exact) {
            return Ok(quotient);
        }
        match (self.finite(), other.finite()) {
            (Some(left), Some(right)) if !other.is_zero() => {
                Self::rounded(left.quotient(&right, precision), precision)
            }
            (None, None) => Err(not_a_number()),
            _ => Ok(Self::infinity(negative)),
        }
    }

    /// The remainder of division towards zero, at the precision of `self`. By zero it is `self`.
    pub fn remainder(&self, other: &Self) -> Result<Self> {
        if other.is_zero() || (self.is_zero() && !other.is_infinite() && !other.is_negative()) {
            return Ok(self.clone());
        }
        let precision = self.precision();
        if let Some(Self(Repr::Small { value, .. })) = self.small_result(other, i64::checked_rem)
            && precision >= i64::BITS
        {
            return Ok(Self(Repr::Small { value, precision }));
        }
        let (Some(left), Some(right)) = (self.finite(), other.finite()) else {
            return Err(not_a_number());
        };
        let quotient = self.divide(other)?;
        let times = quotient.finite().ok_or_else(not_a_number)?.truncate();
        let taken = Float::new(-times, 0).round(precision).product(&right).round(precision);
        Self::rounded(left.sum(&taken), precision)
    }

    /// The nearest integer that is not greater. Infinity stays.
    #[must_use]
    pub fn floor(&self) -> Self {
        self.whole(if self.is_negative() { -1 } else { 0 })
    }

    /// The nearest integer that is not less. Infinity stays.
    #[must_use]
    pub fn ceil(&self) -> Self {
        self.whole(i8::from(!self.is_negative()))
    }

    /// Drops the fraction and, if there was one, adds `step`.
    fn whole(&self, step: i8) -> Self {
        let Some(value) = self.finite() else {
            return self.clone();
        };
        let whole: BigInt = value.truncate() + if self.is_integer() { 0 } else { step };
        Self::rounded(Float::new(whole, 0), self.precision())
            .expect("a number with a fraction is far from the limit")
    }

    /// The result of `operate`, where it needs no rounding.
    fn small_result(
        &self,
        other: &Self,
        operate: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<Self> {
        let precision = self.precision().max(other.precision());
        let value = operate(self.to_i64()?, other.to_i64()?)?;
        (precision >= i64::BITS).then_some(Self(Repr::Small { value, precision }))
    }
}
