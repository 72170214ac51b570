//! One statement of a policy.

use rlint_sdk::plan::Value;

#[derive(Clone, Copy)]
pub(crate) struct Statement<'p>(pub &'p Value);

impl<'p> Statement<'p> {
    /// The element `key`, unless it is absent or null.
    pub(crate) fn get(self, key: &str) -> Option<&'p Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    /// The values of an element that is a list, or may be a single value.
    pub(crate) fn all(self, key: &str) -> &'p [Value] {
        self.get(key).map_or(&[], Value::items)
    }

    pub(crate) fn text(self, key: &str) -> Option<&'p str> {
        self.get(key)?.as_str()
    }

    /// Each known action, of `Action` and `NotAction`.
    pub(crate) fn actions(self) -> impl Iterator<Item = &'p str> {
        self.all("Action").iter().chain(self.all("NotAction")).filter_map(Value::as_str)
    }
}
