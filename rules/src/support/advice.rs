//! How a message about a mistyped name ends.

use rlint_sdk::values::nearest;

use crate::context::did_you_mean;

/// Asks whether the nearest of the `known` names was meant, or else gives `advice`.
pub(crate) fn nearest_or<'n>(
    name: &str,
    known: impl IntoIterator<Item = &'n str>,
    advice: &str,
) -> String {
    nearest(name, known).map_or_else(|| advice.to_owned(), did_you_mean)
}

/// "; did you mean …?", or nothing.
pub(crate) fn suggestion(meant: Option<&str>) -> String {
    meant.map_or_else(String::new, |name| format!("; {}", did_you_mean(name)))
}
