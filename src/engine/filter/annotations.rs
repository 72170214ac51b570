//! `tflint-ignore` and `tflint-ignore-file` comments.

use std::sync::Arc;

use diagnostic::{Error, IdleIgnore};
use hcl::{Comment, File, Span};
use rustc_hash::FxHashMap;

pub const LINE_MARKER: &str = "tflint-ignore: ";
pub const FILE_MARKER: &str = "tflint-ignore-file: ";

const LIST_ENDS: [char; 4] = ['\n', '*', '/', '#'];

/// What the comments of a module's files ask to ignore.
#[derive(Default)]
pub(super) struct Annotations {
    by_file: FxHashMap<Arc<str>, OfFile>,
    /// The comments that are misplaced.
    pub errors: Vec<Error>,
}

/// By a rule name or `all`, and then by the comment's line (none for the whole file).
#[derive(Default)]
struct OfFile(FxHashMap<Box<str>, FxHashMap<Option<u32>, Written>>);

struct Written {
    comment: Span,
    name: Span,
    has_hidden: bool,
}

impl Annotations {
    /// Adds the annotations of a file, once.
    pub(super) fn read(&mut self, file: &File) {
        if !self.by_file.contains_key(file.name()) {
            let mut of_file = OfFile::default();
            of_file.read(file, &mut self.errors);
            self.by_file.insert(file.shared_name(), of_file);
        }
    }

    /// Whether a finding of `rule` that starts at `at` is to be ignored.
    pub(super) fn cover(&mut self, rule: &str, at: hcl::Location) -> bool {
        match self.by_file.get_mut(at.file.name()) {
            Some(of_file) => of_file.cover(rule, at),
            None => {
                self.read(at.file);
                self.cover(rule, at)
            }
        }
    }

    /// Each name in `file` that has covered no finding so far, in order.
    pub(super) fn idle<'a>(&self, file: &'a File) -> Vec<IdleIgnore<'a>> {
        let all = self.by_file.get(file.name()).into_iter().flat_map(|it| it.0.values().flatten());
        let mut idle: Vec<_> = all.filter(|(_, written)| !written.has_hidden).collect();
        idle.sort_unstable_by_key(|(_, written)| written.name);
        let describe = |(line, written): (&Option<u32>, &Written)| {
            Some(IdleIgnore {
                comment: file.at(written.comment),
                name: file.text().get(written.name.range())?,
                is_for_file: line.is_none(),
                needs: None,
            })
        };
        idle.into_iter().filter_map(describe).collect()
    }
}

impl OfFile {
    fn read(&mut self, file: &File, errors: &mut Vec<Error>) {
        for comment in file.comments().filter(|comment| comment.text.contains("tflint-ignore")) {
            let start = file.position(comment.span.start);
            match [LINE_MARKER, FILE_MARKER].map(|marker| list_after(marker, comment.text)) {
                [Some(list), _] => self.add(file, comment, Some(start.line), list),
                [_, Some(list)] if (start.line, start.column) == (1, 1) => {
                    self.add(file, comment, None, list);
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

    /// `text` is a part of the file's.
    fn add(&mut self, file: &File, comment: Comment, line: Option<u32>, text: &str) {
        // In JSON, a backslash starts the escape of a line end.
        let ends_list = |c| LIST_ENDS.contains(&c) || (c == '\\' && file.is_json());
        let list = text.split(ends_list).next().unwrap_or(text);
        let line_end = comment.text.len() - comment.text.trim_end_matches(['\r', '\n']).len();
        let range = comment.span.range();
        for name in list.split(',').map(str::trim) {
            let start = name.as_ptr().addr() - file.text().as_ptr().addr();
            let written = Written {
                comment: Span::new(range.start, range.end - line_end),
                name: Span::new(start, start + name.len()),
                has_hidden: false,
            };
            self.0.entry(name.into()).or_default().insert(line, written);
        }
    }

    fn cover(&mut self, rule: &str, at: hcl::Location) -> bool {
        let mut is_covered = false;
        for name in [rule, "all"] {
            let Some(by_line) = self.0.get_mut(name) else {
                continue;
            };
            let line = at.start().line;
            for line in [None, Some(line), Some(line.saturating_sub(1))] {
                if let Some(written) = by_line.get_mut(&line) {
                    written.has_hidden = true;
                    is_covered = true;
                }
            }
        }
        is_covered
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
