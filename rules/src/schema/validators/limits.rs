//! Checks a value against the provider's limits.

use hcl::Expr;
use schema::validators::Items;
use schema::{Member, Repeat, Shape, slip_of};
use terraform::value::{Type, Value};

use super::Walk;
use super::groups::Holder;
use crate::schema::values::{elements, entry};

/// A value is cut to this many characters in a message.
const SHOWN_CHARACTERS: usize = 80;

impl<'a> Walk<'a, '_, '_> {
    /// `expr` is the narrowest expression that holds `value`.
    pub(super) fn value(&mut self, name: &str, member: &Member, expr: Expr<'a>, value: &Value) {
        self.part(name, member, expr, value, value.is_secret());
    }

    fn part(
        &mut self,
        name: &str,
        member: &Member,
        expr: Expr<'a>,
        value: &Value,
        is_secret: bool,
    ) {
        let is_secret = is_secret || member.sensitive;
        self.count_items(name, member, expr, value);
        match (&member.inner, member.ty.as_ref().and_then(Type::element)) {
            (Some((Repeat::Once, shape)), _) => self.object(name, shape, expr, value, is_secret),
            (Some((_, shape)), _) => {
                elements(expr, value)
                    .for_each(|(expr, it)| self.object(name, shape, expr, it, is_secret));
            }
            (None, Some(_)) => {
                elements(expr, value)
                    .for_each(|(expr, it)| self.scalar(name, member, expr, it, is_secret));
            }
            (None, None) => self.scalar(name, member, expr, value, is_secret),
        }
    }

    fn object(
        &mut self,
        name: &str,
        shape: &Shape,
        expr: Expr<'a>,
        value: &Value,
        is_secret: bool,
    ) {
        let Some(entries) = value.as_entries() else {
            return;
        };
        self.groups(name, &Holder::Object(expr, value.clone()), shape);
        for (field, value) in entries {
            if let Some(member) = shape.members.get(field) {
                self.part(field, member, entry(expr, field), value, is_secret);
            }
        }
    }

    fn scalar(
        &mut self,
        name: &str,
        member: &Member,
        expr: Expr<'a>,
        value: &Value,
        is_secret: bool,
    ) {
        let (Some(limit), Some(ty)) = (&member.limit, &member.ty) else {
            return;
        };
        let ty = ty.element().unwrap_or(ty);
        let text = value.convert(ty).and_then(|it| it.convert(&Type::String));
        let Some(text) = text.as_ref().ok().and_then(Value::as_str) else {
            return;
        };
        let Some(test) = limit.broken_by(text) else {
            return;
        };
        let is_doubtful = self.collector.target.may_differ()
            || (member.lists_may_have_grown && !test.members().is_empty());
        if is_doubtful && slip_of(text, test.members()).is_none() {
            return;
        }
        let shown = match text.char_indices().nth(SHOWN_CHARACTERS) {
            _ if is_secret => "this value".into(),
            Some((end, _)) => format!("{:?}…", &text[..end]),
            None => format!("{text:?}"),
        };
        let advice = test.advice(if is_secret { None } else { Some(text) });
        let message = format!("{shown} is not a valid `{name}`; {advice}");
        if let Some(mistake) = self.refuse(expr.location(), message, is_secret) {
            mistake.is_distinct = limit.plugin_lacks_form && test.is_form() && !text.is_empty();
        }
    }

    fn count_items(&mut self, name: &str, member: &Member, expr: Expr<'a>, value: &Value) {
        let Items(least, most) = member.items;
        if member.items == Items::default() || self.collector.target.may_differ() {
            return;
        }
        // A set drops its repeats, and the SDK its nulls.
        let converted = member.ty.as_ref().and_then(|ty| value.convert(ty).ok());
        let Some(count) = converted.filter(|it| !it.has_null()).and_then(|it| it.known_len())
        else {
            return;
        };
        let (bound, side) = match most {
            Some(most) if count > most => (most, "most"),
            _ if count < least => (least, "least"),
            _ => return,
        };
        let noun = if bound == 1 { "element" } else { "elements" };
        let message = format!("`{name}` takes at {side} {bound} {noun}, not {count}");
        self.refuse(expr.location(), message, member.sensitive || value.is_secret());
    }
}
