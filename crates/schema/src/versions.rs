//! Which schemas a module is held to.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use terraform::version::{Constraint, Constraints, Operator, Version};
use terraform::{Module, Sources, Surroundings};

use crate::embedded::Embedded;
use crate::provider::{BUILT_IN_ADDRESS, Provider};
use crate::releases::{Pick, Standing, newest, stays_in};
use crate::requirements::Requirements;
use crate::roots::Roots;
use crate::ruleset::{OTHER_PROVIDERS, Ruleset};
use crate::target::Target;
use crate::upgrade::Upgrade;

/// What the schema rules of one config check.
#[derive(Default)]
pub struct Scope {
    /// Every ruleset, since one that is off still keeps its providers from the others.
    pub rulesets: Vec<(&'static Ruleset, Reach)>,
    /// Of two with one address the first counts, here and in `upgrades`.
    pub given: Vec<Arc<Provider>>,
    pub upgrades: Vec<Upgrade>,
    /// Whether a rule that runs has use for the embedded validators.
    pub validates: bool,
    /// Whether the run says what it did not check.
    pub notes_gaps: bool,
}

/// Which of its providers a ruleset checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    None,
    /// Those that are given or upgraded.
    Named,
    All,
}

#[derive(Default)]
pub struct Schemas {
    pub scope: Scope,
    roots: Roots,
}

/// What a module gets of one provider. It is empty if no rule is to check the provider.
#[derive(Default)]
pub struct Choice<'a> {
    pub ruleset: Option<&'static Ruleset>,
    /// Newest first.
    pub targets: Vec<Target<'a>>,
    pub unchecked: BTreeSet<Unchecked>,
    /// Whether the module's callers were not sought. They can only take findings away.
    pub is_provisional: bool,
}

/// Why a provider, or one version of it, is not checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unchecked {
    OtherProvider,
    OtherMajor(u64),
    UnreadableConstraints,
    ContradictoryConstraints,
}

/// Chooses for one module, and looks around it only when it must.
pub struct Chooser<'a> {
    schemas: &'a Schemas,
    written: &'a Module,
    sources: &'a Sources,
    surroundings: &'a dyn Surroundings,
    own: OnceCell<Option<Requirements>>,
    roots: OnceCell<Vec<Arc<Requirements>>>,
}

impl Schemas {
    pub fn new(scope: Scope) -> Self {
        Self { scope, roots: Roots::default() }
    }

    pub fn chooser<'a>(
        &'a self,
        written: &'a Module,
        sources: &'a Sources,
        surroundings: &'a dyn Surroundings,
    ) -> Chooser<'a> {
        let (own, roots) = Default::default();
        Chooser { schemas: self, written, sources, surroundings, own, roots }
    }
}

impl Scope {
    /// The ruleset that would check the provider at `address`.
    fn ruleset(&self, address: &str, is_given: bool) -> (&'static Ruleset, Reach) {
        let mut all = self.rulesets.iter();
        let own = all.clone().find(|(it, _)| !is_given && it.providers.contains(&address));
        let found = own.or_else(|| all.find(|it| it.0.name == OTHER_PROVIDERS.name));
        found.copied().unwrap_or((&OTHER_PROVIDERS, Reach::None))
    }
}

impl<'a> Chooser<'a> {
    /// As [`Self::exact`], but it does without the callers if they cannot change the major version.
    pub fn quick(&self, address: &str) -> Choice<'a> {
        self.choose(address, true, false)
    }

    pub fn exact(&self, address: &str) -> Choice<'a> {
        self.choose(address, false, false)
    }

    /// Either of those, even if no rule is to check the provider.
    pub(crate) fn for_values(&self, address: &str, may_be_provisional: bool) -> Choice<'a> {
        self.choose(address, may_be_provisional, true)
    }

    fn choose(&self, address: &str, may_be_provisional: bool, is_needed: bool) -> Choice<'a> {
        let scope = &self.schemas.scope;
        let upgrade = scope.upgrades.iter().find(|it| it.address == address);
        // A given schema is that of the version which an upgrade leaves behind.
        let given = scope.given.iter().find(|it| upgrade.is_none() && it.address() == address);
        let is_named = given.is_some() || upgrade.is_some();
        let (ruleset, reach) = scope.ruleset(address, given.is_some());
        if !(is_needed || reach == Reach::All || (reach == Reach::Named && is_named)) {
            return Choice::default();
        }

        let mut choice = Choice { ruleset: Some(ruleset), ..Choice::default() };
        match Embedded::find(address) {
            Some(embedded) if given.is_none() || scope.validates => {
                let picks = if let Some(upgrade) = upgrade {
                    [Ok(newest(&within(upgrade.major), &embedded.spans))].into()
                } else if address == BUILT_IN_ADDRESS {
                    [Ok(Pick::Embedded(0, Standing::Same))].into()
                } else if may_be_provisional && let Some((at, _)) = self.only_major(embedded) {
                    choice.is_provisional = true;
                    [Ok(Pick::Embedded(at, Standing::Same))].into()
                } else {
                    self.picks(embedded)
                };
                let target = |at, standing| {
                    let validated = given.map(|it| it.with_validators(embedded.stored, at));
                    let schema = validated.unwrap_or_else(|| embedded.schema(at, standing));
                    Target { ruleset, schema, standing }
                };
                picks.into_iter().rev().for_each(|pick| choice.add(pick, target));
            }
            _ => choice.unchecked.extend([Unchecked::OtherProvider]),
        }
        if let Some(schema) = given {
            if choice.targets.is_empty() {
                choice.targets.push(Target { ruleset, schema, standing: Standing::Same });
            }
            choice.unchecked.clear();
        }
        choice
    }

    /// One for each version that the module's roots get.
    fn picks(&self, embedded: &Embedded) -> BTreeSet<Result<Pick, Unchecked>> {
        let seek = || self.schemas.roots.of(self.written, self.sources, self.surroundings);
        let only_major = self.only_major(embedded);
        let pick = |root: &Arc<Requirements>| {
            let constraints = root.constraints(embedded.stored.address);
            match (constraints.map(|it| newest(&it, &embedded.spans)), only_major) {
                (Some(pick @ Pick::Embedded(at, _)), Some((only, _))) if at == only => Ok(pick),
                // The module can run with no other, whatever is wrong with this root.
                (_, Some((at, standing))) => Ok(Pick::Embedded(at, standing)),
                (pick, None) => pick.ok_or(Unchecked::UnreadableConstraints),
            }
        };
        self.roots.get_or_init(seek).iter().map(pick).collect()
    }

    /// What the module gets by itself, if its constraints allow one embedded major version only.
    fn only_major(&self, embedded: &Embedded) -> Option<(usize, Standing)> {
        let own = self.own.get_or_init(|| {
            // A unit may replace the file that holds them.
            let is_as_written = self.surroundings.units(self.written.folder()).is_empty();
            is_as_written.then(|| Requirements::of(self.written))
        });
        let constraints = own.as_ref()?.constraints(embedded.stored.address)?;
        match newest(&constraints, &embedded.spans) {
            Pick::Embedded(at, standing) => {
                stays_in(&constraints, embedded.spans[at].embedded[0]).then_some((at, standing))
            }
            _ => None,
        }
    }
}

impl<'a> Choice<'a> {
    fn add(
        &mut self,
        pick: Result<Pick, Unchecked>,
        target: impl Fn(usize, Standing) -> Target<'a>,
    ) {
        let reason = match pick {
            Ok(Pick::Embedded(at, standing)) => return self.targets.push(target(at, standing)),
            Ok(Pick::OtherMajor(major)) => Unchecked::OtherMajor(major),
            Ok(Pick::Nothing) => Unchecked::ContradictoryConstraints,
            Err(reason) => reason,
        };
        self.unchecked.insert(reason);
    }
}

fn within(major: u64) -> Constraints {
    let version = Version::new([major, 0]);
    Constraints(vec![Constraint { operator: Operator::Pessimistic, version }])
}
