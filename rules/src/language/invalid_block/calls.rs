//! What `init` refuses in a module call.

use terraform::eval::Evaluator;

use super::forms::bad_constraint;
use crate::prelude::*;
use crate::support::module_source::is_registry;

pub(super) fn check(ctx: &mut Context) {
    for call in ctx.module.blocks(Kind::Module) {
        check_source(ctx, call);
        check_repetition(ctx, call);
    }
}

fn check_source<'a>(ctx: &mut Context<'a>, call: &Block<'a>) {
    let Some(source) = call.attribute("source").map(hcl::Attribute::value) else {
        return;
    };
    let Some(text) = source.as_str() else {
        return;
    };
    let first = text.split(['/', '\\']).next().unwrap_or(text);
    let is_absolute = first.is_empty() && !text.is_empty();
    let version =
        call.attribute("version").filter(|it| !matches!(it.value().kind(), ExprKind::Null));
    if is_registry(text) {
        if let Some(version) = version.map(hcl::Attribute::value)
            && let Some(fault) = version.as_str().and_then(bad_constraint)
        {
            ctx.report(version.location(), fault);
        }
    } else if !is_absolute && !first.contains(['.', ':', '@']) {
        ctx.report(source.location(), "this is neither a path nor the address of a module")
            .help(Some("a path starts with `./` or `../`"));
    } else if let Some(version) = version {
        let name = version.file().at(version.name_span());
        ctx.report(name, "only a module from a registry takes a `version`");
    }
}

fn check_repetition<'a>(ctx: &mut Context<'a>, call: &'a Block<'a>) {
    let names = ["count", "for_each", "depends_on"].into_iter();
    let mut set = names.filter_map(|name| call.attribute(name));
    let is_empty_list = |it: Expr| matches!(it.kind(), ExprKind::Tuple(items) if items.is_empty());
    if let Some(argument) = set.find(|argument| !is_empty_list(argument.value()))
        && let Some(provider) = ctx.whole_callee(call).as_ref().and_then(configured_provider)
    {
        let (module, name) = (call.name(), argument.name());
        let message = format!(
            "module `{module}` configures the provider `{provider}`, so it takes no `{name}`"
        );
        ctx.report(argument.file().at(argument.name_span()), message)
            .help(Some("configure the provider in the root, and pass it with `providers`"));
    }
}

/// The name of a provider that the module, or one beneath it, configures.
fn configured_provider<'a>(scope: &Evaluator<'a>) -> Option<&'a str> {
    let module = scope.module();
    let own = module.blocks(Kind::Provider).iter().find(|provider| provider.configures());
    own.map(Block::name).or_else(|| {
        let mut calls = module.blocks(Kind::Module).iter();
        calls.find_map(|call| configured_provider(&scope.any_called_by(call)?))
    })
}
