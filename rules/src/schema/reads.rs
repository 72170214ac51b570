//! Checks the attributes that references read, and those in `ignore_changes`.

use hcl::{Expr, ExprKind, Location};
use schema::{Member, Repeat, Shape};
use terraform::eval::Evaluator;
use terraform::semantic::guard::{is_caught, may_not_run};
use terraform::semantic::{Argument, Referent, Role, root_of};
use terraform::value::Type;
use terraform::{Address, Reference, references};

use super::objects::{Object, Objects};
use super::{names, renames};
use crate::mistakes::{Collector, Mistake, Problem};

pub(super) fn check<'a>(
    arguments: &[Argument<'a>],
    objects: &Objects<'a>,
    mistakes: &mut Vec<Mistake<'a>>,
) {
    for argument in arguments {
        let (site, value) = (&argument.site, argument.attribute.value());
        let enclosing = || objects.get(Address::of(site.top()?)?);
        if argument.role == Role::IgnoredChanges {
            if let Some(object) = enclosing() {
                ignored_changes(value, object, &mut object.collector(mistakes));
            }
            continue;
        }
        if argument.role != Role::Value && argument.attribute.name() != "replace_triggered_by" {
            continue;
        }
        for reference in references(value.descendants()) {
            let root = reference.root_expr();
            let start = match reference.root {
                name if !site.binds(name) => Cursor::start(reference, objects),
                "self" => enclosing().map(|object| (object, Cursor::instance(object, root))),
                _ => None,
            };
            if let Some((object, cursor)) = start {
                read(root, object, cursor, &mut object.collector(mistakes));
            }
        }
    }
}

/// The type of `expr`, if it is nothing but a reference to an attribute.
pub(super) fn type_of<'a>(
    expr: Expr<'a>,
    evaluator: &Evaluator<'a>,
    objects: &Objects<'a>,
) -> Option<&'a Type> {
    let ExprKind::GetAttr { .. } = expr.kind() else {
        return None;
    };
    let reference = Reference::starting_at(root_of(expr)).filter(|it| !evaluator.binds(it.root))?;
    let (_, mut cursor) = Cursor::start(reference, objects)?;
    loop {
        match cursor.step() {
            Step::Member { expr: read, member, .. } if read == expr => return member.ty.as_ref(),
            step => cursor = step.onward()?,
        }
    }
}

fn read<'a>(
    root: Expr<'a>,
    object: &Object<'a>,
    mut cursor: Cursor<'a>,
    collector: &mut Collector<'a, '_>,
) {
    let mut path = Vec::new();
    loop {
        let step = cursor.step();
        path.extend(step.name());
        match step {
            Step::Unknown { expr, name } if !is_caught(expr) => {
                cursor.unknown(between(root, expr), name, object, &path, collector);
            }
            Step::Member { expr, name, member }
                if member.deprecated && !cursor.shape.deprecated =>
            {
                let replacement = member.replacement.as_deref();
                let advice = names::deprecated(object.target, object.member(&path), replacement);
                let message = format!("`{name}` of `{}` is deprecated{advice}", cursor.name);
                let at = between(root, expr);
                collector.add(Problem::DeprecatedArgument, at, message).naming(name).renaming =
                    renames::renaming(object, &path, None);
                return;
            }
            // The evaluator knows the types of a resource's own attributes.
            Step::Member { expr, name, member }
                if !cursor.is_resource && member.ty.as_ref().is_some_and(Type::is_primitive) =>
            {
                if let Some(step) = expr.next_step().filter(|step| runs(*step)) {
                    let message = format!("`{name}` of `{}` has no elements", cursor.name);
                    collector.add(Problem::UnknownAttribute, between(root, step), message);
                }
            }
            Step::Element(element) if !element.is_resource => {
                let is_number = |key: Expr| matches!(key.kind(), ExprKind::Number(_));
                if let Some(step) = element.expr.next_step().filter(|step| runs(*step))
                    && matches!(step.kind(), ExprKind::Index { key, .. } if is_number(key))
                {
                    let message =
                        format!("one `{}` is an object, and has no indexes", element.name);
                    collector.add(Problem::UnknownAttribute, between(root, step), message);
                }
            }
            _ => {}
        }
        match step.onward() {
            Some(next) => cursor = next,
            None => return,
        }
    }
}

fn runs(expr: Expr) -> bool {
    !is_caught(expr) && !may_not_run(expr)
}

fn between<'a>(first: Expr<'a>, last: Expr<'a>) -> Location<'a> {
    first.file().at(first.span().to(last.span()))
}

fn ignored_changes<'a>(list: Expr<'a>, object: &Object<'a>, collector: &mut Collector<'a, '_>) {
    let ExprKind::Tuple(paths) = list.kind() else {
        return;
    };
    for root in paths.iter().map(root_of) {
        let Some(name) = root.as_variable() else {
            continue;
        };
        let mut cursor = Cursor::instance(object, root);
        let mut step = cursor.member(root, name);
        let mut path = vec![name];
        while let Some(next) = step.onward() {
            (cursor, step) = (next, next.step());
            path.extend(step.name());
        }
        if let Step::Unknown { expr, name } = step {
            cursor.unknown(expr.location(), name, object, &path, collector);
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
    fn name(self) -> Option<&'a str> {
        match self {
            Self::Member { name, .. } | Self::Unknown { name, .. } => Some(name),
            Self::Element(_) | Self::End => None,
        }
    }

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
        reference: Reference<'a>,
        objects: &'o Objects<'a>,
    ) -> Option<(&'o Object<'a>, Self)> {
        let Referent::Declaration(address @ Address::Resource(..), named) = reference.referent()
        else {
            return None;
        };
        let object = objects.get(address)?;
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
            None if self.shape.open => Step::End,
            None => Step::Unknown { expr, name },
        }
    }

    /// `path` leads from `object` to `name`.
    fn unknown(
        self,
        at: Location<'a>,
        name: &str,
        object: &Object<'a>,
        path: &[&'a str],
        collector: &mut Collector<'a, '_>,
    ) {
        if self.repeat == Repeat::Sequence {
            let message =
                format!("`{}` is a collection; pick an element before `.{name}`", self.name);
            collector.add(Problem::UnknownAttribute, at, message);
            return;
        }
        let known = self.shape.members.keys().map(String::as_str);
        if let Some(unknown) = names::unknown(object.target, object.member(path), known) {
            let message = format!("`{}` has no attribute `{name}`{}", self.name, unknown.advice);
            collector.add(Problem::UnknownAttribute, at, message).naming(name).renaming =
                renames::renaming(object, path, None);
        }
    }
}
