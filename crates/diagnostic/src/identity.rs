//! What tells a finding from others wherever its lines move.
//!
//! Users store identities in baselines, so what this file gives for a place must not change.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use hcl::{Attribute, Block, Expr, ExprKind, Location, Span};
use terraform::Address;

/// How much of a finding's place belongs to its identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    /// Its file, its block and the argument in that.
    #[default]
    Argument,
    /// For a rule that picks one of several places in a top-level block.
    Block,
    /// For one that picks among the places of a file.
    File,
    /// For one that picks among the places of a module.
    Module,
}

/// With the rule, this is a finding's identity. It holds names, and no value or position.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub anchor: Anchor,
    /// As reports name it.
    pub file: Arc<str>,
    /// Such as `aws_instance.web`, `local.zones` or `terraform`.
    pub block: String,
    /// The path within the block, such as `ebs_block_device.iops`.
    pub argument: String,
    /// What the rule says that it is about, if the place does not tell.
    pub name: String,
}

impl Identity {
    pub fn of_file(file: &Arc<str>) -> Self {
        Self { file: Arc::clone(file), ..Self::default() }
    }

    /// The file, or else the module's folder.
    pub fn path(&self) -> Cow<'_, Path> {
        let file = Path::new(&*self.file);
        if self.anchor == Anchor::Module { files::join(file, "..").into() } else { file.into() }
    }

    /// Fills in the block and the argument, as far as the anchor asks for them.
    pub(crate) fn locate(&mut self, at: Location) {
        // The empty span at the start stands for the whole file.
        if self.anchor >= Anchor::File || at.span == Span::default() {
            return;
        }
        let block = at.file.body().block_at(at.span.start);
        let address = Address::around(at);
        self.block = match (address, block) {
            (Some(address), _) => address.to_string(),
            (None, Some(block)) => name_of(block),
            (None, None) => String::new(),
        };
        if self.anchor == Anchor::Argument {
            // The address of a local value has the argument's name already.
            let named = usize::from(matches!(address, Some(Address::Local(_))));
            self.argument = steps(block, at)[named..].join(".");
        }
    }

    /// The same for a file outside the repository, of which only declared names may be shown.
    pub(crate) fn locate_outside(&mut self, at: Location) {
        self.name.clear();
        if self.anchor < Anchor::File
            && let Some(address) = Address::around(at)
        {
            self.block = address.to_string();
        }
    }
}

/// For a top-level block that declares nothing. A move or an import goes by its target.
fn name_of(block: Block) -> String {
    let mut names = vec![block.kind()];
    names.extend(block.labels().map(|label| label.text));
    if matches!(block.kind(), "import" | "moved" | "removed")
        && let Some(target) = ["to", "from"].iter().find_map(|it| block.body().attribute(it))
    {
        names.extend(names_without_keys(target.value()));
    }
    names.join(".")
}

fn names_without_keys(mut reference: Expr<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    loop {
        match reference.kind() {
            ExprKind::GetAttr { base, name } => {
                names.push(name);
                reference = base;
            }
            ExprKind::Index { base, .. } | ExprKind::Wrapped(base) => reference = base,
            _ => break,
        }
    }
    names.extend(reference.as_variable());
    names.reverse();
    names
}

/// The nested blocks, the argument and the keys that lead from a top-level block to a place.
fn steps<'a>(top: Option<Block<'a>>, at: Location<'a>) -> Vec<&'a str> {
    let mut steps = Vec::new();
    let mut body = top.map_or(at.file.body(), Block::body);
    let mut is_dynamic = false;
    while let Some(nested) = body.block_at(at.span.start) {
        // A block that becomes a dynamic one keeps its findings.
        match nested.kind() {
            "dynamic" => {}
            "content" if is_dynamic => {}
            kind => steps.push(kind),
        }
        steps.extend(nested.labels().map(|label| label.text));
        (body, is_dynamic) = (nested.body(), nested.kind() == "dynamic");
    }
    if let Some(attribute) = body.attribute_at(at.span.start) {
        steps.push(attribute.name());
        if !holds_data(top, attribute) {
            steps.extend(keys_around(attribute.value(), at.span));
        }
    }
    steps
}

/// Whether even the keys in an argument are values: those of instances, or of an input.
fn holds_data(top: Option<Block>, attribute: Attribute) -> bool {
    match (top.map(Block::kind), attribute.name()) {
        (_, "for_each") | (Some("variable"), "default") => true,
        (None, name) => name != "inputs",
        _ => false,
    }
}

/// The bare keys of the objects in `value` that lead to `span`, outermost first. A key in quotes is
/// a value.
fn keys_around(value: Expr<'_>, span: Span) -> Vec<&str> {
    let mut keys = Vec::new();
    let mut inner = first_to_reach(value, span.end);
    while inner != value
        && let Some(outer) = inner.parent()
    {
        if let ExprKind::Object(items) = outer.kind()
            && inner.span().contains(span)
        {
            // In post-order, a key stands just before the first node of its value.
            let key = if items.has_key(inner) {
                inner
            } else {
                value.file().expression_at(first_index(inner).saturating_sub(1))
            };
            keys.extend(key.as_str().filter(|&text| text == key.source()));
        }
        inner = outer;
    }
    keys.reverse();
    keys
}

/// The first expression within `value` that ends at or after `offset`. Ends rise in post-order.
fn first_to_reach(value: Expr<'_>, offset: u32) -> Expr<'_> {
    let (mut low, mut high) = (first_index(value), value.index());
    while low < high {
        let middle = low.midpoint(high);
        if value.file().expression_at(middle).span().end < offset {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    value.file().expression_at(low)
}

fn first_index(expr: Expr) -> u32 {
    expr.descendants().next().unwrap_or(expr).index()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `block/argument` for the text between `«` and `»`.
    fn identity(source: &str) -> String {
        let start = source.find('«').unwrap();
        let end = source.find('»').unwrap() - '«'.len_utf8();
        let file = hcl::File::parse("main.tf", source.replace(['«', '»'], ""));
        assert!(file.errors().is_empty(), "{source}");
        let mut identity = Identity::default();
        identity.locate(file.at(Span::new(start, end)));
        format!("{}/{}", identity.block, identity.argument)
    }

    #[test]
    fn a_place_is_named_by_its_block_and_its_path() {
        for (source, expected) in [
            ("«variable \"a\"» {}", "var.a/"),
            ("«variable a» {}", "var.a/"),
            ("«»variable \"a\" {}", "/"),
            ("«// a\n»variable \"a\" {}", "/"),
            ("locals {\n a = 1\n «b = 2»\n}", "local.b/"),
            ("locals {\n «// a\n» b = 2\n}", "locals/"),
            ("provider \"p\" {\n alias = \"x\"\n «a» = 1\n}", "provider.p.x/a"),
            ("data \"t\" \"n\" {\n b {\n c = «1»\n}\n}", "data.t.n/b.c"),
            ("data \"t\" \"n\" {\n dynamic \"b\" {\n content {\n c = «1»\n}\n}\n}", "data.t.n/b.c"),
            ("terraform {\n backend \"s3\" {\n key = «1»\n}\n}", "terraform/backend.s3.key"),
            ("«import» {\n to = module.m[\"key\"].t.n[0]\n}", "import.module.m.t.n/"),
            ("dependency \"vpc\" {\n config_path = «1»\n}", "dependency.vpc/config_path"),
        ] {
            assert_eq!(identity(source), expected, "{source}");
        }
    }

    #[test]
    fn bare_keys_are_part_of_the_path_and_values_are_not() {
        for (source, expected) in [
            ("locals {\n a = { x = 1, b = [{ c = f(«2»), d = 3 }] }\n}", "local.a/b.c"),
            ("locals {\n a = \"${{ b = «2» }}\"\n}", "local.a/b"),
            ("locals {\n a = { x = 1, «b» = 2 }\n}", "local.a/b"),
            ("locals {\n a = «{ b = 2 }»\n}", "local.a/"),
            ("locals {\n «a» = { b = 2 }\n}", "local.a/"),
            ("locals {\n a = { \"secret\" = { c = «2» } }\n}", "local.a/c"),
            ("module \"m\" {\n for_each = { key = «1» }\n}", "module.m/for_each"),
            ("variable \"v\" {\n default = { alice = «1» }\n}", "var.v/default"),
            ("users = { alice = «1» }", "/users"),
            ("inputs = { zone = «1» }", "/inputs.zone"),
        ] {
            assert_eq!(identity(source), expected, "{source}");
        }
    }
}
