//! What makes a finding the same as an earlier one.

use super::{KNOWN, NONE, untyped};
use crate::repository::{ONLY_TYPED, Repository};

/// The places that `rule` reports in the `later` files, given a baseline of the `earlier` ones.
#[track_caller]
fn new_in(rule: &str, earlier: &[(&str, &str)], later: &[(&str, &str)]) -> Vec<String> {
    let (repository, only) = (Repository::new(earlier), format!("--only={rule}"));
    repository.accept(&[&only]);
    assert!(repository.read("known.json").contains(rule), "{rule} finds nothing");
    for (name, text) in later {
        repository.write(name, text);
    }
    repository.lint_all(&[&only], KNOWN).places()
}

#[track_caller]
fn new_in_main(rule: &str, earlier: &str, later: &str) -> Vec<String> {
    new_in(rule, &[("main.tf", earlier)], &[("main.tf", later)])
}

#[test]
fn layout_and_line_ends_do_not_matter() {
    let earlier = "output a { value = var.x.0 }\noutput b { value = var.x.0 }";
    let later = "\u{feff}# B\r\noutput \"b\" {\r\n  value = var.y.1\r\n}\r\noutput \"a\" { value = var.x.0 }";
    assert_eq!(new_in_main("terraform_deprecated_index", earlier, later), NONE);
}

#[test]
fn of_findings_with_one_identity_the_last_are_new() {
    let output = |count| format!("output \"a\" {{\nvalue = [\n{}]\n}}", "var.x.0,\n".repeat(count));
    assert_eq!(new_in_main("terraform_deprecated_index", &output(2), &output(3)), ["main.tf:5"]);
}

#[test]
fn another_argument_or_key_is_another_finding() {
    let resource =
        |a, b, c| format!("resource \"t\" \"n\" {{\na = {a}\nm = {{\nb = {b}\nc = {c}\n}}\n}}");
    let (bad, rule) = ("var.x.0", "terraform_deprecated_index");
    assert_eq!(
        new_in_main(rule, &resource(bad, "1", "1"), &resource("1", bad, "1")),
        ["main.tf:4"]
    );
    assert_eq!(
        new_in_main(rule, &resource("1", "1", bad), &resource("1", bad, bad)),
        ["main.tf:4"]
    );
}

#[test]
fn another_missing_name_is_another_finding() {
    let call = ("main.tf", "module \"m\" { source = \"./m\" }");
    let (a, b) = (untyped("a"), untyped("b"));
    let found =
        new_in("terraform_module_arguments", &[call, ("m/main.tf", &a)], &[("m/main.tf", &b)]);
    assert_eq!(found, ["main.tf:1"]);

    let sum = |names| format!("locals {{\n  a = [\n{names}]\n}}");
    let found =
        new_in_main("terraform_undefined_reference", &sum("var.x,\n"), &sum("var.y,\nvar.x,\n"));
    assert_eq!(found, ["main.tf:3"]);

    let integer = |argument| format!("resource \"random_integer\" \"i\" {{ {argument} = 1 }}");
    assert_eq!(
        new_in_main("provider_missing_argument", &integer("min"), &integer("max")),
        ["main.tf:1"]
    );
}

#[test]
fn a_finding_about_a_module_may_move_to_another_file() {
    let (aws, google) = ("resource \"aws_vpc\" \"a\" {}", "resource \"google_x\" \"a\" {}");
    let later = [("z.tf", "resource \"aws_vpc\" \"z\" {}"), ("g.tf", google), ("m/main.tf", aws)];
    let found = new_in("terraform_required_providers", &[("main.tf", aws)], &later);
    assert_eq!(found, ["g.tf:1", "m/main.tf:1"]);

    let later = [("versions.tf", "terraform {}")];
    assert_eq!(new_in("terraform_required_version", &[("main.tf", aws)], &later), NONE);

    let (twice, once) = (untyped("a a"), untyped("a"));
    let later = [("main.tf", &*once), ("z.tf", &once)];
    assert_eq!(new_in("terraform_duplicate_declaration", &[("main.tf", &twice)], &later), NONE);
}

#[test]
fn it_does_not_matter_which_of_several_places_a_rule_picks() {
    for (rule, open, first, second, close) in [
        ("terraform_reference_cycle", "locals {", "a = local.b", "b = local.a", "}"),
        ("terraform_format", "", "locals {\na=1\n}", "output \"b\" {\nvalue=1\n}", ""),
        ("terraform_invalid_block", "resource \"t\" \"n\" {", "count = 1", "for_each = {}", "}"),
        (
            "provider_conflicting_arguments",
            "resource \"local_file\" \"f\" {",
            "content = \"a\"",
            "source = \"b\"",
            "}",
        ),
    ] {
        let [earlier, later] =
            [[first, second], [second, first]].map(|[a, b]| [open, a, b, close].join("\n"));
        assert_eq!(new_in_main(rule, &earlier, &later), NONE, "{rule}");
    }
}

#[test]
fn the_units_that_share_a_file_are_counted_together() {
    let root = ("root.hcl", "terraform { source = \"${get_terragrunt_dir()}/gone\" }");
    let unit = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }";
    let repository =
        Repository::new(&[root, ("a/terragrunt.hcl", unit), ("b/terragrunt.hcl", unit)]);
    let flags = ["--only=terragrunt_missing_path"];
    repository.accept(&flags);
    assert_eq!(repository.lint_all(&flags, KNOWN).status, 0);
    repository.write("c/terragrunt.hcl", unit);
    let run = repository.lint_all(&flags, KNOWN);
    assert_eq!((run.places(), run.status), (vec!["root.hcl:1".to_owned()], 2));
}

#[test]
fn sarif_fingerprints_follow_the_findings_and_tell_repeats_apart() {
    let repository = Repository::new(&[("main.tf", &untyped("a b b"))]);
    let fingerprints = || {
        let log = repository.run(&[ONLY_TYPED, "--format=sarif"]).json();
        let results = log["runs"][0]["results"].as_array().unwrap().iter();
        Vec::from_iter(results.map(|it| it["partialFingerprints"]["rlintIdentity/v1"].to_string()))
    };
    let earlier = fingerprints();
    assert!(earlier[0] != earlier[1] && earlier[1] != earlier[2], "{earlier:?}");
    repository.write("main.tf", format!("\n{}", untyped("b b a")));
    assert_eq!(fingerprints(), [1, 2, 0].map(|index| earlier[index].clone()));
}
