//! A Go plugin as the engine sees it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use diagnostic::{Checked, Error, Finding, Known, ListedRule, Ruleset, Subject};
use files::{folder_in_words, path_text};
use hcl::Expr;
use query::Findings;
use terraform::eval::Evaluator;

use crate::runner::{self, Checker, Recipient};
use crate::session::{Session, Sessions};
use crate::wire::messages::Rule;
use crate::{Fault, Launch, fixes};

pub struct GoRuleset {
    /// What the plugin calls itself.
    pub name: String,
    pub version: String,
    rules: Arc<BTreeSet<String>>,
    launch: Arc<Launch>,
    sessions: Arc<Sessions>,
    /// Set when the plugin dies or hangs, which every other module then reports at once.
    stopped: OnceLock<Fault>,
}

impl GoRuleset {
    /// Starts the program and gives it its config, unless `sessions` has done so before.
    pub fn start(sessions: &Arc<Sessions>, launch: Launch) -> Result<Self, Fault> {
        let launch = Arc::new(launch);
        let session = sessions.get(&launch)?;
        Ok(Self {
            name: session.name.clone(),
            version: session.version.clone(),
            rules: Arc::clone(&session.rules),
            launch,
            sessions: Arc::clone(sessions),
            stopped: OnceLock::new(),
        })
    }

    /// The label of its `plugin` block.
    pub fn label(&self) -> &str {
        &self.launch.name
    }

    pub fn rule_names(&self) -> impl Iterator<Item = &String> {
        self.rules.iter()
    }

    fn list(&self, name: &str) -> ListedRule {
        let rule = Rule { name: name.into(), ..Rule::default() };
        let mut rule = runner::describe(self.label(), rule);
        rule.page = format!("# {name}\n\n{} Its findings link to its page.", rule.summary);
        let choice = self.launch.enables(name);
        ListedRule {
            rule: Arc::new(rule),
            is_enabled: choice != Some(false),
            is_retired: false,
            known: if choice.is_some() { Known::State } else { Known::Name },
        }
    }

    /// Checks the root module in each environment, and each instance beneath it.
    fn check_views<'a>(
        &'a self,
        session: &Arc<Session>,
        subject: &Subject<'a>,
        folder: &str,
    ) -> Checked<'a> {
        // The rules are written for what tflint shows them, and the plans of `--strict` are not that.
        let roots: Vec<_> = subject.views.iter().filter(|it| !it.mode().plans()).cloned().collect();
        let checker = |root| Checker {
            launch: &self.launch,
            session,
            root,
            screen: subject.screen,
            original_folder: path_text(subject.sources.files().start()).into_owned(),
        };
        let checkers: Vec<_> = roots.iter().map(checker).collect();
        let (mut findings, mut faults) = (Findings::new(subject.screen), Vec::new());
        for checker in &checkers {
            checker.root.walk(&mut |module| {
                if query::takes_input(module) && !module.module().is_broken() {
                    let check = || checker.check(module, &mut findings);
                    faults.extend(self.attempt(session, check).err());
                }
            });
        }
        let (stopped, mut findings) = (findings.stopped_rules(), findings.finish(&roots));
        if self.launch.fixes && !subject.written.is_blanked() {
            let mut changed = BTreeSet::new();
            for checker in &checkers {
                let attach = || fixes::attach(checker, &mut findings, &mut changed);
                faults.extend(self.attempt(session, attach).err());
            }
        }
        let errors = faults.into_iter().map(|fault| self.error(fault, folder)).collect();
        Checked { findings, errors, stopped, ..Checked::default() }
    }

    fn attempt(
        &self,
        session: &Arc<Session>,
        work: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match self.stopped.get().cloned().map_or_else(work, Err) {
            result @ (Ok(()) | Err(Fault::Failed(_))) => result,
            Err(fault) => {
                let first = self.stopped.get_or_init(|| fault);
                self.sessions.discard(session);
                Err(first.clone())
            }
        }
    }

    fn error(&self, fault: Fault, folder: &str) -> Error {
        let plugin = self.label();
        Error::new(match fault {
            Fault::Failed(reason) => format!("plugin \"{plugin}\" failed in {folder}: {reason}"),
            fault => format!("plugin \"{plugin}\" {fault}"),
        })
    }
}

impl Ruleset for GoRuleset {
    fn rules(&self, names: Option<&[String]>) -> Result<Vec<ListedRule>, Error> {
        let asked = self.rule_names().filter(|name| names.is_none_or(|all| all.contains(name)));
        Ok(asked.map(|name| self.list(name)).collect())
    }

    fn is_idle(&self) -> bool {
        self.rule_names().all(|name| self.launch.enables(name) == Some(false))
    }

    fn check<'a>(&'a self, subject: &Subject<'a>) -> Checked<'a> {
        let module = subject.written.module();
        if module.files().is_empty() || self.is_idle() {
            return Checked::default();
        }
        let folder = folder_in_words(module.folder());
        // The plugin parses the files itself, and nothing says which of its rules find omissions.
        if module.is_broken() {
            let plugin = self.label();
            let note = format!("plugin \"{plugin}\" did not check {folder}, which has an error");
            return Checked { notes: vec![note], ..Checked::default() };
        }
        let _span = tracing::debug_span!("Go plugin", name = self.label()).entered();
        match self.stopped.get().cloned().map_or_else(|| self.sessions.get(&self.launch), Err) {
            Ok(session) => self.check_views(&session, subject, &folder),
            Err(fault) => {
                Checked { errors: vec![self.error(fault, &folder)], ..Checked::default() }
            }
        }
    }
}

impl<'a> Recipient<'a> for Findings<'a> {
    fn take_finding(
        &mut self,
        finding: Finding<'a>,
        module: &Evaluator<'a>,
        expr: Option<Expr<'a>>,
    ) -> bool {
        self.add(finding, module, expr);
        false
    }
}
