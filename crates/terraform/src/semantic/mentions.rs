//! What each reference in an expression finds in its module.

use hcl::Expr;

use super::address::{Address, Declaration};
use super::guard::is_in_type;
use super::reference::{Reference, references};
use super::referent::Referent;
use crate::module::Module;

pub struct Mention<'a> {
    pub reference: Reference<'a>,
    /// The start of the reference that names its target: `data.a.b` in `data.a.b.id`.
    pub name: Expr<'a>,
    pub target: Target<'a>,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Declared(Address<'a>, Declaration<'a>),
    Undeclared(Address<'a>),
    /// `count`, `each` or `self` where it does not exist.
    OutOfPlace,
    /// A name that nothing binds, with no dot after it.
    Word,
    /// A keyword such as `var` without what must follow it, which this describes.
    Malformed(&'static str),
}

impl Mention<'_> {
    pub fn is_declared(&self) -> bool {
        matches!(self.target, Target::Declared(..))
    }
}

/// The references in `expr`, but for those to `path` and the like, and to names that are bound.
pub fn mentions<'a>(
    expr: Expr<'a>,
    module: &'a Module,
    is_bound: impl Fn(&str) -> bool,
) -> Vec<Mention<'a>> {
    references(expr.descendants())
        .filter(|reference| !is_bound(reference.root))
        .filter_map(|reference| resolve(reference, module))
        .filter(|mention| mention.is_declared() || !is_in_type(mention.name))
        .collect()
}

fn resolve<'a>(reference: Reference<'a>, module: &'a Module) -> Option<Mention<'a>> {
    let (name, target) = match reference.referent() {
        Referent::Declaration(address, name) => match address.find(module) {
            Some(declaration) => (name, Target::Declared(address, declaration)),
            None => (name, Target::Undeclared(address)),
        },
        Referent::Path(_) | Referent::Run(_) => return None,
        Referent::Instance => (reference.expr(), Target::OutOfPlace),
        Referent::Word => (reference.root_expr(), Target::Word),
        Referent::Malformed(form) => (reference.expr(), Target::Malformed(form)),
    };
    Some(Mention { reference, name, target })
}
