//! What a block is held to: a schema, and how far it speaks for the release in use.

use rlint_sdk::schema::TypeKind;

use crate::embedded::Embedded;
use crate::model::{Member, Shape};
use crate::provider::Provider;
use crate::releases::Standing;
use crate::ruleset::Ruleset;

/// One version that a module gets of a provider.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub ruleset: &'static Ruleset,
    pub schema: &'a Provider,
    /// Of the release in use beside the embedded one, whose validators a given schema gets too.
    pub standing: Standing,
}

/// A type, or a member of one at any depth.
#[derive(Clone, Copy)]
pub struct Name<'n> {
    pub kind: TypeKind,
    pub type_name: &'n str,
    /// The members from the type down; empty for the type itself.
    pub path: &'n [&'n str],
}

/// What an earlier major version knew of a name.
#[derive(Clone, Copy)]
pub struct Earlier {
    pub major: u64,
    /// The name that its deprecation gave there.
    pub replacement: Option<&'static str>,
}

impl PartialEq for Target<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.schema, other.schema) && self.standing == other.standing
    }
}

impl Target<'_> {
    /// Whether the release in use may have names that the schema lacks, and need fewer.
    pub fn may_differ(&self) -> bool {
        self.standing == Standing::Later && self.schema.major().is_some()
    }

    /// The last embedded major version before this one that had `name`.
    pub fn earlier(&self, name: Name) -> Option<Earlier> {
        let (own, all) = (self.schema.major()?, Embedded::find(self.schema.address())?.schemas());
        let schema = all.rev().find(|it| it.major() < Some(own) && name.is_in(it))?;
        let replacement = match name.member(schema) {
            Some(member) => &member.replacement,
            None => &schema.shape(name.kind, name.type_name)?.replacement,
        };
        Some(Earlier { major: schema.major()?, replacement: replacement.as_deref() })
    }

    /// The first embedded major version after this one that has `name`.
    pub fn later(&self, name: Name) -> Option<u64> {
        let (own, mut all) =
            (self.schema.major()?, Embedded::find(self.schema.address())?.schemas());
        all.find(|it| it.major() > Some(own) && name.is_in(it))?.major()
    }
}

impl Name<'_> {
    pub fn is_in(self, schema: &Provider) -> bool {
        if self.path.is_empty() {
            return schema.has(self.kind, self.type_name);
        }
        self.member(schema).is_some()
    }

    pub fn member(self, schema: &Provider) -> Option<&Member> {
        let (last, outer) = self.path.split_last()?;
        let mut shape: &Shape = schema.shape(self.kind, self.type_name)?;
        for name in outer {
            shape = &shape.members.get(name)?.inner.as_ref()?.1;
        }
        shape.members.get(last)
    }
}
