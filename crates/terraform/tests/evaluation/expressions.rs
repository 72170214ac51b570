//! Expression forms, errors and scopes.

use std::path::Path;

use hcl::{Expr, File};
use rlint_terraform::eval::{self, Scope, Work, constant, display};
use rlint_terraform::functions::Folder;
use rlint_terraform::value::{self, ErrorKind, Value};

use crate::Workspace;

#[test]
fn every_form_agrees_with_terraform() {
    let cases =
        include_str!("forms.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let disagreements = Workspace::new(include_str!("forms.tf")).load(|configuration| {
        let root = configuration.root();
        let disagreement = |case: &str| {
            let (expression, expected) = case.split_once("  ==>  ").unwrap();
            let shown = display(&root.evaluate_text(expression));
            let agrees =
                shown == expected || (expected == "(error)" && shown.starts_with("(error: "));
            (!agrees).then(|| format!("{case}, not {shown}"))
        };
        cases.filter_map(disagreement).collect::<Vec<_>>()
    });
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn an_error_keeps_its_place_and_says_whether_it_is_inherited() {
    Workspace::new("locals {\n  bad = [1, {}.size]\n}").load(|configuration| {
        let root = configuration.root();
        let own = root.evaluate(root.module().local("bad").unwrap().value()).unwrap_err();
        let at = own.location(root.module()).unwrap();
        assert_eq!((&at.file.text()[at.span], own.inherited), ("{}.size", false));
        // Terraform would stop at the local, so the fallback is never the value.
        let read = root.evaluate_text("try(local.bad, 0)").unwrap_err();
        assert_eq!((read.span, read.inherited), (own.span, true));
    });
}

#[test]
fn a_cycle_ends_and_spoils_nothing_else() {
    let workspace = Workspace::new("locals {\n a = local.b\n b = try(local.a, 1)\n c = 3\n}");
    workspace.load(|configuration| {
        let root = configuration.root();
        for name in ["local.a", "local.b"] {
            assert_eq!(root.evaluate_text(name).unwrap_err().kind, ErrorKind::Cycle);
        }
        assert_eq!(display(&root.evaluate_text("local.c")), "3");
    });
}

#[test]
fn errors_do_not_quote_secrets() {
    let workspace = Workspace::new(include_str!("forms.tf"));
    for expression in [
        "{}[var.secret.key]",
        "var.secret.key + 1",
        "[for v in var.secret : {}[v]]",
        "[for v in var.secret : file(v)]",
        "try([for v in var.secret : {}[v]])",
        "\"%{ for v in var.secret }${{}[v]}%{ endfor }\"",
        "[for t in [\"$${{}[x]}\"] : templatestring(t, { x = var.secret.key })]",
        "[][length(var.secret.key)]",
    ] {
        let shown = workspace.show(expression);
        assert!(
            shown.starts_with("(error") && !shown.contains("plum") && !shown.contains('4'),
            "{expression}: {shown}"
        );
    }
}

#[test]
fn a_constant_has_no_names_or_functions() {
    let show = |text| display(&constant(File::parse_expression("", text).expression().unwrap()));
    assert_eq!(show("[for n in [1, 2] : n * 2]"), "[2,4]");
    assert!(show("var.a").contains("not a name"));
    assert!(show("upper(\"a\")").contains("not a function call"));
}

#[test]
fn a_template_sees_only_its_variables() {
    let workspace = Workspace::new("variable \"a\" { default = 1 }")
        .file("own.tpl", "${upper(x)}!")
        .file("other.tpl", "\n%{ if false }${var.a}%{ endif }");
    assert_eq!(workspace.show("templatefile(\"own.tpl\", { x = \"a\" })"), "\"A!\"");
    assert!(
        workspace
            .show("templatefile(\"other.tpl\", {})")
            .contains("line 2: the template reads `var`")
    );
}

#[test]
fn a_scope_supplies_names_and_functions() {
    struct Unit(files::FileSystem);
    impl Scope for Unit {
        fn name(&self, root: &str, _: Expr) -> eval::Result<Value> {
            Ok(root.into())
        }
        fn folder(&self) -> Option<Folder<'_>> {
            Some(Folder { files: &self.0, path: Path::new(".") })
        }
        fn call(&self, name: &str, arguments: &[Value]) -> Option<value::Result<Value>> {
            (name == "first").then(|| Ok(arguments[0].clone()))
        }
    }
    let unit = Unit(files::FileSystem::current().unwrap());
    let file = File::parse_expression("", "upper(first(feature, 2))");
    assert_eq!(Work::default().evaluate(file.expression().unwrap(), &unit), Ok("FEATURE".into()));
}
