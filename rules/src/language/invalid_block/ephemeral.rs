//! Ephemeral values in places that a plan or the state would keep.
//!
//! The evaluator's marks err towards hiding a value. A finding must not, so this follows the syntax.

use rustc_hash::FxHashMap;
use terraform::eval::{Variable, constant};
use terraform::semantic::{Argument, Referent, Role, root_of};
use terraform::value::Marks;
use terraform::{Module, references};

use crate::prelude::*;

/// The result of each of these is ephemeral if any argument is.
const MARKED_BY_ARGUMENTS: [&str; 9] = [
    "base64encode",
    "format",
    "join",
    "jsonencode",
    "lower",
    "tostring",
    "trimspace",
    "upper",
    "yamlencode",
];

pub(super) fn check(ctx: &mut Context) {
    let module = ctx.module;
    let may_have_any = !module.blocks(Kind::Ephemeral).is_empty()
        || module.blocks(Kind::Variable).iter().any(|variable| variable.has("ephemeral"));
    if !may_have_any {
        return;
    }
    let mut search = Search { module, locals: FxHashMap::default() };
    for argument in ctx.model().arguments().iter().filter(|it| it.role == Role::Value) {
        if search.is_ephemeral(argument.attribute.value(), 0)
            && let Some(message) = keeper(ctx, argument)
        {
            ctx.report(argument.attribute.value().location(), message);
        }
    }
}

/// Why `argument` cannot take an ephemeral value, if that is certain.
fn keeper<'a>(ctx: &Context<'a>, argument: &Argument<'a>) -> Option<String> {
    let (top, name) = (argument.site.top()?, argument.attribute.name());
    let is_nested = argument.site.outer.is_some();
    let advice = match top.kind() {
        "output" if !is_nested && name == "value" => {
            let flag = top.attribute("ephemeral").map(|flag| constant(flag.value()));
            if flag.is_some_and(|flag| flag.ok().and_then(|it| it.as_bool()) != Some(false)) {
                return None;
            }
            "an output takes one only with `ephemeral = true`, and only in a called module".into()
        }
        "module" if !is_nested => {
            let call = Address::of(top)?.find_block(ctx.module)?;
            if is_ephemeral_variable(ctx.whole_callee(call)?.module().variable(name)?) {
                return None;
            }
            format!("the module's variable `{name}` needs `ephemeral = true`")
        }
        "resource" | "data" if !is_nested && matches!(name, "count" | "for_each") => return None,
        "resource" | "data" if !may_be_write_only(ctx.module, top, argument) => {
            format!("the state would keep `{name}`")
        }
        _ => return None,
    };
    Some(format!("this value is ephemeral, and {advice}"))
}

/// `HashiCorp`'s providers end the names of such arguments in `_wo`. Others need not.
fn may_be_write_only(module: &Module, top: &Block, argument: &Argument) -> bool {
    let provider = top.provider().and_then(|it| schema::address(module, it.name));
    let follows_convention =
        provider.is_some_and(|it| it.starts_with("hashicorp/") || it.starts_with("terraform.io/"));
    let is_not_kept = |block: &Block| {
        matches!(block.kind(), "provisioner" | "connection" | "lifecycle" | "dynamic" | "store")
            || block.kind().ends_with("_wo")
    };
    !follows_convention
        || argument.attribute.file().text()[argument.attribute.span()].contains("_wo")
        || argument.site.blocks().any(is_not_kept)
}

fn is_ephemeral_variable(variable: &Block) -> bool {
    Variable(variable).marks().contains(Marks::EPHEMERAL)
}

struct Search<'a> {
    module: &'a Module,
    locals: FxHashMap<&'a str, bool>,
}

impl<'a> Search<'a> {
    fn is_ephemeral(&mut self, expr: Expr<'a>, depth: usize) -> bool {
        const MAX_DEPTH: usize = 64;
        if depth == MAX_DEPTH {
            return false;
        }
        let mut holds = |part| self.is_ephemeral(part, depth + 1);
        match expr.kind() {
            ExprKind::Parens(inner) | ExprKind::Wrapped(inner) => holds(inner),
            ExprKind::Template(parts) | ExprKind::Tuple(parts) => parts.iter().any(holds),
            ExprKind::Object(items) => items.iter().any(|item| holds(item.value)),
            ExprKind::Call(call) => {
                MARKED_BY_ARGUMENTS.contains(&call.name) && call.arguments.iter().any(holds)
            }
            ExprKind::GetAttr { .. } | ExprKind::Index { .. } => self.reads_ephemeral(expr, depth),
            _ => false,
        }
    }

    fn reads_ephemeral(&mut self, expr: Expr<'a>, depth: usize) -> bool {
        let root = Some(root_of(expr)).filter(|root| root.as_variable().is_some());
        let referent =
            root.and_then(|root| Some(references(root.descendants()).next()?.referent()));
        let Some(Referent::Declaration(address, named)) = referent else {
            return false;
        };
        match address {
            Address::Variable(name) => {
                self.module.variable(name).is_some_and(is_ephemeral_variable)
            }
            Address::Resource(Kind::Ephemeral, ..) => address.find(self.module).is_some(),
            // A part of a local may be plain.
            Address::Local(name) if named == expr => {
                if let Some(&known) = self.locals.get(name) {
                    return known;
                }
                self.locals.insert(name, false);
                let local = self.module.local(name);
                let found = local.is_some_and(|local| self.is_ephemeral(local.value(), depth + 1));
                self.locals.insert(name, found);
                found
            }
            _ => false,
        }
    }
}
