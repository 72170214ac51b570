//! Lines of carets, which mark the ranges that a test expects.

/// A line, and a range of characters in it, counting from 1. The end is exclusive.
pub(super) type Mark = (usize, usize, usize);

/// Splits `source` into the text without its caret lines, and what they mark.
pub(super) fn strip(source: &str) -> (String, Vec<Mark>) {
    let (mut text, mut marks, mut line) = (String::new(), Vec::new(), 0);
    for content in source.split_inclusive('\n') {
        let carets = content.trim().strip_prefix('#').map(str::trim);
        match carets.filter(|carets| !carets.is_empty() && carets.chars().all(|c| c == '^')) {
            Some(carets) => {
                let start = content.find('^').unwrap_or_default();
                // The `#` hides the first column, so a caret right after it covers that too.
                let first = if content.starts_with("#^") { 0 } else { start };
                marks.push((line, first + 1, start + carets.len() + 1));
            }
            None => {
                text.push_str(content);
                line += 1;
            }
        }
    }
    (text, marks)
}

/// The mark of a range: its part on the line where it starts.
pub(super) fn mark(at: hcl::Location) -> Mark {
    let text = at.file.text();
    let before = &text[..at.span.start as usize];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let width = text[at.span].lines().next().unwrap_or_default().chars().count();
    (before.matches('\n').count() + 1, column, column + width)
}
