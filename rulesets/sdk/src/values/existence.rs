//! The part of a deep table's check that asks the cloud.

use super::check::Subject;
use super::{Constraint, Row, ValueTable};
use crate::protocol::Question;
use crate::{CloudLookup, Context, Query, Range};

/// A value that must name something in the account.
pub(super) struct Wanted {
    row: Row,
    lookup: CloudLookup,
    created_by: Option<String>,
    range: Range,
    message: String,
}

impl Wanted {
    /// Nothing if there is nothing to ask, or no telling where to ask.
    pub(super) fn new(row: Row, constraint: &Constraint, subject: &Subject) -> Option<Self> {
        let operation = constraint.operation.as_ref()?;
        let name = constraint.judged(subject.value).filter(|n| !n.is_empty())?;
        let (value, attribute) = (constraint.show(subject.value), row.attribute);
        Some(Self {
            row,
            lookup: CloudLookup::for_resource(subject.resource, operation, name)?,
            created_by: constraint.created_by.clone(),
            range: subject.range,
            message: format!(
                "`{attribute}` names {value}, which does not exist in this account and region; \
                 correct it, or create it first"
            ),
        })
    }

    fn may_be_created_here(&self, ctx: &mut Context) -> bool {
        let creator = self.created_by.as_ref().and_then(|by| by.split_once('.'));
        creator.is_some_and(|(resource, attribute)| {
            let query = Query::resource(resource).attribute(attribute);
            let creators = ctx.blocks(query.with_called_modules());
            let mut names =
                (creators.iter()).filter_map(|c| c.attribute(attribute)?.value.as_str());
            ctx.incomplete || names.any(|name| name == self.lookup.names[0])
        })
    }
}

impl ValueTable {
    /// Asks in one call, so that the host can make its requests in parallel.
    pub(super) fn check_existence(&self, ctx: &mut Context, wanted: &[Wanted]) {
        if wanted.is_empty() {
            return;
        }
        let lookups = wanted.iter().map(|w| w.lookup.clone()).collect();
        let answers: Vec<Option<Vec<String>>> = match ctx.try_ask(&Question::Cloud { lookups }) {
            Ok(answers) => answers,
            Err(reason) => return ctx.report.errors.push(reason),
        };
        for (wanted, existing) in wanted.iter().zip(answers) {
            if existing.is_some_and(|names| names.is_empty()) {
                let about = || self.about(&wanted.row);
                ctx.run(wanted.row.rule, self.severity, &about, &|ctx| {
                    if !wanted.may_be_created_here(ctx) {
                        ctx.report(wanted.range, &wanted.message);
                    }
                });
            }
        }
    }
}
