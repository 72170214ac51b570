//! Any text is a config or an error, and so are the options of its rules.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use rlint::config::{Config, Flags};

static RULES: LazyLock<rules::Registry> = LazyLock::new(hosted_rules::all_rules);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name = rlint_fuzz::name_for(text, ".tflint");
    let Ok(config) = Config::parse(Path::new(&name), text.to_owned()) else {
        return;
    };
    let flags = Flags::default();
    let config = config.with_flags(&flags);
    for entry in config.built_in_rules(&RULES, &flags, true).unwrap_or_default() {
        let _ = entry.rule.configure(&config.options_for(entry.rule.name()));
    }
});
