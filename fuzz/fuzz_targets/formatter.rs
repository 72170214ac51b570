//! A file that parses still does after formatting, and keeps its comments.

#![no_main]

use hcl::{File, Patch};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let before = File::parse("", text);
    let after = File::parse("", Patch::from_iter(hcl::format::edits(&before)).apply(text));
    assert_eq!(before.errors(), after.errors());
    assert_eq!(before.comments().count(), after.comments().count());
});
