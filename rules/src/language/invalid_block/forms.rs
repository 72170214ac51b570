//! Whether an argument's expression has the form that the grammar asks for.

use hcl::{Attribute, Block, Expr, ExprKind};
use terraform::eval::{constant, parse_type};
use terraform::grammar::Form;
use terraform::semantic::{Mention, Referent, mentions, root_of};
use terraform::value::{ErrorKind, Type, Value};
use terraform::version::Constraints;
use terraform::{Address, Kind, Module, ProviderRef, references};

use super::{Fault, requirements};
use crate::support::instance_path::{InstancePath, Key};

pub(super) fn faults<'a>(
    module: &'a Module,
    attribute: Attribute<'a>,
    form: Form,
    within: &[Block<'a>],
) -> Vec<Fault<'a>> {
    let (name, value) = (attribute.name(), attribute.value());
    let mut faults = match form {
        Form::Value | Form::Constant | Form::Syntax | Form::Actions | Form::Reserved => {
            return Vec::new();
        }
        Form::Requirement => return requirements::faults(attribute),
        Form::Dependencies => each_item(attribute, dependency),
        Form::Triggers => each_item(attribute, trigger),
        Form::IgnoredChanges if value.as_variable() == Some("all") => Vec::new(),
        Form::IgnoredChanges => each_item(attribute, ignored_change),
        Form::Providers => passed_providers(value),
        Form::EarlyValue => late_reads(name, value),
        _ => Vec::from_iter(whole(name, value, form, within).map(|fault| (value, fault))),
    };
    let has_undefined_reference = |expr: Expr<'a>| {
        let is_resolved = matches!(
            form,
            Form::Dependencies | Form::Triggers | Form::EarlyValue | Form::Condition
        );
        let is_bound = |name: &str| matches!(name, "each" | "count" | "self");
        is_resolved && !mentions(expr, module, is_bound).iter().all(Mention::is_declared)
    };
    // Terraform has more ways to read a JSON string than rlint, so one that fails proves nothing.
    faults
        .retain(|(at, _)| !matches!(at.kind(), ExprKind::Invalid) && !has_undefined_reference(*at));
    faults.into_iter().map(|(at, message)| (at.location(), message)).collect()
}

fn whole(name: &str, value: Expr, form: Form, within: &[Block]) -> Option<String> {
    let top = *within.first()?;
    match form {
        Form::Flag => constant_of(name, value, &Type::Bool, "`true` or `false`").err(),
        Form::Text => constant_of(name, value, &Type::String, "a string").err(),
        Form::Constraint if matches!(value.kind(), ExprKind::Null) => None,
        Form::Constraint => match constant_of(name, value, &Type::String, "a string") {
            Ok(text) => bad_constraint(text.as_str()?),
            Err(fault) => Some(fault),
        },
        // A variable's type is needed to load its module.
        Form::Type if top.kind() != "variable" => {
            parse_type(value).err().map(|it| it.message.clone())
        }
        Form::Keyword(words) => {
            let word = value.as_variable().or(value.as_str());
            (!word.is_some_and(|word| words.contains(&word)))
                .then(|| format!("`{name}` must be one of `{}`", words.join("`, `")))
        }
        Form::Condition => idle_condition(value, top, *within.last()?),
        Form::Provider => bad_provider(value),
        Form::Address => bad_address(value, top.kind()),
        _ => None,
    }
}

fn constant_of(name: &str, expr: Expr, ty: &Type, wanted: &str) -> Result<Value, String> {
    let value = match constant(expr) {
        Ok(value) => value,
        Err(error) if error.kind == ErrorKind::Limit => return Ok(Value::UNKNOWN),
        Err(_) => {
            return Err(format!("`{name}` must be a constant, with no reference or function"));
        }
    };
    let converted = value.convert(ty).ok().filter(|converted| !converted.is_null());
    converted.ok_or_else(|| format!("`{name}` must be {wanted}"))
}

pub(super) fn bad_constraint(text: &str) -> Option<String> {
    let message = "this is no version constraint; write one such as `>= 1.2, < 2.0`";
    Constraints::parse(text).is_none().then(|| message.to_owned())
}

fn late_reads<'a>(name: &str, value: Expr<'a>) -> Vec<(Expr<'a>, String)> {
    // In JSON, the strings of a backend are no templates.
    if value.file().is_json() {
        return Vec::new();
    }
    let late = references(value.descendants()).filter(|reference| {
        matches!(reference.address(), Some(Address::Resource(..) | Address::Call(_)))
            || matches!(reference.referent(), Referent::Instance)
    });
    let message =
        || format!("`{name}` is needed by `init`, so it can read only variables and locals");
    late.take(1).map(|reference| (reference.expr(), message())).collect()
}

fn idle_condition(condition: Expr, top: Block, parent: Block) -> Option<String> {
    if top.kind() == "variable" {
        let own = Address::Variable(top.label(0)?);
        let mut read = references(parent.body().expressions());
        return (!read.any(|reference| reference.address() == Some(own)))
            .then(|| format!("a validation must read its own variable, `{own}`"));
    }
    let reads = |expr: Expr| match expr.kind() {
        ExprKind::Call(call) => call.name.starts_with("provider::"),
        kind => matches!(kind, ExprKind::Variable(_)),
    };
    (!condition.descendants().any(reads))
        .then(|| "a condition must read something, or it would never change".to_owned())
}

fn bad_provider(value: Expr) -> Option<String> {
    let message = "this must name a provider configuration, as `aws` and `aws.west` do";
    ProviderRef::parse(value).is_none().then(|| message.to_owned())
}

fn passed_providers(value: Expr<'_>) -> Vec<(Expr<'_>, String)> {
    let ExprKind::Object(items) = value.kind() else {
        return vec![(value, "`providers` must be written out, as in `{ aws = aws.west }`".into())];
    };
    let sides = items.iter().flat_map(|item| [item.key, item.value]);
    sides.filter_map(|side| Some((side, bad_provider(side)?))).collect()
}

fn bad_address(value: Expr, kind: &str) -> Option<String> {
    let Some(path) = InstancePath::parse(value, |_| Key::Unknown) else {
        return Some("this must be the address of a resource or module, without quotes".to_owned());
    };
    let is_managed = matches!(path.last().address, Address::Resource(Kind::Resource, ..));
    let fault = match kind {
        "import" if !is_managed => "only a managed resource can be imported",
        "moved" if !is_static(value) => "the keys in a `moved` block must be constants",
        "removed" if !path.is_known() => {
            "`removed` takes a whole resource or module, without a key"
        }
        "removed" if !is_managed && !path.is_module() => "a data source has nothing to remove",
        _ => return None,
    };
    Some(fault.to_owned())
}

fn each_item<'a>(
    list: Attribute<'a>,
    fault: fn(Expr<'a>) -> Option<&'static str>,
) -> Vec<(Expr<'a>, String)> {
    let ExprKind::Tuple(items) = list.value().kind() else {
        return vec![(list.value(), format!("`{}` must be a list in brackets", list.name()))];
    };
    items.iter().filter_map(|item| Some((item, fault(item)?.to_owned()))).collect()
}

/// Whether it is a name with attributes and constant keys.
fn is_static(mut expr: Expr) -> bool {
    loop {
        expr = match expr.kind() {
            ExprKind::Variable(_) => return true,
            ExprKind::GetAttr { base, .. } => base,
            ExprKind::Index { base, key, .. } if is_literal(key) => base,
            _ => return false,
        };
    }
}

fn is_literal(expr: Expr) -> bool {
    matches!(expr.kind(), ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_))
}

fn dependency(item: Expr) -> Option<&'static str> {
    // Terraform only warns of the old quoted form.
    if item.as_str().is_some() {
        return None;
    }
    if !is_static(item) {
        return Some("`depends_on` takes only addresses, with no expression or computed key");
    }
    let reference = references(root_of(item).descendants()).next()?;
    let Referent::Declaration(address, mut end) = reference.referent() else {
        return None;
    };
    let mut take = |is_wanted: fn(ExprKind) -> bool| {
        end = end.next_step().filter(|step| is_wanted(step.kind())).unwrap_or(end);
    };
    if matches!(address, Address::Resource(..) | Address::Call(_)) {
        take(|step| matches!(step, ExprKind::Index { .. }));
    }
    if matches!(address, Address::Call(_)) {
        take(|step| matches!(step, ExprKind::GetAttr { .. }));
    }
    (end != item).then_some("`depends_on` takes a whole object, not one of its attributes")
}

fn trigger(item: Expr) -> Option<&'static str> {
    let is_managed = |address: &Address| matches!(address, Address::Resource(Kind::Resource, ..));
    let read: Vec<_> =
        references(item.descendants()).filter_map(terraform::Reference::address).collect();
    (read.is_empty() || !read.iter().all(is_managed))
        .then_some("`replace_triggered_by` takes only managed resources and their attributes")
}

fn ignored_change(item: Expr) -> Option<&'static str> {
    match item.as_str() {
        Some("*") => Some("to ignore every change, write `ignore_changes = all`"),
        None if !is_static(item) => {
            Some("`ignore_changes` takes only names of attributes, with no expression or splat")
        }
        _ => None,
    }
}
