//! Terragrunt units: their paths, references, inputs and generated files.

use crate::marked::{check, workspace};

const PATHS: &str = "--only=terragrunt_missing_path";
const REFERENCES: &str = "--only=terragrunt_undefined_reference";
const INPUTS: &str = "--only=terragrunt_inputs";
const IN_MODULES: &str = "--only=terraform_undefined_reference";

#[test]
fn an_included_file_searches_from_each_unit_and_a_read_one_from_itself() {
    let run = check(
        &[PATHS, "."],
        r#"
# file: root.hcl
locals {
  tier  = read_terragrunt_config(find_in_parent_folders("rlint-tier.hcl"))
#                                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ no folder above `free/api` has `rlint-tier.hcl`, so the unit in `free/api` cannot run
  teams = read_terragrunt_config("${get_parent_terragrunt_dir()}/org/teams/all.hcl")
}
# file: org/rlint-org.hcl
# file: org/teams/all.hcl
locals { org = find_in_parent_folders("rlint-org.hcl") }
# file: gold/rlint-tier.hcl
# file: gold/api/terragrunt.hcl
include "root" { path = find_in_parent_folders("root.hcl") }
# file: free/api/rlint-tier.hcl
# file: free/api/terragrunt.hcl
include "root" { path = "../../root.hcl" }
"#,
    );
    assert!(run.stdout.contains("the unit in `free/api`"), "{}", run.stdout);
}

#[test]
fn path_functions_give_what_terragrunt_gives() {
    for (call, result) in [
        ("path_relative_to_include()", "../live/api"),
        ("path_relative_from_include()", "../../common"),
        ("get_path_to_repo_root()", "../.."),
        ("get_path_from_repo_root()", "live/api"),
        ("trimprefix(get_terragrunt_dir(), get_repo_root())", "/live/api"),
        ("basename(get_original_terragrunt_dir())", "api"),
        ("basename(get_parent_terragrunt_dir())", "common"),
        ("file(\"beside.txt\")", "here\\n"),
    ] {
        check(
            &[PATHS, "."],
            &format!(
                r#"
# file: common/beside.txt
here
# file: common/base.hcl
terraform {{
  source = (
#          ^ there is no module at `live/api/absent`
    {call} == "{result}" ? "./absent" : "."
  )
}}
# file: live/api/terragrunt.hcl
include "base" {{ path = "../../common/base.hcl" }}
"#
            ),
        );
    }
}

#[test]
fn only_the_paths_that_count_must_exist() {
    check(
        &[PATHS, "."],
        r#"
# file: base.hcl
terraform { source = "../overridden" }
dependencies { paths = [abspath("sub")] }
dependency "db" { config_path = "../overridden" }
# file: api/sub/README.md
# file: docs/README.md
# file: api/terragrunt.hcl
include "base" { path = "../base.hcl" }
terraform { source = "tfr:///acme/api/aws?version=1.0.0" }
dependency "db" { config_path = "../docs" }
#                               ^^^^^^^^^ there is no unit at `docs`, so the unit in `api` cannot run
dependency "stack" { config_path = "../.terragrunt-stack/net" }
dependency "maybe" {
  config_path = "../absent"
  enabled     = get_env("ON") == "1"
}
dependencies { paths = ["../docs", "/outside/the/repository"] }
locals {
  a = fileexists("extra.hcl") ? read_terragrunt_config("extra.hcl") : null
  b = true ? read_terragrunt_config("extra.hcl") : null
#            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ there is no file `api/extra.hcl` to read, so the unit in `api` cannot run
  c = read_terragrunt_config("extra.hcl", {})
}
"#,
    );
}

#[test]
fn a_parent_file_is_no_unit_even_if_its_units_are_outside_the_run() {
    check(
        &[PATHS],
        r#"
# file: terragrunt.hcl
locals { tier = find_in_parent_folders("rlint-tier.hcl") }
# file: gold/api/terragrunt.hcl
include { path = find_in_parent_folders() }
"#,
    );
}

#[test]
fn what_a_stack_copies_is_a_template() {
    check(
        &[PATHS, REFERENCES, "catalog"],
        r#"
# file: live/terragrunt.stack.hcl
unit "api" { source = "${get_repo_root()}/catalog//api?ref=v1" }
# file: catalog/api/terragrunt.hcl
dependencies { paths = ["../net"] }
inputs = { id = dependency.added_by_the_stack.outputs.id }
# file: catalog/web/terragrunt.hcl
dependencies { paths = ["../net"] }
#                       ^^^^^^^^ there is no unit at `catalog/net`
"#,
    );
}

#[test]
fn references_reach_merged_blocks_and_exposed_files() {
    check(
        &[REFERENCES, "api"],
        r#"
# file: shown.hcl
locals { team = "a" }
feature "beta" { default = false }
inputs = {
  own     = dependency.db.outputs.port
  guarded = get_env("X") == "" ? dependency.cache.outputs.id : null
}
# file: read.hcl
locals { team = "b" }
# file: apart.hcl
dependency "queue" { config_path = "../db" }
# file: db/terragrunt.hcl
generate "more" {
  path      = "more.tf"
  if_exists = "overwrite"
  contents  = "output \"port\" { value = 1 }"
}
# file: db/main.tf
output "host" { value = "h" }
# file: api/terragrunt.hcl
include "shown" {
  path   = "../shown.hcl"
  expose = true
}
include "apart" {
  path           = "../apart.hcl"
  merge_strategy = "no_merge"
}
dependency "db" {
  config_path  = "../db"
  mock_outputs = { user = "u" }
}
locals { shown = read_terragrunt_config("../read.hcl").locals }
inputs = {
  a = [include.shown.locals.team, local.shown.team, feature.beta.value, try(var.x, 1)]
  b = [dependency.db.outputs.host, dependency.db.outputs.user, [for var in [] : var.x]]
  c = include.shown.locals.teem
#     ^^^^^^^^^^^^^^^^^^^^^^^^^ `shown.hcl` has no local `teem`; did you mean `team`?
  d = local.shown["teem"]
#     ^^^^^^^^^^^^^^^^^^^ `read.hcl` has no local `teem`
  e = include.apart.inputs
#     ^^^^^^^^^^^^^^^^^^^^ `include.apart` reads an include that is not exposed; set `expose = true` in its block
  f = dependency.queue.outputs.host
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `dependency.queue` is not declared; add a `dependency` block
  g = dependency.db.outputs.hots
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^ the module in `db` has no output `hots`; did you mean `host`?
  h = local.team
#     ^^^^^^^^^^ `local.team` is not declared; declare it in this file's `locals`
}
"#,
    );
}

#[test]
fn a_misspelling_in_an_included_file_is_one_finding() {
    check(
        &[REFERENCES, "."],
        r#"
# file: root.hcl
inputs = { tier = read_terragrunt_config("tier.hcl").locals.nmae }
#                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `a/tier.hcl` has no local `nmae`
# file: a/tier.hcl
locals { name = "a" }
# file: a/terragrunt.hcl
include { path = "../root.hcl" }
# file: b/tier.hcl
locals { name = "b" }
# file: b/terragrunt.hcl
include { path = "../root.hcl" }
"#,
    );
}

#[test]
fn an_unknown_include_may_declare_and_set_anything() {
    check(
        &[REFERENCES, INPUTS, PATHS],
        r#"
# file: terragrunt.hcl
include "base" { path = get_env("BASE") }
inputs = {
  id   = dependency.net.outputs.id
  zone = local.zone
#        ^^^^^^^^^^ `local.zone` is not declared
}
# file: main.tf
"#,
    );
}

#[test]
fn files_that_read_each_other_end() {
    check(
        &[REFERENCES, PATHS],
        r#"
# file: terragrunt.hcl
include "self" { path = read_terragrunt_config("terragrunt.hcl").locals.a }
locals {
  a = local.b
  b = [local.a, read_terragrunt_config("other.hcl").locals.c]
}
# file: other.hcl
locals { c = read_terragrunt_config(".") }
"#,
    );
}

#[test]
fn inputs_meet_the_variables_of_the_source_and_of_the_files_beside_the_unit() {
    check(
        &[INPUTS, IN_MODULES, "."],
        r#"
# file: modules/api/main.tf
variable "size" { default = 1 }
output "tier" { value = var.tier }
# file: live/extra.tf
variable "tier" {}
output "size" { value = var.size }
# file: live/terragrunt.hcl
terraform { source = "../modules//api" }
inputs = merge(read_terragrunt_config("none.hcl", { team = 1 }), {
  size = 2
  tier = "gold"
  sise = 3
# ^^^^ the module in `modules/api` has no variable `sise`; did you mean `size`?
})
"#,
    );
}

const GENERATING: &str = r#"
# file: live/terragrunt.hcl
terraform { source = "../module" }
generate "names" {
  path      = "names.tf"
  if_exists = "overwrite"
  contents  = "locals { prefix = local.base }"
}
generate "skipped" {
  path      = "main.tf"
  if_exists = "skip"
  contents  = "locals { suffix = 1 }"
}
# file: module/main.tf
locals { base = "b" }
output "a" { value = local.prefix }
output "b" { value = local.suffix }
#                    ^^^^^^^^^^^^ `local.suffix` is not declared
"#;

#[test]
fn generated_files_count_whether_or_not_the_unit_is_in_the_run() {
    check(&[IN_MODULES, "."], GENERATING);
    check(&[IN_MODULES, "module"], GENERATING);
}

#[test]
fn a_fix_keeps_what_generated_code_may_read() {
    let repository = workspace(
        r#"
# file: terragrunt.hcl
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"aws\" { region = local.region }"
}
# file: main.tf
locals { region = "eu-west-1" }
"#,
    );
    let run = repository.lint(&["--only=terraform_unused_declarations", "--fix"]);
    assert_eq!(run.places(), ["main.tf:1"]);
    assert!(repository.read("main.tf").contains("region"));
}

#[test]
fn units_are_read_only_for_strict_rules() {
    let repository = workspace("# broken\n# file: api/terragrunt.hcl\ninputs = = 1\n");
    for args in [&["."][..], &["--recursive"], &["--chdir=api"]] {
        let run = repository.lint(args);
        assert_eq!((run.status, run.places()), (0, vec![]));
        assert!(run.stderr.contains("no Terraform file"), "{}", run.stderr);
    }
    let strict = repository.lint(&["--strict", "."]);
    strict.assert_error("api/terragrunt.hcl:1", "expression");
    repository.write("api/.tflint.hcl", "rule \"terragrunt_inputs\" { enabled = true }");
    assert_eq!(repository.lint(&["."]).status, 1);
    repository.write("rlint.toml", "exclude = [\"api/**\"]");
    assert_eq!(repository.lint(&["."]).status, 0);
}

#[test]
fn nothing_outside_the_repository_is_read() {
    let repository = workspace(
        r#"
# broken
# file: private.hcl
not hcl at all
# file: inner/.git/HEAD
# file: inner/terragrunt.hcl
include "a" { path = "../private.hcl" }
locals { b = read_terragrunt_config(find_in_parent_folders("private.hcl")) }
"#,
    );
    let run = repository.lint_in("inner", &["--strict"]);
    assert_eq!((run.status, run.places()), (0, vec![]));
}

#[test]
fn a_file_that_is_read_outside_locals_sees_its_readers_features() {
    check(
        &[REFERENCES, "."],
        r#"
# file: late.hcl
locals { deeper = read_terragrunt_config("deeper.hcl") }
inputs = {
  a = feature.beta.value
  b = feature.absent.value
#     ^^^^^^^^^^^^^^^^^^^^ `feature.absent` is not declared
  c = dependency.db.outputs.id
#     ^^^^^^^^^^^^^^^^^^^^^^^^ `dependency.db` is not declared
}
# file: deeper.hcl
inputs = { a = feature.beta.value }
# file: early.hcl
inputs = { a = feature.beta.value }
#              ^^^^^^^^^^^^^^^^^^ `feature.beta` is not declared
# file: app/terragrunt.hcl
feature "beta" { default = true }
dependency "db" { config_path = "../db" }
locals { early = read_terragrunt_config("../early.hcl") }
inputs = read_terragrunt_config("../late.hcl").inputs
"#,
    );
}

#[test]
fn the_source_of_a_stacks_unit_is_evaluated_as_far_as_it_is_known() {
    check(
        &[PATHS, "."],
        r#"
# file: live/names.hcl
locals { queue = "queue" }
# file: live/terragrunt.stack.hcl
locals {
  base  = "${get_repo_root()}/catalog"
  names = read_terragrunt_config("names.hcl").locals
  cache = "cache"
}
unit "db" { source = join("/", [local.base, lower("DB")]) }
unit "queue" { source = "../catalog/${local.names.queue}" }
unit "cache" { source = "${get_env("BASE")}/${local.cache}-v${2}?ref=${values.ref}" }
# file: catalog/db/terragrunt.hcl
dependencies { paths = ["../net"] }
# file: catalog/queue/terragrunt.hcl
dependencies { paths = ["../net"] }
# file: catalog/cache-v2/terragrunt.hcl
dependencies { paths = ["../net"] }
# file: other/db/terragrunt.hcl
dependencies { paths = ["../net"] }
#                       ^^^^^^^^ there is no unit at `other/net`
"#,
    );
}

#[test]
fn exclude_from_copy_keeps_files_out_of_the_module() {
    let rules = [IN_MODULES, "--only=terraform_duplicate_declaration", "."];
    for (source, patterns, expected) in [
        ("../m", r#"["beside.tf", "./old*"]"#, &["m/main.tf:2"][..]),
        ("../m", r#"["**/{beside,old}.tf"]"#, &["m/main.tf:2"]),
        ("..//m", r#"["beside.tf", "m/old.tf"]"#, &["m/main.tf:2"]),
        ("..//m", r#"["beside.tf", "old.tf"]"#, &[]),
        ("../m", r#"["b?side.tf"]"#, &["m/main.tf:1"]),
        ("../m", r#"[get_env("SKIP")]"#, &[]),
    ] {
        let repository = workspace(&format!(
            r#"
# file: app/terragrunt.hcl
terraform {{
  source            = "{source}"
  exclude_from_copy = {patterns}
}}
# file: app/beside.tf
output "a" {{ value = 2 }}
# file: m/main.tf
output "a" {{ value = 1 }}
output "b" {{ value = local.old }}
# file: m/old.tf
locals {{ old = 1 }}
"#
        ));
        assert_eq!(repository.lint(&rules).places(), expected, "{source} {patterns}");
    }
}

#[test]
fn only_an_exclusion_from_planning_and_applying_keeps_a_unit_from_its_state() {
    for (actions, has_state) in [
        (r#"["destroy"]"#, true),
        (r#"["plan", "output"]"#, true),
        ("[]", true),
        (r#"["PLAN", "apply"]"#, false),
        (r#"["all"]"#, false),
        (r#"["all_except_output"]"#, false),
        (r#"[get_env("ACTION")]"#, false),
    ] {
        let repository = workspace(&format!(
            r#"
# file: root.hcl
exclude {{
  if      = true
  actions = {actions}
}}
remote_state {{
  backend = "s3"
  config  = {{ bucket = "b", key = "same" }}
}}
# file: a/terragrunt.hcl
include {{ path = "../root.hcl" }}
# file: b/terragrunt.hcl
include {{ path = "../root.hcl" }}
"#
        ));
        let run = repository.lint(&["--only=terraform_duplicate_backend_key", "."]);
        assert_eq!(!run.places().is_empty(), has_state, "{actions}");
    }
}

#[test]
fn units_share_only_the_values_that_do_not_depend_on_them() {
    let run = check(
        &[PATHS, "."],
        r#"
# file: root.hcl
locals {
  rows   = { a = lower("APP"), b = "absent", c = get_env("C") }
  name   = basename(get_terragrunt_dir())
  module = local.rows[local.name]
}
terraform { source = "../${local.module}" }
#                    ^^^^^^^^^^^^^^^^^^^^ there is no module at `absent`, so the unit in `b` cannot run
# file: app/main.tf
# file: a/terragrunt.hcl
include { path = "../root.hcl" }
# file: b/terragrunt.hcl
include { path = "../root.hcl" }
# file: c/terragrunt.hcl
include { path = "../root.hcl" }
"#,
    );
    assert!(run.stdout.contains("`absent`, so the unit in `b`"), "{}", run.stdout);
}

#[test]
fn what_a_unit_lacks_is_named_with_advice() {
    check(
        &[PATHS, REFERENCES, INPUTS, "."],
        r#"
# file: a/terragrunt.hcl
include { path = "../absent.hcl" }
#                ^^^^^^^^^^^^^^^ there is no file to include at `absent.hcl`
# file: b/terragrunt.hcl
locals {
  a = var.region
#     ^^^^^^^^^^ Terragrunt has no `var.region`; use a local, or `get_env`
  b = include.root.locals
#     ^^^^^^^^^^^^^^^^^^^ `include.root` is not declared; add an `include` block
}
# file: c/main.tf
# file: c/terragrunt.hcl
inputs = { zone = 1 }
#          ^^^^ has no variable `zone`; declare it or remove the input
"#,
    );
}

#[test]
fn a_duplicate_of_generated_text_is_reported_in_the_written_file() {
    check(
        &["--only=terraform_duplicate_declaration", "."],
        r#"
# file: terragrunt.hcl
generate "zone" {
  path      = "zone.tf"
  if_exists = "overwrite"
  contents  = "variable \"zone\" {}"
}
# file: main.tf
variable "zone" {}
#^^^^^^^^^^^^^^ is already declared in zone.tf, which Terragrunt generates
"#,
    );
}
