//! Which declarations some files refer to.

use hcl::{Body, Expr, ExprKind, File};
use rustc_hash::FxHashSet;

use super::address::Address;
use super::reference::{Reference, references};
use super::referent::Referent;
use crate::module::{Kind, ProviderRef};

/// All that the text names, even where an override replaces it.
#[derive(Default)]
pub struct Uses<'a> {
    addresses: FxHashSet<Address<'a>>,
    /// The keywords, such as `local`, that stand somewhere without what must follow them.
    malformed: FxHashSet<&'a str>,
}

impl<'a> Uses<'a> {
    pub fn of(files: impl Iterator<Item = &'a File>) -> Self {
        let mut uses = Self::default();
        for file in files {
            for block in file.body().blocks() {
                // A variable's own validation is no use of it.
                let own =
                    if block.kind() == "variable" { Address::of(&block.into()) } else { None };
                references(block.body().expressions()).for_each(|it| uses.add(it, own));
                uses.add_quoted_aliases(block.body());
            }
            for attribute in file.body().attributes() {
                references(attribute.value().descendants()).for_each(|it| uses.add(it, None));
            }
        }
        uses
    }

    fn add(&mut self, reference: Reference<'a>, own: Option<Address>) {
        match reference.referent() {
            Referent::Declaration(address, _) if Some(address) != own => {
                self.addresses.insert(address);
            }
            Referent::Malformed(_) => _ = self.malformed.insert(reference.root),
            _ => {}
        }
    }

    /// Whether `keyword` stands somewhere without what must follow it.
    pub fn has_malformed(&self, keyword: &str) -> bool {
        self.malformed.contains(keyword)
    }

    pub fn contains(&self, address: Address) -> bool {
        // Without quotes, an alias is written as a resource is.
        let unquoted = match address {
            Address::Provider(name, Some(alias)) => Address::Resource(Kind::Resource, name, alias),
            _ => address,
        };
        self.addresses.contains(&address) || self.addresses.contains(&unquoted)
    }

    pub fn iter(&self) -> impl Iterator<Item = Address<'a>> {
        self.addresses.iter().copied()
    }

    /// The old quoted form of `provider` and `providers` is no reference. They stand at the top of
    /// a block, or of the `data` block in a `check`.
    fn add_quoted_aliases(&mut self, body: Body<'a>) {
        for attribute in body.attributes() {
            match (attribute.name(), attribute.value()) {
                ("provider", value) => self.addresses.extend(provider(value)),
                ("providers", value) if let ExprKind::Object(items) = value.kind() => {
                    self.addresses.extend(items.iter().filter_map(|item| provider(item.value)));
                }
                _ => {}
            }
        }
        body.blocks()
            .filter(|nested| nested.kind() == "data")
            .for_each(|data| self.add_quoted_aliases(data.body()));
    }
}

fn provider(expr: Expr<'_>) -> Option<Address<'_>> {
    ProviderRef::parse(expr).map(Address::from)
}
