//! Every argument of any module evaluates, and every built-in rule checks it.

#![no_main]

use std::sync::LazyLock;

use diagnostic::{Ruleset, Subject};
use rules::{BuiltIn, WrittenOptions};

#[expect(clippy::default_trait_access, reason = "it spares a dependency on the type's crate")]
static RULES: LazyLock<BuiltIn> = LazyLock::new(|| {
    let registry = hosted_rules::all_rules();
    let rules = registry.rules().map(|rule| rule.configure(&WrittenOptions::new()).unwrap());
    BuiltIn::new(Vec::new(), rules.collect(), Default::default())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    rlint_fuzz::with_module(text, |evaluator, sources| {
        for block in evaluator.module().files()[0].body().blocks() {
            for argument in block.body().attributes() {
                terraform::eval::display(&evaluator.evaluate(argument.value()));
            }
        }
        RULES.check(&Subject::alone(evaluator, sources).strict(&()));
    });
});
