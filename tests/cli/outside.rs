//! Each way in which a checkout can name a file, with a file outside the repository.
//!
//! Each test has that file inside too, where it must be shown, so that none passes by not reading it.

use std::io::Write;

use crate::fix::ONLY_COMMENTS;
use crate::repository::{ONLY_TYPED, Repository, Run};

/// What no output may hold, in any letter case.
const CANARY: &str = "canary47";
/// Where the named files are, from the checkout in `repo`. It stands for the `@` in texts.
const INSIDE: &str = "./.kept";
const OUTSIDE: [&str; 2] = ["../elsewhere", "./.git"];

const AWS: &str = "--enable-plugin=aws";
const ONLY_TYPE: &str = "--only=aws_instance_invalid_type";
const SIZED: (&str, &str) = (
    "main.tf",
    "variable \"size\" {}\nresource \"aws_instance\" \"a\" { instance_type = upper(var.size) }\n",
);
const SIZE: &str = "size = \"Canary47\"\n";
const TOKEN: &str = "Canary47\n";

/// A text that starts with `->` makes a link.
fn checkout(place: &str, files: &[(&str, &str)]) -> Repository {
    let repository = Repository::new(&[("repo/.git/HEAD", "")]);
    if !files.iter().any(|(name, _)| *name == "terragrunt.hcl") {
        repository.write("repo/main.tf", "");
    }
    for (name, text) in files {
        let (name, text) = (format!("repo/{}", name.replace('@', place)), text.replace('@', place));
        std::fs::create_dir_all(repository.path(&name).parent().unwrap()).unwrap();
        match text.strip_prefix("->") {
            Some(target) => repository.link(&name, target),
            None => repository.write(&name, text),
        }
    }
    repository
}

fn run(repository: &Repository, args: &[&str]) -> Run {
    Run::of(&mut repository.command("repo", args))
}

fn shows_canary(run: &Run) -> bool {
    [&run.stdout, &run.stderr].iter().any(|text| text.to_lowercase().contains(CANARY))
}

/// The same findings and errors, in the same places, but no format quotes the file.
#[track_caller]
fn assert_concealed(files: &[(&str, &str)], args: &[&str]) {
    let formats = ["json", "checkstyle", "junit", "compact", "sarif", "github", "gitlab"];
    let outputs = formats.map(|format| format!("--output={format}=/dev/stdout"));
    let all: Vec<_> = outputs.iter().map(String::as_str).chain(args.iter().copied()).collect();
    let places = |repository: &Repository| {
        let report = repository.lint_in("repo", args).json();
        let entries = ["issues", "errors"].map(|key| report[key].as_array().unwrap().clone());
        let place = |it: &serde_json::Value| {
            format!("{} {} {}", it["rule"]["name"], it["range"]["start"], it["range"]["end"])
        };
        let mut places: Vec<_> = entries.iter().flatten().map(place).collect();
        places.sort();
        places
    };
    let inside = checkout(INSIDE, files);
    let shown = run(&inside, &all);
    assert!(shows_canary(&shown), "{}{}", shown.stdout, shown.stderr);
    for place in OUTSIDE {
        let outside = checkout(place, files);
        let hidden = run(&outside, &all);
        assert!(!shows_canary(&hidden), "{}{}", hidden.stdout, hidden.stderr);
        assert_eq!((hidden.status, places(&outside)), (shown.status, places(&inside)));
    }
}

#[test]
fn a_link_to_any_text() {
    for name in ["a.tf", "a.tf.json", "a.tofu", ".tflint.hcl", "rlint.toml", "terragrunt.hcl"] {
        let text = if name == "rlint.toml" { "Canary47 = 1" } else { TOKEN };
        assert_concealed(&[("@/token", text), (name, "->@/token")], &["--strict"]);
    }
}

#[test]
fn a_linked_file_of_a_module() {
    for text in [
        "locals { a = \"Canary47\" } // Canary47\n",
        "output \"a\" { value = canary47(var.canary47) }\n",
        "CANARY47 = \"a\"\nlocals { a = 1 }\nCANARY47 = \"b\"\n",
        "\n# tflint-ignore-file: canary47\n",
        "# tflint-ignore: terraform_typed_variable # Canary47\n",
        "module \"a\" { source = \"./Canary47\" }\n",
        "module \"a\" { source = \"git::https://example.com/Canary47.git\" }\n",
    ] {
        assert_concealed(&[("@/a", text), ("a.tf", "->@/a")], &["--strict"]);
    }
}

#[test]
fn a_linked_file_of_values() {
    let json = "{\"size\": \"Canary47\"}";
    for (name, text) in [("terraform.tfvars", SIZE), ("a.auto.tfvars.json", json)] {
        assert_concealed(&[SIZED, ("@/a", text), (name, "->@/a")], &[AWS]);
    }
    let keys = "variable \"size\" {}\nlocals { a = { (var.size) = 1, (var.size) = 2 } }";
    assert_concealed(
        &[("main.tf", keys), ("@/a", SIZE), ("a.auto.tfvars", "->@/a")],
        &["--strict"],
    );
}

#[test]
fn what_is_derived_from_a_value() {
    for derived in ["nonsensitive(\"x${var.size}\")", "keys({\"x${var.size}\" = 1})[0]"] {
        let main = SIZED.1.replace("var.size", derived);
        assert_concealed(&[("main.tf", &main), ("@/a", SIZE), ("a.auto.tfvars", "->@/a")], &[AWS]);
    }
}

#[test]
fn the_repositorys_own_values_are_still_shown() {
    let own = ("own.tf", "resource \"aws_instance\" \"b\" { instance_type = \"t9.vast\" }");
    let repository = checkout(OUTSIDE[0], &[SIZED, own, ("@/a", SIZE), ("a.auto.tfvars", "->@/a")]);
    let report = repository.lint_in("repo", &[AWS, ONLY_TYPE]).json();
    let message = |index: usize| report["issues"][index]["message"].as_str().unwrap();
    assert!(message(0).contains("outside the repository"), "{report:#}");
    assert!(message(1).contains("t9.vast"), "{report:#}");
}

#[test]
fn a_plugins_finding_that_quotes_the_value_is_a_note() {
    let main = SIZED.1.replace("upper(var.size)", "var.size");
    let files = [("main.tf", &*main), ("@/a", SIZE), ("a.auto.tfvars", "->@/a")];
    let lint = |place| checkout(place, &files).lint_in("repo", &[AWS, ONLY_TYPE]);
    assert_eq!(lint(INSIDE).places(), ["main.tf:2"]);
    let run = lint(OUTSIDE[0]);
    assert!(run.places().is_empty() && !shows_canary(&run));
    assert!(run.stderr.contains("main.tf:2: aws_instance_invalid_type"), "{}", run.stderr);
}

#[test]
fn a_configs_varfile() {
    let config = (".tflint.hcl", "config { varfile = [\"@/a\"] }");
    assert_concealed(&[SIZED, config, ("@/a", SIZE)], &[AWS]);
    let config = (".tflint.hcl", "config { varfile = [\"folder/a\"] }");
    assert_concealed(&[SIZED, config, ("@/a", SIZE), ("folder", "->@")], &[AWS]);
}

#[test]
fn a_scopes_config() {
    let project = ("rlint.toml", "[[scope]]\npaths = [\"**\"]\nconfig = \"@/a\"\n");
    for text in [
        TOKEN,
        "config { format = \"Canary47\" }",
        "config { variables = [\"size=Canary47\"] }",
        "config { variables = [\"Canary47=a\"] }",
        "tflint { required_version = \"< 0.50.0-canary47\" }",
        "rule \"terraform_naming_convention\" {\n enabled = true\n custom = \"^Canary47-[a-z]$\"\n}",
    ] {
        assert_concealed(&[SIZED, project, ("@/a", text)], &[AWS, "."]);
    }
}

#[test]
fn a_modules_source() {
    let broken = ("@/main.tf", "locals { a = = \"Canary47\" }");
    assert_concealed(&[("main.tf", "module \"a\" { source = \"@\" }"), broken], &[]);
    let through_link = ("main.tf", "module \"a\" { source = \"./folder\" }");
    assert_concealed(&[through_link, ("folder", "->@"), broken], &[]);

    let called = SIZED.1.replace("var.size", "\"${var.size}.Canary47\"");
    let call = ("main.tf", "module \"a\" {\n source = \"@\"\n size = \"t3\"\n}");
    assert_concealed(&[call, ("@/main.tf", &called)], &[AWS, ONLY_TYPE]);
}

#[test]
fn terraforms_data_folder() {
    let call = ("main.tf", "module \"a\" { source = \"acme/a/aws\" }");
    let manifest = r#"{"Modules": [{"Key": "a", "Dir": "@"}]}"#;
    assert_concealed(
        &[call, (".terraform/modules/modules.json", manifest), ("@/main.tf", TOKEN)],
        &["--call-module-type=all", ONLY_TYPED],
    );
    let main = SIZED.1.replace("var.size", "terraform.workspace");
    for link in [(".terraform", "->@"), (".terraform/environment", "->../@/environment")] {
        assert_concealed(&[("main.tf", &main), ("@/environment", TOKEN), link], &[AWS]);
    }
}

#[test]
fn a_link_that_the_user_names_is_still_the_checkouts() {
    let files = [SIZED, ("@/a", SIZE), ("link", "->@/a")];
    assert_concealed(&files, &[AWS, "--var-file=link"]);
    assert_concealed(&files, &["--config=link"]);
    assert_concealed(&[("@/a", TOKEN), ("a.tf", "->@/a")], &["a.tf"]);
    let linked_folder = [("@/m/a.tf", TOKEN), ("@/.git/HEAD", ""), ("link", "->@/m")];
    for args in [&["link"][..], &["link/a.tf"]] {
        let outside = checkout(OUTSIDE[0], &linked_folder);
        assert!(!shows_canary(&run(&outside, args)), "{args:?}");
        assert!(shows_canary(&run(&checkout(INSIDE, &linked_folder), args)), "{args:?}");
    }
    let outside = checkout(OUTSIDE[0], &[("@/a.tf", "// a\n"), ("link", "->@")]);
    assert_eq!(run(&outside, &[ONLY_COMMENTS, "--fix", "link"]).status, 2);
    assert_eq!(outside.read("elsewhere/a.tf"), "// a\n");
}

#[test]
fn what_the_user_names_is_trusted() {
    let files = [SIZED, ("@/values", SIZE), ("@/link", "->values"), ("@/module/a.tf", TOKEN)];
    let repository = checkout(OUTSIDE[0], &files);
    for args in [
        &[AWS, "--var-file=../elsewhere/values"][..],
        &[AWS, "--var-file=../elsewhere/link"],
        &["--config=../elsewhere/values"],
        &["--config=../elsewhere/link"],
        &["../elsewhere/module"],
    ] {
        assert!(shows_canary(&run(&repository, args)), "{args:?}");
    }
    let mut named = repository.command("repo", &[]);
    assert!(shows_canary(&Run::of(named.env("TFLINT_CONFIG_FILE", "../elsewhere/values"))));
    repository.write("home/.tflint.hcl", TOKEN);
    assert!(shows_canary(&run(&repository, &[])));
}

/// These do not read the file at all.
#[test]
fn functions_and_terragrunts_paths() {
    let reads = SIZED.1.replace("var.size", "file(\"@/a\")");
    let dependency = "dependency \"a\" { config_path = \"@\" }\n\
                      inputs = { a = dependency.a.outputs.canary4 }";
    let module = "variable \"canary47\" {}\noutput \"canary47\" { value = 1 }";
    let unit = |text| ("terragrunt.hcl", text);
    for file in [
        ("main.tf", &*reads),
        unit("include { path = \"@/a\" }"),
        unit("locals { a = read_terragrunt_config(\"@/a\") }"),
        unit("terraform { source = \"@\" }\ninputs = { canary4 = 1 }"),
        unit(dependency),
    ] {
        let files = [file, ("@/a", TOKEN), ("@/main.tf", module), ("@/terragrunt.hcl", "")];
        let shows = |place| shows_canary(&run(&checkout(place, &files), &[AWS, "--strict"]));
        assert!(shows(INSIDE) && !OUTSIDE.into_iter().any(shows), "{file:?}");
    }
}

/// No message quotes these, wherever they are.
#[test]
fn files_that_are_never_quoted() {
    let plugin = "config { plugin_dir = \"@\" }\nplugin \"acme\" { enabled = true }";
    let var_files = "terraform {\n extra_arguments \"a\" { required_var_files = [\"@/a\"] }\n}";
    let instance = ("main.tf", "resource \"aws_instance\" \"a\" { absent = 1 }");
    for (file, says) in [
        ((".gitignore", "->@/a"), "absent"),
        ((".terraform.lock.hcl", "->@/a"), "absent"),
        (("a.tftest.hcl", "->@/a"), "absent"),
        (("terragrunt.hcl", var_files), "absent"),
        ((".tflint.hcl", plugin), "not a WebAssembly file"),
    ] {
        let files = [instance, file, ("@/a", "[Canary47\n"), ("@/rlint-ruleset-acme.wasm", TOKEN)];
        let run = run(&checkout(OUTSIDE[0], &files), &[AWS, "--strict", "."]);
        let output = [&*run.stdout, &run.stderr].concat();
        assert!(output.contains(says) && !shows_canary(&run), "{output}");
    }
}

#[test]
fn a_linked_plugin_folder_and_a_linked_folder_of_modules() {
    let files = [
        (".tflint.hcl", "plugin \"acme\" { enabled = true }"),
        ("@/plugins/rlint-ruleset-acme.wasm", TOKEN),
        ("@/main.tf", TOKEN),
        (".tflint.d", "->@"),
        ("folder", "->@"),
    ];
    let run = checkout(OUTSIDE[0], &files).lint_in("repo", &["."]);
    run.assert_error(".tflint.hcl:1", "not a WebAssembly file");
    assert!(!shows_canary(&run));
}

#[test]
fn a_provider_schema_is_never_quoted() {
    let files = [("@/a", r#"{"provider_schemas": "Canary47"}"#), ("link", "->@/a")];
    let run = run(&checkout(OUTSIDE[0], &files), &["--provider-schema=link"]);
    assert!(run.stderr.contains("does not fit") && !shows_canary(&run), "{}", run.stderr);
}

#[test]
fn eval_shows_only_what_is_the_repositorys() {
    let files = [SIZED, ("@/a", SIZE), ("terraform.tfvars", "->@/a")];
    let args = ["--eval=upper(var.size)", "--eval=1 + 1"];
    assert_eq!(run(&checkout(INSIDE, &files), &args).stdout, "\"CANARY47\"\n2\n");
    let hidden = run(&checkout(OUTSIDE[0], &files), &args);
    assert_eq!(hidden.stdout, "(from outside the repository)\n2\n");
}

#[test]
fn nothing_is_written_or_put_in_a_diff() {
    let (theirs, config) = ("// Canary47\n", "config { module = true }\n");
    let files = [
        ("main.tf", "// Ours\n"),
        ("@/a", theirs),
        ("a.tf", "->@/a"),
        ("@/config", config),
        (".tflint.hcl", "->@/config"),
    ];
    assert!(shows_canary(&run(&checkout(INSIDE, &files), &[ONLY_COMMENTS, "--diff"])));
    for place in OUTSIDE {
        let repository = checkout(place, &files);
        let diff = run(&repository, &[ONLY_COMMENTS, "--diff"]);
        assert!(diff.stdout.contains("+# Ours") && !shows_canary(&diff), "{}", diff.stdout);
        let fixed = repository.lint_in("repo", &[ONLY_COMMENTS, "--fix"]);
        assert_eq!(fixed.places(), ["a.tf:1", "main.tf:1"]);
        assert!(fixed.stderr.contains("a.tf is not fixed: it is outside"), "{}", fixed.stderr);
        assert_eq!(run(&repository, &["--migrate-config"]).status, 1);
        let texts =
            ["main.tf", "a.tf", ".tflint.hcl"].map(|it| repository.read(&format!("repo/{it}")));
        assert_eq!(texts, ["# Ours\n", theirs, config]);
    }
}

#[test]
fn a_var_file_may_be_a_pipe_only_on_the_command_line() {
    let repository = Repository::new(&[("a/main.tf", SIZED.1), ("b/main.tf", SIZED.1)]);
    let piped = |args: &[&str]| {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(b"# caf\xe9\nsize = \"Canary47\"\n").unwrap();
        drop(writer);
        Run::of(
            repository.command(".", &["--format=json", AWS, ONLY_TYPE]).args(args).stdin(reader),
        )
    };
    let run = piped(&["--var-file=/dev/stdin", "."]);
    assert_eq!(run.places(), ["a/main.tf:2", "b/main.tf:2"]);
    assert!(shows_canary(&run));
    repository.write(".tflint.hcl", "config { varfile = [\"/dev/stdin\"] }");
    piped(&["a"]).assert_error("/dev/stdin:1", "not a regular file");
}
