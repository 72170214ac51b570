//! Reads a provider's error messages.
//!
//! Only the stock validators of Terraform's plugin SDK and framework are understood, since
//! only their messages say exactly what is enforced.

use std::sync::LazyLock;

use regex::Regex;

/// What a validator asks of a value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Limit {
    OneOf(Vec<String>),
    /// A list printed without quotes, so that a value with a space in it looks like two.
    OneOfWords(Vec<String>),
    Length(Option<usize>, Option<usize>),
    Range(Option<f64>, Option<f64>),
}

#[derive(Debug, PartialEq)]
pub(super) enum Complaint<'a> {
    /// A stock validator refused the value of the argument with this name.
    Refused(&'a str, Limit),
    /// The SDK did not look at the value under `path`, because of what stands beside it.
    Skipped {
        path: Vec<&'a str>,
        needs: Vec<Vec<&'a str>>,
    },
    /// About which arguments are present, not about their values.
    Presence,
    Other,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

impl<'a> Complaint<'a> {
    pub(super) fn read(message: &'a str) -> Self {
        static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r#"^(?:Conflicting configuration arguments|Invalid combination of arguments|Missing required argument)\n"([\w.]+)": (?:all of `(.*)`)?"#,
            )
        });
        static PRESENCE: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"^(?:Missing |Invalid Attribute Combination|Invalid Block\n|(?:Value for|Invalid or) un(?:configurable|known) )",
            )
        });

        if let Some(found) = SKIPPED.captures(message) {
            let text = |group| found.get(group).map_or("", |group| group.as_str());
            let needs = text(2).split_terminator(',').map(names).collect();
            Self::Skipped { path: names(text(1)), needs }
        } else if PRESENCE.is_match(message) {
            Self::Presence
        } else {
            refusal(message).unwrap_or(Self::Other)
        }
    }
}

/// The names in an SDK path such as `rule.0.action`.
fn names(path: &str) -> Vec<&str> {
    path.split('.').filter(|step| step.parse::<u32>().is_err()).collect()
}

fn refusal(message: &str) -> Option<Complaint<'_>> {
    static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#"^expected (?<length>length of )?"?(?<path>[\w.]+)"? to be (?<limit>.*?)(?:[,:] got|$)"#,
            r"^Invalid Attribute Value.*\nAttribute (?<path>.+) (?:value|(?<length>string length)) must be (?<limit>.*?), got",
            r"^Invalid String Enum Value\n.*\n\nPath: (?<path>.+)\nGiven Value: .*\nValid Values: (?<limit>.*)",
        ]
        .map(regex)
    });
    static LAST_NAME: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"([a-z]\w*)(?:\.\d+|\[\d+\]|\[Value\((?:"[^"]*"|[-\d.]+)\)\])?$"#)
    });

    let found = FORMS.iter().find_map(|form| form.captures(message))?;
    let name = LAST_NAME.captures(found.name("path")?.as_str())?.get(1)?;
    let text = &found["limit"];
    let length = |bound: Option<f64>| bound.filter(|&n| n > 0.0).map(|n| n as usize);
    let limit = match bounds(text) {
        Some((min, max)) if found.name("length").is_some() => {
            Limit::Length(length(min), length(max))
        }
        Some((min, max)) => Limit::Range(min, max),
        None => list(text)?,
    };
    Some(Complaint::Refused(name.as_str(), limit))
}

fn bounds(text: &str) -> Option<(Option<f64>, Option<f64>)> {
    static BOUNDS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(in the range|between|at least|at most) \(?(-?[\d.]+)(?: (?:-|and) (-?[\d.]+))?\)?$",
        )
    });
    let found = BOUNDS.captures(text)?;
    let number = |group| found.get(group)?.as_str().parse().ok();
    Some(match &found[1] {
        "at most" => (None, number(2)),
        _ => (number(2), number(3)),
    })
}

fn list(text: &str) -> Option<Limit> {
    if text == "an empty string" {
        return Some(Limit::OneOf(vec![String::new()]));
    }
    let items = text.trim_start_matches("one of").trim_start_matches([':', ' ']);
    let items = items.strip_prefix('[')?.strip_suffix(']')?;
    if items.starts_with('"') {
        let strings = serde_json::Deserializer::from_str(items).into_iter();
        strings.collect::<Result<_, _>>().ok().map(Limit::OneOf)
    } else {
        Some(Limit::OneOfWords(items.split_whitespace().map(String::from).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strings(values: &[&str]) -> Vec<String> {
        values.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn stock_validators_give_their_argument_and_limit() {
        for (message, name, limit) in [
            (
                r#"expected rule.0.kinds.0 to be one of ["A, B" ""], got x"#,
                "kinds",
                Limit::OneOf(strings(&["A, B", ""])),
            ),
            (
                "expected size to be one of [10 20], got -1",
                "size",
                Limit::OneOfWords(strings(&["10", "20"])),
            ),
            (
                "expected a.0.port to be in the range (-1 - 80), got 81",
                "port",
                Limit::Range(Some(-1.0), Some(80.0)),
            ),
            (
                "expected weight to be at most (0.500000), got 1.000000",
                "weight",
                Limit::Range(None, Some(0.5)),
            ),
            (
                "expected length of name to be in the range (3 - 63), got x",
                "name",
                Limit::Length(Some(3), Some(63)),
            ),
            (
                "Invalid Attribute Value Length\nAttribute a[0].id string length must be at least 8, got: 4",
                "id",
                Limit::Length(Some(8), None),
            ),
            (
                "Invalid Attribute Value Match\nAttribute a[Value({\"b\":1})].modes[Value(\"x\")] value must be one of: [\"on\"], got: \"x\"",
                "modes",
                Limit::OneOf(strings(&["on"])),
            ),
            (
                "Invalid String Enum Value\nNo match.\n\nPath: a[0].state\nGiven Value: x\nValid Values: [ON OFF ]",
                "state",
                Limit::OneOfWords(strings(&["ON", "OFF"])),
            ),
        ] {
            assert_eq!(Complaint::read(message), Complaint::Refused(name, limit));
        }
    }

    #[test]
    fn a_missing_companion_hides_the_value() {
        assert_eq!(
            Complaint::read(
                "Missing required argument\n\"a.0.b\": all of `a.0.b,c` must be specified"
            ),
            Complaint::Skipped { path: vec!["a", "b"], needs: vec![vec!["a", "b"], vec!["c"]] }
        );
    }

    #[test]
    fn a_custom_validator_is_not_understood() {
        assert_eq!(Complaint::read("expected \"id\" to be a valid UUID, got x"), Complaint::Other);
    }
}
