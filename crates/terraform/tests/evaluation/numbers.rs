//! Numbers at 53 bits, with the processor's floats as the oracle.

#![expect(clippy::float_cmp, reason = "the results must be exactly those of floats")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rlint_terraform::value::Number;

fn float() -> impl Strategy<Value = f64> {
    prop_oneof![
        (-1000..1000).prop_map(f64::from),
        (-1.0..1.0, -40..40).prop_map(|(x, power): (f64, i32)| x * 10_f64.powi(power))
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arithmetic_rounds_as_floats_do(x in float(), y in float()) {
        prop_assume!(y != 0.0);
        let [left, right] = [x, y].map(|value| Number::from_f64(value).unwrap());
        prop_assert_eq!(left.add(&right)?.to_f64(), x + y);
        prop_assert_eq!(left.subtract(&right)?.to_f64(), x - y);
        prop_assert_eq!(left.multiply(&right)?.to_f64(), x * y);
        prop_assert_eq!(left.divide(&right)?.to_f64(), x / y);
        prop_assert_eq!((left.floor().to_f64(), left.ceil().to_f64()), (x.floor(), x.ceil()));
        prop_assert_eq!(Some(left.compare(&right)), x.partial_cmp(&y));
    }

    #[test]
    fn the_shortest_digits_are_printed_and_read_back(x in float()) {
        let text = x.to_string();
        prop_assert_eq!(&Number::from_f64(x)?.to_string(), &text);
        prop_assert_eq!(&Number::parse(&text)?.to_string(), &text);
    }
}
