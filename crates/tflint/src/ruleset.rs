//! A Go plugin as the engine sees it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use diagnostic::{Checked, Error, Known, ListedRule, Ruleset, Subject};
use files::folder_in_words;

use crate::session::{Session, Sessions};
use crate::wire::messages::Rule;
use crate::{Answer, Fault, Launch, Outcome, Plugin, runner};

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
            Ok(session) => {
                let plugin = Running { ruleset: self, session };
                let Outcome { findings, faults, stopped } =
                    crate::check(&plugin, &self.launch, subject);
                let errors = faults.into_iter().map(|fault| self.error(fault, &folder)).collect();
                Checked { findings, errors, stopped, ..Checked::default() }
            }
            Err(fault) => {
                Checked { errors: vec![self.error(fault, &folder)], ..Checked::default() }
            }
        }
    }
}

/// The process that checks one module for a ruleset.
struct Running<'r> {
    ruleset: &'r GoRuleset,
    session: Arc<Session>,
}

impl Plugin for Running<'_> {
    fn check(&self, answer: &mut Answer) -> Result<(), Fault> {
        self.ruleset.stopped.get().cloned().map_or_else(|| self.session.check(answer), Err)
    }

    fn knows_ephemeral(&self) -> bool {
        self.session.knows_ephemeral
    }

    fn stop(&self, fault: Fault) -> Fault {
        let first = self.ruleset.stopped.get_or_init(|| fault);
        self.ruleset.sessions.discard(&self.session);
        first.clone()
    }
}
