//! A plugin's rule as the engine sees it.

use std::sync::Arc;

use diagnostic::{Inputs, Needs, RuleInfo};
use rlint_sdk::plan::Preset;
use rlint_sdk::protocol::DescribedRule;

use crate::PlanRule;

/// All but the rule's page, which only people ask for.
pub fn rule_info(rule: &DescribedRule) -> RuleInfo {
    let DescribedRule { info, reads_one_value, preset, .. } = rule;
    let reads_plans = preset.is_some();
    let inputs = if info.deep || reads_plans {
        Inputs::Outside
    } else if *reads_one_value {
        Inputs::OneValue
    } else {
        Inputs::Block
    };
    RuleInfo {
        name: info.name.clone().into(),
        severity: info.severity,
        summary: info.about.lines().next().unwrap_or_default().to_owned().into(),
        page: String::new(),
        link: info.link.clone(),
        aliases: rule.aliases.clone(),
        needs: Needs {
            inputs,
            reads_plans,
            prevails: *preset == Some(Preset::Strict),
            finds_exposures: *preset == Some(Preset::Security),
            reads_called_modules: true,
            ..Needs::default()
        },
    }
}

impl From<&DescribedRule> for PlanRule {
    fn from(rule: &DescribedRule) -> Self {
        let finds_failures = rule.preset == Some(Preset::Strict);
        Self { info: Arc::new(rule_info(rule)), finds_failures }
    }
}
