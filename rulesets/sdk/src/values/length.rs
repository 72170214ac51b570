//! How a row measures a value for `min_length` and `max_length`.

use serde::{Deserialize, Serialize};

/// The key `length` in a row of a [`crate::ValueTable`], beside those of its [`crate::Constraint`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LengthUnit {
    /// In UTF-8.
    #[default]
    Bytes,
    /// Unicode code points.
    Characters,
    /// The characters that are left of JSON without its layout. Other text counts in full.
    MinifiedJson,
}

impl LengthUnit {
    /// The unit in the JSON of a row's constraint.
    pub fn of_row(constraint: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Keys {
            #[serde(default)]
            length: LengthUnit,
        }
        serde_json::from_str(constraint).map(|keys: Keys| keys.length)
    }

    pub(crate) fn measure(self, text: &str) -> usize {
        match self {
            Self::Bytes => text.len(),
            Self::Characters => text.chars().count(),
            Self::MinifiedJson => match serde_json::from_str::<serde_json::Value>(text) {
                Ok(document) => document.to_string().chars().count(),
                Err(_) => text.chars().count(),
            },
        }
    }

    /// What a message adds where the length of `text` is not the one that its author would count.
    pub(crate) fn remark(self, text: &str) -> &'static str {
        match self {
            Self::Bytes if !text.is_ascii() => " in bytes",
            Self::MinifiedJson => " when minified",
            _ => "",
        }
    }
}

#[test]
fn each_unit_has_its_own_count() {
    use LengthUnit::{Bytes, Characters, MinifiedJson};
    let lengths = |text| [Bytes, Characters, MinifiedJson].map(|unit| unit.measure(text));
    assert_eq!(lengths("[\n  \"é \\u0041\"\n]"), [17, 16, 7]);
    assert_eq!(lengths("not é JSON"), [11, 10, 10]);
}

#[test]
fn a_row_without_a_unit_counts_bytes() {
    assert_eq!(LengthUnit::of_row(r#"{"max_length":1}"#).unwrap(), LengthUnit::Bytes);
    assert!(LengthUnit::of_row(r#"{"length":"words"}"#).is_err());
}
