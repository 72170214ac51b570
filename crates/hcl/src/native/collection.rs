//! Tuples, objects and `for` expressions.

use super::{Parsed, Parser, Start};
use crate::tree::{Data, ExprId, ForNode, Rows, Text};

/// `for key_name, value_name in collection`.
pub(super) struct ForHead {
    key_name: Option<Text>,
    value_name: Text,
    collection: ExprId,
}

impl ForHead {
    pub(super) fn yielding(self, value: ExprId) -> ForNode {
        let Self { key_name, value_name, collection } = self;
        ForNode {
            key_name,
            value_name,
            collection,
            key: None,
            value,
            condition: None,
            groups: false,
        }
    }
}

impl Parser<'_> {
    pub(super) fn tuple(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        self.advance(1);
        if self.eat_keyword("for") {
            return self.for_expression(start, false);
        }
        let mark = self.children.len();
        while self.peek() != Some(b']') {
            let item = self.expression()?;
            self.children.push(item);
            if !self.eat(",") {
                break;
            }
        }
        self.expect("]", "`,` or `]`")?;
        let items = Rows::flush(&mut self.children, mark, &mut self.tree.children);
        Ok(self.finish(start, Data::Tuple(items)))
    }

    pub(super) fn object(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        self.advance(1);
        self.skip_trivia(true);
        if self.eat_keyword("for") {
            self.skips_newlines = true;
            return self.for_expression(start, true);
        }
        let mark = self.children.len();
        while self.skip_trivia(true) != Some(b'}') {
            let key = self.object_key()?;
            if !self.eat_assignment() {
                self.expect(":", "`=` after the key")?;
            }
            let value = self.expression()?;
            self.children.extend([key, value]);
            if self.peek() != Some(b'\n') && !self.eat(",") {
                break;
            }
        }
        self.expect("}", "`,`, a line end or `}`")?;
        let items = Rows::flush(&mut self.children, mark, &mut self.tree.children);
        Ok(self.finish(start, Data::Object(items)))
    }

    /// A bare name, even `null`, is the text of the key and not a reference.
    fn object_key(&mut self) -> Parsed<ExprId> {
        let start = self.at;
        let key = self.expression()?;
        if let Data::Variable(_) | Data::Bool(_) | Data::Null = self.tree.exprs[key as usize].data {
            self.tree.exprs[key as usize].data = Data::String(self.text(start, self.token_end));
        }
        Ok(key)
    }

    fn for_expression(&mut self, start: Start, is_object: bool) -> Parsed<ExprId> {
        let head = self.for_head()?;
        self.expect(":", "`:` after the collection")?;
        let mut node = head.yielding(self.expression()?);
        if is_object {
            self.expect("=>", "`=>` and the value for the key")?;
            node.key = Some(node.value);
            node.value = self.expression()?;
            node.groups = self.eat("...");
        }
        if self.eat_keyword("if") {
            node.condition = Some(self.expression()?);
        }
        if is_object {
            self.expect("}", "`if` or `}`")?;
        } else {
            self.expect("]", "`if` or `]`")?;
        }
        let index = self.add_for(node);
        Ok(self.finish(start, Data::For(index)))
    }

    pub(super) fn for_head(&mut self) -> Parsed<ForHead> {
        const WANTED: &str = "a name for the element after `for`";
        let mut key_name = None;
        let mut value_name = self.name(WANTED)?.text;
        if self.eat(",") {
            key_name = Some(value_name);
            value_name = self.name(WANTED)?.text;
        }
        if !self.eat_keyword("in") {
            return self.expected("`in`");
        }
        Ok(ForHead { key_name, value_name, collection: self.expression()? })
    }

    pub(super) fn add_for(&mut self, node: ForNode) -> u32 {
        self.tree.fors.push(node);
        self.tree.fors.len() as u32 - 1
    }
}
