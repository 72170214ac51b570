//! Deleting a block or attribute as a person would.

use hcl::{Edit, File, Location, Span};

const BLANKS: [char; 2] = [' ', '\t'];

/// Deletes an item with its lines, the comments directly above and after it, and the blank lines
/// that would be left over.
pub(crate) fn delete_item(item: Location) -> Edit {
    let (file, text) = (item.file, item.file.text());
    let Some(mut start) = line_start(text, item.span.start as usize) else {
        // It shares its line with a brace or a comment.
        let start = text[..item.span.start as usize].trim_end_matches(BLANKS).len();
        let end = text.len() - text[item.span.end as usize..].trim_start_matches(BLANKS).len();
        return Edit::delete(Span::new(start, end));
    };
    start = start_of_comments_above(file, start);
    let mut end = line_end(file, item.span.end as usize);

    let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
    let opens_body = before.ends_with('{') || before.trim_start_matches('\u{feff}').is_empty();
    let has_blank_line_above = text[before.len()..start].matches('\n').count() > 1;
    let blank_lines_below = text[end..text.len() - after.len()].rfind('\n').map_or(0, |at| at + 1);
    if opens_body || has_blank_line_above {
        end += blank_lines_below;
    }
    if has_blank_line_above && (after.is_empty() || after.starts_with('}')) {
        start = before.len() + text[before.len()..].find('\n').map_or(0, |at| at + 1);
    }
    Edit::delete(Span::new(start, end))
}

/// The start of the line, if only blanks stand between it and `offset`.
fn line_start(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches(BLANKS);
    (matches!(before, "" | "\u{feff}") || before.ends_with('\n')).then_some(before.len())
}

/// Comments that reach the top of the file stay: they may be a licence or cover the whole file. So
/// does a heading that ends in a ruled line, which is about a whole section.
fn start_of_comments_above(file: &File, item_line: usize) -> usize {
    let text = file.text();
    let mut start = item_line;
    for comment in file.comments_in(Span::new(0, item_line)).rev() {
        let between = &text[comment.span.end as usize..start];
        let line_ends = between.matches('\n').count() + usize::from(comment.text.ends_with('\n'));
        let is_attached =
            between.trim().is_empty() && line_ends == 1 && !is_ruled_line(comment.text);
        if !is_attached {
            break;
        }
        match line_start(text, comment.span.start as usize) {
            Some(line) if !text[..line].ends_with('\n') => return item_line,
            Some(line) => start = line,
            None => break,
        }
    }
    start
}

fn is_ruled_line(comment: &str) -> bool {
    comment.len() > 8 && comment.bytes().all(|byte| b"#/*-=_ \r\n".contains(&byte))
}

/// The offset after the line end that follows an item. Only comments can stand before that.
fn line_end(file: &File, item_end: usize) -> usize {
    let text = file.text();
    let mut at = item_end;
    for comment in file.comments_in(Span::new(item_end, text.len())) {
        if text[at..comment.span.start as usize].contains('\n') || !comment.text.starts_with("/*") {
            break;
        }
        at = comment.span.end as usize;
    }
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}
