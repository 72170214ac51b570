//! House rules as the engine sees them.

use std::ops::BitOr;
use std::sync::Arc;

use diagnostic::{Checked, Demands, Error, Finding, ListedRule, Quota, Ruleset, Subject, View};
use terraform::Address;

use super::rule::HouseRule;
use super::walk::{Failed, Walk};
use crate::faults::Found;

pub struct HouseRules {
    enabled: Vec<Arc<HouseRule>>,
    disabled: Vec<Arc<HouseRule>>,
}

impl HouseRules {
    pub fn new(rules: &[Arc<HouseRule>], is_enabled: impl Fn(&str) -> bool) -> Self {
        let (enabled, disabled) = rules.iter().cloned().partition(|it| is_enabled(&it.info.name));
        Self { enabled, disabled }
    }
}

/// One call often has the same fault in many of its module's blocks, so the block is named.
fn message(found: &Found<Failed>) -> String {
    match found.fault.blame.trail[..] {
        [_, .., last] if let Some(block) = Address::around(last) => {
            format!("in {block} of {}, {}", last.file.name(), found.fault.message)
        }
        _ => found.message(),
    }
}

impl Ruleset for HouseRules {
    fn rules(&self, names: Option<&[String]>) -> Result<Vec<ListedRule>, Error> {
        let mut listed = Vec::new();
        for (rules, is_enabled) in [(&self.enabled, true), (&self.disabled, false)] {
            let infos = rules.iter().map(|rule| &rule.info);
            let asked =
                infos.filter(|it| names.is_none_or(|all| all.iter().any(|name| *name == it.name)));
            listed.extend(asked.cloned().map(|rule| ListedRule {
                rule,
                is_enabled,
                is_retired: false,
                known: diagnostic::Known::Everything,
            }));
        }
        Ok(listed)
    }

    fn is_idle(&self) -> bool {
        self.enabled.is_empty()
    }

    fn demands(&self) -> Demands {
        let each = self.enabled.iter().map(|rule| Demands::from(rule.info.needs));
        each.fold(Demands::default(), BitOr::bitor)
    }

    fn check<'a>(&'a self, subject: &Subject<'a>) -> Checked<'a> {
        let mut checked = Checked::default();
        if self.is_idle() {
            return checked;
        }
        let mut walk = Walk::new(&self.enabled, false);
        let mut quotas: Vec<_> = self.enabled.iter().map(|_| Quota::new(subject.screen)).collect();
        for found in walk.find(subject) {
            let position = found.fault.what.rule;
            let (info, place) = (&self.enabled[position].info, found.place().into());
            if quotas[position].takes(info, place) {
                let mut finding = Finding::new(info, place, &message(&found));
                found.describe(&mut finding, &subject.plans);
                checked.findings.push(finding);
            }
        }
        let stopped = self.enabled.iter().zip(&quotas).filter(|(_, quota)| quota.is_exceeded());
        checked.stopped = stopped.map(|(rule, _)| rule.info.name.to_string()).collect();
        checked.errors.extend(walk.problems.errors.into_values());
        checked.notes.extend(walk.problems.notes);
        checked
    }

    fn covers(&self, _: &str, subject: &Subject) -> bool {
        !subject.view(View::Completed).module().is_broken()
    }
}
