//! What a tflint config says, and which rules run.

use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

fn with_config(config: &str) -> Repository {
    Repository::new(&[("main.tf", UNTYPED), (".tflint.hcl", config)])
}

#[track_caller]
fn runs(rule: &str, config: &str, flags: &[&str]) -> bool {
    let run = with_config(config).lint(flags);
    assert_ne!(run.status, 1, "{}", run.stdout);
    run.findings().contains(&format!("main.tf:1 {rule}"))
}

const DISABLED_BY_DEFAULT: &str = "config { disabled_by_default = true }\n";
const RECOMMENDED: &str = "plugin \"terraform\" {\n enabled = true\n preset = \"recommended\"\n}\n";

#[test]
fn the_recommended_preset_is_implied_only_without_a_plugin_block() {
    assert!(runs("typed_variables", "", &[]));
    assert!(!runs("documented_variables", "", &[]));
    assert!(runs("documented_variables", "plugin \"terraform\" { enabled = true }", &[]));
    assert!(!runs("typed_variables", "plugin \"terraform\" { enabled = false }", &[]));
    assert!(!runs("typed_variables", DISABLED_BY_DEFAULT, &[]));
}

#[test]
fn each_setting_beats_the_one_before() {
    let (enable, disable) =
        ("--enable-rule=terraform_typed_variables", "--disable-rule=terraform_typed_variables");
    let preset = format!("{DISABLED_BY_DEFAULT}{RECOMMENDED}");
    let block = format!("{preset}rule \"terraform_typed_variables\" {{ enabled = false }}");
    assert!(runs("typed_variables", &preset, &[]));
    assert!(!runs("typed_variables", &block, &[]));
    assert!(runs("typed_variables", &block, &[enable]));
    assert!(!runs("typed_variables", &block, &[disable, enable]));
    assert!(runs("typed_variables", &block, &[disable, ONLY_TYPED]));
    assert!(!runs("unused_declarations", &block, &[ONLY_TYPED]));
}

#[test]
fn options_read_the_same_in_both_syntaxes() {
    let native = "rule \"terraform_naming_convention\" {\n enabled = \"true\"\n variable { custom = \"^${\"in\"}_\" }\n}";
    let json = r#"{"rule": {"terraform_naming_convention": {"enabled": true, "variable": {"custom": "^in_"}}}}"#;
    let repository = Repository::new(&[("main.tf", UNTYPED), ("a.hcl", native), ("a.json", json)]);
    for config in ["a.hcl", "a.json"] {
        let run = repository.lint(&["--only=terraform_naming_convention", "-c", config]);
        assert_eq!(run.places(), ["main.tf:1"]);
    }
}

#[test]
fn a_bad_config_is_a_located_error_that_names_the_cause() {
    for (config, cause) in [
        ("config { forse = true }", "Did you mean `force`?"),
        ("config { force = 1 }", "true or false"),
        ("config { varfile = \"a\" }", "list of strings"),
        ("config { format = \"jsn\" }", "Did you mean `json`?"),
        ("config { plugin_dir = upper(\"a\") }", ""),
        ("config { deep_check = true }", "plugin \"aws\""),
        ("config \"a\" {}", "config {"),
        ("force = true", "`config` block"),
        ("rules \"a\" {}", "Did you mean `rule`?"),
        ("rule { enabled = true }", "NAME"),
        ("rule \"terraform_typed_variables\" {}", "enabled"),
        ("rule \"terraform_typed_variable\" { enabled = false }", "`terraform_typed_variables`?"),
        ("rule \"aws_instance_invalid_type\" { enabled = true }", "plugin \"aws\""),
        ("plugin \"awz\" { enabled = true }", "\"aws\"?"),
        ("plugin \"aws\" {\n enabled = true\n version = \"1.0.0\"\n}", "`source`"),
        ("plugin \"terraform\" {\n enabled = true\n preset = \"most\"\n}", "`recommended`"),
        ("rule \"terraform_module_version\" {\n enabled = true\n exakt = true\n}", "exakt"),
        ("tflint { required_version = \">= 0.65\" }\nfuture {}", "0.64"),
    ] {
        with_config(&format!("\n{config}\n"))
            .lint(&["--force"])
            .assert_error(".tflint.hcl:2", cause);
    }
}

#[test]
fn a_pin_to_an_older_tflint_is_a_note() {
    let run = with_config("tflint { required_version = \"= 0.50.3\" }").lint(&[ONLY_TYPED]);
    assert_eq!(run.places(), ["main.tf:1"]);
    assert!(run.stderr.contains("0.50.3"));
}

#[test]
fn a_missing_plugin_is_harmless_while_it_is_disabled() {
    assert!(runs("typed_variables", "plugin \"acme\" { enabled = false }", &[]));
}

#[test]
fn a_mistyped_rule_flag_is_an_error() {
    for flag in ["--only", "--enable-rule", "--disable-rule"] {
        let run = with_config("").lint(&[flag, "terraform_typed_varibles"]);
        run.assert_error("", "`terraform_typed_variables`?");
    }
}

#[test]
fn force_and_format_apply_but_not_with_recursive() {
    let repository = with_config("config {\n force = true\n format = \"compact\"\n}");
    for (args, applies) in [(&[][..], true), (&["."], true), (&["--recursive"], false)] {
        let run = repository.run(args);
        assert_eq!((run.status == 0, run.stdout.contains("issue(s) found")), (applies, applies));
    }
}

#[test]
fn an_unknown_rule_is_reported_in_the_format_of_its_config() {
    let repository = with_config("config { format = \"json\" }\nrule \"nope\" { enabled = true }");
    repository.run(&[]).assert_error(".tflint.hcl:2", "`nope`");
}

#[test]
fn variables_come_from_the_config_and_then_the_flags() {
    let repository = with_config("config { varfile = [\"a.vars\"] }");
    repository.write("a.vars", "zone = \"config\"");
    repository.write("b.vars", "zone = \"file\"");
    let zone = |args: &[&str]| repository.run(&[args, &["--eval=var.zone"]].concat()).stdout;
    assert_eq!(zone(&[]), "\"config\"\n");
    assert_eq!(zone(&["--var-file=a.vars,b.vars"]), "\"file\"\n");
    assert_eq!(zone(&["--var=zone=a,b", "--var-file=b.vars"]), "\"a,b\"\n");
}

#[test]
fn the_old_module_key_skips_what_is_not_installed() {
    let repository = with_config("config { module = true }");
    repository.write("dns.tf", "module \"dns\" { source = \"acme/dns/aws\" }");
    let run = repository.lint(&[ONLY_TYPED]);
    assert_eq!(run.places(), ["main.tf:1"]);
    assert!(run.stderr.contains("dns"));
    repository.lint(&[ONLY_TYPED, "--call-module-type=all"]).assert_error("dns.tf:1", "dns");
}
