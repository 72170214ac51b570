//! Only a comment that names a tool hides a finding. Each alias counts by itself, and neither a
//! line above the text nor its kind of line end changes what is hidden.

#![no_main]

use hcl::{Block, Expr, File};

/// Whether a finding is hidden, at each expression and each header of a top-level block.
fn hidden(file: &File, aliases: &[String]) -> Vec<bool> {
    let headers = file.body().blocks().map(Block::header);
    let places = file.expressions().map(Expr::location).chain(headers);
    places.map(|place| diagnostic::is_skipped(place, aliases)).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let aliases = ["CKV_X_1", "AVD-é"].map(String::from);
    let file = File::parse("main.tf", text);
    let by_any = hidden(&file, &aliases);
    if by_any.contains(&true) {
        assert!(text.contains("checkov:skip=") || text.contains(":ignore:"));
    }
    let [first, second] = [&aliases[..1], &aliases[1..]].map(|alias| hidden(&file, alias));
    assert_eq!(by_any, Vec::from_iter(first.iter().zip(second).map(|(a, b)| a | b)));

    if file.errors().is_empty() && !text.contains(['\r', '\u{feff}']) {
        for same in [format!("\n{text}"), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            assert_eq!(hidden(&File::parse("main.tf", same), &aliases), by_any);
        }
    }
});
