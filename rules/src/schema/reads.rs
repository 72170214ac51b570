//! Checks the attributes that references read, and those in `ignore_changes`.

use hcl::{Expr, ExprKind, Location};
use rlint_sdk::values::nearest;
use terraform::eval::Evaluator;
use terraform::references;
use terraform::value::Type;

use super::address::{self, root_of};
use super::model::{Member, Repeat, Shape};
use super::objects::{self, Object, Objects};
use super::{Mistake, Notes, Problem};
use crate::support::advice::suggestion;
use crate::support::arguments::{Argument, Role};
use crate::support::guard::is_caught;

pub fn check<'a>(
    arguments: &[Argument<'a>],
    objects: &Objects<'a>,
    mistakes: &mut Vec<Mistake<'a>>,
) {
    for argument in arguments {
        let (site, value) = (&argument.site, argument.attribute.value());
        let enclosing = || objects.get(objects::address(site.top()?));
        if argument.role == Role::IgnoredChanges {
            if let Some(object) = enclosing() {
                ignored_changes(value, object, &mut object.notes(mistakes));
            }
            continue;
        }
        if argument.role != Role::Value && argument.attribute.name() != "replace_triggered_by" {
            continue;
        }
        for root in references(value.descendants()).filter_map(|it| it.prefixes().next()) {
            let start = match root.as_variable() {
                Some("self") if site.evaluator.binds("self") => {
                    enclosing().map(|object| (object, Cursor::instance(object, root)))
                }
                _ => Cursor::start(root, &site.evaluator, objects),
            };
            if let Some((object, cursor)) = start {
                read(root, cursor, &mut object.notes(mistakes));
            }
        }
    }
}

/// The type of `expr`, if it is nothing but a reference to an attribute.
pub fn type_of<'a>(
    expr: Expr<'a>,
    evaluator: &Evaluator<'a>,
    objects: &Objects<'a>,
) -> Option<&'a Type> {
    let ExprKind::GetAttr { .. } = expr.kind() else {
        return None;
    };
    let (_, mut cursor) = Cursor::start(root_of(expr), evaluator, objects)?;
    loop {
        match cursor.step() {
            Step::Member { expr: read, member, .. } if read == expr => return member.ty.as_ref(),
            step => cursor = step.onward()?,
        }
    }
}

fn read<'a>(root: Expr<'a>, mut cursor: Cursor<'a>, notes: &mut Notes<'a, '_>) {
    loop {
        let step = cursor.step();
        match step {
            Step::Unknown { expr, name } if !is_caught(expr) => {
                cursor.unknown(between(root, expr), name, notes)
            }
            Step::Member { expr, name, member }
                if member.deprecated && !cursor.shape.deprecated =>
            {
                let message = format!("`{name}` of `{}` is deprecated", cursor.name);
                notes.add(Problem::DeprecatedArgument, between(root, expr), message);
                return;
            }
            _ => {}
        }
        match step.onward() {
            Some(next) => cursor = next,
            None => return,
        }
    }
}

fn between<'a>(first: Expr<'a>, last: Expr<'a>) -> Location<'a> {
    first.file().at(first.span().to(last.span()))
}

fn ignored_changes<'a>(list: Expr<'a>, object: &Object<'a>, notes: &mut Notes<'a, '_>) {
    let ExprKind::Tuple(paths) = list.kind() else {
        return;
    };
    for root in paths.iter().map(root_of) {
        let Some(name) = root.as_variable() else {
            continue;
        };
        let mut cursor = Cursor::instance(object, root);
        let mut step = cursor.member(root, name);
        while let Some(next) = step.onward() {
            (cursor, step) = (next, next.step());
        }
        if let Step::Unknown { expr, name } = step {
            cursor.unknown(expr.location(), name, notes);
        }
    }
}

/// The part of a reference that was read so far, whose value is one or more objects of `shape`.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    expr: Expr<'a>,
    /// What messages call the objects.
    name: &'a str,
    repeat: Repeat,
    shape: &'a Shape,
    /// Whether they are a resource's instances, whose keys another rule checks.
    is_resource: bool,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    /// To one of the objects.
    Element(Cursor<'a>),
    Member {
        expr: Expr<'a>,
        name: &'a str,
        member: &'a Member,
    },
    Unknown {
        expr: Expr<'a>,
        name: &'a str,
    },
    /// The reference ends, or goes where the schema says nothing.
    End,
}

impl<'a> Step<'a> {
    fn onward(self) -> Option<Cursor<'a>> {
        match self {
            Self::Element(cursor) => Some(cursor),
            Self::Member { expr, name, member } => {
                let (repeat, shape) = member.inner.as_ref()?;
                Some(Cursor { expr, name, repeat: *repeat, shape, is_resource: false })
            }
            Self::Unknown { .. } | Self::End => None,
        }
    }
}

impl<'a> Cursor<'a> {
    fn start<'o>(
        root: Expr<'a>,
        evaluator: &Evaluator<'a>,
        objects: &'o Objects<'a>,
    ) -> Option<(&'o Object<'a>, Self)> {
        let (address, named) = address::starting_at(root)?;
        let object = objects.get(address)?;
        if evaluator.binds(root.as_variable()?) {
            return None;
        }
        let mut cursor = Self::instance(object, named);
        if object.block.attribute("count").is_some() {
            cursor.repeat = Repeat::Sequence;
        } else if object.block.attribute("for_each").is_some() {
            cursor.repeat = Repeat::Map;
        }
        Some((object, cursor))
    }

    fn instance(object: &Object<'a>, expr: Expr<'a>) -> Self {
        Self {
            expr,
            name: object.block.type_name(),
            repeat: Repeat::Once,
            shape: object.shape,
            is_resource: true,
        }
    }

    fn step(self) -> Step<'a> {
        let Some(outer) = self.expr.next_step().or_else(|| self.expr.parent()) else {
            return Step::End;
        };
        let element = |expr| Step::Element(Self { expr, repeat: Repeat::Once, ..self });
        match (outer.kind(), self.repeat) {
            (ExprKind::GetAttr { name, .. }, Repeat::Once) => self.member(outer, name),
            (ExprKind::GetAttr { .. }, Repeat::Map) => element(outer),
            (ExprKind::GetAttr { name, .. }, Repeat::Sequence) if !self.is_resource => {
                Step::Unknown { expr: outer, name }
            }
            (ExprKind::Index { base, key, .. }, repeat) if base == self.expr => {
                match (repeat, key.as_str()) {
                    (Repeat::Once, Some(name)) if !self.is_resource => self.member(outer, name),
                    (Repeat::Once, _) => Step::End,
                    _ => element(outer),
                }
            }
            (ExprKind::Splat { source, each, .. }, Repeat::Once | Repeat::Sequence)
                if source == self.expr =>
            {
                let mut inside = each.descendants();
                let item = inside.find(|it| matches!(it.kind(), ExprKind::SplatItem));
                item.map_or(Step::End, element)
            }
            _ => Step::End,
        }
    }

    fn member(self, expr: Expr<'a>, name: &'a str) -> Step<'a> {
        match self.shape.members.get(name) {
            Some(member) => Step::Member { expr, name, member },
            None => Step::Unknown { expr, name },
        }
    }

    fn unknown(self, at: Location<'a>, name: &str, notes: &mut Notes<'a, '_>) {
        let message = if self.repeat == Repeat::Sequence {
            format!("`{}` is a collection; pick an element before `.{name}`", self.name)
        } else {
            let advice = suggestion(nearest(name, self.shape.members.keys().map(String::as_str)));
            format!("`{}` has no attribute `{name}`{advice}", self.name)
        };
        notes.add(Problem::UnknownAttribute, at, message);
    }
}
