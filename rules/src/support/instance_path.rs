//! The addresses in `moved`, `removed` and `import` blocks, such as `module.a[0].aws_vpc.b`.

use std::fmt::{self, Display};

use hcl::{Expr, ExprKind};
use terraform::value::{Number, Value};
use terraform::{Address, Kind};

/// Calls, and perhaps a resource at the end. It is never empty.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct InstancePath<'a>(pub Vec<Step<'a>>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Step<'a> {
    pub address: Address<'a>,
    pub key: Option<Key>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Index(usize),
    Name(Box<str>),
    Unknown,
}

impl Key {
    pub(crate) fn of(value: &Value) -> Self {
        let index = value.as_number().and_then(Number::to_usize);
        match (value.as_public_str(), index) {
            (Some(name), _) => Self::Name(name.into()),
            (_, Some(index)) if !value.is_secret() => Self::Index(index),
            _ => Self::Unknown,
        }
    }
}

enum Part<'a> {
    Name(&'a str),
    Key(Expr<'a>),
}

impl<'a> InstancePath<'a> {
    /// `None` if `expr` is no such address.
    pub(crate) fn parse(expr: Expr<'a>, key_of: impl Fn(Expr<'a>) -> Key) -> Option<Self> {
        let mut parts = parts(expr)?.into_iter().rev().peekable();
        let mut steps = Vec::new();
        while parts.peek().is_some() {
            if steps.last().is_some_and(|last: &Step| !matches!(last.address, Address::Call(_))) {
                return None;
            }
            let mut name = || match parts.next()? {
                Part::Name(name) => Some(name),
                Part::Key(_) => None,
            };
            let address = match name()? {
                "module" => Address::Call(name()?),
                word @ ("data" | "ephemeral" | "resource") => {
                    Address::Resource(Kind::from_keyword(word)?, name()?, name()?)
                }
                type_name => Address::Resource(Kind::Resource, type_name, name()?),
            };
            let key = match parts.next_if(|part| matches!(part, Part::Key(_))) {
                Some(Part::Key(key)) => Some(key_of(key)),
                _ => None,
            };
            steps.push(Step { address, key });
        }
        Some(Self(steps))
    }

    pub(crate) fn last(&self) -> &Step<'a> {
        &self.0[self.0.len() - 1]
    }

    pub(crate) fn is_module(&self) -> bool {
        matches!(self.last().address, Address::Call(_))
    }

    pub(crate) fn is_known(&self) -> bool {
        self.0.iter().all(|step| step.key != Some(Key::Unknown))
    }
}

/// The last first.
fn parts(mut expr: Expr<'_>) -> Option<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    loop {
        let (part, base) = match expr.kind() {
            ExprKind::GetAttr { base, name } => (Part::Name(name), base),
            ExprKind::Index { base, key, .. } => (Part::Key(key), base),
            ExprKind::Variable(name) => {
                parts.push(Part::Name(name));
                return Some(parts);
            }
            _ => return None,
        };
        parts.push(part);
        expr = base;
    }
}

impl Display for InstancePath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, Step { address, key }) in self.0.iter().enumerate() {
            write!(f, "{}{address}", if at == 0 { "" } else { "." })?;
            match key {
                Some(Key::Index(index)) => write!(f, "[{index}]")?,
                Some(Key::Name(name)) => write!(f, "[{name:?}]")?,
                Some(Key::Unknown) => f.write_str("[…]")?,
                None => {}
            }
        }
        Ok(())
    }
}
