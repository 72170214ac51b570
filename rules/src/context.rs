//! What a rule sees, and the loop that runs the rules.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use hcl::{Expr, File};
use terraform::eval::Evaluator;
use terraform::value::Type;
use terraform::{Module, Sources};

use crate::support::providers::{self, ProviderUses};
use crate::{Configured, Finding, Place, Rule};

/// The module to check.
#[derive(Clone)]
pub struct Subject<'a> {
    /// The root module with its inputs.
    pub evaluator: Evaluator<'a>,
    pub sources: &'a Sources,
}

/// The findings of `rules` in one module, in no order.
pub fn check<'a, 'r>(
    rules: impl IntoIterator<Item = &'r Configured>,
    subject: Subject<'a>,
) -> Vec<Finding<'a>> {
    let Subject { evaluator, sources } = subject;
    let module = evaluator.module();
    let mut rules = rules.into_iter().peekable();
    let Some(first) = rules.peek().filter(|_| !module.files().is_empty()) else {
        return Vec::new();
    };
    let mut ctx = Context {
        module,
        evaluator,
        sources,
        rule: first.rule,
        findings: Vec::new(),
        provider_uses: OnceCell::new(),
    };
    for configured in rules {
        ctx.rule = configured.rule;
        (configured.check)(&mut ctx);
    }
    ctx.findings
}

pub(crate) struct Context<'a> {
    pub module: &'a Module,
    pub evaluator: Evaluator<'a>,
    pub sources: &'a Sources,
    rule: &'static Rule,
    findings: Vec<Finding<'a>>,
    provider_uses: OnceCell<Rc<ProviderUses<'a>>>,
}

impl<'a> Context<'a> {
    pub fn report(
        &mut self,
        place: impl Into<Place<'a>>,
        message: impl Into<String>,
    ) -> &mut Finding<'a> {
        self.findings.push_mut(Finding {
            rule: self.rule,
            message: message.into(),
            place: place.into(),
            fix: None,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &'a File> + use<'a> {
        self.module.files().iter().map(|file| &**file)
    }

    /// Every expression in the files that use native syntax.
    pub fn native_expressions(&self) -> impl Iterator<Item = Expr<'a>> + use<'a> {
        self.files()
            .filter(|file| !file.is_json())
            .flat_map(File::expressions)
    }

    /// The value as a string, if it is known and may be shown.
    pub fn text(&self, expr: Expr<'a>) -> Option<Cow<'a, str>> {
        // Only other scripts can need Terraform's normalisation.
        if let Some(literal) = expr.as_str().filter(|literal| literal.is_ascii()) {
            return Some(literal.into());
        }
        let value = self.evaluator.value(expr).convert(&Type::String).ok()?;
        value
            .as_str()
            .filter(|_| !value.is_secret())
            .map(|text| text.to_owned().into())
    }

    pub fn provider_uses(&self) -> Rc<ProviderUses<'a>> {
        Rc::clone(
            self.provider_uses
                .get_or_init(|| Rc::new(providers::uses(self.module))),
        )
    }
}
