//! Every kind of file that rlint reads, as editors save it and people type it.

use crate::repository::{Repository, Run};

/// Each of these bears on the findings.
const FILES: [(&str, &str); 7] = [
    (
        "main.tf",
        "// é\nvariable \"a\" {}\nvariable \"b\" {}\nresource \"aws_instance\" \"a\" {\n  instance_type = \"${var.a}.${var.b}\"\n}\n",
    ),
    ("more.tf.json", "{\n\"variable\": {\"é\": {}}\n}\n"),
    ("terraform.tfvars", "# é\na = \"t9\"\n"),
    ("b.auto.tfvars.json", "{\n\"b\": \"é\"\n}\n"),
    (".tflint.hcl", "// é\nplugin \"aws\" {\n  enabled = true\n}\n"),
    ("rlint.toml", "# é\nseverity.terraform_typed_variables = \"error\"\nstrict = true\n"),
    ("terragrunt.hcl", "# é\ninputs = { c = \"d\" }\n"),
];

fn lint_with(name: &str, contents: impl AsRef<[u8]>) -> Run {
    let repository = Repository::new(&FILES);
    repository.write(name, contents);
    repository.lint(&[])
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|it| u8::try_from(it).unwrap()).collect()
}

fn utf_16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[track_caller]
fn assert_cause(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let error = &lint_with(name, contents).json()["errors"][0];
    assert_eq!(error["range"]["filename"], name, "{cause}: {error:#}");
    assert!(error["message"].as_str().unwrap().contains(cause), "{cause}: {error:#}");
}

#[test]
fn a_mark_and_line_ends_change_nothing() {
    let clean = Repository::new(&FILES).lint(&[]).json();
    for (name, text) in FILES {
        // Terraform refuses the mark in a module's JSON, and a strict rule says so.
        let mark = if name.ends_with(".tf.json") { "" } else { "\u{feff}" };
        let from_windows = format!("{mark}{}", text.replace('\n', "\r\n"));
        assert_eq!(lint_with(name, from_windows).json(), clean, "{name}");
        assert_eq!(lint_with(name, text.trim_end()).json(), clean, "{name}");
        let blank = if name.ends_with(".json") { "{}" } else { "" };
        assert_ne!(lint_with(name, blank).json(), clean, "{name}");
    }
}

#[test]
fn a_comment_of_hcl_may_be_in_latin_1() {
    let clean = Repository::new(&FILES).lint(&[]).json();
    for (name, text) in FILES {
        if name.ends_with(".json") || name == "rlint.toml" {
            assert_cause(name, latin_1(text), "Latin-1");
        } else {
            assert_eq!(lint_with(name, latin_1(text)).json(), clean, "{name}");
        }
    }
}

#[test]
fn another_encoding_is_named() {
    for (name, text) in FILES {
        assert_cause(name, latin_1(&text.replacen('"', "\"é", 1)), "Latin-1");
        assert_cause(name, utf_16(&format!("\u{feff}{text}"), u16::to_le_bytes), "UTF-16");
    }
}

#[test]
fn utf_16_is_named_where_its_bytes_are_valid_utf_8() {
    for (name, text) in FILES {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_cause(name, utf_16(&text.replace('é', "e"), to_bytes), "UTF-16");
        }
    }
}

#[test]
fn what_is_hard_to_see_is_named() {
    for (name, text) in FILES {
        assert_cause(name, text.replace(' ', "\u{a0}"), "U+00A0");
        assert_cause(name, text.replacen('\n', "\n\u{200b}", 1), "U+200B");
        assert_cause(name, text.replacen('"', "“", 1), "plain");
        assert_cause(name, format!("<<<<<<< HEAD\n{text}=======\n>>>>>>> b\n"), "merge conflict");
    }
}

#[test]
fn a_fix_leaves_a_file_in_another_encoding_alone() {
    let repository = Repository::new(&[]);
    for (bytes, status, says) in [
        (latin_1("// café\n"), 2, "main.tf is not fixed: a comment in it is not UTF-8"),
        (utf_16("// a\n", u16::to_le_bytes), 1, "UTF-16"),
    ] {
        repository.write("main.tf", &bytes);
        let run = repository.run(&[crate::fix::ONLY_COMMENTS, "--fix"]);
        assert!(run.status == status && run.stderr.contains(says), "{}", run.stderr);
        assert_eq!(std::fs::read(repository.path("main.tf")).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn a_piped_config_in_another_encoding_is_named() {
    use std::io::Write;

    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"a = \"caf\xe9\"").unwrap();
    drop(writer);
    let repository = Repository::new(&FILES);
    let mut command = repository.command(".", &["--format=json", "--config=/dev/stdin"]);
    Run::of(command.stdin(reader)).assert_error("/dev/stdin:1", "Latin-1");
}
