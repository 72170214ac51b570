//! Judging a pair of answers, and summing up a run.

use std::collections::BTreeMap;
use std::fmt;

use hcl::ExprKind;

use super::answer::Answer;

pub(super) struct Comparison {
    pub text: String,
    pub terraform: Answer,
    pub rlint: Answer,
}

impl Comparison {
    pub(super) fn differs(&self) -> bool {
        self.terraform != self.rlint && !self.is_left_unknown()
    }

    pub(super) fn is_left_unknown(&self) -> bool {
        self.rlint == Answer::Unknown && self.terraform != Answer::Unknown
    }

    /// Whether rlint at worst misses an error or a type: it raises no false alarm, gives no other
    /// value than Terraform, and shows no secret.
    pub(super) fn is_harmless(&self) -> bool {
        match (&self.terraform, &self.rlint) {
            (Answer::Error, _) => true,
            (
                Answer::Value { json, sensitive, .. },
                Answer::Value { json: own_json, sensitive: own_sensitive, .. },
            ) => json == own_json && sensitive == own_sensitive,
            _ => false,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&self.terraform, Answer::Value { json, .. } if json == "null")
    }

    /// Whether Terraform fails in a function that takes null in later releases, as it does in rlint.
    pub(super) fn refuses_null_before_1_16(&self) -> bool {
        self.terraform == Answer::Error
            && matches!(self.outermost_function(), Some("contains" | "merge"))
    }

    /// The function that gives the expression's result. Inner calls may not have run, or may have
    /// failed inside `try`, so they prove nothing.
    fn outermost_function(&self) -> Option<&'static str> {
        let file = hcl::File::parse_expression("sample", &self.text);
        let ExprKind::Call(call) = file.expression().ok()?.kind() else {
            return None;
        };
        Some(terraform::functions::lookup(call.name).ok()?.name())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n    terraform: {}\n    rlint:     {}", self.text, self.terraform, self.rlint)
    }
}

#[derive(Default)]
pub(super) struct Report {
    all: Tally,
    by_function: BTreeMap<&'static str, Tally>,
    pub hidden_by_unknown: usize,
    pub disagreements: usize,
}

/// How Terraform answered, and where rlint did not.
#[derive(Clone, Copy, Default)]
struct Tally {
    values: usize,
    errors: usize,
    unknowns: usize,
    values_left_unknown: usize,
    errors_left_unknown: usize,
}

impl Tally {
    fn count(&mut self, comparison: &Comparison) {
        let left_unknown = usize::from(comparison.is_left_unknown());
        match comparison.terraform {
            Answer::Unknown => self.unknowns += 1,
            Answer::Error => {
                self.errors += 1;
                self.errors_left_unknown += left_unknown;
            }
            Answer::Value { .. } | Answer::Ephemeral => {
                self.values += 1;
                self.values_left_unknown += left_unknown;
            }
        }
    }
}

impl Report {
    pub(super) fn count(&mut self, comparison: &Comparison) {
        self.all.count(comparison);
        if let Some(name) = comparison.outermost_function() {
            self.by_function.entry(name).or_default().count(comparison);
        }
    }

    /// The functions for which `holds`, as the outermost call of an expression.
    fn functions(&self, holds: impl Fn(Tally) -> bool) -> String {
        let names: Vec<_> = terraform::functions::all()
            .map(terraform::functions::Function::name)
            .filter(|name| holds(self.by_function.get(name).copied().unwrap_or_default()))
            .collect();
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { values, errors, unknowns, values_left_unknown, errors_left_unknown } = self.all;
        writeln!(f, "expressions: {}", values + errors + unknowns)?;
        writeln!(f, "in Terraform: {values} values, {errors} errors, {unknowns} unknown")?;
        writeln!(
            f,
            "unknown only in rlint: {values_left_unknown} of the values, {errors_left_unknown} of the errors"
        )?;
        writeln!(
            f,
            "functions that never gave a value in Terraform: {}",
            self.functions(|tally| tally.values == 0)
        )?;
        let often_unknown = self.functions(|tally| tally.values_left_unknown * 10 > tally.values);
        writeln!(
            f,
            "functions with over a tenth of their values unknown in rlint: {often_unknown}"
        )?;
        writeln!(f, "errors or types hidden by an unknown part: {}", self.hidden_by_unknown)?;
        writeln!(f, "disagreements: {}", self.disagreements)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(json: &str, ty: &str, sensitive: bool) -> Answer {
        Answer::Value { json: json.to_owned(), ty: ty.to_owned(), sensitive }
    }

    #[test]
    fn only_rlint_may_know_less() {
        let answers = [
            Answer::Unknown,
            Answer::Error,
            value("[]", "tuple([])", false),
            value("[]", "tuple([])", true),
            value("[]", "list(string)", false),
            value("null", "list(string)", false),
        ];
        for (row, terraform) in answers.iter().enumerate() {
            for (column, rlint) in answers.iter().enumerate() {
                let comparison = Comparison {
                    text: "x".to_owned(),
                    terraform: terraform.clone(),
                    rlint: rlint.clone(),
                };
                assert_eq!(comparison.differs(), row != column && column > 0, "{comparison}");
            }
        }
    }
}
