//! A type's schema as a flat tree, and the bodies that can be sent for it.

use std::collections::BTreeMap;

use rlint_sdk::schema::TypeKind;
use serde_json::Value as Json;

use super::wire::{Message, Packer};

/// An index into [`Form::nodes`].
pub(crate) type Id = usize;
pub(crate) const ROOT: Id = 0;

pub(crate) struct Form {
    pub kind: TypeKind,
    pub name: String,
    /// Each comes before its children.
    pub nodes: Vec<Node>,
}

/// The type itself, a block, an argument, or a field of an object.
#[derive(Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Id,
    pub depth: usize,
    pub children: Vec<Id>,
    pub repeat: Repeat,
    pub element: Element,
    pub is_block: bool,
    pub is_required: bool,
    pub is_settable: bool,
    pub min_items: usize,
    pub max_items: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Repeat {
    #[default]
    Once,
    List,
    Set,
    Map,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Element {
    #[default]
    Object,
    String,
    Number,
    Bool,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    /// Anything that has the right type.
    Present,
    /// This string or number, or a collection of it alone.
    Value(String),
    /// So many elements.
    Items(usize),
}

/// What is set. A node counts only if its parent is set too.
pub(crate) type Body = BTreeMap<Id, Setting>;

impl Form {
    /// Reads a `Schema.Block`, whose fields differ between the protocols only by `nested_type`.
    pub(super) fn read(kind: TypeKind, name: String, block: Message, protocol: u8) -> Self {
        let mut form =
            Self { kind, name, nodes: vec![Node { is_settable: true, ..Node::default() }] };
        form.read_block(ROOT, block, protocol);
        form
    }

    fn add(&mut self, parent: Id, node: Node) -> Id {
        let (id, outer) = (self.nodes.len(), &mut self.nodes[parent]);
        outer.children.push(id);
        let (depth, is_settable) = (outer.depth + 1, outer.is_settable && node.is_settable);
        self.nodes.push(Node { parent, depth, is_settable, ..node });
        id
    }

    fn read_block(&mut self, parent: Id, block: Message, protocol: u8) {
        for attribute in block.all(2) {
            self.read_attribute(parent, attribute, protocol);
        }
        for nested in block.all(3) {
            let count = |field| usize::try_from(nested.integer(field)).unwrap_or(0);
            let node = Node {
                name: nested.text(1),
                repeat: nesting(nested.integer(3)),
                is_block: true,
                is_required: count(4) > 0,
                is_settable: true,
                min_items: count(4),
                max_items: Some(count(5)).filter(|&most| most > 0),
                ..Node::default()
            };
            let id = self.add(parent, node);
            self.read_block(id, nested.get(2), protocol);
        }
    }

    fn read_attribute(&mut self, parent: Id, attribute: Message, protocol: u8) {
        let is_required = attribute.integer(4) == 1;
        let is_settable = is_required || attribute.integer(5) == 1;
        let node = Node { name: attribute.text(1), is_required, is_settable, ..Node::default() };
        match serde_json::from_slice(attribute.get(2).0) {
            Err(_) if protocol == 6 => {
                let object = attribute.get(10);
                let id = self.add(parent, Node { repeat: nesting(object.integer(3)), ..node });
                object.all(1).for_each(|field| self.read_attribute(id, field, protocol));
            }
            ty => self.read_type(parent, node, &ty.unwrap_or_default()),
        }
    }

    fn read_type(&mut self, parent: Id, mut node: Node, ty: &Json) {
        let (repeat, element) = match ty[0].as_str() {
            Some("list") => (Repeat::List, &ty[1]),
            Some("set") => (Repeat::Set, &ty[1]),
            Some("map") => (Repeat::Map, &ty[1]),
            _ => (Repeat::Once, ty),
        };
        node.repeat = repeat;
        node.element = match element.as_str().or(element[0].as_str()) {
            Some("string") => Element::String,
            Some("number") => Element::Number,
            Some("bool") => Element::Bool,
            Some("object") => Element::Object,
            _ => Element::Other,
        };
        node.is_settable &= node.element != Element::Other;
        let id = self.add(parent, node);
        for (name, ty) in element[1].as_object().into_iter().flatten() {
            self.read_type(
                id,
                Node { name: name.clone(), is_settable: true, ..Node::default() },
                ty,
            );
        }
    }

    pub(crate) fn child(&self, parent: Id, name: &str) -> Option<Id> {
        self.nodes[parent].children.iter().copied().find(|&it| self.nodes[it].name == name)
    }

    /// `id`, then the nodes around it, without the root.
    pub(crate) fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&it| Some(self.nodes[it].parent))
            .take_while(|&it| it != ROOT)
    }

    /// Whether `inner` is `outer` or lies within it.
    pub(crate) fn holds(&self, outer: Id, inner: Id) -> bool {
        outer == ROOT || self.lineage(inner).any(|it| it == outer)
    }

    /// The dotted names that lead from `outer` to `id`.
    pub(crate) fn path(&self, outer: Id, id: Id) -> String {
        let steps = self.lineage(id).take_while(|&it| it != outer);
        let mut names: Vec<_> = steps.map(|it| self.nodes[it].name.as_str()).collect();
        names.reverse();
        names.join(".")
    }

    pub(crate) fn find(&self, path: &str) -> Option<Id> {
        path.split_terminator('.').try_fold(ROOT, |outer, name| self.child(outer, name))
    }

    /// `body`, with all that the schema requires of the blocks in it.
    pub(crate) fn with_required(&self, body: &Body) -> Body {
        let mut body = body.clone();
        for (id, node) in self.nodes.iter().enumerate() {
            if node.is_required && (node.parent == ROOT || body.contains_key(&node.parent)) {
                body.entry(id).or_insert(Setting::Present);
            }
        }
        body
    }

    pub(super) fn encode(&self, body: &Body) -> Vec<u8> {
        let mut packer = Packer::default();
        self.encode_object(ROOT, body, &mut packer);
        packer.0
    }

    fn encode_object(&self, id: Id, body: &Body, packer: &mut Packer) {
        packer.map(self.nodes[id].children.len());
        for &child in &self.nodes[id].children {
            let node = &self.nodes[child];
            packer.string(&node.name);
            let count = match body.get(&child) {
                None if node.is_block && node.repeat != Repeat::Once => 0,
                None => {
                    packer.null();
                    continue;
                }
                Some(Setting::Items(count)) => *count,
                Some(_) => node.min_items.max(1),
            };
            match node.repeat {
                Repeat::Once => {}
                Repeat::List | Repeat::Set => packer.array(count),
                Repeat::Map => packer.map(count),
            }
            for index in 0..count {
                if node.repeat == Repeat::Map {
                    packer.string(&format!("k{index}"));
                }
                self.encode_element(child, index, body, packer);
            }
        }
    }

    /// The elements differ from each other, so that a set keeps them all.
    fn encode_element(&self, id: Id, index: usize, body: &Body, packer: &mut Packer) {
        let text = match body.get(&id) {
            Some(Setting::Value(text)) => text,
            _ => &(index + 1).to_string(),
        };
        match self.nodes[id].element {
            Element::Object if index == 0 => self.encode_object(id, body, packer),
            Element::Object => {
                let mut fields = self.nodes[id].children.iter().map(|&it| (it, &self.nodes[it]));
                let field = fields.find(|(_, it)| it.is_settable && it.element == Element::String);
                let own = field.map(|(it, _)| (it, Setting::Value(text.clone())));
                self.encode_object(id, &own.into_iter().collect(), packer);
            }
            Element::String => packer.string(text),
            Element::Number => packer.number(text.parse().unwrap_or(1.0)),
            Element::Bool => packer.yes(),
            Element::Other => packer.null(),
        }
    }
}

fn nesting(mode: u64) -> Repeat {
    match mode {
        2 => Repeat::List,
        3 => Repeat::Set,
        4 => Repeat::Map,
        _ => Repeat::Once,
    }
}
