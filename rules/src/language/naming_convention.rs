use std::collections::BTreeMap;

use hcl::Location;
use serde::Deserialize;
use terraform::functions::go_regex;

use crate::prelude::*;

rule! {
    /// Finds names that do not follow a convention, by default `snake_case`.
    ///
    /// It checks resources, data sources, module calls, variables, outputs, locals and checks.
    ///
    /// ```hcl,bad
    /// variable "zoneName" {}
    /// ```
    ///
    /// ```hcl,good
    /// variable "zone_name" {}
    /// ```
    ///
    /// | option | default | meaning |
    /// |---|---|---|
    /// | `format` | `"snake_case"` | also `"mixed_snake_case"` (capitals allowed), `"none"`, or a key of `custom_formats` |
    /// | `custom` | | a regular expression in RE2 syntax, not anchored; it overrides `format` |
    /// | `custom_formats` | | a map of `{ regex, description }` |
    ///
    /// A block named `resource`, `data`, `module`, `variable`, `output`, `locals` or `check` sets
    /// `format` or `custom` for that kind alone:
    ///
    /// ```hcl
    /// rule "terraform_naming_convention" {
    ///   enabled = true
    ///   module { custom = "^[a-z-]+$" }
    /// }
    /// ```
    name: "terraform_naming_convention",
    severity: Notice,
    preset: All,
    needs: { quotes_only_names: true },
    options: Conventions,
}

fn check(ctx: &mut Context, conventions: &Conventions) {
    let module = ctx.module;
    let kinds = [Kind::Resource, Kind::Module, Kind::Variable, Kind::Output, Kind::Check];
    for block in kinds.into_iter().flat_map(|kind| module.blocks(kind)).chain(module.data_sources())
    {
        check_name(ctx, &conventions.0[block.kind()], block.name(), block.header());
    }
    for local in module.locals() {
        check_name(ctx, &conventions.0["locals"], local.name(), local.location());
    }
}

fn check_name<'a>(ctx: &mut Context<'a>, convention: &Convention, name: &str, at: Location<'a>) {
    let wanted = match convention {
        Convention::SnakeCase if !is_snake_case(name) => "snake_case",
        Convention::MixedSnakeCase if !is_snake_case(&name.to_ascii_lowercase()) => {
            "mixed_snake_case"
        }
        Convention::Custom { pattern, description } if pattern.is_match(name) == Some(false) => {
            description
        }
        _ => return,
    };
    ctx.report(at, format!("rename `{name}` to follow the convention: {wanted}"));
}

fn is_snake_case(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        && !name.ends_with('_')
        && !name.contains("__")
}

enum Convention {
    Any,
    SnakeCase,
    MixedSnakeCase,
    Custom { pattern: Box<go_regex::Pattern>, description: String },
}

/// The convention for each kind of name.
#[derive(Deserialize)]
#[serde(try_from = "Options")]
struct Conventions(BTreeMap<&'static str, Convention>);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    format: String,
    custom: String,
    custom_formats: BTreeMap<String, CustomFormat>,
    resource: Choice,
    data: Choice,
    module: Choice,
    variable: Choice,
    output: Choice,
    locals: Choice,
    check: Choice,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Choice {
    format: String,
    custom: String,
}

#[derive(Deserialize)]
struct CustomFormat {
    regex: String,
    description: String,
}

impl TryFrom<Options> for Conventions {
    type Error = String;

    fn try_from(options: Options) -> Result<Self, String> {
        let choices = [
            ("resource", &options.resource),
            ("data", &options.data),
            ("module", &options.module),
            ("variable", &options.variable),
            ("output", &options.output),
            ("locals", &options.locals),
            ("check", &options.check),
        ];
        let conventions = choices.into_iter().map(|(kind, choice)| {
            let convention = match (&*choice.format, &*choice.custom) {
                ("", "") => options.convention(&options.format, &options.custom),
                (format, custom) => options.convention(format, custom),
            };
            Ok((kind, convention?))
        });
        conventions.collect::<Result<_, _>>().map(Self)
    }
}

impl Options {
    fn convention(&self, format: &str, custom: &str) -> Result<Convention, String> {
        let compile = |regex: &str, description: &str| match go_regex::compile(regex) {
            Ok(pattern) => Ok(Convention::Custom {
                pattern: Box::new(pattern),
                description: description.to_owned(),
            }),
            Err(error) => Err(format!("{regex:?} is not a usable regular expression: {error}")),
        };
        match (format.to_lowercase().as_str(), self.custom_formats.get(format)) {
            _ if !custom.is_empty() => compile(custom, custom),
            ("none", _) => Ok(Convention::Any),
            ("" | "snake_case", _) => Ok(Convention::SnakeCase),
            ("mixed_snake_case", _) => Ok(Convention::MixedSnakeCase),
            (_, Some(CustomFormat { regex, description })) => compile(regex, description),
            _ => Err(format!(
                "unknown format {format:?}; use `snake_case`, `mixed_snake_case`, `none` or a key of `custom_formats`"
            )),
        }
    }
}

#[test]
fn snake_case_by_default() {
    check_rule(
        &RULE,
        r#"
resource "A_b" "c_1" {}
check "up" {
  data "a" "b__c" {}
# ^^^^^^^^^^^^^^^ rename `b__c` to follow the convention: snake_case
}
locals { a_ = 1 }
#        ^^^^^^ rename `a_` to follow the convention: snake_case"#,
    );
}

#[test]
fn a_kind_has_its_own_convention() {
    let options = serde_json::json!({
        "custom": "^x",
        "custom_formats": { "loud": { "regex": "^[A-Z]+$", "description": "capitals" } },
        "output": { "format": "loud" },
        "module": { "format": "mixed_snake_case" },
    });
    check_rule_with(
        &RULE,
        options,
        r#"
variable "x-Y" {}
output "xy" {}
#^^^^^^^^^^ rename `xy` to follow the convention: capitals
output "XY" {}
module "A_b" {}"#,
    );
}

#[test]
fn bad_options_are_named() {
    for (key, value, says) in
        [("format", "camel", "\"camel\""), ("custom", "(", "\"(\""), ("formt", "none", "`formt`")]
    {
        let options = [(key.to_owned(), value.into())].into_iter().collect();
        assert!(RULE.configure(&options).err().unwrap().contains(says));
    }
}
