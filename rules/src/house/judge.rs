//! Evaluates one rule for one instance of a block.

use std::rc::Rc;

use diagnostic::Error;
use hcl::{Expr, Location};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::{self, Blame, Member};
use terraform::value::{self, ErrorKind, Type};

use super::rule::{Assert, HouseRule};
use super::values::{Argument, Item, Reader, Survey, View, without_keys};

/// What kept the rules from their work in one module.
#[derive(Default)]
pub(super) struct Problems<'a> {
    /// The first for each expression of a rule.
    pub errors: FxHashMap<Expr<'a>, Error>,
    pub notes: FxHashSet<String>,
    /// The rules, and the names in them, that were looked up in a schema.
    spelled: FxHashSet<(&'a str, &'a str)>,
}

impl Problems<'_> {
    pub(super) fn note_limit(&mut self, who: &str, survey: &Survey) {
        let folder = files::folder_in_words(survey.top.module().folder());
        self.notes.insert(format!("{who} reached a limit on work, and skipped blocks in {folder}"));
    }
}

pub(super) struct Judge<'j, 'a> {
    pub survey: &'j Survey<'j, 'a>,
    pub rule: &'a HouseRule,
    pub item: &'j Rc<Item<'a>>,
    /// An example has no file or environment that a `when` could ask about.
    pub is_example: bool,
    pub problems: &'j mut Problems<'a>,
}

/// An `assert` whose condition is false.
pub(super) struct Breach<'a> {
    pub place: Location<'a>,
    /// The arguments that the condition read.
    arguments: Vec<Rc<Argument<'a>>>,
    /// The one that `at` names.
    chosen: Option<Rc<Argument<'a>>>,
}

impl<'j, 'a> Judge<'j, 'a> {
    pub(super) fn reader(&self, view: View) -> Reader<'j, 'a> {
        Reader::new(self.survey, &self.rule.source, self.item, view)
    }

    pub(super) fn applies(&mut self) -> bool {
        let Some(when) = self.rule.when.map(|index| self.rule.expr(index)) else {
            return true;
        };
        let reader = self.reader(View::AsItIs);
        let result = truth(&reader, when);
        (self.is_example && reader.has_read_place.get()) || self.settle(when, result) == Some(true)
    }

    pub(super) fn breach(&mut self, assert: &'a Assert) -> Option<Breach<'a>> {
        let (reader, condition) = (self.reader(View::AsItIs), self.rule.expr(assert.condition));
        let result = truth(&reader, condition);
        self.check_spelling(assert);
        if self.settle(condition, result)? {
            return None;
        }
        let reads = reader.reads.into_inner();
        let chosen = assert.at.as_ref().map(|name| self.item.argument(name));
        let read = reads.iter().filter_map(|(_, name)| name.as_ref());
        let place = match &chosen {
            Some(chosen) => chosen.place(),
            None => {
                assert.arguments.iter().chain(read).find_map(|it| self.item.argument(it).place())
            }
        };
        let arguments = reads.into_iter().map(|(argument, _)| argument).collect();
        Some(Breach { place: place.unwrap_or(self.item.header()), arguments, chosen })
    }

    /// The truth of `expr`, unless it is unknown or failed.
    fn settle(&mut self, expr: Expr<'a>, result: eval::Result<Option<bool>>) -> Option<bool> {
        result.unwrap_or_else(|error| {
            self.fail(expr, &error, |reader| truth(reader, expr).map(drop));
            None
        })
    }

    /// Reports that `attempt` failed for the rule's `expr`, unless only a null made it fail.
    pub(super) fn fail(
        &mut self,
        expr: Expr<'a>,
        error: &eval::Error,
        attempt: impl Fn(&Reader<'j, 'a>) -> eval::Result<()>,
    ) {
        // The module's own check says what there is to say.
        if self.survey.is_alone() || self.problems.errors.contains_key(&expr) {
            return;
        }
        let name = &self.rule.info.name;
        if error.kind == ErrorKind::Limit {
            return self.problems.note_limit(name, self.survey);
        }
        if attempt(&self.reader(View::WithoutNulls)).is_ok() {
            return;
        }
        let reason = match attempt(&self.reader(View::Public)) {
            _ if self.survey.top.configuration().may_read_outside() => {
                "the details are not shown, since they may quote a file outside the repository"
                    .into()
            }
            Ok(()) => "the details are not shown, since they involve a sensitive value".into(),
            Err(public) => public.message,
        };
        let (address, header) = (without_keys(&self.item.address()), self.item.header());
        let (file, line) = (header.file.name(), header.start().line);
        let message = format!("`{name}` fails for {address} at {file}:{line}: {reason}.");
        let error = Error::at(expr.location().into(), "Failed house rule", message);
        self.problems.errors.insert(expr, error.once_for_its_place());
    }

    /// A misspelt argument is null, which would leave the rule silent for ever.
    fn check_spelling(&mut self, assert: &'a Assert) {
        let Item { scope, top, .. } = &**self.item;
        if !self.rule.patterns.is_one_type() {
            return;
        }
        for name in &assert.arguments {
            if self.problems.spelled.insert((&self.rule.info.name, name))
                && matches!(self.item.schema(name), Member::Absent)
                && !self.item.is_meta_argument(name)
                && let Some(known) = scope.schemas().names(scope.module(), top)
                && let Some(meant) = schema::slip_of(name, known.iter().map(|it| &**it))
            {
                self.problems.notes.insert(format!(
                    "{} reads `self.{name}`, which {} does not have; did you mean `{meant}`?",
                    self.rule.info.name,
                    top.type_name()
                ));
            }
        }
    }
}

fn truth<'a>(reader: &Reader<'_, 'a>, expr: Expr<'a>) -> eval::Result<Option<bool>> {
    let value = reader.evaluate(expr)?;
    match value.convert(&Type::Bool) {
        _ if !value.is_known() => Ok(None),
        Ok(truth) if !truth.is_null() => Ok(truth.as_bool()),
        _ => {
            let message = format!("it must be true or false, not {}", value.describe());
            Err(eval::Error::new(expr.location(), value::Error::invalid(message)))
        }
    }
}

impl<'a> Breach<'a> {
    pub(super) fn blame(&self, item: &Item<'a>) -> Blame<'a> {
        let blame = |arguments: &[Rc<Argument<'a>>]| {
            let mut seen = FxHashSet::default();
            let causes = arguments.iter().flat_map(|it| it.causes());
            let distinct = causes.filter(|it| seen.insert((it.file().name(), it.index())));
            Blame::new(&item.scope, self.place, distinct)
        };
        let of_chosen = self.chosen.as_ref().filter(|_| !item.scope.is_root());
        let of_chosen = of_chosen.map(|it| blame(std::slice::from_ref(it)));
        let of_chosen = of_chosen.filter(|it| it.variables().next().is_some());
        let mut blame = of_chosen.unwrap_or_else(|| blame(&self.arguments));
        blame.is_secret |= self.arguments.iter().chain(&self.chosen).any(|it| it.is_secret());
        blame
    }
}
