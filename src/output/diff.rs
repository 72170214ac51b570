//! The unified diff, which `git apply` and `patch -p1` read.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use diagnostic::secrets::masked_text;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffOp};

use super::text::{self, printable, starts_workflow_command};

const CONTEXT_LINES: usize = 3;
/// After this long the diff is still right, but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

/// The diff of the module's file `name`, without its secrets; empty if the texts are equal.
pub fn unified_diff(name: &str, old: &str, new: &str, split_variables: &[String]) -> String {
    let [old, new] = [old, new].map(|text| terraform::parse_file(name, text.to_owned()));
    let [old, new] = &masked_text([&old, &new], split_variables);
    // Only `\n` ends a line for the programs that apply a diff.
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut hunks = String::new();
    for steps in similar::group_diff_ops(steps(&old, &new), CONTEXT_LINES) {
        if steps.iter().all(|step| old[step.old_range()] == new[step.new_range()]) {
            continue;
        }
        hunks.extend([&UnifiedHunkHeader::new(&steps).to_string(), "\n"]);
        for change in steps.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            hunks.extend([&change.tag().to_string(), change.value()]);
            if !change.value().ends_with('\n') {
                hunks.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
    if hunks.is_empty() {
        return hunks;
    }
    // A tab ends a name that has spaces.
    let name = printable(name) + if name.contains(' ') { "\t" } else { "" };
    format!("--- a/{name}\n+++ b/{name}\n{hunks}")
}

/// A line that GitHub Actions would obey counts as changed, since only a blank precedes context.
fn steps(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let old: Vec<_> = old.iter().map(|&line| (line, false)).collect();
    let new: Vec<_> = new.iter().map(|&line| (line, starts_workflow_command(line))).collect();
    let deadline = Some(Instant::now() + PATIENCE);
    similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline)
}

/// A terminal gets no control characters. Any other reader may apply the diff, and so gets the
/// files' own bytes, but for a lone CR with which a workflow command would start a line.
pub fn printable_diff(diff: &str, is_for_terminal: bool) -> Cow<'_, str> {
    text::escape(diff, |before, character| {
        let after = &diff[before.len() + character.len_utf8()..];
        let is_blank = |next: char| next.is_whitespace() && !matches!(next, '\r' | '\n');
        match character {
            '\t' | '\n' => false,
            '\r' if is_for_terminal => !after.starts_with('\n'),
            '\r' => after.trim_start_matches(is_blank).starts_with("::"),
            _ => is_for_terminal && text::is_control(character),
        }
    })
}
