//! A configured plugin as the engine sees it.

use std::sync::Arc;

use diagnostic::{Checked, Inputs, Known, ListedRule, Needs, RuleInfo, Ruleset, Subject};
use rlint_sdk::protocol::{self, DescribedRule};

use super::{Configured, Error};
use crate::output::name;

impl Ruleset for Configured {
    fn rules(&self, names: Option<&[String]>) -> Result<Vec<ListedRule>, diagnostic::Error> {
        let rules = match names {
            Some(names) => self.plugin().rules_named(names.to_vec())?,
            None => self.plugin().rules()?,
        };
        let listed = rules.into_iter().map(|rule| ListedRule {
            is_enabled: self.runs(&rule.info),
            is_retired: rule.info.retired,
            known: Known::Everything,
            rule: Arc::new(describe(rule)),
        });
        Ok(listed.collect())
    }

    fn is_idle(&self) -> bool {
        query::Plugin::addresses(self).is_empty()
    }

    fn check<'a>(&'a self, subject: &Subject<'a>) -> Checked<'a> {
        let query::Outcome { findings, errors, stopped } = query::check(self, subject);
        Checked {
            findings,
            stopped,
            errors: errors.into_iter().map(Into::into).collect(),
            ..Checked::default()
        }
    }
}

impl From<Error> for diagnostic::Error {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

pub fn describe(DescribedRule { info, reads_one_value, .. }: DescribedRule) -> RuleInfo {
    let inputs = if info.deep {
        Inputs::Outside
    } else if reads_one_value {
        Inputs::OneValue
    } else {
        Inputs::Block
    };
    RuleInfo {
        page: page(&info),
        summary: info.about.lines().next().unwrap_or_default().to_owned().into(),
        name: info.name.into(),
        severity: info.severity,
        link: info.link,
        aliases: Vec::new(),
        needs: Needs { inputs, reads_called_modules: true, ..Needs::default() },
    }
}

fn page(rule: &protocol::RuleInfo) -> String {
    let state = match rule {
        protocol::RuleInfo { retired: true, .. } => "Retired: it finds nothing",
        protocol::RuleInfo { deep: true, .. } => "Needs `deep_check`",
        protocol::RuleInfo { enabled: true, .. } => "On by default",
        protocol::RuleInfo { enabled: false, .. } => "Off by default",
    };
    let (severity, about) = (name(rule.severity), rule.about.trim());
    let page =
        format!("# {}\n\nSeverity: {severity}. {state}.\n\n{about}\n\n{}", rule.name, rule.link);
    page.trim().into()
}
