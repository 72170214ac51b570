//! Operators, traversals, calls and simple terms.

use super::{Parsed, Parser, Start};
use crate::tree::{Data, ExprId, Rows, Text};
use crate::{BinaryOp, UnaryOp};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.peek();
        let start = self.start();
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.nested(self.skips_newlines, |parser| {
            let then = parser.expression()?;
            parser.expect(":", "`:` and the result for a false condition")?;
            let otherwise = parser.expression()?;
            Ok(parser.finish(start, Data::Conditional([condition, then, otherwise])))
        })
    }

    /// An operand, and the operators after it that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<ExprId> {
        self.peek();
        let start = self.start();
        let mut lhs = self.operand()?;
        while let Some(op) = self.peek_operator().filter(|op| op.precedence() > floor) {
            self.advance(op.symbol().len());
            let rhs = self.nested(self.skips_newlines, |parser| parser.binary(op.precedence()))?;
            lhs = self.finish(start, Data::Binary(op, [lhs, rhs]));
        }
        Ok(lhs)
    }

    fn peek_operator(&mut self) -> Option<BinaryOp> {
        Some(match (self.peek()?, self.byte(self.at + 1)) {
            (b'|', Some(b'|')) => BinaryOp::Or,
            (b'&', Some(b'&')) => BinaryOp::And,
            (b'=', Some(b'=')) => BinaryOp::Eq,
            (b'!', Some(b'=')) => BinaryOp::NotEq,
            (b'<', Some(b'=')) => BinaryOp::LessEq,
            (b'>', Some(b'=')) => BinaryOp::GreaterEq,
            (b'<', _) => BinaryOp::Less,
            (b'>', _) => BinaryOp::Greater,
            (b'+', _) => BinaryOp::Add,
            (b'-', _) => BinaryOp::Subtract,
            (b'*', _) => BinaryOp::Multiply,
            (b'/', _) => BinaryOp::Divide,
            (b'%', _) => BinaryOp::Modulo,
            _ => return None,
        })
    }

    fn operand(&mut self) -> Parsed<ExprId> {
        let next = self.peek();
        let start = self.start();
        let term = match next {
            Some(b'"') => self.quoted_template()?,
            Some(b'[') => self.nested(true, Self::tuple)?,
            Some(b'{') => self.nested(false, Self::object)?,
            Some(b'(') => self.nested(true, Self::parens)?,
            Some(b'0'..=b'9') => self.number()?,
            Some(b'<') if self.rest().starts_with(b"<<") => self.heredoc()?,
            Some(b'-') => return self.unary(UnaryOp::Negate),
            Some(b'!') => return self.unary(UnaryOp::Not),
            _ => self.word()?,
        };
        self.steps(start, term)
    }

    fn unary(&mut self, op: UnaryOp) -> Parsed<ExprId> {
        let start = self.start();
        self.advance(1);
        let operand = self.nested(self.skips_newlines, Self::operand)?;
        Ok(self.finish(start, Data::Unary(op, operand)))
    }

    fn parens(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        self.advance(1);
        let inner = self.expression()?;
        self.expect(")", "`)`")?;
        Ok(self.finish(start, Data::Parens(inner)))
    }

    fn number(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        let digits = self.number_token();
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.parse::<f64>().is_err() {
            return self.fail(
                start.at,
                self.at,
                "Invalid number",
                "If this is text, put it in quotes.",
            );
        }
        let digits = self.text(start.at, self.at);
        Ok(self.finish(start, Data::Number(digits)))
    }

    /// A keyword, a variable or a call.
    fn word(&mut self) -> Parsed<ExprId> {
        let start = self.start();
        let name = self.name("an expression")?.text;
        let word = &self.source[start.at..self.at];
        let data = match (self.peek(), word) {
            (Some(b'('), _) => self.nested(true, |parser| parser.arguments(name))?,
            (Some(b':'), _) if self.rest().starts_with(b"::") => self.namespaced_call(word)?,
            (_, "true") => Data::Bool(true),
            (_, "false") => Data::Bool(false),
            (_, "null") => Data::Null,
            _ => Data::Variable(name),
        };
        Ok(self.finish(start, data))
    }

    fn namespaced_call(&mut self, namespace: &str) -> Parsed<Data> {
        let mut name = namespace.to_owned();
        while self.eat("::") {
            let part = self.name("a function name")?.text;
            name.extend(["::", self.tree.text(self.source, part)]);
        }
        if self.peek() != Some(b'(') {
            return self.expected("`(`, since a name with `::` is a function");
        }
        let name = self.tree.store(&name);
        self.nested(true, |parser| parser.arguments(name))
    }

    fn arguments(&mut self, name: Text) -> Parsed<Data> {
        self.advance(1);
        let mark = self.children.len();
        let mut expands = false;
        while self.peek() != Some(b')') {
            let argument = self.expression()?;
            self.children.push(argument);
            expands = self.eat("...");
            if expands || !self.eat(",") {
                break;
            }
        }
        self.expect(")", if expands { "`)` after the expanded argument" } else { "`,` or `)`" })?;
        let arguments = Rows::flush(&mut self.children, mark, &mut self.tree.children);
        Ok(Data::Call { name, arguments, expands })
    }

    /// The attribute accesses, indexes and splats after `base`.
    fn steps(&mut self, start: Start, mut base: ExprId) -> Parsed<ExprId> {
        loop {
            let next = self.peek();
            let step = self.start();
            let data = match next {
                Some(b'.') if self.eat_dot() => {
                    if self.eat("*") {
                        self.legacy_splat(step, base)?
                    } else {
                        self.dot_step(step, base)?
                    }
                }
                Some(b'[') => self.bracket_step(step, base)?,
                _ => return Ok(base),
            };
            base = self.finish(start, data);
        }
    }

    fn eat_dot(&mut self) -> bool {
        self.peek() == Some(b'.') && !self.rest().starts_with(b"...") && self.eat(".")
    }

    fn dot_step(&mut self, dot: Start, base: ExprId) -> Parsed<Data> {
        if !matches!(self.peek(), Some(b'0'..=b'9')) {
            return Ok(Data::GetAttr { base, name: self.name("an attribute name")?.text });
        }
        let digits = self.at;
        let key = self.number()?;
        if self.source[digits..self.at].contains('.') {
            return self.fail(
                digits,
                self.at,
                "Invalid index",
                "Write chained indexes in brackets, as in `[0][1]`.",
            );
        }
        Ok(Data::Index { base, key, dot: Some(self.span(dot.at, dot.at).start) })
    }

    /// `.*` takes only the dotted steps after it; a bracket applies to the whole result.
    fn legacy_splat(&mut self, marker: Start, source: ExprId) -> Parsed<Data> {
        let mut each = self.finish(marker, Data::SplatItem);
        loop {
            self.peek();
            let dot = self.start();
            if !self.eat_dot() {
                return Ok(Data::Splat { source, each, legacy: true });
            }
            let step = self.dot_step(dot, each)?;
            each = self.finish(marker, step);
        }
    }

    fn bracket_step(&mut self, bracket: Start, base: ExprId) -> Parsed<Data> {
        self.advance(1);
        let key = self.nested(true, |parser| {
            let key = if parser.eat("*") { None } else { Some(parser.expression()?) };
            parser.expect("]", "`]`")?;
            Ok(key)
        })?;
        if let Some(key) = key {
            return Ok(Data::Index { base, key, dot: None });
        }
        let item = self.finish(bracket, Data::SplatItem);
        let each = self.nested(self.skips_newlines, |parser| parser.steps(bracket, item))?;
        Ok(Data::Splat { source: base, each, legacy: false })
    }
}
