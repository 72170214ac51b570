use std::hash::Hash;

use hcl::Location;
use rustc_hash::FxHashMap;
use terraform::is_override;

use crate::prelude::*;

rule! {
    /// Finds what a module declares twice.
    ///
    /// Terraform refuses a repeated address, local value, import or provider configuration, and a second
    /// backend or `required_providers` block. The finding sits at the later one, in order of file
    /// name. Override files may repeat anything.
    ///
    /// ```hcl,bad
    /// provider "aws" { region = "eu-west-1" }
    /// provider "aws" { region = "us-east-2" }
    /// ```
    ///
    /// ```hcl,good
    /// provider "aws" { region = "eu-west-1" }
    ///
    /// provider "aws" {
    ///   alias  = "standby"
    ///   region = "us-east-2"
    /// }
    /// ```
    name: "terraform_duplicate_declaration",
    severity: Error,
    preset: Strict,
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    let typed = [Kind::Resource, Kind::Ephemeral, Kind::Action].map(|kind| module.blocks(kind));
    let typed = (typed.into_iter().flatten().chain(module.data_sources()))
        .map(|it| ((it.kind(), it.type_name(), it.name()), it.header()));
    report_repeats(ctx, typed, |(kind, ty, name)| format!("{kind} `{ty}.{name}`"));

    let named = [Kind::Module, Kind::Variable, Kind::Output, Kind::Check];
    let named = (named.into_iter().flat_map(|kind| module.blocks(kind)))
        .map(|it| ((it.kind(), it.name()), it.header()));
    let locals = (module.written_locals()).map(|it| (("local value", it.name()), it.location()));
    report_repeats(ctx, named.chain(locals), |(kind, name)| format!("{kind} `{name}`"));

    let providers = (module.blocks(Kind::Provider).iter())
        .filter(|it| it.has("alias") == it.defined_provider().alias.is_some())
        .map(|it| (it.defined_provider(), it.header()));
    report_repeats(ctx, providers, |provider| format!("provider `{provider}`"));

    let imports = (module.blocks(Kind::Import).iter())
        .filter(|it| !it.has("for_each"))
        .filter_map(|it| Some((it.attribute("to")?.value().source(), it.header())));
    report_repeats(ctx, imports, |to| format!("an import to `{to}`"));

    let settings = (module.settings().blocks.iter()).flat_map(|it| it.body().blocks());
    let settings = settings.filter_map(|it| match it.kind() {
        "backend" | "cloud" => Some(("a backend", it.header())),
        "required_providers" => Some(("`required_providers`", it.header())),
        _ => None,
    });
    report_repeats(ctx, settings, str::to_owned);
}

fn report_repeats<'a, Key: Copy + Eq + Hash>(
    ctx: &mut Context<'a>,
    declarations: impl Iterator<Item = (Key, Location<'a>)>,
    describe: impl Fn(Key) -> String,
) {
    let module = ctx.module;
    // A generated file cannot be mended, so its declaration counts as the first.
    let order = |at: Location<'a>| (!module.is_generated(at.file), at.file.name(), at.span);
    let mut firsts = FxHashMap::default();
    let mut repeats = Vec::new();
    for (key, at) in declarations.filter(|(_, at)| !is_override(at.file.name())) {
        let keep_earlier = |first: &mut Location<'a>| match order(at) < order(*first) {
            true => repeats.push((key, std::mem::replace(first, at))),
            false => repeats.push((key, at)),
        };
        firsts.entry(key).and_modify(keep_earlier).or_insert(at);
    }
    for (key, at) in repeats {
        let first = firsts[&key];
        let file = first.file.name().rsplit(std::path::is_separator).next();
        let file = file.unwrap_or_default();
        let place = match module.is_generated(first.file) {
            true => format!("in {file}, which Terragrunt generates"),
            false => format!("at {file}:{}", first.start().line),
        };
        ctx.report(at, format!("{} is already declared {place}", describe(key)));
    }
}

#[test]
fn the_later_by_file_name() {
    check_rule(
        &RULE,
        r#"
data "x" "a" {}
#^^^^^^^^^^^
resource "x" "a" {}
locals { a = 1 }
#        ^^^^^
provider "x" { alias = "a" }
import { to = x.a }
import { to = x.a }
#^^^^^
terraform {
  cloud {}
# ^^^^^
}
# file: a.tf.json
{ "locals": { "a": 2 }, "provider": { "x": {} }, "terraform": { "backend": { "s3": {} } } }
# file: b.tf
check "a" {
  data "x" "a" {}
}
# file: override.tf
locals { a = 3 }
resource "x" "a" {}
terraform {
  backend "local" {}
}"#,
    )
    .says(&["data `x.a` is already declared at b.tf:2"]);
}
