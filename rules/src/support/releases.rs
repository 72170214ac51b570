//! Whether rlint knows the grammar and functions of the releases that a module is for.

use terraform::version::{Constraint, Constraints, Operator, Version};
use terraform::{Dialect, Module};

use crate::context::Context;

/// The latest release that rlint knows: the tool's name, and its major and minor version.
fn latest(dialect: Dialect) -> (&'static str, [u64; 2]) {
    match dialect {
        Dialect::Terraform => ("Terraform", [1, 16]),
        Dialect::OpenTofu => ("OpenTofu", [1, 12]),
    }
}

/// Whether the module's blocks and expressions can be judged. If not, a note says why.
pub(crate) fn are_known(ctx: &mut Context) -> bool {
    let reason = constraints(ctx.module).find_map(|(dialect, constraint)| {
        let (tool, [major, minor]) = latest(dialect);
        if ends_before_1_0(&constraint) {
            Some(format!("a release before {tool} 1.0"))
        } else if starts_after(&constraint, [major, minor]) {
            Some(format!("a release after {tool} {major}.{minor}"))
        } else {
            None
        }
    });
    let Some(reason) = reason else {
        return true;
    };
    let folder = files::folder_in_words(ctx.module.folder());
    ctx.note(format!(
        "the grammar, expressions and function calls in {folder} are not checked: the module needs {reason}"
    ));
    false
}

fn constraints(module: &Module) -> impl Iterator<Item = (Dialect, Constraint)> {
    let settings = module.settings();
    let required = (settings.required_versions.iter())
        .map(|required| (Dialect::of_file(required.file().name()), required));
    let compatible = settings.opentofu_versions.iter().map(|it| (Dialect::OpenTofu, it));
    required.chain(compatible).flat_map(|(dialect, written)| {
        let parsed = written.value().as_str().and_then(Constraints::parse).unwrap_or_default();
        parsed.0.into_iter().map(move |constraint| (dialect, constraint))
    })
}

fn ends_before_1_0(constraint: &Constraint) -> bool {
    let major = constraint.version.numbers.first().copied().unwrap_or(0);
    let later = [[1, 0], [u64::MAX, 0]].map(Version::new);
    (major == 0 || constraint.operator == Operator::Less)
        && !later.iter().any(|release| constraint.allows(release))
}

fn starts_after(constraint: &Constraint, release: [u64; 2]) -> bool {
    let number = |at: usize| constraint.version.numbers.get(at).copied().unwrap_or(0);
    let is_lower_bound =
        !matches!(constraint.operator, Operator::Less | Operator::LessOrEqual | Operator::NotEqual);
    is_lower_bound && [number(0), number(1)] > release
}
