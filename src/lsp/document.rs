//! A buffer that is open in the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lsp_types::{Range, TextEdit};
use serde::Deserialize;
use similar::{DiffTag, TextDiff};

use super::positions::{Encoding, Positions};
use super::uri::Uri;

/// After this, a diff is still right, but no longer the smallest.
const DIFF_TIME: Duration = Duration::from_millis(200);

/// By absolute path.
pub(super) type Documents = BTreeMap<PathBuf, Document>;

#[derive(Deserialize)]
pub(super) struct Document {
    pub uri: Uri,
    pub version: Option<i64>,
    pub text: String,
}

/// New text for a range, or else for the whole buffer.
#[derive(Deserialize)]
pub(super) struct Change {
    range: Option<Range>,
    text: String,
}

impl Document {
    pub(super) fn change(&mut self, change: Change, encoding: Encoding) {
        let Some(range) = change.range else {
            self.text = change.text;
            return;
        };
        let positions = Positions::new(&self.text, encoding);
        let (start, end) = (positions.offset(range.start), positions.offset(range.end));
        self.text.replace_range(start..end.max(start), &change.text);
    }

    /// Edits of only the lines that differ from `wanted`, so that the cursor and marks stay.
    pub(super) fn edits_to(&self, wanted: &str, encoding: Encoding) -> Vec<TextEdit> {
        let positions = Positions::new(&self.text, encoding);
        let diff = (TextDiff::configure().timeout(DIFF_TIME)).diff_lines(&*self.text, wanted);
        let (mut edits, mut offset) = (Vec::new(), 0);
        for step in diff.ops() {
            let old = step.old_range().filter_map(|line| diff.old_slice(line));
            let bytes = offset..offset + old.map(str::len).sum::<usize>();
            if step.tag() != DiffTag::Equal {
                let new = step.new_range().filter_map(|line| diff.new_slice(line));
                edits.push(TextEdit::new(positions.range(&bytes), new.collect()));
            }
            offset = bytes.end;
        }
        edits
    }
}

/// The folder of the module, unit or stack that a file stands for, as in `rlint FILE`.
pub(super) fn module_of(path: &Path) -> Option<&Path> {
    let name = path.file_name()?;
    let text = name.to_string_lossy();
    let holds_values = text.ends_with(".tfvars") || text.ends_with(".tfvars.json");
    let is_terragrunt = [terragrunt::UNIT_FILE, terragrunt::STACK_FILE].contains(&&*text);
    path.parent().filter(|_| holds_values || is_terragrunt || terraform::is_module_file(name))
}
