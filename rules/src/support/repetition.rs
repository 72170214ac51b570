//! The values that `count` and `for_each` take.

use hcl::ExprKind;
use terraform::eval::AnyInput;
use terraform::semantic::Argument;
use terraform::value::{Data, Type, Value};
use terraform::{Address, Block};

pub(crate) const SHOWN_KEYS: &str =
    "`for_each` cannot be sensitive or ephemeral: its keys are shown";

fn holder<'a>(argument: &Argument<'a>) -> Option<&'a str> {
    argument.site.block.as_ref().map(Block::kind)
}

/// Whether `argument` gives a top-level block its instances.
pub(crate) fn is_meta(argument: &Argument) -> bool {
    matches!(argument.attribute.name(), "count" | "for_each")
        && argument.site.outer.is_none()
        && matches!(holder(argument), Some("resource" | "data" | "ephemeral" | "module" | "import"))
}

/// What is wrong with `value`, if `argument` is one of the two.
pub(crate) fn fault(argument: &Argument, value: &Value) -> Option<String> {
    match (argument.attribute.name(), holder(argument)?) {
        ("for_each", "dynamic" | "import") => bad_collection(value),
        ("count", _) if is_meta(argument) => bad_count(value),
        ("for_each", _) if is_meta(argument) => {
            // These give a list or tuple, whatever they go through.
            let is_sequence = match argument.attribute.value().without_parens().kind() {
                ExprKind::For(looped) => looped.key().is_none(),
                kind => matches!(kind, ExprKind::Splat { .. }),
            };
            bad_for_each(&if is_sequence && !value.is_known() {
                Value::tuple([])
            } else {
                value.clone()
            })
        }
        _ => None,
    }
}

pub(crate) fn for_any_input<'a>(model: &AnyInput<'a>, argument: &Argument<'a>) -> Option<String> {
    let name = argument.attribute.name();
    if !matches!(name, "count" | "for_each") || model.may_not_run(&argument.site) {
        return None;
    }
    let value = model.outcome(argument).as_ref().ok()?;
    // Only a block that has an instance has its null refused.
    if value.is_null() && !is_meta(argument) {
        return None;
    }
    fault(argument, value).or_else(|| {
        // The marks of a computed value can be a guess on the cautious side.
        let is_variable =
            matches!(Address::named_by(argument.attribute.value()), Some(Address::Variable(_)));
        (name == "for_each" && is_meta(argument) && is_variable && !value.marks().is_empty())
            .then(|| SHOWN_KEYS.to_owned())
    })
}

fn bad_collection(value: &Value) -> Option<String> {
    let is_bad = value.is_null() || (value.known_len().is_none() && value.ty().is_primitive());
    is_bad.then(|| format!("`for_each` needs a collection, not {}", value.describe()))
}

fn bad_count(value: &Value) -> Option<String> {
    let found = match value.convert(&Type::Number) {
        Ok(count) if !count.is_null() => {
            if count.as_number()?.to_usize().is_some() {
                return None;
            }
            "this one"
        }
        _ => value.describe(),
    };
    Some(format!("`count` needs a whole number from zero, not {found}"))
}

fn bad_for_each(value: &Value) -> Option<String> {
    let found = match value.data() {
        Data::Map(_) | Data::Object(_) => return None,
        Data::Unknown(Type::Any | Type::Map(_) | Type::Object(_) | Type::Set(_)) => return None,
        Data::Set(items) => {
            let is_bad = |item: &&Value| item.is_known() && item.as_str().is_none();
            format!("a set that holds {}", items.iter().find(is_bad)?.describe())
        }
        _ if !value.is_null() && value.ty().is_sequence() => {
            format!("{}; convert it with `toset` or `for`", value.describe())
        }
        _ => value.describe().to_owned(),
    };
    Some(format!("`for_each` needs a map or a set of strings, not {found}"))
}
