//! How a message about a mistyped name ends.

use rlint_sdk::values::nearest;

/// Asks whether the nearest of the `known` names was meant, or else gives `advice`.
pub fn nearest_or<'n>(
    name: &str,
    known: impl IntoIterator<Item = &'n str>,
    advice: &str,
) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => advice.to_owned(),
    }
}

/// "; did you mean …?", or nothing.
pub fn suggestion(meant: Option<&str>) -> String {
    meant.map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}
