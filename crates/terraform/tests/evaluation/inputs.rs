//! Variables, their sources, and the faults that are found when loading.

use rlint_terraform::eval::display;

use crate::Workspace;

#[test]
fn each_source_beats_the_one_before() {
    let mut workspace = Workspace::new("variable \"a\" { default = \"default\" }");
    assert_eq!(workspace.show("var.a"), "\"default\"");
    workspace.environment = vec![("TF_VAR_a", "environment"), ("TF_VAR_undeclared", "[")];
    assert_eq!(workspace.show("var.a"), "\"environment\"");
    for name in [
        "terraform.tfvars",
        "terraform.tfvars.json",
        "a.auto.tfvars.json",
        "b.auto.tfvars",
        "env/z.tfvars",
        "env/y.json",
    ] {
        let text = if name.ends_with(".json") {
            format!("{{\"a\": \"{name}\"}}")
        } else {
            format!("\u{feff}a = \"{name}\"\r\nb = 1")
        };
        workspace = workspace.file(name, &text).file("unread.tfvars", "a = 0");
        if name.starts_with("env/") {
            workspace.options.var_files.push(name.into());
        }
        assert_eq!(workspace.show("var.a"), format!("\"{name}\""));
    }
    workspace.options.variables = vec!["a=first".into(), "a=x=y".into()];
    assert_eq!(workspace.show("var.a"), "\"x=y\"");
    assert_eq!(workspace.errors(), [""; 0]);
}

#[test]
fn text_is_an_expression_only_for_a_type_that_is_not_primitive() {
    let mut workspace = Workspace::new(
        "variable \"a\" {}\nvariable \"b\" { type = number }\nvariable \"c\" { type = list(string) }",
    );
    workspace.options.variables = vec!["a=[1]".into(), "b=2".into(), "c=[3]".into()];
    assert_eq!(workspace.show("[var.a, var.b, var.c]"), r#"["[1]",2,["3"]]"#);
}

#[test]
fn null_takes_the_default_only_if_not_nullable() {
    let workspace = Workspace::new(
        "variable \"a\" { default = 1 }\nvariable \"b\" {\n default = 2\n nullable = false\n}",
    );
    assert_eq!(
        workspace.file("terraform.tfvars", "a = null\nb = null").show("[var.a, var.b]"),
        "[null,2]"
    );
}

#[test]
fn optional_defaults_nest() {
    let workspace = Workspace::new(
        "variable \"a\" {\n type = map(object({ tls = optional(object({ port = optional(number, 443) }), {}) }))\n default = { web = {} }\n}",
    );
    assert_eq!(workspace.show("var.a"), r#"{"web":{"tls":{"port":443}}}"#);
}

#[test]
fn json_has_types_in_strings_and_literal_defaults() {
    let json = r#"{"variable": {"a": {"type": "object({b = string})", "default": {"b": "${c}"}}}}"#;
    assert_eq!(Workspace::new("").file("a.tf.json", json).show("var.a.b"), "\"${c}\"");
}

#[test]
fn bad_types_and_defaults_are_located() {
    for (arguments, expected) in [
        ("type = \"string\"", "main.tf:2 Invalid type"),
        ("type = set", "main.tf:2 Invalid type"),
        ("type = list(map)", "main.tf:2 Invalid type"),
        ("type = optional(string)", "main.tf:2 Invalid type"),
        ("type = object({ \"a\" = string })", "main.tf:2 Invalid type"),
        ("type = object({ a = optional(number, \"x\") })", "main.tf:2 Invalid type"),
        ("default = var.b", "main.tf:2 Invalid default"),
        ("default = upper(\"a\")", "main.tf:2 Invalid default"),
        ("type = map\ndefault = []", "main.tf:3 Invalid default"),
        ("type = number\ndefault = \"plum\"\nsensitive = true", "main.tf:1 Invalid default"),
    ] {
        assert_eq!(
            Workspace::new(&format!("variable \"a\" {{\n{arguments}\n}}")).errors(),
            [expected],
            "{arguments}"
        );
    }
}

#[test]
fn bad_inputs_are_errors() {
    let mut workspace = Workspace::new("variable \"a\" { type = list(string) }")
        .file("terraform.tfvars", "\nb = bare");
    workspace.options.var_files = vec!["absent.tfvars".into()];
    workspace.options.variables = vec!["a".into(), "b=1".into(), "a=[".into()];
    let expected = [
        "terraform.tfvars:2 Invalid variable value",
        "absent.tfvars:1 Unreadable file",
        "Invalid variable assignment",
        "Undeclared variable",
        "Invalid variable value",
    ];
    assert_eq!(workspace.errors(), expected);
}

#[test]
fn a_default_is_not_trusted_when_a_file_of_values_is_broken() {
    let workspace =
        Workspace::new("variable \"a\" { default = 1 }").file("terraform.tfvars", "a = [");
    assert_eq!(workspace.show("var.a"), "(unknown)");
}

#[test]
fn the_workspace_comes_from_the_environment_or_the_data_folder() {
    let mut workspace = Workspace::new("").file("data/environment", "stage\r\n");
    assert_eq!(workspace.show("terraform.workspace"), "\"default\"");
    workspace.environment.push(("TF_DATA_DIR", "data"));
    assert_eq!(workspace.show("terraform.workspace"), "\"stage\"");
    workspace.environment.push(("TF_WORKSPACE", "live"));
    assert_eq!(workspace.show("terraform.workspace"), "\"live\"");
}

#[test]
fn for_any_input_a_variable_has_only_its_type() {
    Workspace::new("variable \"a\" {\n type = string\n default = \"x\"\n}").load(|configuration| {
        let root = configuration.root_for_any_input();
        assert_eq!(display(&root.evaluate_text("var.a")), "(unknown)");
        assert_eq!(display(&root.evaluate_text("terraform.workspace")), "(unknown)");
        assert!(root.evaluate_text("var.a.b").is_err());
    });
}
