//! `tflint-ignore` and `tflint-ignore-file` comments.

use hcl::{Comment, File};
use rustc_hash::FxHashSet;

use crate::report::{Error, Location};

pub const LINE_MARKER: &str = "tflint-ignore: ";
pub const FILE_MARKER: &str = "tflint-ignore-file: ";

/// What the comments of a module's files ask to ignore.
#[derive(Default)]
pub struct Annotations<'a> {
    /// The file, the comment's line (none for the whole file), and a rule name or `all`.
    ignored: FxHashSet<(&'a str, Option<u32>, &'a str)>,
}

impl<'a> Annotations<'a> {
    /// Adds the annotations of a file; a misplaced one goes to `errors`.
    pub fn read(&mut self, file: &'a File, errors: &mut Vec<Error>) {
        for comment in file
            .comments()
            .filter(|comment| comment.text.contains("tflint-ignore"))
        {
            let start = file.position(comment.span.start);
            if let Some((_, list)) = comment.text.split_once(LINE_MARKER) {
                self.add(file, Some(start.line), list);
            }
            match comment.text.split_once(FILE_MARKER) {
                Some((_, list)) if (start.line, start.column) == (1, 1) => {
                    self.add(file, None, list)
                }
                Some(_) => errors.push(misplaced(file, comment, "the very start of the file")),
                None => {}
            }
        }
        if let Some(comment) = file.json_comment() {
            match comment.text.split_once(FILE_MARKER) {
                Some(("", list)) => self.add(file, None, list),
                Some(_) => errors.push(misplaced(file, comment, "the start of the string")),
                None => {}
            }
        }
    }

    fn add(&mut self, file: &'a File, line: Option<u32>, text: &'a str) {
        // In JSON, a backslash starts the escape of a line end.
        let ends_list = |c| matches!(c, '\n' | '*' | '/' | '#') || (c == '\\' && file.is_json());
        let list = text.split(ends_list).next().unwrap_or(text);
        self.ignored
            .extend(list.split(',').map(|rule| (file.name(), line, rule.trim())));
    }

    /// Whether a finding of `rule` that starts at `location` is to be ignored.
    pub fn cover(&self, rule: &str, location: &Location) -> bool {
        let line = location.start.line;
        let covers = |line, rule| self.ignored.contains(&(location.file.as_str(), line, rule));
        [None, Some(line), Some(line.saturating_sub(1))]
            .into_iter()
            .any(|line| covers(line, rule) || covers(line, "all"))
    }
}

fn misplaced(file: &File, comment: Comment, place: &str) -> Error {
    let message = format!("`tflint-ignore-file` works only at {place}; move it there.");
    Error::at(
        file.at(comment.span).into(),
        "Misplaced annotation",
        message,
    )
}
