//! Expressions.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::tree::{Data, ExprId, ExprNode, ForNode, Rows, Text};
use crate::{BinaryOp, File, Location, Span, UnaryOp};

/// An expression. Two are equal when they are the same node of the same file.
#[derive(Clone, Copy)]
pub struct Expr<'a> {
    file: &'a File,
    id: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// A JSON string that is not a valid template; Terraform objects only if it evaluates it.
    Invalid,
    Null,
    Bool(bool),
    /// The digits as written; only JSON has a sign here.
    Number(&'a str),
    /// Fixed text with escapes, strip markers and heredoc indentation resolved: a string or heredoc
    /// without sequences, the text between sequences, or a bare object key.
    String(&'a str),
    /// Parts whose values are joined as text.
    Template(Exprs<'a>),
    /// `"${inner}"`, which has the value of `inner` and need not be a string.
    Wrapped(Expr<'a>),
    /// `%{ if }`. Both branches are templates; a missing one is empty.
    TemplateIf {
        condition: Expr<'a>,
        then: Expr<'a>,
        otherwise: Expr<'a>,
    },
    /// `%{ for }`, whose `value` is a template.
    TemplateFor(For<'a>),
    /// A bare name, such as the `var` of `var.zone`.
    Variable(&'a str),
    /// `base.name`.
    GetAttr {
        base: Expr<'a>,
        name: &'a str,
    },
    /// `base[key]`, or `base.0`, for which `legacy` spans the `.0`.
    Index {
        base: Expr<'a>,
        key: Expr<'a>,
        legacy: Option<Span>,
    },
    /// `source[*].a`, or `source.*.a` if `legacy`. `each` is the `.a`, applied to a `SplatItem`.
    Splat {
        source: Expr<'a>,
        each: Expr<'a>,
        legacy: bool,
    },
    /// The element that the nearest enclosing splat's `each` starts from. It spans `[*]` or `.*`.
    SplatItem,
    Call(Call<'a>),
    Tuple(Exprs<'a>),
    Object(ObjectItems<'a>),
    For(For<'a>),
    Conditional {
        condition: Expr<'a>,
        then: Expr<'a>,
        otherwise: Expr<'a>,
    },
    Binary {
        op: BinaryOp,
        lhs: Expr<'a>,
        rhs: Expr<'a>,
    },
    Unary {
        op: UnaryOp,
        operand: Expr<'a>,
    },
    Parens(Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// With its namespaces, as in `provider::aws::arn_parse`.
    pub name: &'a str,
    pub arguments: Exprs<'a>,
    /// Whether `...` follows the last argument.
    pub expands: bool,
}

/// `for key_name, value_name in collection : key => value if condition`.
#[derive(Clone, Copy)]
pub struct For<'a> {
    file: &'a File,
    index: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectItem<'a> {
    pub key: Expr<'a>,
    pub value: Expr<'a>,
}

impl<'a> Expr<'a> {
    #[inline]
    pub(crate) fn new(file: &'a File, id: ExprId) -> Self {
        Self { file, id }
    }

    #[inline]
    fn node(self) -> &'a ExprNode {
        &self.file.tree.exprs[self.id as usize]
    }

    #[inline]
    pub fn file(self) -> &'a File {
        self.file
    }

    /// Names it within its file, without borrowing that.
    pub fn index(self) -> u32 {
        self.id
    }

    #[inline]
    pub fn span(self) -> Span {
        self.node().span
    }

    pub fn location(self) -> Location<'a> {
        self.file.at(self.span())
    }

    /// The expression as written.
    pub fn source(self) -> &'a str {
        &self.file.text()[self.span()]
    }

    #[expect(clippy::inline_always, reason = "a caller that wants one kind pays for no other")]
    #[inline(always)]
    pub fn kind(self) -> ExprKind<'a> {
        let file = self.file;
        let expr = |id| Self::new(file, id);
        let text = |text| string(file, text);
        // No arm may panic, or a scan for one kind would have to run them all.
        let ids = |rows: Rows| file.tree.children.get(rows.range()).unwrap_or_default();
        let list = |rows| Exprs { file, ids: ids(rows) };
        let looped = |index| For { file, index };
        let node = self.node();
        match node.data {
            Data::Invalid => ExprKind::Invalid,
            Data::Null => ExprKind::Null,
            Data::Bool(value) => ExprKind::Bool(value),
            Data::Number(digits) => ExprKind::Number(text(digits)),
            Data::String(value) => ExprKind::String(text(value)),
            Data::Template(parts) => ExprKind::Template(list(parts)),
            Data::Wrapped(inner) => ExprKind::Wrapped(expr(inner)),
            Data::TemplateIf(ids) => {
                let [condition, then, otherwise] = ids.map(expr);
                ExprKind::TemplateIf { condition, then, otherwise }
            }
            Data::TemplateFor(index) => ExprKind::TemplateFor(looped(index)),
            Data::Variable(name) => ExprKind::Variable(text(name)),
            Data::GetAttr { base, name } => {
                ExprKind::GetAttr { base: expr(base), name: text(name) }
            }
            Data::Index { base, key, dot } => {
                let legacy = dot.map(|start| Span { start, end: node.span.end });
                ExprKind::Index { base: expr(base), key: expr(key), legacy }
            }
            Data::Splat { source, each, legacy } => {
                ExprKind::Splat { source: expr(source), each: expr(each), legacy }
            }
            Data::SplatItem => ExprKind::SplatItem,
            Data::Call { name, arguments, expands } => {
                ExprKind::Call(Call { name: text(name), arguments: list(arguments), expands })
            }
            Data::Tuple(items) => ExprKind::Tuple(list(items)),
            Data::Object(items) => ExprKind::Object(ObjectItems(list(items))),
            Data::For(index) => ExprKind::For(looped(index)),
            Data::Conditional(ids) => {
                let [condition, then, otherwise] = ids.map(expr);
                ExprKind::Conditional { condition, then, otherwise }
            }
            Data::Binary(op, [lhs, rhs]) => ExprKind::Binary { op, lhs: expr(lhs), rhs: expr(rhs) },
            Data::Unary(op, operand) => ExprKind::Unary { op, operand: expr(operand) },
            Data::Parens(inner) => ExprKind::Parens(expr(inner)),
        }
    }

    /// Every expression inside this one, each after those inside it, and last itself.
    #[inline]
    #[expect(clippy::range_plus_one, reason = "an inclusive range is slower to iterate")]
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Expr<'a>> {
        (self.node().first..self.id + 1).map(move |id| Self::new(self.file, id))
    }

    /// The expression directly around this one.
    pub fn parent(self) -> Option<Expr<'a>> {
        self.file.tree.parent(self.id).map(|id| Self::new(self.file, id))
    }

    /// The attribute access or index that has this expression as its base, as `a.b` has `a`.
    /// An index counts only if its key is one token, such as `0` or `"k"`.
    #[inline]
    pub fn next_step(self) -> Option<Expr<'a>> {
        let later = self.file.tree.exprs[self.id as usize + 1..].iter().take(2);
        let mut steps = later.zip(self.id + 1..).filter(|(node, _)| {
            matches!(node.data, Data::GetAttr { base, .. } | Data::Index { base, .. } if base == self.id)
        });
        steps.next().map(|(_, id)| Self::new(self.file, id))
    }

    /// The text of a [`ExprKind::String`].
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.node().data {
            Data::String(text) => Some(string(self.file, text)),
            _ => None,
        }
    }

    /// The name of a [`ExprKind::Variable`].
    #[inline]
    pub fn as_variable(self) -> Option<&'a str> {
        match self.node().data {
            Data::Variable(name) => Some(string(self.file, name)),
            _ => None,
        }
    }

    pub fn without_parens(mut self) -> Self {
        while let ExprKind::Parens(inner) = self.kind() {
            self = inner;
        }
        self
    }
}

#[inline]
fn string(file: &File, text: Text) -> &str {
    file.tree.text(file.text(), text)
}

impl<'a> For<'a> {
    fn node(self) -> &'a ForNode {
        &self.file.tree.fors[self.index as usize]
    }

    pub fn key_name(self) -> Option<&'a str> {
        self.node().key_name.map(|name| string(self.file, name))
    }

    pub fn value_name(self) -> &'a str {
        string(self.file, self.node().value_name)
    }

    pub fn collection(self) -> Expr<'a> {
        Expr::new(self.file, self.node().collection)
    }

    /// Present when the result is an object.
    pub fn key(self) -> Option<Expr<'a>> {
        self.node().key.map(|id| Expr::new(self.file, id))
    }

    pub fn value(self) -> Expr<'a> {
        Expr::new(self.file, self.node().value)
    }

    pub fn condition(self) -> Option<Expr<'a>> {
        self.node().condition.map(|id| Expr::new(self.file, id))
    }

    /// Whether `...` follows the value.
    pub fn groups(self) -> bool {
        self.node().groups
    }

    /// The text in which the loop's names are bound: its key, value and condition.
    pub fn scope(self) -> Span {
        let first = self.key().unwrap_or(self.value());
        first.span().to(self.condition().unwrap_or(self.value()).span())
    }
}

/// A list of expressions.
#[derive(Clone, Copy)]
pub struct Exprs<'a> {
    file: &'a File,
    ids: &'a [ExprId],
}

impl<'a> Exprs<'a> {
    pub fn len(self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(self) -> bool {
        self.ids.is_empty()
    }

    pub fn get(self, index: usize) -> Option<Expr<'a>> {
        self.ids.get(index).map(|&id| Expr::new(self.file, id))
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Expr<'a>> + DoubleEndedIterator + Clone {
        self.ids.iter().map(move |&id| Expr::new(self.file, id))
    }
}

/// The items of an object in the order written, repeated keys included.
#[derive(Clone, Copy)]
pub struct ObjectItems<'a>(Exprs<'a>);

impl<'a> ObjectItems<'a> {
    pub fn len(self) -> usize {
        self.0.len() / 2
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(
        self,
    ) -> impl ExactSizeIterator<Item = ObjectItem<'a>> + DoubleEndedIterator + Clone {
        let Exprs { file, ids } = self.0;
        ids.chunks_exact(2).map(move |pair| ObjectItem {
            key: Expr::new(file, pair[0]),
            value: Expr::new(file, pair[1]),
        })
    }

    /// Whether `expr` is one of the keys.
    pub fn has_key(self, expr: Expr) -> bool {
        self.0.ids.binary_search(&expr.id).is_ok_and(|at| at % 2 == 0)
    }

    /// The value of the last item whose key is written as `key`.
    pub fn get(self, key: &str) -> Option<Expr<'a>> {
        self.iter()
            .rfind(|item| item.key.without_parens().as_str() == Some(key))
            .map(|item| item.value)
    }
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.id == other.id
    }
}

impl Eq for Expr<'_> {}

impl Hash for Expr<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.file), self.id).hash(state);
    }
}

impl fmt::Debug for Expr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

impl fmt::Debug for Exprs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for ObjectItems<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|item| (item.key, item.value))).finish()
    }
}

impl fmt::Debug for For<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = (self.key_name(), self.value_name(), self.collection());
        (head, self.key(), self.value(), self.groups(), self.condition()).fmt(f)
    }
}
