//! `tflint-ignore` and `tflint-ignore-file` comments.

use std::cell::Cell;

use diagnostic::{Error, IdleIgnore};
use hcl::{Comment, File, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub const LINE_MARKER: &str = "tflint-ignore: ";
pub const FILE_MARKER: &str = "tflint-ignore-file: ";

const LIST_ENDS: [char; 4] = ['\n', '*', '/', '#'];

/// What the comments of a module's files ask to ignore.
#[derive(Default)]
pub(crate) struct Annotations<'a> {
    /// The file, the comment's line (none for the whole file), and a rule name or `all`.
    ignored: FxHashMap<(&'a str, Option<u32>, &'a str), Written<'a>>,
    files: FxHashSet<&'a str>,
}

struct Written<'a> {
    comment: hcl::Location<'a>,
    has_hidden: Cell<bool>,
}

impl<'a> Annotations<'a> {
    /// Adds the annotations of a file, once; a misplaced one goes to `errors`.
    pub(crate) fn read(&mut self, file: &'a File, errors: &mut Vec<Error>) {
        if !self.files.insert(file.name()) {
            return;
        }
        for comment in file.comments().filter(|comment| comment.text.contains("tflint-ignore")) {
            let start = file.position(comment.span.start);
            match [LINE_MARKER, FILE_MARKER].map(|marker| list_after(marker, comment.text)) {
                [Some(list), _] => self.add(file, comment, Some(start.line), list),
                [_, Some(list)] if (start.line, start.column) == (1, 1) => {
                    self.add(file, comment, None, list)
                }
                [_, Some(_)] => errors.push(misplaced(file, comment, "the very start of the file")),
                [None, None] => {}
            }
        }
        if let Some(comment) = file.json_comment() {
            match comment.text.split_once(FILE_MARKER) {
                Some(("", list)) => self.add(file, comment, None, list),
                Some(_) => errors.push(misplaced(file, comment, "the start of the string")),
                None => {}
            }
        }
    }

    fn add(&mut self, file: &'a File, comment: Comment, line: Option<u32>, text: &'a str) {
        // In JSON, a backslash starts the escape of a line end.
        let ends_list = |c| LIST_ENDS.contains(&c) || (c == '\\' && file.is_json());
        let list = text.split(ends_list).next().unwrap_or(text);
        let line_end = comment.text.len() - comment.text.trim_end_matches(['\r', '\n']).len();
        let range = comment.span.range();
        for rule in list.split(',') {
            let written = Written {
                comment: file.at(Span::new(range.start, range.end - line_end)),
                has_hidden: Cell::new(false),
            };
            self.ignored.insert((file.name(), line, rule.trim()), written);
        }
    }

    /// Whether a finding of `rule` that starts at `at` is to be ignored.
    pub(crate) fn cover(&self, rule: &str, at: hcl::Location) -> bool {
        if self.ignored.is_empty() {
            return false;
        }
        let line = at.start().line;
        let mut is_covered = false;
        for line in [None, Some(line), Some(line.saturating_sub(1))] {
            for name in [rule, "all"] {
                if let Some(written) = self.ignored.get(&(at.file.name(), line, name)) {
                    written.has_hidden.set(true);
                    is_covered = true;
                }
            }
        }
        is_covered
    }

    /// Each name that has covered no finding so far.
    pub(crate) fn idle(&self) -> impl Iterator<Item = IdleIgnore<'a>> {
        let idle = self.ignored.iter().filter(|(_, it)| !it.has_hidden.get());
        idle.map(|(&(_, line, name), written)| IdleIgnore {
            comment: written.comment,
            name,
            is_for_file: line.is_none(),
            needs: None,
        })
    }
}

/// The text after the first `marker` that a list follows.
fn list_after<'a>(marker: &str, comment: &'a str) -> Option<&'a str> {
    let mut rests = comment.match_indices(marker).map(|(at, _)| &comment[at + marker.len()..]);
    rests.find(|rest| rest.starts_with(|first| first != '\r' && !LIST_ENDS.contains(&first)))
}

fn misplaced(file: &File, comment: Comment, place: &str) -> Error {
    let message = format!("`tflint-ignore-file` works only at {place}; move it there.");
    Error::at(file.at(comment.span).into(), "Misplaced annotation", message)
}
