//! One statement of a policy.

use common::condition::is_empty;
use rlint_sdk::plan::Value;

#[derive(Clone, Copy)]
pub(crate) struct Statement<'p>(pub &'p Value);

/// One key of a condition, under its operator.
pub(crate) struct Test<'p> {
    pub operator: &'p str,
    pub key: &'p str,
    pub values: &'p [Value],
}

impl<'p> Statement<'p> {
    /// A statement that is not known may be anything.
    pub(crate) fn may_deny(self) -> bool {
        !self.0.is_null() && self.text("Effect") != Some("Allow")
    }

    /// `None` unless all their operators and keys are known.
    pub(crate) fn conditions(self) -> Option<Vec<Test<'p>>> {
        self.0.as_map()?;
        let mut all = Vec::new();
        let Some(condition) = self.get("Condition").filter(|it| !is_empty(it)) else {
            return Some(all);
        };
        for (operator, tests) in condition.as_map()? {
            all.extend(tests.as_map()?.iter().map(|(key, values)| Test {
                operator,
                key,
                values: values.items(),
            }));
        }
        Some(all)
    }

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
