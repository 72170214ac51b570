//! The one syntax in which tests write files and the findings that they expect.
//!
//! ```text
//! # file: network/main.tf
//! variable "zone" {}
//! #^^^^^^^^^^^^^^ [terraform_typed_variables] has no type
//! ```
//!
//! - `# file: NAME` starts a file.
//! - `#` and carets mark one finding in the line above. A range over several lines is marked on
//!   its first. The `#` hides the first column, so a caret right after it covers that column too.
//! - The rule's name in brackets may follow the carets, and then any part of the message.
//! - `# broken` says that the files are meant not to load.
//!
//! None of these lines is part of a file.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

const MAIN: &str = "main.tf";

/// Files, and the findings that are expected in them.
#[derive(Clone, Debug, Default)]
pub struct Fixture {
    /// The text of each file, by its name.
    pub files: BTreeMap<String, String>,
    pub marks: Vec<Mark>,
    pub is_broken: bool,
}

/// A finding, either expected or found. An expected one may leave its rule and message empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub range: LineRange,
    pub rule: String,
    pub message: String,
}

/// Characters of one line. Lines and columns count from 1, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineRange {
    pub file: String,
    pub line: usize,
    pub start: usize,
    pub end: usize,
}

impl Fixture {
    /// Reads a text whose first file, unless it names another, is `main.tf`.
    pub fn parse(text: &str) -> Self {
        let mut fixture = Self::default();
        let (mut name, mut lines) = (None, Vec::new());
        for line in text.split_inclusive('\n') {
            let Some(next) = line.strip_prefix("# file: ") else {
                lines.push(line);
                continue;
            };
            fixture.add(name.unwrap_or(MAIN), &lines);
            if name.is_none() && fixture.files[MAIN].trim().is_empty() {
                fixture.files.clear();
            }
            name = Some(next.trim());
            lines.clear();
        }
        fixture.add(name.unwrap_or(MAIN), &lines);
        fixture
    }

    /// Reads a name and a text for each file. Here `# file:` is an ordinary comment.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut fixture = Self::default();
        for (name, text) in files {
            fixture.add(name, &text.split_inclusive('\n').collect::<Vec<_>>());
        }
        fixture
    }

    fn add(&mut self, name: &str, lines: &[&str]) {
        let (mut text, mut line_count) = (String::new(), 0);
        for line in lines {
            if line.trim_end() == "# broken" {
                self.is_broken = true;
            } else if let Some(mark) = Mark::parse(line, name, line_count) {
                self.marks.push(mark);
            } else {
                text.push_str(line);
                line_count += 1;
            }
        }
        self.files.insert(name.to_owned(), text);
    }

    /// Panics unless there are `errors` exactly if the fixture says that it is broken.
    #[track_caller]
    pub fn assert_load_errors(&self, errors: &[impl fmt::Display]) {
        if let Some(error) = errors.first() {
            assert!(
                self.is_broken,
                "the module does not load, and no line says `# broken`: {error}"
            );
        } else {
            assert!(!self.is_broken, "a line says `# broken`, but the module loads");
        }
    }

    /// Panics unless each mark has a finding of its own and no finding is left over.
    #[track_caller]
    pub fn assert_findings(&self, found: &[Mark]) {
        let differences = self.differences(found);
        assert!(differences.is_empty(), "the findings are not those marked:\n{differences}");
    }

    fn differences(&self, found: &[Mark]) -> String {
        let mut marks: Vec<_> = self.marks.iter().collect();
        // A vague mark may also fit the finding that a more exact one describes.
        marks.sort_by_key(|mark| Reverse((mark.message.len(), mark.rule.len())));
        let mut unmarked: Vec<_> = found.iter().collect();
        let mut differences = String::new();
        for mark in marks {
            if let Some(index) = unmarked.iter().position(|finding| mark.describes(finding)) {
                unmarked.remove(index);
            } else {
                _ = writeln!(differences, "not found: {mark}");
            }
        }
        for finding in unmarked {
            _ = writeln!(differences, "not marked: {finding}");
        }
        differences
    }
}

impl Mark {
    /// Reads `text` as carets beneath line number `line` of `file`.
    fn parse(text: &str, file: &str, line: usize) -> Option<Self> {
        let from_carets = text.trim().strip_prefix('#')?.trim_start();
        let (carets, rest) = from_carets.split_once(' ').unwrap_or((from_carets, ""));
        if carets.is_empty() || carets.bytes().any(|byte| byte != b'^') {
            return None;
        }
        let column = text.find('^')? + 1;
        let start = if text.starts_with("#^") { 1 } else { column };
        let rest = rest.trim_start();
        let named = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (rule, message) = named.unwrap_or(("", rest));
        Some(Self {
            range: LineRange { file: file.to_owned(), line, start, end: column + carets.len() },
            rule: rule.to_owned(),
            message: message.trim_start().to_owned(),
        })
    }

    fn describes(&self, finding: &Self) -> bool {
        self.range == finding.range
            && (self.rule.is_empty() || self.rule == finding.rule)
            && finding.message.contains(&self.message)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let LineRange { file, line, start, end } = &self.range;
        write!(f, "{file}:{line},{start}-{end}")?;
        if !self.rule.is_empty() {
            write!(f, " [{}]", self.rule)?;
        }
        write!(f, " {}", self.message)
    }
}

/// The part of the location that is on its first line.
impl From<hcl::Location<'_>> for LineRange {
    fn from(at: hcl::Location) -> Self {
        let text = at.file.text();
        let before = &text[..at.span.range().start];
        let start = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let width = text[at.span].lines().next().unwrap_or_default().chars().count();
        let line = before.matches('\n').count() + 1;
        Self { file: at.file.name().to_owned(), line, start, end: start + width }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differences(marked: &str, found: &str) -> String {
        Fixture::parse(marked).differences(&Fixture::parse(found).marks)
    }

    #[test]
    fn markers_are_no_part_of_a_file() {
        let fixture = Fixture::parse(
            "\n# broken\n# file: a.tf\nab = 1\n#^ one\n  #  ^ [rule] two\n# ^_^\n# file: b.tf",
        );
        let files: Vec<_> = fixture.files.iter().map(|(name, text)| (&**name, &**text)).collect();
        assert_eq!(files, [("a.tf", "ab = 1\n# ^_^\n"), ("b.tf", "")]);
        let marks: Vec<_> = fixture.marks.iter().map(Mark::to_string).collect();
        assert_eq!(marks, ["a.tf:1,1-3 one", "a.tf:1,6-7 [rule] two"]);
        assert!(fixture.is_broken);
    }

    #[test]
    fn the_range_the_rule_and_the_message_must_all_agree() {
        let found = "a = 1\n#   ^ [rule] is too small";
        assert_eq!(differences("a = 1\n#   ^ too small", found), "");
        for wrong in ["#  ^^ too small", "#   ^ too big", "#   ^ [other] too small", ""] {
            assert!(differences(&format!("a = 1\n{wrong}"), found).contains("not marked"));
        }
        assert!(differences(found, "a = 1").contains("not found"));
    }

    #[test]
    fn each_finding_needs_a_mark_of_its_own() {
        let found = "a = 1\n#   ^ is odd and small\n#   ^ is odd";
        assert_eq!(differences("a = 1\n#   ^\n#   ^", found), "");
        assert_eq!(differences("a = 1\n#   ^ odd\n#   ^ odd and", found), "");
        assert_ne!(differences("a = 1\n#   ^ odd", found), "");
    }

    #[test]
    #[should_panic(expected = "no line says `# broken`")]
    fn an_error_must_be_announced() {
        Fixture::parse("a =").assert_load_errors(&["expected an expression"]);
    }
}
