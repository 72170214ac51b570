//! The mistakes that can be made in a module. Places are chosen by the text and the provider's own
//! schema, never by what rlint knows.

use std::ops::RangeInclusive;

use fastrand::Rng;
use hcl::{Attribute, Block, Expr, ExprKind, Span};

use super::module::Module;
use super::tools::Remark;
use crate::data::schema::{self, Schema};

/// The last words of arguments that usually take one of a few values.
const ENUM_WORDS: [&str; 13] = [
    "access",
    "action",
    "algorithm",
    "allocation",
    "caching",
    "direction",
    "effect",
    "method",
    "mode",
    "protocol",
    "sku",
    "tier",
    "type",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Reference,
    Attribute,
    Argument,
    EnumValue,
    Required,
    Duplicate,
    Arity,
}

/// One edit of one file.
pub(super) struct Mistake {
    pub kind: Kind,
    pub file: String,
    pub span: Span,
    pub text: String,
    /// The top-level block that it is in, once it is made.
    lines: RangeInclusive<usize>,
}

impl Mistake {
    /// Whether a rule speaks about the block that did not before. An unused variable that a
    /// misspelt reference leaves behind, elsewhere, does not count.
    pub(super) fn is_found(&self, before: &[Remark], after: &[Remark]) -> bool {
        let is_inside =
            |remark: &&Remark| remark.file == self.file && self.lines.contains(&remark.line);
        let mut new = after.iter().filter(is_inside);
        new.any(|new| (before.iter().filter(is_inside)).all(|old| old.rule != new.rule))
    }

    pub(super) fn describe(&self, module: &Module) -> String {
        let file = module.files.iter().find(|file| file.name() == self.file);
        let file = file.expect("the mistake is for this module");
        format!(
            "{}:{}: {:?} to {:?}",
            module.folder.join(&self.file).display(),
            file.position(self.span.start).line,
            &file.text()[self.span],
            self.text
        )
    }
}

pub(super) fn possible(module: &Module, schema: &Schema, rng: &mut Rng) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for block in module.blocks() {
        let mut planter = Planter { block, rng, mistakes: &mut mistakes };
        planter.duplicate();
        if !matches!(block.kind(), "terraform" | "variable") {
            (block.body().expressions()).for_each(|expr| planter.expression(expr));
        }
        let mut types = schema.of_kind(block.kind());
        if let Some((_, schema)) = types.find(|(name, _)| block.label(0) == Some(name)) {
            planter.body(block, schema);
        }
    }
    mistakes
}

/// Lists the mistakes for one top-level block.
struct Planter<'a> {
    block: Block<'a>,
    rng: &'a mut Rng,
    mistakes: &'a mut Vec<Mistake>,
}

impl Planter<'_> {
    fn duplicate(&mut self) {
        if matches!(self.block.kind(), "terraform" | "import" | "moved") {
            return;
        }
        let span = self.block.span();
        let copy = format!("\n{}", &self.block.file().text()[span]);
        let end = span.end as usize;
        self.add(Kind::Duplicate, Span::new(end, end), copy);
    }

    fn expression(&mut self, expr: Expr) {
        match expr.kind() {
            ExprKind::Variable(root) => self.reference(root, expr),
            ExprKind::Call(call) => {
                // Half of the calls lose all their arguments, and half get two more.
                let (Some(first), Some(last)) =
                    (call.arguments.get(0), call.arguments.iter().last())
                else {
                    return;
                };
                if self.rng.bool() {
                    self.add(Kind::Arity, first.span().to(last.span()), String::new());
                } else {
                    self.add(Kind::Arity, last.span(), [last.source(); 3].join(", "));
                }
            }
            _ => {}
        }
    }

    fn reference(&mut self, root: &str, expr: Expr) {
        let steps = std::iter::successors(expr.next_step(), |step| step.next_step());
        let mut names = steps.filter_map(|step| match step.kind() {
            ExprKind::GetAttr { name, .. } => {
                let end = step.span().end as usize;
                Some(Span::new(end - name.len(), end))
            }
            _ => None,
        });
        let is_resource = root == "data" || root.contains('_');
        if is_resource || matches!(root, "var" | "local") {
            let name = names.nth(usize::from(root == "data"));
            if let Some(name) = name {
                self.misspell(Kind::Reference, name);
            }
        }
        if is_resource && let Some(attribute) = names.next() {
            self.misspell(Kind::Attribute, attribute);
        }
    }

    fn body(&mut self, block: Block, schema: &schema::Block) {
        for attribute in block.body().attributes() {
            if let Some(known) = schema.attributes.get(attribute.name()) {
                self.argument(attribute, known.required);
            }
        }
        for nested in block.body().blocks() {
            if let Some(known) = schema.block_types.get(nested.kind()) {
                self.body(nested, &known.block);
            }
        }
    }

    fn argument(&mut self, attribute: Attribute, is_required: bool) {
        self.misspell(Kind::Argument, attribute.name_span());
        if is_required {
            self.add(Kind::Required, attribute.span(), String::new());
        }
        let last_word = attribute.name().rsplit('_').next().unwrap_or_default();
        let value = attribute.value();
        let is_word = |text: &str| text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        if ENUM_WORDS.contains(&last_word) && value.as_str().is_some_and(is_word) {
            let quoted = value.span().range();
            self.misspell(Kind::EnumValue, Span::new(quoted.start + 1, quoted.end - 1));
        }
    }

    /// Doubles or drops a letter.
    fn misspell(&mut self, kind: Kind, word: Span) {
        let mut text = self.block.file().text()[word].to_owned();
        let letters = text.char_indices().skip(1);
        let letters: Vec<_> = letters.filter(|(_, c)| c.is_alphabetic()).collect();
        let Some((at, letter)) = self.rng.choice(letters) else {
            return;
        };
        if self.rng.bool() {
            text.insert(at, letter);
        } else {
            text.remove(at);
        }
        self.add(kind, word, text);
    }

    fn add(&mut self, kind: Kind, span: Span, text: String) {
        let (file, block) = (self.block.file(), self.block.span());
        let line = |offset| file.position(offset).line as usize;
        let last =
            line(block.end) + text.matches('\n').count() - file.text()[span].matches('\n').count();
        self.mistakes.push(Mistake {
            kind,
            file: file.name().into(),
            span,
            text,
            lines: line(block.start)..=last,
        });
    }
}
