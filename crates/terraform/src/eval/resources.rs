//! The attributes of a resource's instance, as its provider plans them.

use std::sync::Arc;

use hcl::{Expr, ExprKind};

use super::{AttributeSchema, Evaluator, Planned, Schemas, Work};
use crate::semantic::attribute_name;
use crate::value::{Insight, Marks, Origin, Text, Type, Value, text};
use crate::{Block, Kind};

/// How many origins a value remembers.
const MAX_ORIGINS: usize = 8;

/// One instance of a resource or data source.
struct Resource<'r, 'a> {
    scope: &'r Evaluator<'a>,
    block: &'a Block<'a>,
    schemas: &'a dyn Schemas,
    /// Its address and type, in a plan.
    names: Option<(Text, Text)>,
}

impl<'a> Evaluator<'a> {
    /// The instance of `block` that this place is in, whole or with `only` one attribute.
    pub(super) fn resource(&self, block: &'a Block<'a>, only: Option<&str>, work: &Work) -> Value {
        // What is read or imported has the values that it has in the cloud.
        let is_created = self.mode().plans() && block.kind() == "resource" && !self.imports(block);
        let resource = Resource::new(self, block);
        resource.object(only, |name, schema| {
            let marks = if schema.is_sensitive { Marks::SENSITIVE } else { Marks::NONE };
            let planned = if is_created { resource.planned(name, &schema, work) } else { None };
            let value = planned.unwrap_or_else(|| resource.unseen(name, schema));
            if self.mode().plans() { value.marked(marks) } else { value }
        })
    }

    /// The same for an instance that may not exist. It has types and origins, but no values.
    pub(super) fn outline(&self, block: &'a Block<'a>, only: Option<&str>) -> Value {
        let resource = Resource::new(self, block);
        resource.object(only, |name, schema| resource.unseen(name, schema))
    }

    /// Whether an `import` block of this module or a caller may lead to `block`.
    pub fn imports(&self, block: &Block) -> bool {
        self.lineage().any(|module| {
            let imports = module.module().blocks(Kind::Import);
            let targets =
                || imports.iter().filter_map(|it| imported(it.attribute("to")?.value())).collect();
            !imports.is_empty()
                && (module.instance.state.imported.get_or_init(targets)).contains(&format!(
                    "{}.{}",
                    block.type_name(),
                    block.name()
                ))
        })
    }
}

/// The last `type.name` of an address.
fn imported(address: Expr) -> Option<String> {
    match address.kind() {
        ExprKind::Index { base, .. } => imported(base),
        ExprKind::GetAttr { base, name } => {
            Some(format!("{}.{name}", base.as_variable().or(attribute_name(base))?))
        }
        _ => None,
    }
}

impl<'r, 'a> Resource<'r, 'a> {
    fn new(scope: &'r Evaluator<'a>, block: &'a Block<'a>) -> Self {
        let names = scope.mode().plans().then(|| (scope.address(block), text(block.type_name())));
        Self { scope, block, schemas: scope.instance.schemas.unwrap_or(&()), names }
    }

    fn object(&self, only: Option<&str>, value: impl Fn(&str, AttributeSchema) -> Value) -> Value {
        let entry = |name: Text| {
            let schema = self.schemas.attribute(self.scope.module(), self.block, &name);
            let value = value(&name, schema.unwrap_or_else(|| without_schema(&name)));
            (name, value)
        };
        if let Some(name) = only {
            return Value::object([entry(text(name))]);
        }
        let names = self.schemas.names(self.scope.module(), self.block);
        let whole = names.map_or(Value::UNKNOWN, |all| Value::object(all.into_iter().map(entry)));
        whole.with_origin(self.origin("", None))
    }

    fn origin(&self, attribute: &str, earlier: Option<&Arc<Origin>>) -> Option<Arc<Origin>> {
        let (instance, type_name) = self.names.clone()?;
        Some(Arc::new(Origin {
            instance,
            type_name,
            is_data: self.block.kind() == "data",
            attribute: attribute.into(),
            earlier: earlier.filter(|it| it.chain().count() < MAX_ORIGINS).cloned(),
        }))
    }

    fn unseen(&self, name: &str, schema: AttributeSchema) -> Value {
        Value::unknown(schema.ty).with_origin(self.origin(name, None))
    }

    /// `None` if it is unseen, and nothing else is known of it.
    fn planned(&self, name: &str, schema: &AttributeSchema, work: &Work) -> Option<Value> {
        let after_apply = |ty| {
            let origin = self.origin(name, None)?;
            Some(Value::unknown(ty).awaiting(&origin, Insight::None).with_origin(Some(origin)))
        };
        match schema.planned {
            Planned::AsWritten => self.as_written(name, &schema.ty, work),
            // A few providers let `id` be set.
            Planned::AfterApply if self.block.has(name) => None,
            Planned::AfterApply => after_apply(schema.ty.clone()),
            Planned::PresentAfterApply => after_apply(schema.ty.clone()).map(Value::not_null),
            Planned::AfterApplyLike(other) => {
                let like = self.argument(other, work)?;
                (like.is_not_null() || like.awaited().is_some()).then(|| after_apply(like.ty()))?
            }
            Planned::Blocks => self.blocks(name),
            Planned::Unseen => None,
        }
    }

    fn blocks(&self, name: &str) -> Option<Value> {
        let counts = self.block.nested_named(name).map(|nested| self.scope.count_of(&nested));
        let count = counts.sum::<Option<usize>>().filter(|&count| count > 0)?;
        let origin = self.origin(name, None)?;
        let block =
            |index: usize| Value::UNKNOWN.with_origin(Some(origin.part(&index.to_string())));
        Some(Value::list(Type::Any, (0..count).map(block)).with_origin(Some(Arc::clone(&origin))))
    }

    fn argument(&self, name: &str, work: &Work) -> Option<Value> {
        let is_meta = matches!(name, "count" | "for_each" | "provider" | "depends_on");
        let expr = self.block.attribute(name).filter(|_| !is_meta)?.value();
        self.scope.apart(expr, work, |work| work.evaluate(expr, self.scope)).ok()
    }

    fn as_written(&self, name: &str, ty: &Type, work: &Work) -> Option<Value> {
        let value = self.argument(name, work)?.convert_within(ty, work.budget()).ok()?;
        let origin = self.origin(name, value.origin());
        // Most providers take what is empty for absent, and give up on a partly unknown collection.
        let is_kept = match value.known_len() {
            _ if value.is_null() => false,
            _ if *ty == Type::Any || !value.is_known() => true,
            Some(0) => false,
            _ => value.is_wholly_known() && !value.has_null() && value.as_str() != Some(""),
        };
        if !is_kept {
            return Some(Value::unknown(ty.clone()).marked(value.deep_marks()).with_origin(origin));
        }
        Some(value.with_origin(origin))
    }
}

fn without_schema(name: &str) -> AttributeSchema {
    let (ty, planned) = match name {
        "id" => (Type::String, Planned::AfterApply),
        _ => (Type::Any, Planned::Unseen),
    };
    AttributeSchema { ty, is_sensitive: false, planned }
}
