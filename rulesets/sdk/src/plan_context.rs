//! What a rule can do while it checks a plan.

use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use crate::planned::{Finding, Instance, Place, Report, Surroundings};
use crate::protocol::Question;
use crate::{Context, Query, Rule};

/// One root in one environment, as a rule sees it.
///
/// It also has the methods of [`Context`] that are not about one module's blocks: `types`,
/// `options`, `plugin_options`, `matches`, `today` and `fail`.
pub struct Plan<'a> {
    ctx: Context<'a>,
    findings: Vec<Finding>,
    shared: Vec<Rc<dyn Any>>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(ctx: Context<'a>) -> Self {
        Self { ctx, findings: Vec::new(), shared: Vec::new() }
    }

    pub(crate) fn run(&mut self, rule: &Rule, check: fn(&mut Plan)) {
        let earlier = self.findings.len();
        self.ctx.begin(rule.name, rule.severity);
        check(self);
        if !self.ctx.end() {
            self.findings.truncate(earlier);
            // It may have been made without an answer.
            self.shared.clear();
        }
    }

    pub(crate) fn finish(self) -> Report {
        Report { findings: self.findings, errors: self.ctx.report.errors }
    }

    /// The instances that any of `queries` asks for, in the order in which they are written. Those
    /// of a called module come where its call is. A path may name an argument or a nested block.
    pub fn instances(&mut self, queries: Vec<Query>) -> Vec<Instance> {
        if queries.is_empty() {
            return Vec::new();
        }
        self.ctx.ask(Question::Instances { queries })
    }

    /// It may search the repository, so ask only when there is something to report.
    pub fn surroundings(&mut self) -> Rc<Surroundings> {
        self.shared(|plan| plan.ctx.ask(Question::Surroundings {}))
    }

    /// The one `T` of this check, which the first rule that asks for it makes.
    pub fn shared<T: 'static>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Rc<T> {
        if let Some(made) = self.shared.iter().find_map(|it| Rc::clone(it).downcast().ok()) {
            return made;
        }
        let made = Rc::new(make(self));
        self.shared.push(made.clone());
        made
    }

    /// Reports a problem. The message should say how to mend it.
    pub fn report(&mut self, place: Place, message: impl Into<String>) -> &mut Finding {
        let (rule, message) = (self.ctx.rule().into(), message.into());
        self.findings.push_mut(Finding { rule, message, place, ..Finding::default() })
    }
}

impl<'a> Deref for Plan<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.ctx
    }
}

impl DerefMut for Plan<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.ctx
    }
}
