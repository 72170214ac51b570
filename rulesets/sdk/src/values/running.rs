//! The rows of a table that run under one config.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Constraint, LengthUnit, Row, ValueTable};
use crate::protocol::Settings;

/// A type's rows are found and parsed once, since module after module has the same types.
pub(crate) struct RunningTable {
    pub table: &'static ValueTable,
    by_type: RefCell<FxHashMap<String, Rc<[RunningRow]>>>,
}

pub(super) struct RunningRow {
    pub row: Row,
    limits: OnceCell<serde_json::Result<(Constraint, LengthUnit)>>,
}

impl RunningTable {
    pub(crate) fn new(table: &'static ValueTable) -> Self {
        Self { table, by_type: RefCell::default() }
    }

    /// `settings` are the same on every call.
    pub(super) fn rows_of(&self, resource: &str, settings: &Settings) -> Rc<[RunningRow]> {
        let mut by_type = self.by_type.borrow_mut();
        if let Some(rows) = by_type.get(resource) {
            return Rc::clone(rows);
        }
        let running = self.table.rows_of(resource).filter(|row| settings.enables(row.rule, true));
        let rows = running.map(|row| RunningRow { row, limits: OnceCell::new() }).collect();
        Rc::clone(by_type.entry(resource.into()).or_insert(rows))
    }
}

impl RunningRow {
    pub(super) fn limits(&self) -> &serde_json::Result<(Constraint, LengthUnit)> {
        let json = self.row.constraint;
        self.limits.get_or_init(|| Ok((serde_json::from_str(json)?, LengthUnit::of_row(json)?)))
    }
}
