//! Learning from validators that are written here.

use regex::Regex;

use super::*;

fn learned(element: Element, literals: &[&str], validator: impl Fn(&str) -> Vec<String>) -> Limit {
    let mut program = Literals::default();
    literals.iter().enumerate().for_each(|(at, text)| program.add(at, text));
    let mut oracle = |values: &[String]| Ok(values.iter().map(|it| Some(validator(it))).collect());
    learn(element, &mut oracle, &program).unwrap().limit
}

fn complaint(is_valid: bool, message: &str) -> Vec<String> {
    if is_valid { Vec::new() } else { vec![message.into()] }
}

#[track_caller]
fn assert_divides(limit: &Limit, good: &[&str], bad: &[&str]) {
    assert!(good.iter().all(|it| limit.broken_by(it).is_none()), "{limit:?}");
    assert!(bad.iter().all(|it| limit.broken_by(it).is_some()), "{limit:?}");
}

#[test]
fn the_true_pattern_is_told_from_its_neighbours() {
    let (message, pattern) =
        ("only a few signs are allowed here", Regex::new("^[a-z][a-z.]*$").unwrap());
    let literals = ["^[a-z]+$", pattern.as_str(), message, "^[a-z.0-9]+$"];
    let limit = learned(Element::String, &literals, |it| complaint(pattern.is_match(it), message));
    assert_divides(&limit, &["x.y.z"], &["x9", ".x"]);
}

#[test]
fn a_message_that_overstates_gives_no_limit() {
    let validator = |it: &str| complaint(it.len() < 30, "must be a valid UUID");
    assert_divides(&learned(Element::String, &[], validator), &["name"], &[]);
}

#[test]
fn an_unquoted_list_may_have_spaces_in_its_values() {
    let is_valid =
        |it: &str| ["Basic", "Read only"].iter().any(|value| value.eq_ignore_ascii_case(it));
    let validator =
        |it: &str| complaint(is_valid(it), "expected x to be one of [Basic Read only], got");
    assert_divides(&learned(Element::String, &[], validator), &["BASIC", "Read only"], &["Read"]);
}

#[test]
fn a_list_counts_only_with_its_alternative() {
    let either = |other: &'static str, is_other: fn(&str) -> bool| {
        let messages = [r#"expected x to be one of ["self"], got"#, other].map(String::from);
        learned(Element::String, &[], |it| {
            if it == "self" || is_other(it) { Vec::new() } else { messages.to_vec() }
        })
    };
    let address = either("expected an IPv4 address", |it| it.parse::<std::net::Ipv4Addr>().is_ok());
    assert_divides(&address, &["self", "192.0.2.1"], &["other"]);
    assert_divides(&either("not the secret word", |it| it == "sesame"), &["self", "sesame"], &[]);
}

#[test]
fn a_gap_between_numbers_counts_only_if_all_values_are_named() {
    let of = |message: &'static str, is_valid: fn(f64) -> bool| {
        learned(Element::Number, &[], |it| complaint(is_valid(it.parse().unwrap()), message))
    };
    let gap = of("must be 0, or from 60 to 90", |it| {
        it.abs() < f64::EPSILON || (60.0..=90.0).contains(&it)
    });
    assert_divides(&gap, &["0", "60", "77.5"], &["-1", "59", "91"]);
    let tens = of("must be divisible by 10", |it| (it % 10.0).abs() < f64::EPSILON);
    assert_divides(&tens, &["-70", "40", "123450"], &[]);
}
