//! What the rules of `--security` share. Each reports an exposure that is certain from the files.

pub mod exposures;
pub mod ports;
pub mod target;

/// The issuers of OIDC tokens that anyone can get a token from.
pub const SHARED_ISSUERS: [&str; 4] = [
    "token.actions.githubusercontent.com",
    "gitlab.com",
    "app.terraform.io",
    "agent.buildkite.com",
];

/// A rule that `--security` turns on. Its page is `security/NAME.md` in the ruleset's folder.
#[macro_export]
macro_rules! security_rule {
    ($name:literal, $severity:ident, $check:expr, $aliases:literal) => {
        rlint_sdk::Rule::on_plan($name, rlint_sdk::Severity::$severity, $check)
            .preset(rlint_sdk::plan::Preset::Security)
            .about(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/security/", $name, ".md")))
            .aliases($aliases)
            .on(ON)
    };
}
