//! tflint's Go plugins, with a plugin that each test writes for itself.
//!
//! If `RLINT_TEST_TFLINT` names a real tflint, the tests also check their expectations against it,
//! and run the plugin that it bundles.

#![cfg(unix)]
#![expect(clippy::disallowed_methods, reason = "paths have one form on Unix")]

mod bundled;
mod config;
mod content;
mod editor;
mod failures;
mod findings;
mod fixes;
mod lab;
mod probe;
mod processes;
mod trust;
mod values;
