//! A file that several modules share through links.

use crate::repository::{ONLY_TYPED, Repository};

const UNUSED: &str = "--only=terraform_unused_declarations";

/// The modules `a`, `b` and `c` share a file that lies in `a`.
fn sharing(shared: &str, of_b: &str) -> Repository {
    let repository =
        Repository::broken(&[("a/shared.tf", shared), ("b/main.tf", of_b), ("c/main.tf", "")]);
    repository.link("b/shared.tf", "../a/shared.tf");
    repository.link("c/linked.tf", "../a/shared.tf");
    repository
}

#[test]
fn a_declaration_is_unused_only_if_no_module_uses_it_whichever_is_linted() {
    let repository =
        sharing("variable \"x\" {}\nvariable \"y\" {}", "output \"x\" { value = var.x }");
    for path in [".", "a", "b", "c/main.tf"] {
        assert_eq!(
            repository.lint(&[path, UNUSED, "--strict"]).places(),
            ["a/shared.tf:2"],
            "{path}"
        );
    }
    assert_eq!(repository.lint(&[".", UNUSED]).places().len(), 5);

    repository.write("b/broken.tf", "a = =");
    assert_eq!(repository.lint(&["c", UNUSED, "--strict"]).places(), [""; 0]);
}

#[test]
fn so_is_a_required_provider() {
    let shared = "terraform {\nrequired_providers {\nnull = {}\nrandom = {}\n}\n}";
    let repository = sharing(shared, "resource \"null_resource\" \"a\" {}");
    let run = repository.lint(&[".", "--strict", "--only=terraform_unused_required_providers"]);
    assert_eq!(run.places(), ["a/shared.tf:4"]);
}

#[test]
fn each_finding_and_error_is_given_once() {
    let repository = sharing("// a\nvariable \"x\" {}\n", "");
    let comments = "--only=terraform_comment_syntax";
    let run = repository.lint(&[".", "--strict", ONLY_TYPED, comments, "--fix"]);
    assert_eq!(run.places(), ["a/shared.tf:1", "a/shared.tf:2"]);
    assert_eq!(run.json()["issues"][0]["fixed"], true);
    assert_eq!(repository.read("a/shared.tf"), "# a\nvariable \"x\" {}\n");

    repository.run(&["b", "--strict", ONLY_TYPED, "--write-baseline=known.json"]);
    assert_eq!(repository.lint(&[".", "--strict", ONLY_TYPED, "--baseline=known.json"]).status, 0);

    repository.write("a/shared.tf", "a = =");
    repository.lint(&[".", "--strict", ONLY_TYPED]).assert_error("a/shared.tf:1", "");
}
