//! The numbers by which a guest knows files.

use hcl::{File, Location, Span};
use rlint_sdk::Range;
use rustc_hash::FxHashMap;

/// The files that the answers of one check have mentioned.
#[derive(Default)]
pub(crate) struct Files<'a> {
    in_order: Vec<&'a File>,
    numbers: FxHashMap<*const File, u32>,
}

impl<'a> Files<'a> {
    pub(crate) fn range(&mut self, Location { file, span }: Location<'a>) -> Range {
        let number = *self.numbers.entry(file).or_insert_with(|| {
            self.in_order.push(file);
            self.in_order.len() as u32 - 1
        });
        [number, span.start, span.end].into()
    }

    /// The place that a guest means, if there is one.
    pub(crate) fn location(
        &self,
        Range { file, start, end }: Range,
    ) -> Result<Location<'a>, String> {
        let Some(file) = self.in_order.get(file as usize) else {
            return Err(format!("there is no file number {file}"));
        };
        let span = Span { start, end };
        match file.text().get(span.range()) {
            Some(_) => Ok(file.at(span)),
            None => Err(format!("{start}..{end} is not a range of {}", file.name())),
        }
    }
}
