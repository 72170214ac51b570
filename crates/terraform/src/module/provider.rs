//! Names of provider configurations.

use std::fmt;

use hcl::{Expr, ExprKind};

use super::Block;

/// `aws` or `aws.west`, by the provider's local name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProviderRef<'a> {
    pub name: &'a str,
    pub alias: Option<&'a str>,
}

impl<'a> ProviderRef<'a> {
    pub fn from_text(text: &'a str) -> Self {
        match text.split_once('.') {
            Some((name, alias)) => Self { name, alias: Some(alias) },
            None => Self { name: text, alias: None },
        }
    }

    /// Reads a `provider` argument or either side of a `providers` entry: also the old quoted
    /// form, and OpenTofu's `aws.west[key]`.
    pub fn parse(expr: Expr<'a>) -> Option<Self> {
        match expr.kind() {
            ExprKind::Variable(name) => Some(Self { name, alias: None }),
            ExprKind::GetAttr { base, name } => {
                Some(Self { name: base.as_variable()?, alias: Some(name) })
            }
            ExprKind::String(text) => Some(Self::from_text(text)),
            ExprKind::Index { base, .. } if matches!(base.kind(), ExprKind::GetAttr { .. }) => {
                Self::parse(base)
            }
            ExprKind::Parens(inner) | ExprKind::Wrapped(inner) => Self::parse(inner),
            _ => None,
        }
    }
}

impl fmt::Display for ProviderRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.alias.map_or(Ok(()), |alias| write!(f, ".{alias}"))
    }
}

impl<'a> Block<'a> {
    /// The configuration that this resource, data source or action uses: its `provider` argument,
    /// else the default one of its type's prefix.
    pub fn provider(&self) -> Option<ProviderRef<'a>> {
        match self.attribute("provider") {
            Some(provider) => ProviderRef::parse(provider.value()),
            None => {
                self.type_name().split('_').next().map(|name| ProviderRef { name, alias: None })
            }
        }
    }

    /// The configuration that this `provider` block defines.
    pub fn defined_provider(&self) -> ProviderRef<'a> {
        ProviderRef {
            name: self.name(),
            alias: self.attribute("alias").and_then(|alias| alias.value().as_str()),
        }
    }

    /// Whether this `provider` block sets anything. In a called module, an empty one only stands
    /// for the caller's.
    pub fn configures(&self) -> bool {
        let mut names = self.attributes().map(hcl::Attribute::name);
        names.any(|name| !matches!(name, "alias" | "version")) || self.blocks().next().is_some()
    }

    /// The caller's name for what the module of this call knows as `inner`.
    pub fn provider_for<'n>(&self, inner: ProviderRef<'n>) -> ProviderRef<'n>
    where
        'a: 'n,
    {
        self.passed_providers().find(|(name, _)| *name == inner).map_or(inner, |(_, outer)| outer)
    }

    /// The `providers` of this module call: the child's name for each, and the caller's.
    pub fn passed_providers(
        &self,
    ) -> impl Iterator<Item = (ProviderRef<'a>, ProviderRef<'a>)> + use<'a> {
        let items =
            self.attribute("providers").and_then(|providers| match providers.value().kind() {
                ExprKind::Object(items) => Some(items.iter()),
                _ => None,
            });
        items
            .into_iter()
            .flatten()
            .filter_map(|item| ProviderRef::parse(item.key).zip(ProviderRef::parse(item.value)))
    }
}
