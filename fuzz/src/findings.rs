//! What holds of any finding or error.

use diagnostic::{Finding, Report};
use rlint::output::Format;

/// Its place and its edits are ranges of its file.
pub fn assert_within_files(finding: &Finding) {
    let Some(at) = finding.location.in_file() else {
        return assert!(finding.fix.iter().all(|fix| fix.edits.is_empty()));
    };
    let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
    for span in edits.map(|edit| edit.span).chain([at.span]) {
        assert!(at.file.text().get(span.range()).is_some(), "{span:?}");
    }
}

/// The errors in the file `name` are at ranges of its `text`, and they print with no character
/// that a terminal would obey.
pub fn assert_printable(report: &Report, name: &str, text: &str) {
    let places = report.errors.iter().filter_map(|error| Some(&error.place.as_ref()?.location));
    for at in places.filter(|at| *at.file == *name) {
        assert!(text.get(at.bytes.range()).is_some(), "{at:?}");
    }
    let mut printed = Vec::new();
    Format::Default.write_other_errors(report, false, &mut printed).unwrap();
    let printed = String::from_utf8(printed).unwrap();
    assert!(!printed.contains(|it: char| it.is_control() && !"\t\n".contains(it)), "{printed:?}");
}
