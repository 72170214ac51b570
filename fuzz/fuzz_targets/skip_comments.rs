//! Any comments can be asked about any place, and only one that names a tool hides a finding.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = hcl::File::parse("main.tf", text);
    let aliases = ["a", "AVD-é"].map(String::from);
    let headers = file.body().blocks().map(hcl::Block::header);
    for place in file.expressions().map(hcl::Expr::location).chain(headers) {
        if diagnostic::is_skipped(place, &aliases) {
            assert!(text.contains("checkov:skip=") || text.contains(":ignore:"));
        }
    }
});
