//! Gives plain JSON its meaning as blocks, attributes and expressions.

use super::read::{Json, Kind, Property, decode};
use super::{Schema, Shape};
use crate::Span;
use crate::native::{Fragment, parse_embedded};
use crate::tree::{AttributeNode, BlockNode, BodyNode, Data, ExprId, NameNode, Rows, Text, Tree};

const COMMENT: &str = "//";

pub(super) fn file(source: &str, root: &Json, schema: Schema) -> Tree {
    let mut lowering =
        Lowering { source, schema, tree: Tree::default(), enclosing: Vec::new(), guessing: false };
    if let Kind::Object(properties) = &root.kind {
        let comments = properties.iter().filter(|property| property.name == COMMENT);
        let strings = comments.filter(|comment| matches!(comment.value.kind, Kind::String(_)));
        lowering.tree.comments.extend(strings.map(|comment| comment.value.span));
    }
    if matches!(root.kind, Kind::Null) {
        let detail = "The file holds one object, such as `{}`.";
        lowering.tree.error(root.span, "Expected a JSON object", detail);
    }
    lowering.tree.root = lowering.body(root);
    lowering.tree
}

struct Lowering<'a> {
    source: &'a str,
    schema: Schema,
    tree: Tree,
    enclosing: Vec<&'a str>,
    /// True while reading as blocks what may be an argument, where a misfit is no error.
    guessing: bool,
}

impl<'a> Lowering<'a> {
    /// The properties of an object, or of the objects in an array.
    fn properties(&mut self, json: &'a Json<'a>) -> Vec<&'a Property<'a>> {
        let mut properties = Vec::new();
        for object in one_or_many(json) {
            match &object.kind {
                Kind::Object(own) => properties.extend(own),
                Kind::Null => {}
                _ if self.guessing => {}
                _ => {
                    let detail = "A block's labels and its body are each written as an object.";
                    self.tree.error(object.span, "Expected a JSON object", detail);
                }
            }
        }
        properties
    }

    fn body(&mut self, json: &'a Json<'a>) -> BodyNode {
        let first = self.tree.exprs.len();
        let (mut attributes, mut blocks) = (Vec::new(), Vec::new());
        for property in
            self.properties(json).into_iter().filter(|property| property.name != COMMENT)
        {
            match (self.schema)(&self.enclosing, &property.name) {
                Shape::Block { labels } => self.blocks(property, labels, &mut blocks),
                shape => attributes.push(self.attribute(property, shape)),
            }
        }
        let attributes = Rows::flush(&mut attributes, 0, &mut self.tree.attributes);
        let exprs = match json.lowered.get() {
            Some(id) => Rows { start: self.tree.exprs[id as usize].first, end: id },
            None => Rows::new(first, self.tree.exprs.len()),
        };
        if !self.guessing {
            self.refuse_repeated_arguments(attributes);
        }
        BodyNode {
            span: json.span,
            attributes,
            blocks: Rows::flush(&mut blocks, 0, &mut self.tree.blocks),
            exprs,
        }
    }

    /// What may be a block may repeat.
    fn refuse_repeated_arguments(&mut self, attributes: Rows) {
        let end = self.tree.attributes.len();
        let all = self.tree.attributes[attributes.range()].iter().copied();
        let certain: Vec<_> =
            all.filter(|attribute| attribute.as_blocks.range().is_empty()).collect();
        self.tree.attributes.extend(certain);
        self.tree.refuse_repeats(self.source, Rows::new(end, self.tree.attributes.len()));
        self.tree.attributes.truncate(end);
    }

    fn name(&mut self, property: &Property) -> NameNode {
        NameNode { text: self.tree.store(&property.name), span: property.name_span }
    }

    fn attribute(&mut self, property: &'a Property<'a>, shape: Shape) -> AttributeNode {
        let value = self.expression(&property.value, shape);
        let mut blocks = Vec::new();
        let is_object = |json: &Json| matches!(json.kind, Kind::Object(_));
        if shape == Shape::ArgumentOrBlock && one_or_many(&property.value).iter().all(is_object) {
            let outer = std::mem::replace(&mut self.guessing, true);
            self.blocks(property, 0, &mut blocks);
            self.guessing = outer;
        }
        let as_blocks = Rows::flush(&mut blocks, 0, &mut self.tree.blocks);
        AttributeNode { name: self.name(property), value, as_blocks }
    }

    fn blocks(
        &mut self,
        property: &'a Property<'a>,
        label_count: usize,
        blocks: &mut Vec<BlockNode>,
    ) {
        let kind = self.name(property);
        let mut labelled = vec![(Vec::new(), &property.value)];
        for _ in 0..label_count {
            for (labels, json) in std::mem::take(&mut labelled) {
                let errors = self.tree.errors.len();
                let names = self.properties(json);
                if names.is_empty() && self.enclosing.is_empty() && self.tree.errors.len() == errors
                {
                    let detail = "A property must stand here, named for the block's label.";
                    self.tree.error(json.span, "Missing block label", detail);
                }
                for label in names {
                    labelled.push(([&labels[..], &[self.name(label)]].concat(), &label.value));
                }
            }
        }
        self.enclosing.push(&property.name);
        for (mut labels, json) in labelled {
            let labels = Rows::flush(&mut labels, 0, &mut self.tree.labels);
            let header = Span { start: json.span.start, end: json.span.start + 1 };
            for body in one_or_many(json).iter().filter(|body| !matches!(body.kind, Kind::Null)) {
                let errors = self.tree.errors.len();
                let body = self.body(body);
                if self.tree.errors.len() == errors {
                    blocks.push(BlockNode { kind, labels, header, body });
                }
            }
        }
        self.enclosing.pop();
    }

    fn expression(&mut self, json: &Json, shape: Shape) -> ExprId {
        if let Some(id) = json.lowered.get() {
            return id;
        }
        let first = self.tree.next_expr();
        let mut children = Vec::new();
        let data = match &json.kind {
            Kind::Null => Data::Null,
            Kind::Bool(value) => Data::Bool(*value),
            Kind::Number => {
                Data::Number(Text::in_source(json.span.start as usize, json.span.end as usize))
            }
            Kind::String(text) => {
                let id = self.string(text, json.span, shape);
                json.lowered.set(Some(id));
                return id;
            }
            Kind::Array(items) => {
                children.extend(items.iter().map(|item| self.expression(item, shape)));
                Data::Tuple(Rows::flush(&mut children, 0, &mut self.tree.children))
            }
            Kind::Object(properties) => {
                for property in properties {
                    // A bare key is text in native syntax too.
                    let is_text =
                        shape == Shape::Expression && crate::is_identifier(&property.name);
                    let key_shape = if is_text { Shape::Literal } else { shape };
                    children.push(self.string(&property.name, property.name_span, key_shape));
                    children.push(self.expression(&property.value, shape));
                }
                Data::Object(Rows::flush(&mut children, 0, &mut self.tree.children))
            }
        };
        let id = self.tree.push(first, json.span, data);
        json.lowered.set(Some(id));
        id
    }

    fn string(&mut self, text: &str, span: Span, shape: Shape) -> ExprId {
        let is_template = shape != Shape::Literal && (text.contains("${") || text.contains("%{"));
        if !is_template && shape != Shape::Expression {
            let text = self.tree.store(text);
            return self.tree.leaf(span, Data::String(text));
        }
        let inside = Span { start: span.start + 1, end: span.end - 1 };
        let starts =
            decode(&self.source[inside]).map(|(at, c)| (inside.start + at as u32, c.len_utf8()));
        let origins = starts.flat_map(|(at, length)| std::iter::repeat_n(at, length));
        let origins: Vec<u32> = origins.chain([inside.end]).collect();
        let fragment = if is_template { Fragment::Template } else { Fragment::Expression };
        match parse_embedded(&mut self.tree, text, &origins, fragment) {
            Some(id) => {
                self.tree.exprs[id as usize].span = span;
                id
            }
            None => self.tree.leaf(span, Data::Invalid),
        }
    }
}

fn one_or_many<'j, 'a>(json: &'j Json<'a>) -> &'j [Json<'a>] {
    match &json.kind {
        Kind::Array(items) => items,
        _ => std::slice::from_ref(json),
    }
}
