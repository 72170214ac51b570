use std::hash::Hash;

use diagnostic::Label;
use hcl::Location;
use rustc_hash::FxHashMap;
use terraform::{ProviderRef, is_override};

use crate::prelude::*;

rule! {
    /// Finds what a module declares twice.
    ///
    /// Terraform refuses a repeated address, local value or provider configuration, and a second
    /// backend or `required_providers` block. The later one is reported, with files in order of
    /// their names. Override files may repeat anything.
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
    needs: { view: View::Completed },
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    let kinds = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Data);
    let blocks = kinds.flat_map(|kind| module.blocks(kind)).chain(module.data_sources());
    let has_unknown_alias = |block: &Block| {
        block.kind() == "provider" && block.has("alias") && block.defined_provider().alias.is_none()
    };
    let blocks = blocks
        .filter(|block| !has_unknown_alias(block))
        .filter_map(|block| Some((Address::of(block)?, block.header())));
    let locals = module.written_locals().map(|it| (Address::Local(it.name()), it.location()));
    report_repeats(ctx, blocks.chain(locals), describe);

    let settings = (module.settings().blocks.iter()).flat_map(|it| it.body().blocks());
    let settings = settings.filter_map(|it| match it.kind() {
        "backend" | "cloud" => Some(("backend", it.header())),
        "required_providers" => Some(("required_providers", it.header())),
        _ => None,
    });
    let describe = |kind| if kind == "backend" { "a backend".into() } else { format!("`{kind}`") };
    report_repeats(ctx, settings, describe);
}

fn describe(address: Address) -> String {
    match address {
        Address::Variable(name) => format!("variable `{name}`"),
        Address::Local(name) => format!("local value `{name}`"),
        Address::Output(name) => format!("output `{name}`"),
        Address::Call(name) => format!("module `{name}`"),
        Address::Check(name) => format!("check `{name}`"),
        Address::Resource(kind, type_name, name) => {
            format!("{} `{type_name}.{name}`", kind.keyword())
        }
        Address::Provider(name, alias) => format!("provider `{}`", ProviderRef { name, alias }),
    }
}

fn report_repeats<'a, Key: Copy + Eq + Hash + ToString>(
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
        let keep_earlier = |first: &mut Location<'a>| {
            let later = if order(at) < order(*first) { std::mem::replace(first, at) } else { at };
            repeats.push((key, later));
        };
        firsts.entry(key).and_modify(keep_earlier).or_insert(at);
    }
    for (key, at) in repeats {
        let first = firsts[&key];
        let file = first.file.name().rsplit(std::path::is_separator).next();
        let file = file.unwrap_or_default();
        let message = format!("{} is already declared", describe(key));
        let finding = if module.is_generated(first.file) {
            ctx.report(at, format!("{message} in {file}, which Terragrunt generates"))
        } else {
            let finding = ctx.report(at, format!("{message} at {file}:{}", first.start().line));
            finding.labels = Box::new([Label::Earlier(first.into())]);
            finding
        };
        finding.anchored(Anchor::Module).naming(key.to_string());
    }
}

#[test]
fn the_later_by_file_name() {
    check_rule(
        &RULE,
        r#"
data "x" "a" {}
#^^^^^^^^^^^ data `x.a` is already declared at b.tf:2
resource "x" "a" {}
locals { a = 1 }
#        ^^^^^ local value `a` is already declared at a.tf.json:1
provider "x" { alias = "a" }
terraform {
  cloud {}
# ^^^^^ a backend is already declared at a.tf.json:1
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
    );
}
