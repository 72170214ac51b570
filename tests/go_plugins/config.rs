//! What a plugin learns of the config, and what rlint says of the plugin.

use crate::lab::{CONFIG, EMPTY_MODULE, Lab};
use crate::probe::{Outcome, Probe, Runner, outline, say, schema};

const OFF: &str = "plugin \"terraform\" { enabled = false }\n";

fn with_options() -> Probe {
    let check = |runner: &mut Runner| {
        runner.options("tags = 0; limit kind { most = 1 }").map(|it| say(outline(&it)))
    };
    Probe { options: Some(schema("region = 0; login { user = 0 }")), ..Probe::new(check) }
}

fn say_name(runner: &mut Runner) -> Outcome {
    say(&runner.rule.name);
    Ok(())
}

fn two_rules() -> Probe {
    Probe { rules: vec![("probe_a", say_name), ("probe_b", say_name)], ..Probe::new(say_name) }
}

#[test]
fn options_arrive_as_the_schemas_ask_in_either_syntax() {
    let native = "plugin probe {\n enabled = true\n region = \"eu\"\n login { user = 1 }\n}\n\
        rule probe_rule {\n enabled = true\n tags = [\"a\"]\n limit disk { most = 2 }\n}\n";
    let json = r#"{"plugin": {"terraform": {"enabled": false},
        "probe": {"enabled": true, "region": "eu", "login": {"user": 1}}},
        "rule": {"probe_rule": {"enabled": true, "tags": ["a"], "limit": {"disk": {"most": 2}}}}}"#;
    let native = OFF.to_owned() + native;
    let files = [EMPTY_MODULE[0], ("a.hcl", &native), ("a.json", json), ("a.conf", &native)];
    let lab = Lab::new(with_options(), &files);
    let expected =
        ["region = \"eu\"", "login {user = 1}", "tags = [\"a\"]", "limit.disk {most = 2}"];
    assert_eq!(lab.run_as_tflint(&["--config=a.hcl"]).lines(), expected);
    assert_eq!(lab.run_as_tflint(&["--config=a.json"]).lines(), expected);
    assert_eq!(lab.run(&["--config=a.conf"]).lines(), expected);
    assert_eq!(lab.run_as_tflint(&[]).said, ["", ""]);
}

#[test]
fn an_option_that_is_unknown_or_missing_is_an_error() {
    let mut lab = Lab::new(with_options(), EMPTY_MODULE);
    let rule = |body| format!("{CONFIG}rule probe_rule {{\n enabled = true\n {body}\n}}\n");
    for (config, expected) in [
        (
            format!("{OFF}plugin probe {{\n enabled = true\n zone = 1\n}}\n"),
            ".tflint.hcl:4,2-6: an argument `zone`",
        ),
        (rule("tag = 1"), "an argument `tag` is not expected"),
        (rule("other {}"), "a `other` block is not expected"),
        (rule("limit disk {}"), "the argument `most` is required"),
    ] {
        lab.write(".tflint.hcl", &config);
        lab.run_as_tflint(&[]).assert_fails(expected);
    }
}

#[test]
fn a_flag_cannot_turn_on_a_rule_that_needs_options() {
    let lab = Lab::new(Probe::new(|runner| runner.options("tags = 1").map(drop)), EMPTY_MODULE);
    assert_eq!(lab.run_as_tflint(&[]).status, 0);
    lab.run_as_tflint(&["--enable-rule=probe_rule"]).assert_fails("needs `tags`");
}

#[test]
fn the_config_and_the_flags_choose_the_rules() {
    let mut lab = Lab::new(two_rules(), EMPTY_MODULE);
    assert_eq!(lab.run_as_tflint(&[]).said, ["probe_a", "probe_b"]);
    assert_eq!(lab.run_as_tflint(&["--only=probe_b"]).said, ["probe_b"]);
    assert_eq!(lab.run_as_tflint(&["--disable-rule=probe_b"]).said, ["probe_a"]);
    lab.run_as_tflint(&["--only=probe_c"]).assert_fails("probe_c");
    let rest = "config { disabled_by_default = true }\nrule probe_b { enabled = true }\n";
    lab.write(".tflint.hcl", &format!("{CONFIG}{rest}"));
    assert_eq!(lab.run_as_tflint(&[]).said, ["probe_b"]);
    lab.write(".tflint.hcl", OFF);
    assert_eq!(lab.run_as_tflint(&["--enable-plugin=probe"]).said, ["probe_a", "probe_b"]);
}

#[test]
fn a_rule_may_have_the_name_of_one_in_a_disabled_plugin() {
    let probe = Probe { rules: vec![("terraform_typed_variables", say_name)], ..two_rules() };
    let lab = Lab::new(probe, &[("main.tf", "variable a {}")]);
    let run = lab.run_as_tflint(&[]);
    assert_eq!((run.status, run.lines()), (0, vec!["terraform_typed_variables"]));
    lab.run_as_tflint(&["--enable-plugin=terraform"]).assert_fails("so has another enabled plugin");
}

#[test]
fn the_commands_tell_what_is_known_of_a_plugin() {
    let lab = Lab::new(two_rules(), EMPTY_MODULE);
    let text = |args: &[&str]| lab.run(&[args, &["--format=default"]].concat()).output;
    assert!(text(&["--version"]).ends_with("+ ruleset.probe (1.2.3)\n"));
    let listed = text(&["--list-rules", "--disable-rule=probe_b"]);
    assert!(listed.contains("\n?    ?        probe_a\noff  ?        probe_b\n"), "{listed}");
    assert!(text(&["--explain=probe_a"]).contains("tflint plugin \"probe\""));
}

#[test]
fn a_plugin_for_a_later_tflint_is_refused() {
    let lab = Lab::new(Probe { constraint: ">= 9.0,>= 0.46", ..two_rules() }, EMPTY_MODULE);
    lab.run_as_tflint(&[]).assert_fails("needs tflint >= 9.0");
}

#[test]
fn a_plugin_with_too_old_an_sdk_is_refused() {
    let lab = Lab::new(Probe { sdk: "0.15.0", ..two_rules() }, EMPTY_MODULE);
    lab.run_as_tflint(&[]).assert_fails("its SDK is 0.15.0");
}
