//! Arithmetic.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("abs", &[NUMBER], Kind::Number, |call| Ok(call.number(0).abs().into())),
    Function::new("ceil", &[NUMBER], Kind::Number, |call| Ok(call.number(0).ceil().into())),
    Function::new("floor", &[NUMBER], Kind::Number, |call| Ok(call.number(0).floor().into())),
    Function::new("log", &[NUMBER, NUMBER], Kind::Number, log),
    Function::new("max", &[NUMBER], Kind::Number, |call| extreme(call, Ordering::Greater))
        .variadic(),
    Function::new("min", &[NUMBER], Kind::Number, |call| extreme(call, Ordering::Less)).variadic(),
    Function::new("parseint", &[ANY, NUMBER], Kind::Number, parseint),
    Function::new("pow", &[NUMBER, NUMBER], Kind::Number, pow),
    Function::new("range", &[NUMBER; 3], Kind::List(&Kind::Number), range).requiring(1),
    Function::new("signum", &[NUMBER], Kind::Number, |call| Ok(call.integer(0)?.signum().into())),
    Function::new("sum", &[ANY], Kind::Number, sum),
];

fn extreme(call: &Call, side: Ordering) -> Outcome {
    let numbers = (1..call.args.len()).map(|index| call.number(index));
    let extreme = numbers
        .fold(call.number(0), |best, next| if next.compare(best) == side { next } else { best });
    Ok(extreme.clone().into())
}

fn float(call: &Call, index: usize) -> Outcome<f64> {
    let number = call.number(index);
    let float = number.to_f64();
    if float.is_infinite() && !number.is_infinite() {
        return Err(call.needs(index, "within the range of a 64-bit float"));
    }
    Ok(float)
}

fn log(call: &Call) -> Outcome {
    Ok(Number::from_f64(libm::log(float(call, 0)?) / libm::log(float(call, 1)?))?.into())
}

/// Terraform's last digit depends on the order of its multiplications, and for a fractional
/// power on the processor.
#[expect(clippy::float_cmp, reason = "only these exact values are special")]
fn pow(call: &Call) -> Outcome {
    let (base, power) = (float(call, 0)?, float(call, 1)?);
    let nearest = base.powf(power);
    let result = if !nearest.is_finite() || base == 0.0 || base.abs() == 1.0 {
        nearest
    } else if power == 0.5 {
        base.sqrt()
    } else if power == -0.5 {
        base.sqrt().recip()
    } else if power.fract() == 0.0 && nearest.is_normal() && nearest.recip().is_normal() {
        let product = repeated_squaring(base, power.abs() as u64);
        if power < 0.0 { product.recip() } else { product }
    } else {
        return Err(Inexact);
    };
    Ok(Number::from_f64(result)?.into())
}

fn repeated_squaring(mut base: f64, mut power: u64) -> f64 {
    let mut product = 1.0;
    while power > 0 {
        if power % 2 == 1 {
            product *= base;
        }
        base *= base;
        power /= 2;
    }
    product
}

fn parseint(call: &Call) -> Outcome {
    let text = call.args[0].as_str().ok_or_else(|| call.wrong_type(0, "a string"))?;
    let base @ 2..=62 = call.integer(1)? else {
        return Err(call.needs(1, "a base from 2 to 62"));
    };
    // Reading digits takes quadratic time.
    call.charge(text.len().saturating_mul(text.len()) / 16)?;
    let first_capital = if base > 36 { 36 } else { 10 };
    let digit = |byte: u8| match byte {
        b'0'..=b'9' => byte - b'0',
        b'a'..=b'z' => byte - b'a' + 10,
        b'A'..=b'Z' => byte - b'A' + first_capital,
        _ => u8::MAX,
    };
    let sign = if text.starts_with('-') { Sign::Minus } else { Sign::Plus };
    let digits: Vec<u8> =
        text.strip_prefix(['-', '+']).unwrap_or(text).bytes().map(digit).collect();
    if !digits.is_empty()
        && let Some(integer) = BigInt::from_radix_be(sign, &digits, base as u32)
    {
        return Ok(Number::from_bigint(integer)?.into());
    }
    Err(invalid(format!("{} is not a whole number in that base", call.quote(text))))
}

fn range(call: &Call) -> Outcome {
    const MOST: usize = 1024;
    let (mut next, end) = match call.args.len() {
        1 => (Number::from(0_i64), call.number(0)),
        _ => (call.number(0).clone(), call.number(1)),
    };
    let step = match call.args.len() {
        3 => call.number(2).clone(),
        _ => Number::from(if end.compare(&next).is_lt() { -1 } else { 1_i64 }),
    };
    let before_end = if step.is_negative() { Ordering::Greater } else { Ordering::Less };
    if next.compare(end) == before_end.reverse() {
        return Err(invalid("the step leads away from the end"));
    }
    let mut numbers = Vec::new();
    while next.compare(end) == before_end && next != *end {
        if numbers.len() == MOST {
            return Err(invalid(format!("the result may have at most {MOST} numbers")));
        }
        let number = Value::from(next.clone());
        call.charge(number.weight())?;
        numbers.push(number);
        next = next.add(&step)?;
    }
    Ok(Value::list(Type::Number, numbers))
}

fn sum(call: &Call) -> Outcome {
    let mut total: Option<Number> = None;
    for item in call.items(0)? {
        let item = item.convert(&Type::Number)?;
        let number = item.as_number().ok_or_else(|| invalid("an element is null"))?;
        total = Some(total.map_or_else(|| Ok(number.clone()), |total| total.add(number))?);
    }
    Ok(total.ok_or_else(|| invalid("there is nothing to add up"))?.into())
}
