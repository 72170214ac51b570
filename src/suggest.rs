//! "Did you mean" for names that users mistype.

pub(crate) use rlint_sdk::values::nearest;

/// A sentence to append to a message: the nearest name, or else all of them.
pub(crate) fn among(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("Did you mean `{nearest}`?"),
        None => format!("Expected one of `{}`.", known.join("`, `")),
    }
}
