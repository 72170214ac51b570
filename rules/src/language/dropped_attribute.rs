use terraform::eval::Variable;
use terraform::value::Type;

use crate::context::did_you_mean;
use crate::prelude::*;

rule! {
    /// Finds keys of an object that its variable's type lacks.
    ///
    /// Terraform silently drops such a key, so a misspelt optional attribute keeps its default. The
    /// rule checks objects that are written out in a module call, a `.tfvars` file or a variable's
    /// default. It skips an object that comes from a reference or a function, which may have extra
    /// keys on purpose.
    ///
    /// ```hcl,bad
    /// variable "disk" { type = object({ encrypted = optional(bool, false) }) }
    ///
    /// # file: terraform.tfvars
    /// disk = { encryptd = true }
    /// ```
    ///
    /// ```hcl,good
    /// variable "disk" { type = object({ encrypted = optional(bool, false) }) }
    ///
    /// # file: terraform.tfvars
    /// disk = { encrypted = true }
    /// ```
    name: "terraform_dropped_attribute",
    severity: Warning,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::OneValue },
}

fn check(ctx: &mut Context) {
    let module = ctx.module;
    for call in module.blocks(Kind::Module) {
        let Some(callee) = ctx.whole_callee(call) else {
            continue;
        };
        for (name, input) in call.inputs() {
            check_input(ctx, callee.module().variable(name), input.value());
        }
    }
    // What could not be read may override a type.
    if module.is_broken() {
        return;
    }
    for (name, input) in ctx.evaluator.configuration().file_inputs() {
        check_input(ctx, module.variable(name), input.value());
    }
    for variable in module.blocks(Kind::Variable) {
        if let Some(default) = variable.attribute("default") {
            check_input(ctx, Some(variable), default.value());
        }
    }
}

fn check_input<'a>(ctx: &mut Context<'a>, variable: Option<&Block>, value: Expr<'a>) {
    let has_keys = |expr: Expr| matches!(expr.kind(), ExprKind::Object(items) if !items.is_empty());
    let Some(variable) = variable else {
        return;
    };
    if !value.descendants().any(has_keys) {
        return;
    }
    let Ok(ty) = Variable(variable).ty() else {
        return;
    };
    let is_secret = !Variable(variable).marks().is_empty();
    let mut pending = vec![(value, &ty)];
    while let Some((expr, ty)) = pending.pop() {
        match (expr.kind(), ty) {
            (ExprKind::Parens(inner) | ExprKind::Wrapped(inner), _) => pending.push((inner, ty)),
            (ExprKind::Conditional { then, otherwise, .. }, _) => {
                pending.extend([(then, ty), (otherwise, ty)]);
            }
            (ExprKind::For(looped), Type::List(each) | Type::Set(each) | Type::Map(each))
                if !looped.groups() =>
            {
                pending.push((looped.value(), each));
            }
            (ExprKind::Tuple(items), Type::List(each) | Type::Set(each)) => {
                pending.extend(items.iter().map(|item| (item, &**each)));
            }
            (ExprKind::Tuple(items), Type::Tuple(types)) => {
                pending.extend(items.iter().zip(&**types));
            }
            (ExprKind::Object(items), Type::Map(each)) => {
                pending.extend(items.iter().map(|item| (item.value, &**each)));
            }
            (ExprKind::Object(items), Type::Object(attributes)) => {
                let unset =
                    || attributes.keys().map(|it| &**it).filter(|it| items.get(it).is_none());
                for item in items.iter() {
                    let Some(key) = item.key.as_str() else {
                        continue;
                    };
                    if let Some(attribute) = attributes.get(&terraform::value::text(key)) {
                        pending.push((item.value, &attribute.ty));
                        continue;
                    }
                    let meant = ctx.nearest(key, unset);
                    // Without a required attribute the whole value fails, which has its finding.
                    if meant.is_some_and(|meant| attributes[&meant.into()].default.is_none()) {
                        continue;
                    }
                    let message = format!(
                        "the type of `var.{}` has no attribute `{key}` here, so Terraform drops it",
                        variable.name()
                    );
                    ctx.report(item.key.location(), message)
                        .naming(key)
                        .help(meant.map(did_you_mean))
                        .is_secret = is_secret;
                }
            }
            _ => {}
        }
    }
}
