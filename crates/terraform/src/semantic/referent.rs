//! What the words of a reference mean in Terraform's language. This is the one place that knows.

use hcl::{Expr, ExprKind};

use super::address::Address;
use super::reference::{Reference, attribute_name, root_of};
use crate::module::Kind;

/// What a reference stands for, if nothing around it binds its first word.
#[derive(Clone, Copy, Debug)]
pub enum Referent<'a> {
    /// With the start of the reference that names it: `data.a.b` in `data.a.b.id`.
    Declaration(Address<'a>, Expr<'a>),
    /// `count`, `each` or `self`.
    Instance,
    /// `module`, `root` or `cwd` after `path`.
    Path(&'a str),
    /// `workspace`, `applying` or `env` after `terraform` or `tofu`.
    Run(&'a str),
    /// A name with no dot after it.
    Word,
    /// A keyword such as `var` without what must follow it, which this describes.
    Malformed(&'static str),
}

impl<'a> Reference<'a> {
    pub fn referent(self) -> Referent<'a> {
        // Terraform takes no `["name"]` in an address.
        let name_after = |expr: Expr<'a>| {
            let step = expr.next_step()?;
            Some((attribute_name(step)?, step))
        };
        let named = |address: Address<'a>, at| Referent::Declaration(address, at);
        match (self.root, name_after(self.root_expr())) {
            ("count" | "each" | "self", _) => Referent::Instance,
            ("var", Some((name, at))) => named(Address::Variable(name), at),
            ("local", Some((name, at))) => named(Address::Local(name), at),
            ("module", Some((name, at))) => named(Address::Call(name), at),
            ("var" | "local" | "module", None) => Referent::Malformed("a dot and a name"),
            ("path", Some((name @ ("module" | "root" | "cwd"), _))) => Referent::Path(name),
            ("path", _) => Referent::Malformed("`.module`, `.root` or `.cwd`"),
            // `env` is the workspace in modules for Terraform 0.11.
            ("terraform" | "tofu", Some((name @ ("workspace" | "applying" | "env"), _))) => {
                Referent::Run(name)
            }
            ("terraform" | "tofu", _) => Referent::Malformed("`.workspace` or `.applying`"),
            (keyword @ ("data" | "ephemeral" | "action" | "resource"), first) => {
                if let Some(kind) = Kind::from_keyword(keyword)
                    && let Some((type_name, typed)) = first
                    && let Some((name, at)) = name_after(typed)
                {
                    return named(Address::Resource(kind, type_name, name), at);
                }
                Referent::Malformed("a type and a name, each after a dot")
            }
            (type_name, Some((name, at))) => {
                named(Address::Resource(Kind::Resource, type_name, name), at)
            }
            (_, None) => Referent::Word,
        }
    }

    /// The declaration that it names, whether or not the module has it.
    pub fn address(self) -> Option<Address<'a>> {
        match self.referent() {
            Referent::Declaration(address, _) => Some(address),
            _ => None,
        }
    }
}

impl<'a> Address<'a> {
    /// The declaration that the whole of `expr` names, as `var.zone` does.
    pub fn named_by(expr: Expr<'a>) -> Option<Self> {
        match Reference::starting_at(root_of(expr))?.referent() {
            Referent::Declaration(address, named) if named == expr => Some(address),
            _ => None,
        }
    }

    /// The resource and the attribute in `TYPE.NAME.attribute` or `data.TYPE.NAME[key].attribute`.
    pub fn of_attribute(expr: Expr<'a>) -> Option<(Self, &'a str)> {
        let (instance, attribute) = match expr.kind() {
            ExprKind::Wrapped(inner) | ExprKind::Parens(inner) => return Self::of_attribute(inner),
            ExprKind::GetAttr { base, name } => (base, name),
            _ => return None,
        };
        let address = match instance.kind() {
            ExprKind::Index { base, .. } => Self::named_by(base),
            _ => Self::named_by(instance),
        };
        Some((address.filter(|address| matches!(address, Self::Resource(..)))?, attribute))
    }
}
