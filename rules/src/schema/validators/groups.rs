//! Checks the members that conflict, need each other, or of which one is needed.

use diagnostic::Anchor;
use hcl::{Attribute, Expr, ExprKind, Location};
use schema::validators::Group;
use schema::{Repeat, Shape, Syntax};
use terraform::eval::Evaluator;
use terraform::value::Value;
use terraform::{Address, Block, Kind};

use super::Walk;
use crate::mistakes::{Mistake, Problem};
use crate::schema::body::META;
use crate::schema::values::{elements, entry};

/// What has members.
pub(super) enum Holder<'a> {
    Block(Block<'a>, Evaluator<'a>),
    /// With the narrowest expression that holds it.
    Object(Expr<'a>, Value),
}

enum Presence<'a> {
    /// With what it holds, if that is known to be one block or object.
    Set(Location<'a>, Option<Holder<'a>>),
    Unset,
    Unknown,
}

impl<'a> Walk<'a, '_, '_> {
    pub(super) fn groups(&mut self, name: &str, holder: &Holder<'a>, shape: &Shape) {
        if self.collector.target.may_differ() {
            return;
        }
        let place_of = |path: &str| match holder.presence(shape, path) {
            Presence::Set(at, _) => Some(at),
            _ => None,
        };
        let (mut refused, mut conflicting) = (Vec::new(), Vec::new());
        for group in &shape.groups {
            let Group::AtMostOne(members) = group else {
                continue;
            };
            let mut set: Vec<_> =
                members.iter().filter_map(|it| Some((place_of(it)?, it))).collect();
            set.sort_by_key(|(at, _)| (at.file.name(), at.span));
            for &(at, later) in set.iter().skip(1) {
                conflicting.extend([set[0].1, later]);
                if !refused.contains(&later) {
                    refused.push(later);
                    let message =
                        format!("`{name}` takes `{}` or `{later}`, but not both", set[0].1);
                    if let Some(mistake) = self.report(at, message) {
                        // Which of the two is the later must not matter.
                        mistake.anchor = Anchor::Block;
                        mistake.naming(set[0].1.min(later)).is_secret = is_sensitive(shape, later);
                    }
                }
            }
        }
        let mut missing = Vec::<&Vec<String>>::new();
        for group in &shape.groups {
            let is_unset = |path: &String| matches!(holder.presence(shape, path), Presence::Unset);
            // Either of two members that conflict may be the one to go, and its needs with it.
            if let Group::Needs { when, one_of, unprobed } = group
                && when
                    .as_ref()
                    .is_none_or(|it| !conflicting.contains(&it) && place_of(it).is_some())
                && one_of.iter().chain(unprobed).all(is_unset)
                && !missing.iter().any(|fewer| fewer.iter().all(|it| one_of.contains(it)))
                && !holder.has_stranger(shape)
            {
                missing.push(one_of);
                let message = need(name, when.as_deref(), one_of);
                if let Some(mistake) = self.report(holder.header(), message) {
                    mistake.name = one_of.iter().min().cloned();
                    mistake.is_omission = true;
                }
            }
        }
    }

    fn report(&mut self, at: Location<'a>, message: String) -> Option<&mut Mistake<'a>> {
        let mut earlier = self.collector.mistakes.iter().rev().take(super::MOST_COMPARED);
        // Each instance of an object may have the same mistake.
        if earlier.any(|it| {
            it.at.span == at.span && it.at.file.name() == at.file.name() && it.message == message
        }) {
            return None;
        }
        Some(self.collector.add(Problem::ConflictingArguments, at, message))
    }
}

fn is_sensitive(shape: &Shape, path: &str) -> bool {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    shape.members.get(name).is_some_and(|member| {
        member.sensitive
            || member.inner.as_ref().is_some_and(|(_, inner)| is_sensitive(inner, rest))
    })
}

fn need(name: &str, when: Option<&str>, one_of: &[String]) -> String {
    let names: Vec<_> = one_of.iter().map(|it| format!("`{it}`")).collect();
    let needed = match &names[..] {
        [first, second] => format!("{first} or {second}"),
        [first @ .., last] if !first.is_empty() => {
            format!("one of {} and {last}", first.join(", "))
        }
        _ => names.concat(),
    };
    match when {
        Some(when) => format!("`{name}` needs {needed} when it has `{when}`"),
        None => format!("`{name}` needs {needed}"),
    }
}

impl<'a> Holder<'a> {
    fn header(&self) -> Location<'a> {
        match self {
            Self::Block(block, _) => block.header(),
            Self::Object(expr, _) => expr.location(),
        }
    }

    /// Whether it has a name that `shape` lacks, which may be meant as a member of a group.
    fn has_stranger(&self, shape: &Shape) -> bool {
        let is_strange = |name: &str| !shape.members.contains_key(name);
        match self {
            Self::Block(block, _) => {
                let mut names = block
                    .attributes()
                    .map(Attribute::name)
                    .chain(block.nested().map(|it| it.kind()));
                names.any(|name| is_strange(name) && (name == "_" || !META.contains(&name)))
            }
            Self::Object(_, value) => {
                value.as_entries().into_iter().flatten().any(|(name, _)| is_strange(name))
            }
        }
    }

    fn presence(&self, shape: &Shape, path: &str) -> Presence<'a> {
        let Some((name, rest)) = path.split_once('.') else {
            return self.member(shape, path);
        };
        match (self.member(shape, name), shape.members.get(name).and_then(|it| it.inner.as_ref())) {
            (Presence::Unset, _) => Presence::Unset,
            (Presence::Set(_, Some(holder)), Some((_, inner))) => {
                match holder.presence(inner, rest) {
                    Presence::Unset if holder.has_stranger(inner) => Presence::Unknown,
                    presence => presence,
                }
            }
            _ => Presence::Unknown,
        }
    }

    fn member(&self, shape: &Shape, name: &str) -> Presence<'a> {
        let Some(member) = shape.members.get(name) else {
            return Presence::Unknown;
        };
        let repeat = member.inner.as_ref().map(|(repeat, _)| *repeat);
        let (block, evaluator) = match self {
            Self::Block(block, evaluator) => (block, evaluator),
            Self::Object(expr, object) => {
                let (expr, value) =
                    (entry(*expr, name), object.as_entries().and_then(|it| it.get(name)));
                return value
                    .map_or(Presence::Unset, |it| of_value(expr.location(), expr, it, repeat));
            }
        };
        match block.attribute(name) {
            Some(attribute) if member.syntax != Syntax::Block => {
                let (at, expr) = (attribute.file().at(attribute.name_span()), attribute.value());
                if is_never_null(expr) {
                    return Presence::Set(at, None);
                }
                of_value(at, expr, &evaluator.value(expr), repeat)
            }
            Some(attribute) if !attribute.file().is_json() => Presence::Unknown,
            _ => of_blocks(block, name, evaluator),
        }
    }
}

fn of_value<'a>(
    at: Location<'a>,
    expr: Expr<'a>,
    value: &Value,
    repeat: Option<Repeat>,
) -> Presence<'a> {
    if value.is_null() {
        return Presence::Unset;
    }
    // Whether an empty collection counts as set depends on the provider's library.
    if !value.is_known() || value.known_len() == Some(0) {
        return Presence::Unknown;
    }
    let object = match repeat {
        Some(Repeat::Once) => Some((expr, value)),
        Some(Repeat::Sequence) if value.known_len() == Some(1) => elements(expr, value).next(),
        _ => None,
    };
    let object = object.filter(|(_, it)| it.as_entries().is_some());
    Presence::Set(at, object.map(|(expr, it)| Holder::Object(expr, it.clone())))
}

fn of_blocks<'a>(block: &Block<'a>, name: &str, evaluator: &Evaluator<'a>) -> Presence<'a> {
    let counted = block.nested_named(name).map(|it| (evaluator.count_of(&it), it));
    let possible: Vec<_> = counted.filter(|(count, _)| *count != Some(0)).collect();
    match possible.iter().find(|(count, _)| count.is_some()) {
        Some((count, nested)) => {
            let only = if possible.len() == 1 && *count == Some(1) {
                evaluator.expand_any(nested)
            } else {
                None
            };
            Presence::Set(
                nested.kind_location(),
                only.map(|(content, it)| Holder::Block(content, it)),
            )
        }
        None if possible.is_empty() => Presence::Unset,
        None => Presence::Unknown,
    }
}

/// Text, and what identifies a resource, are set even while they are unknown.
fn is_never_null(expr: Expr) -> bool {
    matches!(expr.kind(), ExprKind::Template(_))
        || matches!(
            Address::of_attribute(expr),
            Some((Address::Resource(Kind::Resource, ..), "id" | "arn"))
        )
}
