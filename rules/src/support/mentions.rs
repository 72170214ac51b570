//! What each reference in an expression stands for.

use hcl::{Attribute, Expr, ExprKind};
use terraform::eval::Evaluator;
use terraform::{Block, Kind, Module, Reference, references};

use super::guard::is_in_type;

pub struct Mention<'a> {
    pub reference: Reference<'a>,
    /// The start of the reference that names its target: `data.a.b` in `data.a.b.id`.
    pub address: Expr<'a>,
    pub target: Target<'a>,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Block(Kind, &'a Block<'a>),
    Local(Attribute<'a>),
    /// No block of this kind, or for `None` no local value, has the address.
    Undeclared(Option<Kind>),
    /// `count`, `each` or `self` where it does not exist.
    OutOfPlace,
    /// A name that nothing binds, with no dot after it.
    Word,
    /// A keyword such as `var` without what must follow it, which this describes.
    Malformed(&'static str),
}

/// The references in `expr`, but for those to iterators, `path` and the like.
pub fn of<'a>(expr: Expr<'a>, scope: &Evaluator<'a>) -> Vec<Mention<'a>> {
    references(expr.descendants())
        .filter(|reference| !scope.binds(reference.root))
        .filter_map(|reference| resolve(reference, scope.module()))
        .filter(|mention| mention.is_declared() || !is_in_type(mention.address))
        .collect()
}

impl<'a> Mention<'a> {
    pub fn is_declared(&self) -> bool {
        matches!(self.target, Target::Block(..) | Target::Local(_))
    }

    /// The last name of the address.
    pub fn name(&self) -> &'a str {
        attribute_name(self.address).unwrap_or(self.reference.root)
    }
}

/// The `name` of `base.name`.
pub fn attribute_name(step: Expr<'_>) -> Option<&str> {
    match step.kind() {
        ExprKind::GetAttr { name, .. } => Some(name),
        _ => None,
    }
}

/// The attribute access, index or splat that is applied to `expr`, whatever its key.
pub fn step_after(expr: Expr<'_>) -> Option<Expr<'_>> {
    expr.next_step().or_else(|| {
        expr.parent().filter(|step| match step.kind() {
            ExprKind::Index { base, .. } | ExprKind::Splat { source: base, .. } => base == expr,
            _ => false,
        })
    })
}

fn resolve<'a>(reference: Reference<'a>, module: &'a Module) -> Option<Mention<'a>> {
    let mut steps = reference.prefixes();
    let root = steps.next()?;
    // Terraform takes no `["name"]` in an address.
    let mut names = steps.map_while(|step| Some((step, attribute_name(step)?)));
    let (first, second) = (names.next(), names.next());
    let find = |kind, labels: &[&str]| {
        let is_it = |data: &&Block| [data.type_name(), data.name()] == labels;
        let in_check = || module.checked_data().iter().find(is_it);
        (module.block(kind, labels))
            .or_else(|| in_check().filter(|_| kind == Kind::Data))
            .map_or(Target::Undeclared(Some(kind)), |it| Target::Block(kind, it))
    };
    let (address, target) = match (reference.root, first, second) {
        ("count" | "each" | "self", ..) => (reference.expr(), Target::OutOfPlace),
        ("path", Some((_, "module" | "root" | "cwd")), _)
        // `env` is the workspace in modules for Terraform 0.11.
        | ("terraform" | "tofu", Some((_, "workspace" | "applying" | "env")), _) => return None,
        ("var", Some((at, name)), _) => (at, find(Kind::Variable, &[name])),
        ("module", Some((at, name)), _) => (at, find(Kind::Module, &[name])),
        ("local", Some((at, name)), _) => {
            let local = module.local(name);
            (at, local.map_or(Target::Undeclared(None), Target::Local))
        }
        (keyword, ..) if let Some(form) = form_of(keyword) => {
            match (Kind::from_keyword(keyword), first, second) {
                (Some(kind), Some((_, ty)), Some((at, name))) => (at, find(kind, &[ty, name])),
                _ => (reference.expr(), Target::Malformed(form)),
            }
        }
        (ty, Some((at, name)), _) => (at, find(Kind::Resource, &[ty, name])),
        _ => (root, Target::Word),
    };
    Some(Mention { reference, address, target })
}

fn form_of(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "var" | "local" | "module" => "a dot and a name",
        "data" | "ephemeral" | "action" | "resource" => "a type and a name, each after a dot",
        "path" => "`.module`, `.root` or `.cwd`",
        "terraform" | "tofu" => "`.workspace` or `.applying`",
        _ => return None,
    })
}
