//! Makes changes that may be mistakes, from a type's schema and the corpus alone.

use std::fmt::Write;

use fastrand::Rng;

use super::corpus::Corpus;
use crate::plugin::{Body, Element, Form, Id, ROOT, Repeat, Setting};

/// A body before and after one change.
pub(crate) struct Seed {
    pub before: Body,
    pub after: Body,
    /// The member that was changed.
    pub node: Id,
}

pub(crate) struct Seeder<'a> {
    pub random: Rng,
    pub corpus: &'a Corpus,
}

impl Seeder<'_> {
    /// Sets one argument to a spoilt copy of a value that the corpus gives it.
    pub(crate) fn value(&mut self, form: &Form) -> Option<Seed> {
        let node = self.leaf(form)?;
        let name = &form.nodes[node].name;
        let mut keys = [format!("{}.{name}", form.name), name.clone()].into_iter();
        let own = keys.find_map(|key| self.corpus.literals.get(&key));
        let any = self.random.choice(self.corpus.literals.values())?;
        let original = self.random.choice(own.unwrap_or(any))?;
        let value = match form.nodes[node].element {
            Element::String => self.spoilt_text(original)?,
            Element::Number => self.spoilt_number(original.parse().unwrap_or(10.0)).to_string(),
            _ => return None,
        };
        let mut before = with_required(form, &[node]);
        let mut after = before.clone();
        after.insert(node, Setting::Value(value));
        before.remove(&node);
        Some(Seed { before, after, node })
    }

    /// Adds one optional member to a block that has up to two others, or takes it away.
    pub(crate) fn combination(&mut self, form: &Form) -> Option<Seed> {
        let block = form.nodes[self.leaf(form)?].parent;
        let mut optional = settable(form, block);
        optional.retain(|&it| !form.nodes[it].is_required);
        self.random.shuffle(&mut optional);
        optional.truncate(self.random.usize(1..=3));
        let (&node, others) = optional.split_first()?;
        let without = with_required(form, &[&[block], others].concat());
        let with = with_required(form, &optional);
        let (before, after) =
            if self.random.u8(..3) == 0 { (with, without) } else { (without, with) };
        Some(Seed { before, after, node })
    }

    /// Goes down from the top, so that deep members are as rare as they are in use.
    fn leaf(&mut self, form: &Form) -> Option<Id> {
        let mut node = ROOT;
        while form.nodes[node].element == Element::Object {
            node = self.random.choice(settable(form, node))?;
        }
        Some(node)
    }

    fn spoilt_text(&mut self, text: &str) -> Option<String> {
        let (start, end) = text.split_at(self.random.usize(..=text.len()));
        Some(match self.random.u8(..11) {
            0 => format!("{start}{}", end.get(1..)?),
            1 => format!("{start}{}{end}", self.random.alphanumeric()),
            2 => format!("{start}{}{}{}", end.get(1..2)?, end.get(..1)?, end.get(2..)?),
            3 => format!("{start}{}{end}", char::from(*self.random.choice(b"_ .-/:@*!")?)),
            4 => text.to_uppercase(),
            5 => text.to_lowercase(),
            6 => text.replace('-', "_"),
            7 => start.into(),
            8 => text.repeat(self.random.choice([40, 70, 140, 300, 1100])? / text.len().max(1) + 1),
            9 => String::new(),
            _ => {
                let other = self.random.choice(self.corpus.literals.values())?;
                self.random.choice(other)?.clone()
            }
        })
    }

    fn spoilt_number(&mut self, number: f64) -> f64 {
        let changes =
            [0.0, -1.0, number + 1.0, number - 1.0, number * 10.0, number * 1000.0, number / 4.0];
        changes[self.random.usize(..changes.len())]
    }
}

fn settable(form: &Form, block: Id) -> Vec<Id> {
    // Nearly every schema lists `id`, and refusing it is too easy a find.
    let is_argument =
        |&it: &Id| form.nodes[it].is_settable && (block != ROOT || form.nodes[it].name != "id");
    form.nodes[block].children.iter().copied().filter(is_argument).collect()
}

fn with_required(form: &Form, wanted: &[Id]) -> Body {
    let nodes = wanted.iter().flat_map(|&it| form.lineage(it));
    form.with_required(&nodes.map(|it| (it, Setting::Present)).collect())
}

/// The resource in Terraform's syntax, and the line on which `node` is set.
pub(crate) fn written(form: &Form, label: &str, body: &Body, node: Id) -> (String, usize) {
    let mut writer = Writer {
        form,
        body,
        node,
        text: format!("resource {:?} {label:?} {{\n", form.name),
        line: 0,
    };
    writer.members(ROOT);
    (writer.text + "}\n", writer.line)
}

struct Writer<'a> {
    form: &'a Form,
    body: &'a Body,
    node: Id,
    text: String,
    line: usize,
}

impl Writer<'_> {
    fn members(&mut self, block: Id) {
        for &id in &self.form.nodes[block].children {
            let (node, Some(setting)) = (&self.form.nodes[id], self.body.get(&id)) else {
                continue;
            };
            if id == self.node {
                self.line = self.text.lines().count() + 1;
            }
            let text = if let Setting::Value(text) = setting { text } else { "1" };
            let value = match node.element {
                Element::Object => {
                    let _ = writeln!(self.text, "{} {{", node.name);
                    self.members(id);
                    self.text.push_str("}\n");
                    continue;
                }
                Element::String => serde_json::Value::from(text)
                    .to_string()
                    .replace("${", "$${")
                    .replace("%{", "%%{"),
                Element::Number => text.into(),
                Element::Bool | Element::Other => "true".into(),
            };
            let _ = match node.repeat {
                Repeat::Once => writeln!(self.text, "{} = {value}", node.name),
                Repeat::List | Repeat::Set => writeln!(self.text, "{} = [{value}]", node.name),
                Repeat::Map => writeln!(self.text, "{} = {{ k0 = {value} }}", node.name),
            };
        }
    }
}
