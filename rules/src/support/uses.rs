//! Which declarations some files refer to.

use std::fmt;

use hcl::{Body, ExprKind, File};
use rustc_hash::FxHashSet;
use terraform::{ProviderRef, Reference, references};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Address<'a> {
    Variable(&'a str),
    Local(&'a str),
    Data(&'a str, &'a str),
    Alias(&'a str, &'a str),
}

impl fmt::Display for Address<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "variable `{name}`"),
            Self::Local(name) => write!(f, "`local.{name}`"),
            Self::Data(kind, name) => write!(f, "`data.{kind}.{name}`"),
            Self::Alias(provider, alias) => write!(f, "the provider alias `{provider}.{alias}`"),
        }
    }
}

#[derive(Default)]
pub struct Uses<'a>(FxHashSet<Address<'a>>);

impl<'a> Uses<'a> {
    pub fn of(files: impl Iterator<Item = &'a File>) -> Self {
        let mut uses = Self::default();
        for file in files {
            for block in file.body().blocks() {
                let own =
                    block.label(0).filter(|_| block.kind() == "variable").map(Address::Variable);
                let used = references(block.body().expressions()).filter_map(address);
                uses.0.extend(used.filter(|&address| Some(address) != own));
                uses.add_quoted_aliases(block.body());
            }
            for attribute in file.body().attributes() {
                uses.0.extend(references(attribute.value().descendants()).filter_map(address));
            }
        }
        uses
    }

    pub fn contains(&self, address: &Address) -> bool {
        self.0.contains(address)
    }

    /// The old quoted form of `provider` and `providers` is no reference. They stand at the top of
    /// a block, or of the `data` block in a `check`.
    fn add_quoted_aliases(&mut self, body: Body<'a>) {
        for attribute in body.attributes() {
            match (attribute.name(), attribute.value()) {
                ("provider", value) => self.0.extend(alias(ProviderRef::parse(value))),
                ("providers", value) if let ExprKind::Object(items) = value.kind() => {
                    self.0.extend(
                        items.iter().filter_map(|item| alias(ProviderRef::parse(item.value))),
                    );
                }
                _ => {}
            }
        }
        body.blocks()
            .filter(|nested| nested.kind() == "data")
            .for_each(|data| self.add_quoted_aliases(data.body()));
    }
}

fn alias(provider: Option<ProviderRef<'_>>) -> Option<Address<'_>> {
    provider.and_then(|ProviderRef { name, alias }| Some(Address::Alias(name, alias?)))
}

fn address(reference: Reference<'_>) -> Option<Address<'_>> {
    let mut names = reference.names();
    match reference.root {
        "var" => names.next().map(Address::Variable),
        "local" => names.next().map(Address::Local),
        "data" => Some(Address::Data(names.next()?, names.next()?)),
        provider => Some(Address::Alias(provider, names.next()?)),
    }
}
