//! What compiling a pattern will cost, in the units of a [`Budget`], of which each stands for
//! about two nanoseconds. The crates cannot be interrupted, so each stage is estimated beforehand.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::value::Budget;

/// A pattern with a stage that costs more is too large, whatever is left of the budget.
pub(super) const LARGEST_STAGE: usize = Budget::DEFAULT / 2;

const CODE_POINTS: usize = char::MAX as usize + 1;

/// Translating and parsing, apart from the work on classes.
pub(super) fn of_reading(source: &str) -> usize {
    const PER_PATTERN: usize = 8 << 10;
    const PER_BYTE: usize = 256;
    /// Each `\p` is looked up, and copies a table.
    const PER_UNICODE_CLASS: usize = 8 << 10;
    let unicode_classes = source.matches(r"\p").count() + source.matches(r"\P").count();
    PER_PATTERN
        .saturating_add(source.len().saturating_mul(PER_BYTE))
        .saturating_add(unicode_classes.saturating_mul(PER_UNICODE_CLASS))
}

/// The parser's work on character classes, which a few bytes of a pattern can make long.
#[derive(Default)]
pub(super) struct ClassWork {
    /// Whether an `i` flag has been seen. Its scope is not followed.
    pub folds_case: bool,
    ranges: usize,
    cost: usize,
}

impl ClassWork {
    /// Counts a member with this many `ranges`. Adding one to a class sorts all that it has so far,
    /// and alternatives that are classes are joined in the same way.
    pub(super) fn add(&mut self, ranges: usize) {
        const PER_SORTED_RANGE: usize = 4;
        self.ranges = self.ranges.saturating_add(ranges);
        self.cost = self.cost.saturating_add(self.ranges.saturating_mul(PER_SORTED_RANGE));
    }

    /// Counts the folding of case, which visits every code point of a range.
    pub(super) fn fold(&mut self, code_points: usize) {
        const PER_CODE_POINT: usize = 4;
        if self.folds_case {
            self.cost = self.cost.saturating_add(code_points * PER_CODE_POINT);
        }
    }

    /// The same for a class that may hold nearly all code points.
    pub(super) fn fold_everything(&mut self) {
        self.fold(CODE_POINTS);
    }

    pub(super) fn cost(&self) -> usize {
        self.cost
    }
}

/// Building the automaton, in which `x{n}` is `n` copies of `x`. The parser limits the depth.
pub(super) fn of_building(tree: &Hir) -> usize {
    const PER_STATE: usize = 32;
    /// A range beyond ASCII becomes several sequences of bytes.
    const PER_WIDE_RANGE: usize = 128;
    let inner = match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => 0,
        HirKind::Literal(literal) => literal.0.len().saturating_mul(PER_STATE),
        HirKind::Class(Class::Bytes(class)) => class.ranges().len() * PER_STATE,
        HirKind::Class(Class::Unicode(class)) if class.is_ascii() => {
            class.ranges().len() * PER_STATE / 4
        }
        HirKind::Class(Class::Unicode(class)) => (class.ranges().len() + 8) * PER_WIDE_RANGE,
        HirKind::Capture(capture) => of_building(&capture.sub).saturating_add(2 * PER_STATE),
        HirKind::Repetition(repetition) => {
            let copies = repetition.max.unwrap_or(repetition.min).max(1) as usize;
            of_building(&repetition.sub).saturating_add(PER_STATE).saturating_mul(copies)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(of_building).fold(0, usize::saturating_add)
        }
    };
    inner.saturating_add(PER_STATE)
}
