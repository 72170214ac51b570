//! The commands that do not lint.

use crate::repository::Repository;

const AWS: &str = "config {\n  module = true # old\n}\nplugin \"aws\" { enabled = true }\n";

#[test]
fn version_lists_the_enabled_plugins() {
    let repository = Repository::new(&[(".tflint.hcl", AWS)]);
    let text = repository.run(&["-v"]).stdout;
    assert!(
        text.starts_with(&format!("rlint version {}\n+ ruleset.aws (", rlint::VERSION)),
        "{text}"
    );
    let report = repository.lint(&["-v"]).json();
    assert_eq!(report["plugins"][1]["name"], "ruleset.terraform");
    assert_eq!(report["update_available"], false);

    repository.write(".tflint.hcl", "{");
    assert_eq!(repository.run(&["-v"]).status, 0);
}

#[test]
fn the_rule_list_says_what_would_run() {
    let repository = Repository::new(&[(".tflint.hcl", AWS)]);
    let list =
        repository.lint(&["--list-rules", "--disable-rule=terraform_typed_variables"]).json();
    let entry = |name| list.as_array().unwrap().iter().find(|rule| rule["name"] == name).unwrap();
    assert_eq!(entry("terraform_typed_variables")["enabled"], false);
    assert_eq!(entry("terraform_required_version")["enabled"], true);
    assert_eq!(entry("aws_instance_invalid_type")["enabled"], true);
    assert_eq!(entry("aws_instance_invalid_type")["severity"], "error");
}

#[test]
fn explain_knows_the_rules_of_every_built_in_ruleset() {
    let repository = Repository::new(&[]);
    for rule in ["terraform_typed_variables", "aws_instance_invalid_type"] {
        let run = repository.run(&["--explain", rule]);
        assert!(run.status == 0 && run.stdout.starts_with(&format!("# {rule}")), "{}", run.stderr);
    }
    repository.lint(&["--explain=terraform_typed_variable"]).assert_error("", "Did you mean");
}

#[test]
fn explain_gives_a_value_rules_limits_whether_or_not_its_ruleset_is_on() {
    let repository = Repository::new(&[]);
    for (plugin, rule, limit) in [
        ("aws", "aws_instance_invalid_type", "\n  - \"m6i.large\"\n"),
        ("aws", "aws_iam_user_invalid_path", "length in characters must be from 1 to 512."),
        ("aws", "aws_alb_invalid_subnet", "`DescribeSubnets` must find the value."),
        ("azurerm", "azurerm_netapp_pool_invalid_service_level", r#""Standard" or "Ultra"."#),
        ("google", "google_beyondcorp_security_gateway_invalid_location", "match `^global$`."),
    ] {
        let page = repository.run(&["--explain", rule]).stdout;
        assert!(page.contains(limit), "{page}");
        assert_eq!(repository.run(&["--explain", rule, "--enable-plugin", plugin]).stdout, page);
    }
    let page = repository.run(&["--explain", "aws_route_not_specified_target"]).stdout;
    assert!(page.starts_with("# aws_route") && !page.contains("Valid values"), "{page}");
}

#[test]
fn eval_prints_a_line_for_each_expression() {
    let text = "variable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" {\n sensitive = true\n default = 1\n}";
    let repository = Repository::new(&[("app/main.tf", text)]);
    let expressions = ["[var.a]", "var.b", "var.c", "-1", "1 +"].map(|it| format!("--eval={it}"));
    let args: Vec<_> = ["--chdir=app", "--var=a=x"]
        .into_iter()
        .chain(expressions.iter().map(|it| &**it))
        .collect();
    let printed = repository.run(&args).stdout;
    assert!(printed.starts_with("[\"x\"]\n(unknown)\n(sensitive)\n-1\n(error: "), "{printed}");
}

#[test]
fn init_downloads_no_official_plugin() {
    let mirror = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("{}/mirror/tflint-ruleset-aws", mirror.local_addr().unwrap());
    let config = format!(
        "plugin \"aws\" {{\n enabled = true\n version = \"0.1.0\"\n source = \"{source}\"\n}}"
    );
    let repository = Repository::new(&[(".tflint.hcl", &config)]);
    let run = repository.run(&["--init"]);
    assert!(run.status == 0 && run.stdout.contains("\"aws\" is built in"), "{}", run.stderr);
    repository.lint(&["--init", "--enable-plugin=acme"]).assert_error("", "acme");
}

#[test]
#[cfg(unix)]
fn migration_keeps_links_and_permissions_and_then_has_nothing_to_do() {
    use std::os::unix::fs::PermissionsExt;

    let repository = Repository::new(&[("shared.hcl", AWS)]);
    repository.link(".tflint.hcl", "shared.hcl");
    std::fs::set_permissions(repository.path("shared.hcl"), PermissionsExt::from_mode(0o640))
        .unwrap();

    let said = repository.run(&["--migrate-config"]).stdout;
    assert!(said.contains("replaced `module = true`") && said.contains("installed"), "{said}");
    assert_eq!(
        repository.read("shared.hcl"),
        AWS.replace("module = true", "call_module_type = \"all\"")
    );
    assert_eq!(
        repository.path("shared.hcl").metadata().unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert!(repository.run(&["--migrate-config"]).stdout.contains("already"));
}

#[test]
fn migration_leaves_a_broken_config_alone() {
    let broken = format!("{AWS}rule {{");
    let repository = Repository::broken(&[(".tflint.hcl", &broken)]);
    assert_eq!(repository.run(&["--migrate-config"]).status, 1);
    assert_eq!(repository.read(".tflint.hcl"), broken);
}

#[test]
fn the_manual_covers_every_flag() {
    let repository = Repository::new(&[]);
    let (man, completions) =
        (repository.run(&["--man"]).stdout, repository.run(&["--completions=bash"]).stdout);
    let help = repository.run(&["-h"]).stdout;
    let flags = help.lines().filter(|line| line.trim_start().starts_with('-'));
    let flags: Vec<_> = flags
        .filter_map(|line| line.split([' ', '[']).find(|word| word.starts_with("--")))
        .collect();
    assert!(flags.contains(&"--recursive"));
    for flag in flags {
        assert!(man.contains(&flag.replace('-', "\\-")) && completions.contains(flag), "{flag}");
        assert!(include_str!("../../docs/usage.md").contains(flag), "docs/usage.md lacks {flag}");
    }
}
