//! Names for things that are not known, by which a guest can still tell that two are the same.

use hcl::Expr;
use terraform::eval::Evaluator;
use terraform::{Block, ProviderRef, references};

/// The address of the configuration that a `provider` block of `module` defines.
pub(super) fn provider_address(module: &Evaluator, block: &Block) -> String {
    format!("{}provider.{}", module.address_prefix(), block.defined_provider())
}

/// The address of the configuration that `module` calls `wanted`.
pub(super) fn provider_used(module: &Evaluator, wanted: ProviderRef) -> Option<String> {
    match (module.provider(wanted), module.caller()) {
        // OpenTofu's `for_each` makes several configurations of one block.
        (Some((block, _)), _) if block.has("for_each") => None,
        (Some((block, owner)), _) if block.configures() || owner.is_root() => {
            Some(provider_address(&owner, block))
        }
        (_, Some((caller, call))) => provider_used(caller, call.provider_for(wanted)),
        (_, None) => Some(format!("provider.{wanted}")),
    }
}

/// What `expr` refers to, if it is nothing but a reference that is the same all over its module
/// instance. A variable that is given such a reference stands for that, as far up as `top`.
pub(super) fn reference(scope: &Evaluator, expr: Expr, top: &Evaluator) -> Option<String> {
    let expr = expr.without_parens();
    let whole = references(expr.descendants()).find(|reference| reference.expr() == expr)?;
    if !matches!(whole.root, "var" | "local" | "module") || scope.binds(whole.root) {
        return None;
    }
    let passed = || {
        let (caller, call) = scope.caller()?;
        let is_variable = whole.root == "var" && whole.prefixes().count() == 2;
        if !is_variable || scope.address_prefix() == top.address_prefix() {
            return None;
        }
        reference(caller, call.input(whole.name()?)?.value(), top)
    };
    passed().or_else(|| Some([scope.address_prefix(), expr.source()].concat()))
}
