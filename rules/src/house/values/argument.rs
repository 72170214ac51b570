//! What one instance of a block has under one name.

use std::rc::Rc;

use diagnostic::secrets;
use hcl::{Attribute, Expr, ExprKind, Location};
use terraform::eval::{Member, MemberSchema, Variable};
use terraform::grammar::{Form, Rest};
use terraform::value::{Data, Type, Value, text};
use terraform::{Nested, ProviderRef};

use super::Item;

pub(crate) enum Argument<'a> {
    Absent,
    /// An attribute that only the provider sets, such as `id`.
    Computed,
    Value {
        expr: Expr<'a>,
        /// Before it is converted to the schema's type.
        written: Value,
        value: Value,
        is_secret: bool,
        /// JSON without a schema does not tell an object from a block.
        may_be_blocks: bool,
    },
    Blocks {
        /// At least one.
        written: Vec<Nested<'a>>,
        /// `None` if it is not known which blocks there are.
        items: Option<Vec<Rc<Item<'a>>>>,
    },
}

impl<'a> Argument<'a> {
    pub(super) fn of(item: &Item<'a>, name: &str) -> Self {
        let attribute = item.attribute(name);
        let has_json_blocks = attribute.is_some_and(|it| it.as_blocks().next().is_some());
        let nested = item.nested(name);
        if attribute.is_none() && !nested.is_empty() {
            return Self::blocks(item, nested);
        }
        let schema = match item.schema(name) {
            Member::Listed(schema) => Some(schema),
            Member::Absent | Member::Unknown => None,
        };
        let is_id = || name == "id" && item.path.is_empty() && item.top.kind() == "resource";
        match attribute {
            None if is_id() || schema.as_ref().is_some_and(|it| it.is_read_only) => Self::Computed,
            None => Self::Absent,
            Some(attribute) => {
                let is_list = matches!(attribute.value().kind(), ExprKind::Tuple(_));
                if has_json_blocks && schema.as_ref().map_or(is_list, |it| it.may_be_block) {
                    return Self::blocks(item, nested);
                }
                Self::value(item, attribute, schema.as_ref())
            }
        }
    }

    fn blocks(item: &Item<'a>, written: Vec<Nested<'a>>) -> Self {
        let mut items = Vec::new();
        let is_known = written.iter().all(|nested| {
            let Some((content, scopes)) = item.scope.expand(nested) else {
                return false;
            };
            // A limit may have cut them short.
            let is_whole = item.scope.count_of(nested) == Some(scopes.len());
            for scope in scopes {
                items.push(item.inner(nested, (content.clone(), scope), items.len()));
            }
            is_whole
        });
        Self::Blocks { written, items: is_known.then_some(items) }
    }

    fn value(item: &Item<'a>, attribute: Attribute<'a>, schema: Option<&MemberSchema>) -> Self {
        let (name, expr) = (attribute.name(), attribute.value());
        let written = match form(item, name) {
            Form::Requirement => requirement(item, expr),
            Form::Flag => item.scope.value(expr).convert(&Type::Bool).unwrap_or(Value::UNKNOWN),
            Form::Provider if let Some(it) = ProviderRef::parse(expr) => it.to_string().into(),
            form if form.is_read_as_written() => as_text(expr),
            _ => item.scope.value(expr),
        };
        let value = match schema.map(|schema| (written.convert(&schema.ty), schema)) {
            Some((Ok(converted), _)) => converted,
            // Objects whose fields have no one type do not make a list.
            Some((Err(_), schema)) if !schema.ty.has_any() => Value::UNKNOWN,
            _ => written.clone(),
        };
        let is_text = !matches!(value.data(), Data::Bool(_));
        let is_secret = schema.is_some_and(|it| it.is_sensitive)
            || (is_text && secrets::may_be_secret(&item.top, name))
            || is_declared_secret(item, name);
        let may_be_blocks = schema.is_none() && attribute.as_blocks().next().is_some();
        Self::Value { expr, written, value, is_secret, may_be_blocks }
    }

    /// Where a finding about it sits, if it is written.
    pub(crate) fn place(&self) -> Option<Location<'a>> {
        match self {
            Self::Absent | Self::Computed => None,
            Self::Value { expr, .. } => Some(expr.location()),
            Self::Blocks { items: Some(items), .. } if let Some(first) = items.first() => {
                Some(first.header())
            }
            Self::Blocks { written, .. } => Some(written[0].0.header()),
        }
    }

    pub(crate) fn is_secret(&self) -> bool {
        matches!(self, Self::Value { value, is_secret, .. } if *is_secret || value.is_secret())
    }

    /// The expressions that decide it, without those inside nested blocks.
    pub(crate) fn causes(&self) -> Vec<Expr<'a>> {
        match self {
            Self::Absent | Self::Computed => Vec::new(),
            Self::Value { expr, .. } => vec![*expr],
            Self::Blocks { written, .. } => written.iter().filter_map(Nested::collection).collect(),
        }
    }

    /// Visits itself, and then every argument in its nested blocks.
    pub(super) fn visit(
        self: &Rc<Self>,
        owner: &Item<'a>,
        visit: &mut dyn FnMut(&Item<'a>, &Rc<Self>),
    ) {
        visit(owner, self);
        if let Self::Blocks { items: Some(items), .. } = &**self {
            for item in items {
                item.names().into_iter().for_each(|name| item.argument(name).visit(item, visit));
            }
        }
    }
}

fn form(item: &Item, name: &str) -> Form {
    match (item.grammar.argument(name), item.grammar.rest) {
        (Some(argument), _) => argument.form,
        (None, Rest::Arguments(form)) => form,
        (None, _) => Form::Value,
    }
}

/// The same in both syntaxes, and for either kind of line end.
fn as_text(expr: Expr) -> Value {
    match expr.as_str() {
        Some(quoted) => quoted.into(),
        None if expr.file().is_json() => expr.source().replace(['"', '\r'], "").into(),
        None => expr.source().replace('\r', "").into(),
    }
}

/// An entry of `required_providers`, whose `configuration_aliases` are not values.
fn requirement(item: &Item, expr: Expr) -> Value {
    let ExprKind::Object(fields) = expr.kind() else {
        return item.scope.value(expr);
    };
    Value::object(fields.iter().filter_map(|field| {
        let value = match field.key.as_str()? {
            "configuration_aliases" => as_text(field.value),
            _ => item.scope.value(field.value),
        };
        Some((text(field.key.as_str()?), value))
    }))
}

/// Whether it is the value of a variable or output that is sensitive, or named like a credential.
fn is_declared_secret(item: &Item, name: &str) -> bool {
    let top = &item.top;
    match (top.kind(), name) {
        ("variable", "default") | ("output", "value") => {
            !Variable(top).marks().is_empty() || secrets::may_name_credential(top.name())
        }
        ("module", _) => {
            let variable = item.scope.any_called_by(top).and_then(|it| it.module().variable(name));
            variable.is_some_and(|it| !Variable(it).marks().is_empty())
        }
        _ => false,
    }
}
