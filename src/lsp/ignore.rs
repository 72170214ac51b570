//! The comments that hide a finding.

use hcl::{Comment, Edit, File, Span};

use crate::engine::{FILE_MARKER, LINE_MARKER};

/// Hides the findings of `rule` on the line of `offset`. Nothing where a comment cannot stand
/// above that line, as in a heredoc.
pub(super) fn on_line(file: &File, rule: &str, offset: usize) -> Option<Edit> {
    let text = file.text();
    let start = (text.get(..offset)?.rfind('\n')).map_or(first_offset(file), |end| end + 1);
    let line = file.position(start as u32).line;
    let is_above = |comment: &Comment| file.position(comment.span.start).line + 1 == line;
    // A second comment would push the first out of reach.
    let mut above = file.comments().filter(is_above);
    if let Some(edit) = above.find_map(|comment| extend(file, comment, LINE_MARKER, rule)) {
        return Some(edit);
    }
    if line == 1 && heading(file).is_some() {
        return None;
    }

    let rest = &text[start..];
    let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
    let added = format!("{indent}# {LINE_MARKER}{rule}\n");
    let result = File::parse("", [&text[..start], &added, rest].concat());
    let is_comment = result.comments().any(|it| it.span.range().start == start + indent.len());
    if is_comment { Some(Edit::insert(start as u32, added)) } else { None }
}

/// Hides the findings of `rule` in the whole file.
pub(super) fn in_file(file: &File, rule: &str) -> Edit {
    let extended = heading(file).and_then(|comment| extend(file, comment, FILE_MARKER, rule));
    extended.unwrap_or_else(|| {
        Edit::insert(first_offset(file) as u32, format!("# {FILE_MARKER}{rule}\n"))
    })
}

/// The file's own annotation, which works only while it comes first.
fn heading(file: &File) -> Option<Comment<'_>> {
    let first = file.comments().next()?;
    let starts_file = first.span.range().start == first_offset(file);
    if starts_file && first.text.contains(FILE_MARKER) { Some(first) } else { None }
}

fn extend(file: &File, comment: Comment, marker: &str, rule: &str) -> Option<Edit> {
    let range = comment.span.range();
    let list = range.start + file.text()[range].find(marker)? + marker.len();
    Some(Edit::replace(Span::new(list, list), format!("{rule}, ")))
}

fn first_offset(file: &File) -> usize {
    file.text().len() - file.text().trim_start_matches('\u{feff}').len()
}
