//! The one checker behind every value rule.

use std::cell::RefCell;
use std::rc::Rc;

use super::ValueTable;
use super::existence::Wanted;
use super::list::List;
use super::running::{RunningRow, RunningTable};
use crate::protocol::Question;
use crate::{Attribute, Block, Context, Query, Range, Value};

/// Seeking the nearest of a thousand values is slow, and for every finding of a huge module it
/// would use up the plugin's time.
const MOST_SUGGESTIONS: usize = 100;

/// A known value, and the resource that it is in.
pub(super) struct Subject<'a> {
    pub resource: &'a Block,
    pub value: &'a str,
    pub range: Range,
}

impl RunningTable {
    pub(crate) fn check(&self, ctx: &mut Context) {
        let groups = ctx.types("resource").map(|resource| self.rows_of(resource, ctx.settings));
        let groups: Vec<_> = groups.filter(|rows| !rows.is_empty()).collect();
        if !groups.is_empty() {
            self.table.check(ctx, &groups);
        }
    }
}

impl ValueTable {
    /// Checks the rows of each type, asking for all the values in one call.
    fn check(&self, ctx: &mut Context, groups: &[Rc<[RunningRow]>]) {
        let queries = groups.iter().map(|rows| self.query(rows)).collect();
        let answers: Vec<Vec<Block>> = match ctx.try_ask(&Question::Blocks { queries }) {
            Ok(answers) => answers,
            Err(reason) => return ctx.report.errors.push(reason),
        };
        let wanted = RefCell::default();
        for (rows, resources) in groups.iter().zip(&answers).filter(|(_, all)| !all.is_empty()) {
            for running @ RunningRow { row, .. } in rows.iter() {
                ctx.run(row.rule, self.severity, &|| self.about(row), &|ctx| {
                    self.check_row(ctx, running, resources, &mut wanted.borrow_mut());
                });
            }
        }
        self.check_existence(ctx, &wanted.into_inner());
    }

    fn query(&self, rows: &[RunningRow]) -> Query {
        let paths = rows.iter().map(|it| it.row.attribute);
        Query::resource(rows[0].row.resource).attributes(paths.chain(self.deep.then_some("region")))
    }

    fn check_row(
        &self,
        ctx: &mut Context,
        running: &RunningRow,
        resources: &[Block],
        wanted: &mut Vec<Wanted>,
    ) {
        let row = &running.row;
        let mut found: Vec<(&Block, &Attribute)> = Vec::new();
        for resource in resources {
            let attributes = resource.attributes_at(row.attribute).into_iter();
            found.extend(attributes.filter(|a| a.value.is_known()).map(|a| (resource, a)));
        }
        // Most rows end here, before their constraint is parsed.
        if found.is_empty() {
            return;
        }
        let (constraint, unit) = match running.limits() {
            Ok((constraint, unit)) => (constraint, *unit),
            Err(error) => return ctx.fail(format!("malformed constraint: {error}")),
        };
        let list = match &constraint.list {
            None => "",
            Some(name) => match self.list(name) {
                Some(list) => list,
                None => return ctx.fail(format!("the table has no list `{name}`")),
            },
        };
        let list = &List::new(list);
        for subject in &subjects(&found, constraint.each) {
            let suggests = ctx.report.findings.len() < MOST_SUGGESTIONS;
            let mut matches = |pattern: &str, text: &str| ctx.matches(pattern, text);
            for message in constraint.messages(
                row.attribute,
                subject.value,
                list,
                unit,
                &mut matches,
                suggests,
            ) {
                ctx.report(subject.range, message).secret = constraint.secret;
            }
            wanted.extend(Wanted::new(*row, constraint, subject));
        }
    }
}

fn subjects<'a>(found: &[(&'a Block, &'a Attribute)], each: bool) -> Vec<Subject<'a>> {
    let mut subjects = Vec::new();
    for &(resource, attribute) in found {
        let mut add = |(value, range): (&'a Value, Range)| {
            subjects.extend(value.as_str().map(|value| Subject { resource, value, range }));
        };
        if each {
            attribute.elements().for_each(add);
        } else {
            add((&attribute.value, attribute.value_range));
        }
    }
    subjects
}
