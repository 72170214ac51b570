//! Which values in a syntax tree are secret.

use hcl::{Attribute, Block, Body, Edit, Expr, ExprKind, File, Patch};
use rustc_hash::FxHashSet;
use terraform::eval::Variable;
use terraform::{Kind, Module};

use super::MASK;
use super::lines::{login_in_url, may_hold_secret};
use super::names::{Setting, may_name_connection_credential, may_name_credential};

/// A value that must not be shown.
pub struct Secret<'a> {
    pub name: &'a str,
    pub value: Expr<'a>,
    /// Whether its name and place leave no doubt that it is meant as a credential.
    pub is_certain: bool,
}

impl<'a> Secret<'a> {
    /// The strings and numbers that are written in it.
    pub(super) fn literals(&self) -> impl Iterator<Item = Expr<'a>> + use<'a> {
        let whole = self.value;
        whole.descendants().filter(move |&expr| {
            // An index, as in `config[0].token`, is part of a name.
            let is_index =
                matches!(expr.parent().map(Expr::kind), Some(ExprKind::Index { key, .. }) if key == expr);
            match expr.kind() {
                _ if is_index => false,
                ExprKind::String(text) => !text.is_empty(),
                ExprKind::Variable(_) => expr == whole,
                kind => matches!(kind, ExprKind::Number(_)),
            }
        })
    }

    /// The strings that are its value, or elements of that.
    pub(crate) fn whole_texts(&self) -> Vec<&'a str> {
        let (mut texts, mut pending) = (Vec::new(), vec![self.value]);
        while let Some(expr) = pending.pop() {
            match expr.kind() {
                ExprKind::String(text) if !text.is_empty() => texts.push(text),
                ExprKind::Parens(inner) => pending.push(inner),
                ExprKind::Tuple(items) => pending.extend(items.iter()),
                ExprKind::Object(items) => pending.extend(items.iter().map(|item| item.value)),
                _ => {}
            }
        }
        texts
    }
}

/// The secrets in a module's file, a file of values, a Terragrunt file or a config.
pub fn in_file(file: &File) -> Vec<Secret<'_>> {
    /// Kept with the file, which every Terragrunt unit of a repository may read.
    struct Found(Vec<(Box<str>, u32, bool)>);

    let Found(found) = file.derived(|file| {
        let secrets = in_blocks(file, file.body().blocks()).into_iter();
        Found(secrets.map(|it| (it.name.into(), it.value.index(), it.is_certain)).collect())
    });
    (found.iter())
        .map(|(name, value, is_certain)| Secret {
            name,
            value: file.expression_at(*value),
            is_certain: *is_certain,
        })
        .collect()
}

/// Those in some of its top-level blocks, and in its top-level arguments.
pub(super) fn in_blocks<'a>(
    file: &'a File,
    blocks: impl Iterator<Item = Block<'a>>,
) -> Vec<Secret<'a>> {
    let mut search = Search { found: Vec::new(), top: None };
    search.arguments(file.body(), Setting::Plain);
    for block in blocks {
        search.top = Some(block);
        search.block(block, None, Setting::Plain);
    }
    search.found
}

/// Whether the argument `name`, at any depth of the top-level block `top`, is kept even from the
/// plugins. They may judge other secrets, such as a password's length, and what they say is masked.
pub fn is_withheld_from_plugins(top: &terraform::Block, name: &str) -> bool {
    is_withheld(top.kind(), name, |flag| top.attribute(flag))
}

/// Whether a message must not show the value of that argument.
pub fn may_be_secret(top: &terraform::Block, name: &str) -> bool {
    may_name_credential(name) || name.ends_with(WRITE_ONLY) || is_withheld_from_plugins(top, name)
}

fn is_withheld<'a>(
    top_kind: &str,
    name: &str,
    argument: impl Fn(&str) -> Option<Attribute<'a>>,
) -> bool {
    match top_kind {
        "provider" | "terraform" | "remote_state" => may_name_connection_credential(name),
        "variable" => {
            let is_set = |flag| argument(flag).is_some_and(|flag| flag.value().source() != "false");
            name == "default" && (is_set("sensitive") || is_set("ephemeral"))
        }
        // Those of a tflint config, which are written as `name=value`.
        "config" => name == "variables",
        _ => false,
    }
}

struct Search<'a> {
    found: Vec<Secret<'a>>,
    top: Option<Block<'a>>,
}

impl<'a> Search<'a> {
    fn block(&mut self, block: Block<'a>, parent: Option<&str>, outer: Setting) {
        if let (None, "variable", Some(name)) = (parent, block.kind(), block.label(0))
            && let Some(default) = block.body().attribute("default")
        {
            self.named(name, default.value(), outer, true);
        }
        let setting = outer.inside(block, parent);
        self.arguments(block.body(), setting);
        for nested in block.body().blocks() {
            self.block(nested, Some(block.kind()), setting);
        }
    }

    fn arguments(&mut self, body: Body<'a>, setting: Setting) {
        for attribute in body.attributes() {
            let (name, value) = (attribute.name(), attribute.value());
            let is_real = name != "mock_outputs";
            self.entry(name, value, setting, is_real);
            if name.ends_with(WRITE_ONLY) {
                self.found.push(Secret { name, value, is_certain: false });
            }
            for expr in value.descendants() {
                if let ExprKind::Object(items) = expr.kind() {
                    for item in items.iter() {
                        if let Some(key) = item.key.as_str() {
                            self.entry(key, item.value, setting, is_real);
                        }
                    }
                }
            }
        }
    }

    /// An argument, or an item of an object, which in JSON may be a nested block's argument.
    fn entry(&mut self, name: &'a str, value: Expr<'a>, setting: Setting, is_real: bool) {
        let is_withheld =
            |top: Block<'a>| is_withheld(top.kind(), name, |flag| top.body().attribute(flag));
        if !self.named(name, value, setting, is_real) && self.top.is_some_and(is_withheld) {
            self.found.push(Secret { name, value, is_certain: false });
        }
    }

    /// Adds text that is written for the name of a credential, and says whether it did.
    fn named(&mut self, name: &'a str, value: Expr<'a>, setting: Setting, is_real: bool) -> bool {
        if !may_name_credential(name) {
            return false;
        }
        let value = value.without_parens();
        // A bare word is likely a password that lacks its quotes.
        let is_text = matches!(
            value.kind(),
            ExprKind::String(_) | ExprKind::Template(_) | ExprKind::Variable(_)
        );
        if is_text {
            let is_certain = is_real && setting.names_credential(name);
            self.found.push(Secret { name, value, is_certain });
        }
        is_text
    }
}

/// The end of the name of an argument that providers take only for secrets.
const WRITE_ONLY: &str = "_wo";

/// The sensitive or ephemeral variables that overrides spread over several files, so that the file
/// with the default may not show it.
pub fn split_variables(module: &Module) -> Vec<String> {
    let is_split = |block: &&terraform::Block| {
        block.layers().nth(1).is_some() && !Variable(block).marks().is_empty()
    };
    module.blocks(Kind::Variable).iter().filter(is_split).map(|it| it.name().to_owned()).collect()
}

/// Whether `block` is a part of one of those `variables`.
pub(crate) fn is_split_variable(block: Block, variables: &[String]) -> bool {
    block.kind() == "variable" && variables.iter().any(|name| block.label(0) == Some(name))
}

/// The texts of two versions of a file without their secrets. Lines keep their numbers.
pub fn masked_text(versions: [&File; 2], split_variables: &[String]) -> [String; 2] {
    let arguments = |file| {
        let blocks = File::body(file).blocks();
        blocks.flat_map(|top| top.body().attributes().map(move |it| (top.label(0), it)))
    };
    // An argument that gets a write-only twin in one version is a secret in the other too.
    let has_twin: FxHashSet<_> = (versions.into_iter().flat_map(arguments))
        .filter_map(|(type_name, it)| Some((type_name, it.name().strip_suffix(WRITE_ONLY)?)))
        .collect();
    versions.map(|file| {
        let twins = arguments(file)
            .filter(|(type_name, it)| has_twin.contains(&(*type_name, it.name())))
            .map(|(_, it)| Secret { name: it.name(), value: it.value(), is_certain: false });
        let split = file.body().blocks().filter(|it| is_split_variable(*it, split_variables));
        let defaults = split.filter_map(|variable| variable.body().attribute("default"));
        let defaults =
            defaults.map(|it| Secret { name: it.name(), value: it.value(), is_certain: false });
        let literals = in_file(file)
            .into_iter()
            .chain(twins)
            .chain(defaults)
            .flat_map(|secret| secret.literals());
        let logins = file.expressions().filter(|it| it.as_str().is_some_and(login_in_url));
        let comments =
            file.comments().filter(|it| login_in_url(it.text) || may_hold_secret(it.text));
        let spans = literals.chain(logins).map(Expr::span).chain(comments.map(|it| it.span));
        let edits = spans.map(|span| {
            let line_ends = "\n".repeat(file.text()[span].matches('\n').count());
            Edit::replace(span, format!("{MASK}{line_ends}"))
        });
        edits.collect::<Patch>().apply(file.text())
    })
}
