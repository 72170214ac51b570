//! Declares the schema rules. Those of one kind share a page, each with examples of its own.

use std::sync::Arc;

use diagnostic::{Inputs, Needs, Safety, Severity, View};
use schema::{OTHER_PROVIDERS, Ruleset};

use super::{BlockCheck, covers, report};
use crate::mistakes::Problem;
use crate::rule::{Declaration, Preset, Rule};

/// The schema rules for the providers of one ruleset.
pub struct Pages {
    pub ruleset: &'static Ruleset,
    /// A sentence on when they run.
    pub scope: &'static str,
    pub examples: &'static [Example],
}

/// What one of them has of its own.
pub struct Example {
    pub problem: Problem,
    pub bad: &'static str,
    pub good: &'static str,
    /// One more check, and a sentence about it.
    pub extra: Option<(BlockCheck, &'static str)>,
}

impl Pages {
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.examples.iter().map(|example| self.rule(example))
    }

    fn rule(&self, &Example { problem, bad, good, extra }: &Example) -> Rule {
        let Self { ruleset, scope, .. } = *self;
        let is_about_names = matches!(
            problem,
            Problem::UnknownArgument | Problem::UnknownAttribute | Problem::DeprecatedArgument
        );
        let is_in_file =
            is_about_names || matches!(problem, Problem::UnknownType | Problem::MissingArgument);
        let takes_files = is_in_file && ruleset.name == OTHER_PROVIDERS.name;
        let (suffix, page) = describe(problem);
        let more = extra.map(|(_, sentence)| format!("\n\n{sentence}")).unwrap_or_default();
        let declaration = Declaration {
            name: &format!("{}_{suffix}", ruleset.name),
            documentation: &format!(
                "{page}{more}\n\n```hcl,bad\n{bad}\n```\n```hcl,good\n{good}\n```\n\
                 {scope} [Providers](../providers.md) has the details.\n"
            ),
            severity: match problem {
                Problem::DeprecatedArgument => Severity::Warning,
                _ => Severity::Error,
            },
            preset: if takes_files { Preset::ProviderSchema } else { Preset::Strict },
            fix: (is_about_names && !ruleset.renames.is_empty()).then_some(Safety::Unsafe),
            needs: Needs {
                view: View::Completed,
                inputs: match problem {
                    Problem::InvalidValue => Inputs::OneValue,
                    Problem::MissingArgument | Problem::ConflictingArguments => Inputs::Block,
                    _ => Inputs::None,
                },
                gives_way: problem == Problem::InvalidValue,
                ..Needs::default()
            },
        };
        let check = extra.map(|(check, _)| check);
        let mut rule = Rule::new(&declaration, move |ctx| report(ctx, ruleset, problem, check));
        rule.schema_ruleset = Some(ruleset);
        rule.covers = Some(Arc::new(move |schemas, subject| covers(ruleset, schemas, subject)));
        rule
    }
}

/// The end of a rule's name, and the start of its page.
fn describe(problem: Problem) -> (&'static str, &'static str) {
    match problem {
        Problem::UnknownType => (
            "unknown_type",
            "Finds a resource, data source or ephemeral type that the provider does not have.\n\n\
             Nothing else is reported about such a block, or about references to it.",
        ),
        Problem::UnknownArgument => (
            "unknown_argument",
            "Finds an argument or block that the provider does not know or that is read-only.\n\n\
             It checks nested, `dynamic` and `provider` blocks too. It also reports a block that is written\n\
             as an argument, or the reverse. A list or set of objects may be written either way.",
        ),
        Problem::MissingArgument => (
            "missing_argument",
            "Finds each required argument or block that is absent.\n\n\
             An argument that is `null` counts as absent, and a `dynamic` block as present. A misspelt argument is\n\
             left to the rule for unknown arguments. A `provider` block that sets nothing is not checked.",
        ),
        Problem::DeprecatedArgument => (
            "deprecated_argument",
            "Finds a type, argument, block or attribute that the provider has deprecated.\n\n\
             The finding names the replacement if the provider does. An argument that is `null`, or may well be, is\n\
             not reported. A deprecated block is reported once, whatever it holds.",
        ),
        Problem::InvalidValue => (
            "invalid_value",
            "Finds a value that does not fit its argument's type or the provider's limits, and too many blocks of one kind.\n\n\
             The limits are the lists, ranges, lengths, patterns and formats that the provider's [validators](../validators.md)\n\
             enforce, in nested blocks too. A value that another rule of the ruleset reports is not reported again.",
        ),
        Problem::ConflictingArguments => (
            "conflicting_arguments",
            "Finds arguments that the provider refuses together, needs together, or needs one of.\n\n\
             It checks nested blocks too. `false` and `\"\"` count as set, and `null` does not. A value that may be `null`, and a\n\
             `dynamic` block that may be empty, are never reported. [Validators](../validators.md) says what is known.",
        ),
        Problem::UnknownAttribute => (
            "unknown_attribute",
            "Finds a reference to an attribute that a resource or data source does not have.\n\n\
             It follows indexes, splats, nested blocks and `self`, and checks `ignore_changes`. A reference in `try` or\n\
             `can` is not reported.",
        ),
    }
}
