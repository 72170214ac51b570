//! The one way in which rules reach the engine.

use std::ops::BitOr;
use std::rc::Rc;
use std::sync::Arc;

use terraform::eval::{Evaluator, Mode, Schemas, has_automatic_files};
use terraform::{Kind, Sources, Surroundings};
use terragrunt::Unit;

use crate::coverage::Coverage;
use crate::diagnostic::Finding;
use crate::linked::{LinkedFiles, SharedUses};
use crate::quota::Screen;
use crate::report::Error;
use crate::rule::{Needs, RuleInfo, View};

/// Rules under one config. All the threads of a run share it.
pub trait Ruleset: Send + Sync {
    /// Its rules, whether or not they run; with `names`, only those.
    fn rules(&self, names: Option<&[String]>) -> Result<Vec<ListedRule>, Error>;

    /// Whether none of its rules runs.
    fn is_idle(&self) -> bool {
        false
    }

    /// What must be prepared for the rules that run.
    fn demands(&self) -> Demands {
        Demands::default()
    }

    /// Runs the rules of every phase but [`AfterIgnores`](crate::Phase::AfterIgnores).
    fn check<'a>(&'a self, subject: &Subject<'a>) -> Checked<'a>;

    /// Runs the rules of that phase.
    fn check_ignores<'a>(&'a self, _: &Subject<'a>, _: &[IdleIgnore<'a>]) -> Checked<'a> {
        Checked::default()
    }

    /// Whether one of its rules that ran could judge the whole of `subject`, so that its silence
    /// means something.
    fn covers(&self, _rule: &str, _: &Subject) -> bool {
        true
    }
}

pub struct ListedRule {
    pub rule: Arc<RuleInfo>,
    pub is_enabled: bool,
    /// Whether only the name is left, so that old configs still load.
    pub is_retired: bool,
    pub known: Known,
}

/// How much a ruleset can say of a rule. A Go plugin gives only names until it reports something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Known {
    /// It is listed as enabled, since it may run.
    Name,
    /// Whether it runs, but not its severity.
    State,
    Everything,
}

/// The sum of some rules' [`Needs`], as far as they cost work before any rule runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demands {
    pub completed_module: bool,
    pub unit: bool,
    pub plans: bool,
    pub idle_ignores: bool,
}

impl From<Needs> for Demands {
    fn from(needs: Needs) -> Self {
        Self {
            completed_module: needs.view == View::Completed,
            unit: needs.reads_units,
            plans: needs.reads_plans,
            idle_ignores: matches!(needs.phase, crate::Phase::AfterIgnores),
        }
    }
}

impl BitOr for Demands {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            completed_module: self.completed_module || other.completed_module,
            unit: self.unit || other.unit,
            plans: self.plans || other.plans,
            idle_ignores: self.idle_ignores || other.idle_ignores,
        }
    }
}

/// A module that is ready to be checked.
#[derive(Clone)]
pub struct Subject<'a> {
    /// The module in its [written](View::Written) form, with its inputs.
    pub written: Evaluator<'a>,
    /// Its [completed](View::Completed) form, if that is demanded and differs.
    pub completed: Option<Evaluator<'a>>,
    /// Its first [plan](Mode::Plan) in each environment, or the one plan outside any. There is none
    /// unless `--strict` or a rule asks.
    pub plans: Rc<[Evaluator<'a>]>,
    /// What a plugin's rules check: the module as tflint sees it, in each environment of
    /// `--environments` if it has any. Under `--strict`, the plans follow.
    pub views: Rc<[Evaluator<'a>]>,
    /// Set under `--strict`, where values flow through resources and calls for every rule.
    pub schemas: Option<&'a dyn Schemas>,
    /// The Terragrunt unit in its folder, if that is demanded.
    pub unit: Option<&'a Unit<'a>>,
    /// Whether a unit runs the module, and so decides where its state is.
    pub is_run_by_unit: bool,
    /// Whether a provider that it does not configure is its callers'. To tflint it is an empty one.
    pub inherits_providers: bool,
    pub sources: &'a Sources,
    pub surroundings: &'a dyn Surroundings,
    /// Set under `--strict`. Otherwise, as in tflint, each module has its linked files to itself.
    pub linked_files: Option<&'a dyn LinkedFiles>,
    /// For each rule's [`Quota`](crate::Quota).
    pub screen: &'a dyn Screen,
}

impl<'a> Subject<'a> {
    /// A module that has nothing around it.
    pub fn alone(written: Evaluator<'a>, sources: &'a Sources) -> Self {
        Self {
            plans: Rc::default(),
            views: Rc::new([written.clone()]),
            schemas: None,
            written,
            completed: None,
            unit: None,
            is_run_by_unit: false,
            inherits_providers: false,
            sources,
            surroundings: &(),
            linked_files: None,
            screen: &(),
        }
    }

    /// The same as `--strict` has it.
    pub fn strict(self, schemas: &'a dyn Schemas) -> Self {
        let plan = self.written.configuration().root_in(Mode::Plan, schemas);
        let views = Rc::new([self.written.clone(), plan.clone()]);
        Self { plans: Rc::new([plan]), views, schemas: Some(schemas), ..self }
    }

    /// Whether Terraform is run on this module itself. It may search the repository for callers.
    pub fn is_root(&self) -> bool {
        let module = self.written.module();
        let settings = module.settings();
        let has_values = has_automatic_files(module)
            || self.plans.iter().any(|plan| !plan.configuration().var_files().is_empty());
        let looks_like_one =
            has_values || settings.backend.is_some() || !module.blocks(Kind::Provider).is_empty();
        self.is_run_by_unit
            || (looks_like_one && self.surroundings.callers(module.folder()).is_empty())
    }

    /// What the modules that share `file` through links use, if any do.
    pub fn shared_uses(&self, file: &hcl::File) -> Option<Arc<SharedUses>> {
        self.linked_files?.uses(file)
    }

    pub fn view(&self, view: View) -> &Evaluator<'a> {
        match (view, &self.completed) {
            (View::Completed, Some(completed)) => completed,
            _ => &self.written,
        }
    }
}

/// What a ruleset makes of one module, in no order.
#[derive(Default)]
pub struct Checked<'a> {
    pub findings: Vec<Finding<'a>>,
    /// Each with the key of its [`Claim`](crate::Claim).
    pub claims: Vec<(String, Finding<'a>)>,
    /// What kept a rule from its work.
    pub errors: Vec<Error>,
    /// What a rule chose not to check, and why.
    pub notes: Vec<String>,
    /// The names of the rules that exceeded their [`Quota`](crate::Quota).
    pub stopped: Vec<String>,
    pub coverage: Coverage,
}

impl Checked<'_> {
    pub fn append(&mut self, mut other: Self) {
        self.findings.append(&mut other.findings);
        self.claims.append(&mut other.claims);
        self.errors.append(&mut other.errors);
        self.notes.append(&mut other.notes);
        self.stopped.append(&mut other.stopped);
        self.coverage.add(other.coverage);
    }
}

/// A name in an ignore comment that hid no finding.
#[derive(Clone, Copy)]
pub struct IdleIgnore<'a> {
    pub comment: hcl::Location<'a>,
    pub name: &'a str,
    /// Whether the comment is for the whole file, rather than for its line and the next.
    pub is_for_file: bool,
    /// Those of the rule of that name, if it ran and gave all that it could find in that file.
    pub needs: Option<Needs>,
}
