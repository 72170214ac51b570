//! Every argument of any module evaluates, and every built-in rule checks it.

#![no_main]

use std::sync::LazyLock;

use rules::{Configured, Options, Subject};

static RULES: LazyLock<Vec<Configured>> =
    LazyLock::new(|| rules::all().map(|rule| rule.configure(&Options::new()).unwrap()).collect());

libfuzzer_sys::fuzz_target!(|text: &str| {
    rlint_fuzz::with_module(text, |evaluator, sources| {
        for block in evaluator.module().files()[0].body().blocks() {
            for argument in block.body().attributes() {
                terraform::eval::display(&evaluator.evaluate(argument.value()));
            }
        }
        let supplied = Default::default();
        rules::check(&*RULES, Subject { evaluator, sources, supplied });
    });
});
