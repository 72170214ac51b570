//! Runs the built-in rules that a config selects.

use std::sync::Arc;

use diagnostic::{
    Checked, Demands, Error, IdleIgnore, ListedRule, Phase, RuleInfo, Ruleset, Subject, View,
};
use schema::Schemas;

use crate::context::Context;
use crate::rule::Configured;

pub struct BuiltIn {
    /// Those that the config could turn on.
    available: Vec<Arc<RuleInfo>>,
    enabled: Vec<Configured>,
    schemas: Arc<Schemas>,
}

impl BuiltIn {
    pub fn new(
        available: Vec<Arc<RuleInfo>>,
        enabled: Vec<Configured>,
        schemas: Arc<Schemas>,
    ) -> Self {
        Self { available, enabled, schemas }
    }

    fn enabled(&self, name: &str) -> Option<&Configured> {
        self.enabled.iter().find(|configured| configured.info.name == name)
    }

    /// Runs the rules that come before the ignore comments, or with `idle_ignores` those after.
    fn run<'a>(
        &'a self,
        subject: &Subject<'a>,
        idle_ignores: Option<&[IdleIgnore<'a>]>,
    ) -> Checked<'a> {
        // Rules that see the same module share what is worked out about it.
        let mut contexts = [None, None];
        for configured in &self.enabled {
            let needs = configured.info.needs;
            let is_due = matches!(needs.phase, Phase::AfterIgnores) == idle_ignores.is_some();
            if !is_due || !can_run(&configured.info, subject) {
                continue;
            }
            let is_completed = needs.view == View::Completed && subject.completed.is_some();
            let ctx = contexts[usize::from(is_completed)].get_or_insert_with(|| {
                let idle_ignores = idle_ignores.unwrap_or_default().to_vec();
                Context::new(
                    subject,
                    &configured.info,
                    &self.schemas,
                    &self.available,
                    idle_ignores,
                )
            });
            ctx.run(configured);
        }
        let mut checked = Checked::default();
        contexts.into_iter().flatten().for_each(|ctx| checked.append(ctx.finish()));
        checked
    }
}

fn can_run(rule: &RuleInfo, subject: &Subject) -> bool {
    let has_input = !subject.written.module().files().is_empty()
        || (rule.needs.reads_units && subject.unit.is_some());
    has_input && !(rule.needs.finds_omissions && subject.view(rule.needs.view).module().is_broken())
}

impl Ruleset for BuiltIn {
    fn rules(&self, names: Option<&[String]>) -> Result<Vec<ListedRule>, Error> {
        let is_asked =
            |rule: &&Arc<RuleInfo>| names.is_none_or(|all| all.iter().any(|it| *it == rule.name));
        let listed = self.available.iter().filter(is_asked).map(|rule| ListedRule {
            rule: Arc::clone(rule),
            is_enabled: self.enabled(&rule.name).is_some(),
            is_retired: false,
            known: diagnostic::Known::Everything,
        });
        Ok(listed.collect())
    }

    fn is_idle(&self) -> bool {
        self.enabled.is_empty()
    }

    fn demands(&self) -> Demands {
        let each = self.enabled.iter().map(|configured| Demands::from(configured.info.needs));
        each.fold(Demands::default(), std::ops::BitOr::bitor)
    }

    fn check<'a>(&'a self, subject: &Subject<'a>) -> Checked<'a> {
        self.run(subject, None)
    }

    fn check_ignores<'a>(&'a self, subject: &Subject<'a>, idle: &[IdleIgnore<'a>]) -> Checked<'a> {
        self.run(subject, Some(idle))
    }

    fn covers(&self, rule: &str, subject: &Subject) -> bool {
        let Some(Configured { info, covers, .. }) = self.enabled(rule) else {
            return false;
        };
        let module = subject.view(info.needs.view).module();
        !module.is_broken() && covers.as_ref().is_none_or(|covers| covers(&self.schemas, subject))
    }
}
