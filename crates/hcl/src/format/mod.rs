//! The style of `terraform fmt`, as edits.
//!
//! The style sets the blanks between tokens and modernises a few spellings. It never adds or joins
//! lines. Where `terraform fmt` would lose a label, a comment or the byte order mark, or write what
//! does not parse, the text stays.
//!
//! ```
//! let file = hcl::File::parse("main.tf", "a=1\nbcd = \"${e}\"\n");
//! let patch = hcl::Patch::from_iter(hcl::format::edits(&file));
//! assert_eq!(patch.apply(file.text()), "a   = 1\nbcd = e\n");
//! ```

mod layout;
mod spacing;
mod spelling;
mod token;

use crate::{Edit, File, Patch, Span};
use layout::{Gap, wrong_gaps};

/// What formatting changes, in order. Nothing for JSON or a file with a syntax error.
pub fn edits(file: &File) -> Vec<Edit> {
    if !has_style(file) {
        return Vec::new();
    }
    let mut edits = spelling::edits(file);
    let respelled = Patch::from_iter(edits.iter().cloned());
    let origin = respelled.origins();
    for gap in wrong_gaps(&respelled.apply(file.text())) {
        let start = origin(gap.span.start);
        let end = start + (gap.span.end - gap.span.start);
        edits.push(Gap { span: Span { start, end }, ..gap }.edit());
    }
    edits.sort();
    edits
}

/// Mends the blanks of `after`, which is `before` with `patch` applied, where the patch put them
/// out of style. Blanks that were out of style already stay as their author wrote them.
pub fn realign(before: &File, patch: &Patch, after: &File) -> Patch {
    if !has_style(before) || !has_style(after) {
        return Patch::default();
    }
    let (old, origin) = (wrong_gaps(before.text()), patch.origins());
    let was_wrong = |gap: &Gap| {
        let next_token = origin(gap.span.end);
        if gap.is_indent() {
            // New lines follow the line that they grew from.
            let later = old.partition_point(|old| old.line.end <= next_token);
            let on_line = old.get(later).filter(|old| old.line.start <= next_token);
            return on_line.is_some_and(Gap::is_indent);
        }
        let last_token_end = origin(gap.span.start.saturating_sub(1)) + 1;
        old.binary_search_by_key(&next_token, |old| old.span.end).is_ok()
            || old.binary_search_by_key(&last_token_end, |old| old.span.start).is_ok()
    };
    let disturbed = wrong_gaps(after.text()).into_iter().filter(|gap| !was_wrong(gap));
    disturbed.map(Gap::edit).collect()
}

fn has_style(file: &File) -> bool {
    !file.is_json() && file.errors().is_empty()
}
