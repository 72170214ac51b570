//! One block's arguments and nested blocks.

use bytes::Bytes;
use hcl::{ExprKind, Label, Location, Span};
use terraform::eval::Evaluator;
use terraform::value::{Type, Value};
use terraform::{Block, Nested};

use crate::wire::messages::{
    self as wire, AttributeEntry, BlockSchema, BodySchema, Expression, JUST_ATTRIBUTES,
};
use crate::{cty, source};

/// In one answer, at any depth.
const MAX_BLOCKS: usize = 500_000;
/// What the values of one answer may weigh together. The rest are unknown.
const MAX_WEIGHT: usize = 256 << 20;

/// An error is a sentence for the plugin, which is likely to pass it on.
pub(super) type Result<T> = std::result::Result<T, String>;

/// Where the `dynamic` blocks of a body are expanded.
#[derive(Clone)]
pub(super) struct Instance<'a> {
    pub scope: Evaluator<'a>,
    /// Whether it is one of several, so that each expression has to carry its value.
    pub is_repeated: bool,
}

/// Makes one answer.
#[derive(Default)]
pub(crate) struct Reader {
    /// Whether what the schema does not list is an error.
    is_strict: bool,
    blocks: usize,
    weight: usize,
}

impl Reader {
    /// The options in a block of the config, where the arguments in `reserved` are the host's.
    pub(crate) fn options(
        block: hcl::Block,
        schema: &BodySchema,
        reserved: &[&str],
    ) -> Result<wire::Body> {
        Self { is_strict: true, ..Self::default() }.body(&block.into(), schema, None, reserved)
    }

    /// Adds `block` to `parent`. `header` is that block, or the `dynamic` one that generates it.
    pub(super) fn add_block<'a>(
        &mut self,
        parent: &mut wire::Body,
        (header, block): (&Nested<'a>, &Block<'a>),
        schema: &BlockSchema,
        instance: Option<&Instance<'a>>,
    ) -> Result<()> {
        let (at, wanted) = (header.0.header(), schema.label_names.len());
        let generated = instance.filter(|_| header.is_dynamic()).map(|it| labels(header, it));
        let found = match &generated {
            Some(labels) => {
                let labels = labels.iter().map(|(text, span)| Label { text, span: *span });
                vec![(labels.collect(), block.clone())]
            }
            None => labelled(block.written().labels().collect(), block, wanted),
        };
        for (labels, inner) in found {
            if labels.len() != wanted {
                let problem = format!("a `{}` block must have {wanted} labels", schema.kind);
                return Err(complaint(at, &problem));
            }
            self.blocks += 1;
            if self.blocks > MAX_BLOCKS {
                return Err(format!("the answer is over the limit of {MAX_BLOCKS} blocks"));
            }
            let (header_at, kind_at) = match generated {
                Some(_) => (at, header.kind_location()),
                None => (inner.header(), at.file.at(block.written().kind_span())),
            };
            parent.blocks.push(wire::Block {
                kind: schema.kind.clone(),
                labels: labels.iter().map(|label| label.text.into()).collect(),
                body: self.body(&inner, &schema.body, instance, &[])?,
                header: source::range(header_at),
                kind_range: source::range(kind_at),
                label_ranges: labels.iter().map(|it| source::range(at.file.at(it.span))).collect(),
            });
        }
        Ok(())
    }

    /// Without an `instance`, a `dynamic` block is a block like any other.
    fn body<'a>(
        &mut self,
        block: &Block<'a>,
        schema: &BodySchema,
        instance: Option<&Instance<'a>>,
        reserved: &[&str],
    ) -> Result<wire::Body> {
        self.refuse_misfits(block, schema, reserved)?;
        let attributes = block.attributes().filter(|it| !reserved.contains(&it.name()));
        let attributes = attributes.filter(|it| wants(schema, it.name()));
        // tflint binds no values where a plugin asks for every argument.
        let binder = instance.filter(|_| schema.mode != JUST_ATTRIBUTES);
        let attributes = attributes.map(|it| self.attribute(it, binder)).collect();
        let mut body = wire::Body { attributes, blocks: Vec::new() };
        for wanted in block_schemas(schema) {
            let Some(instance) = instance else {
                for inner in block.blocks_named(&wanted.kind) {
                    self.add_block(&mut body, (&Nested(inner.clone()), &inner), wanted, None)?;
                }
                continue;
            };
            for nested in block.nested_named(&wanted.kind).filter(|it| it.kind() == wanted.kind) {
                // As in tflint, blocks whose number is not known are left out.
                let Some((content, scopes)) = instance.scope.expand(&nested) else {
                    continue;
                };
                let is_repeated = instance.is_repeated || nested.is_dynamic();
                for inner in scopes.into_iter().map(|scope| Instance { scope, is_repeated }) {
                    self.add_block(&mut body, (&nested, &content), wanted, Some(&inner))?;
                }
            }
        }
        sort(&mut body);
        Ok(body)
    }

    fn refuse_misfits(&self, block: &Block, schema: &BodySchema, reserved: &[&str]) -> Result<()> {
        if let Some(missing) =
            schema.attributes.iter().find(|it| it.required && !block.has(&it.name))
        {
            let problem = format!("the argument `{}` is required", missing.name);
            return Err(complaint(block.header(), &problem));
        }
        let takes_block = |kind| block_schemas(schema).any(|it| it.kind == kind);
        let is_json = block.header().file.is_json();
        if (self.is_strict || (schema.mode == JUST_ATTRIBUTES && !is_json))
            && let Some(stray) = block.blocks().find(|it| !takes_block(it.kind()))
        {
            let problem = format!("a `{}` block is not expected here", stray.kind());
            return Err(complaint(stray.header(), &problem));
        }
        let is_expected = |name| {
            wants(schema, name) || reserved.contains(&name) || (is_json && takes_block(name))
        };
        if self.is_strict
            && let Some(stray) = block.attributes().find(|it| !is_expected(it.name()))
        {
            let problem = format!("an argument `{}` is not expected here", stray.name());
            return Err(complaint(stray.file().at(stray.name_span()), &problem));
        }
        Ok(())
    }

    pub(super) fn attribute(
        &mut self,
        attribute: hcl::Attribute,
        instance: Option<&Instance>,
    ) -> AttributeEntry {
        let expr = attribute.value();
        let mut expression = Expression {
            source: source::bytes(expr.source()),
            range: source::range(expr.location()),
            ..Expression::default()
        };
        if let Some(Instance { scope, is_repeated: true }) = instance {
            expression.value = self.bind(scope.value(expr));
        }
        let value = wire::Attribute {
            name: attribute.name().into(),
            range: source::range(attribute.location()),
            name_range: source::range(attribute.file().at(attribute.name_span())),
            expression,
        };
        AttributeEntry { key: attribute.name().into(), value }
    }

    /// As in tflint, a secret is not bound, so a plugin gets it only by asking for its value.
    fn bind(&mut self, mut value: Value) -> Option<Bytes> {
        if value.is_secret() {
            return None;
        }
        if value.weight() > MAX_WEIGHT - self.weight {
            value = Value::UNKNOWN;
        } else {
            self.weight += value.weight();
        }
        Some(cty::encode(&value, &Type::Any).value)
    }
}

fn complaint(at: Location, problem: &str) -> String {
    format!("{}: {problem}", diagnostic::Location::without_excerpt(at))
}

pub(super) fn wants(schema: &BodySchema, argument: &str) -> bool {
    schema.mode == JUST_ATTRIBUTES || schema.attributes.iter().any(|it| it.name == argument)
}

/// Of several for one type, the last counts.
pub(super) fn block_schemas(schema: &BodySchema) -> impl Iterator<Item = &BlockSchema> {
    let all = if schema.mode == JUST_ATTRIBUTES { &[][..] } else { &schema.blocks };
    let is_last = |&(index, own): &(usize, &BlockSchema)| {
        all[index + 1..].iter().all(|later| later.kind != own.kind)
    };
    all.iter().enumerate().filter(is_last).map(|(_, own)| own)
}

/// Puts blocks of several types in the order of the source. Instances of one block keep theirs.
pub(super) fn sort(body: &mut wire::Body) {
    body.blocks.sort_by(|a, b| {
        (&a.header.filename, a.header.start.byte).cmp(&(&b.header.filename, b.header.start.byte))
    });
}

/// In JSON only the schema tells labels from nested blocks, so the parser may have taken too few.
fn labelled<'a>(
    labels: Vec<Label<'a>>,
    block: &Block<'a>,
    wanted: usize,
) -> Vec<(Vec<Label<'a>>, Block<'a>)> {
    if labels.len() >= wanted || !block.header().file.is_json() {
        return vec![(labels, block.clone())];
    }
    let mut found = Vec::new();
    for property in block.attributes() {
        let label = Label { text: property.name(), span: property.name_span() };
        for inner in property.as_blocks() {
            found.extend(labelled([&labels[..], &[label]].concat(), &inner.into(), wanted));
        }
    }
    found
}

/// Those that a `dynamic` block gives to one of its blocks, as far as they are known.
fn labels(dynamic: &Nested, instance: &Instance) -> Vec<(String, Span)> {
    let written = dynamic.0.attribute("labels").map(|labels| labels.value().kind());
    let Some(ExprKind::Tuple(items)) = written else {
        return Vec::new();
    };
    let label = |item: hcl::Expr| {
        let value = instance.scope.value(item).convert(&Type::String).ok()?;
        Some((value.as_public_str()?.to_owned(), item.span()))
    };
    items.iter().filter_map(label).collect()
}
