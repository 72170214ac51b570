//! How much of a configuration an evaluator looks into.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As tflint: variables have their inputs or defaults, and resources and calls are unknown.
    Written,
    /// What holds for any input: the root's variables, the workspace and the checkout are unknown.
    AnyInput,
    /// A first plan, with no state. Outside an environment, a variable's default does not count.
    Plan,
}

impl Mode {
    /// Whether a resource is its instances, and a call its outputs.
    pub fn plans(self) -> bool {
        self == Self::Plan
    }

    /// Whether only what the repository's files settle is known.
    pub fn is_cautious(self) -> bool {
        self != Self::Written
    }
}
