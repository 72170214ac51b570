use std::cell::RefCell;
use std::ptr;
use std::rc::Rc;

use diagnostic::Subject;
use hcl::{Attribute, Location};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::{CallModules, EvalOptions, Evaluator, Mode, Source, Variable, constant};
use terraform::references;
use terraform::semantic::Argument;
use terraform::value::{self, Budget, Value, text};

use crate::faults::{Failure, Fault};
use crate::prelude::*;
use crate::support::{plan, validation};

rule! {
    /// Finds values that do not fit their variable's type or fail its `validation`.
    ///
    /// It checks the arguments of module calls, the inputs of Terragrunt units, and the values in
    /// `.tfvars` files, unless a later file or `--var` overrides them. Under `--strict` it also
    /// checks the defaults that a call or an [environment](../environments.md) does not override. A
    /// condition that depends on an unknown value is skipped. A sensitive value is never shown.
    ///
    /// Terraform evaluates `error_message` even when the condition holds. So a null that the
    /// condition allows still fails if the message interpolates it, and the rule reports that.
    ///
    /// ```hcl,bad
    /// variable "replicas" { type = number }
    ///
    /// # file: terraform.tfvars
    /// replicas = "three"
    /// ```
    ///
    /// ```hcl,good
    /// variable "replicas" { type = number }
    ///
    /// # file: terraform.tfvars
    /// replicas = 3
    /// ```
    name: "terraform_variable_validation",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::OneValue, reads_units: true },
}

/// The values that the variables of one module are given, each with where it is written.
struct Given<'a, 'm> {
    memory: &'m Memory,
    module: Evaluator<'a>,
    values: FxHashMap<&'a str, (Attribute<'a>, Value)>,
}

/// Many calls may pass one large collection to one variable, and it is looked through once.
#[derive(Default)]
struct Memory {
    conversions: Memo<value::Result<Value>>,
    /// Only of the variables whose validations read nothing else.
    violations: Memo<Option<String>>,
    /// The places of the findings so far.
    reported: RefCell<FxHashSet<(String, Span)>>,
}

impl Memory {
    fn is_new(&self, at: Location) -> bool {
        self.reported.borrow_mut().insert((at.file.name().into(), at.span))
    }
}

/// By the addresses of a variable's block and of a collection, which the entry keeps alive.
struct Memo<T>(RefCell<FxHashMap<[usize; 2], (Value, T)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get_or(&self, variable: Variable, value: &Value, work: impl FnOnce() -> T) -> T {
        let of_entries = value.as_entries().map(|entries| ptr::from_ref(entries).addr());
        let Some(address) = of_entries.or(value.as_items().map(|it| it.as_ptr().addr())) else {
            return work();
        };
        let key = [ptr::from_ref(variable.0).addr(), address];
        if let Some((_, known)) = self.0.borrow().get(&key).filter(|(same, _)| same == value) {
            return known.clone();
        }
        let result = work();
        self.0.borrow_mut().insert(key, (value.clone(), result.clone()));
        result
    }
}

fn check(ctx: &mut Context) {
    let memory = &Memory::default();
    if ctx.subject.schemas.is_some() {
        check_plans(ctx, memory);
        check_unit(ctx);
    }
    check_files(ctx, memory);
    check_calls(ctx, memory);
}

fn check_plans(ctx: &mut Context, memory: &Memory) {
    let plans = Rc::clone(&ctx.subject.plans);
    let mut all = plan::take(ctx, Failure::Variable);
    // The root's own are reported at their values, which differ between environments.
    all.retain(|found| found.fault.blame.trail.len() > 1);
    all.append(&mut plan::find_in_roots(&plans, &root_faults));
    for mut found in all {
        // The message names the variable, so the call's own need no trail.
        if found.fault.blame.trail.len() == 2 {
            found.fault.blame.trail.pop();
        }
        memory.is_new(found.place());
        found.describe(ctx.report(found.place(), found.message()), &plans);
    }
}

/// Each is placed at its value. Those of a unit's inputs are found when the unit is checked.
fn root_faults<'a>(root: &Evaluator<'a>) -> Vec<Fault<'a, Failure>> {
    let mut faults = plan::variable_faults(root);
    faults.retain_mut(|fault| {
        let name = fault.blame.variables().next().unwrap_or_default();
        let source = root.configuration().source_of(name);
        let default =
            || Some(root.module().variable(name)?.attribute("default")?.value().location());
        let value = source.map_or_else(default, Source::location);
        fault.blame.trail[0] = value.unwrap_or(fault.blame.trail[0]);
        !matches!(source, Some(Source::Passed(..)))
    });
    faults
}

fn check_unit(ctx: &mut Context) {
    let Subject { unit: Some(unit), sources, .. } = ctx.subject else {
        return;
    };
    let base = ctx.evaluator.configuration();
    let written = unit.module_folder().and_then(|folder| sources.module(&folder).ok());
    let run = written.and_then(|written| unit.environment(&written, base.options()));
    let Some((module, options)) = run.filter(|(module, _)| !module.is_broken()) else {
        return;
    };
    let options = EvalOptions { call_modules: CallModules::None, ..options };
    let configuration = base.load_with(sources, module, &options);
    for fault in plan::variable_faults(&configuration.root_in(Mode::Plan, &())) {
        let source = fault.blame.variables().find_map(|name| configuration.source_of(name));
        if let Some(Source::Passed(file, span)) = source
            && let Some(scope) =
                unit.scopes().find(|scope| ptr::eq(scope.file(), &raw const **file))
        {
            ctx.report(scope.file().at(*span), fault.message).is_secret = fault.blame.is_secret;
        }
    }
}

fn check_files(ctx: &mut Context, memory: &Memory) {
    // What could not be read may override a variable.
    if ctx.module.is_broken() {
        return;
    }
    for view in Rc::clone(&ctx.subject.views).iter().filter(|view| !view.mode().plans()) {
        let configuration = view.configuration();
        let values = (configuration.file_inputs().into_iter())
            .filter_map(|(name, input)| Some((name, (input, constant(input.value()).ok()?))));
        Given { memory, module: ctx.any_input(), values: values.collect() }.check(ctx);
    }
}

/// `validate` refuses these even in a call that has no instance.
fn check_calls(ctx: &mut Context, memory: &Memory) {
    if ctx.module.blocks(Kind::Module).is_empty() {
        return;
    }
    let (model, mut last_valid) = (ctx.model(), None);
    for arguments in model.arguments().chunk_by(|left, right| top_header(left) == top_header(right))
    {
        let call = arguments[0].site.top().filter(|top| top.kind() == "module");
        let Some((call, module)) = call.and_then(|it| Some((it, ctx.whole_callee(it)?))) else {
            continue;
        };
        if last_valid.as_ref().is_some_and(|valid| module.is_called_like(valid)) {
            continue;
        }
        let inputs = call.inputs();
        let values = arguments.iter().filter_map(|argument| {
            let (input, name) = (argument.attribute, argument.attribute.name());
            inputs.get(name).filter(|it| it.value() == input.value())?;
            Some((name, (input, model.outcome(argument).clone().ok()?)))
        });
        let given = Given { memory, module, values: values.collect() };
        last_valid = given.check(ctx).then_some(given.module);
    }
}

fn top_header<'a>(argument: &Argument<'a>) -> Option<Location<'a>> {
    argument.site.top().map(Block::header)
}

impl<'a> Given<'a, '_> {
    /// Says whether every value is valid.
    fn check(&self, ctx: &mut Context<'a>) -> bool {
        let mut is_valid = true;
        for (name, (input, value)) in &self.values {
            let Some(variable) = self.module.module().variable(name).map(Variable) else {
                continue;
            };
            let is_secret = value.is_secret() || !variable.marks().is_empty();
            let Some(fault) = self.fault(variable, value, is_secret) else { continue };
            is_valid = false;
            if self.memory.is_new(input.value().location()) {
                let message = format!("the value for `{name}` {fault}");
                ctx.report(input.value().location(), message).is_secret = is_secret;
            }
        }
        is_valid
    }

    fn fault(&self, variable: Variable, value: &Value, is_secret: bool) -> Option<String> {
        variable.ty().ok()?;
        let converted = || self.converted(variable, value);
        if let Some(misfit) = validation::misfit(variable, value, is_secret, converted) {
            return Some(misfit);
        }
        if !value.is_known() || (value.is_null() && !variable.is_nullable()) || converted().is_err()
        {
            return None;
        }
        let validations = || variable.0.blocks_named("validation");
        let violation = || {
            validations().find_map(|it| {
                validation::violation(
                    &self.module.with("var", self.variables_in(&it)),
                    &it,
                    is_secret,
                )
            })
        };
        if validations().all(|validation| reads_only(&validation, variable)) {
            return self.memory.violations.get_or(variable, value, violation);
        }
        violation()
    }

    fn converted(&self, variable: Variable, value: &Value) -> value::Result<Value> {
        self.memory.conversions.get_or(variable, value, || match variable.ty() {
            Ok(ty) => value.convert_within(&ty, &Budget::default()),
            Err(_) => Ok(Value::UNKNOWN),
        })
    }

    /// `var`, as far as `validation` reads it. What is not given is unknown, not its default.
    fn variables_in(&self, validation: &Block) -> Value {
        let value = |name| {
            let variable = Variable(self.module.module().variable(name)?);
            let (_, given) = self.values.get(name)?;
            if given.is_null() {
                return variable.value(Some(given.clone()), &Budget::default()).ok();
            }
            Some(self.converted(variable, given).ok()?.marked(variable.marks()))
        };
        let names = references(validation.written().body().expressions()).filter_map(|reference| {
            match reference.address()? {
                Address::Variable(name) => Some(name),
                _ => None,
            }
        });
        Value::object(names.map(|name| (text(name), value(name).unwrap_or(Value::UNKNOWN))))
    }
}

fn reads_only(validation: &Block, variable: Variable) -> bool {
    let own = Some(Address::Variable(variable.0.name()));
    references(validation.written().body().expressions()).all(|it| it.address() == own)
}

#[cfg(test)]
const VARIABLES: &str = r#"
variable "limit" { default = 1 }
variable "port" {
  type = number
  validation {
    condition     = var.port < 65536 && var.port < var.limit
    error_message = "Port ${var.port} is\n too high."
  }
}
variable "pin" {
  sensitive = true
  validation {
    condition     = length(var.pin) > 8
    error_message = "${var.pin} is too short."
  }
}
variable "zone" { nullable = false }
variable "broken" {
  validation { condition = var.broken == [][0] }
}
"#;

#[test]
fn values_in_files_that_count() {
    let files = r#"
# file: terraform.tfvars
port = "overridden"
pin  = "4471"
#      ^^^^^^ the value for `pin` fails its validation
# file: a.auto.tfvars.json
{ "port": "70000" }
#         ^^^^^^^ the value for `port` fails its validation: Port 70000 is too high."#;
    check_rule(&RULE, &format!("{VARIABLES}{files}")).never_says("4471");
}

#[test]
fn a_condition_is_converted_to_a_bool() {
    for (value, fault) in [
        ("\"false\"", ""),
        ("\"maybe\"", ": the condition is neither true nor false"),
        ("null", ": the condition is null, but must be true or false"),
    ] {
        let carets = "^".repeat(value.len());
        let source = format!(
            r#"
variable "a" {{
  validation {{ condition = var.a }}
}}
variable "b" {{
  validation {{ condition = var.b }}
}}
# file: terraform.tfvars
a = "true"
b = {value}
#   {carets} the value for `b` fails its validation{fault}"#
        );
        check_rule(&RULE, &source);
    }
}

#[test]
fn the_message_is_evaluated_even_if_the_condition_holds() {
    check_rule(
        &RULE,
        r#"
variable "zone" {
  validation {
    condition     = var.zone != ""
    error_message = "${var.zone} is no zone."
  }
}
# file: more.tf.json
{"variable": {"old": {"validation": {"condition": "${var.old != 0}", "error_message": "No ${var.old}."}}}}
# file: terraform.tfvars
old  = null
zone = null
#      ^^^^ the value for `zone` fails its validation: in `error_message`, a part of a template must not be null"#,
    );
}

#[test]
fn arguments_of_calls() {
    let calls = r#"
variable "names" { type = list(string) }
module "a" {
  source = "./app"
  port   = var.names
#          ^^^^^^^^^ the value for `port` does not fit its type: a number is needed, not a list
  pin    = null
#          ^^^^ the value for `pin` fails its validation
  zone   = null
#          ^^^^ the value for `zone` is null, but the variable is not nullable and has no default
}
module "b" {
  source = "./app"
  port   = 0
  pin    = var.names[0]
  broken = 1
}
module "c" {
  source = "./app"
  port   = 80
#          ^^ the value for `port` fails its validation: Port 80 is too high.
  limit  = 10
}
# file: app/main.tf"#;
    check_rule(&RULE, &format!("{calls}{VARIABLES}"));
}

#[test]
fn calls_that_share_a_collection_are_each_judged() {
    check_rule(
        &RULE,
        r#"
locals { two = [1, 2] }
module "a" {
  source = "./app"
  few    = local.two
  most   = 2
  names  = local.two
#          ^^^^^^^^^ the value for `names` fails its validation
}
module "b" {
  source = "./app"
  few    = local.two
#          ^^^^^^^^^ the value for `few` fails its validation
  most   = 1
  names  = local.two
#          ^^^^^^^^^ the value for `names` fails its validation
  lists  = local.two
#          ^^^^^^^^^ the value for `lists` does not fit its type: in an element: a list is needed, not a number
}
module "c" {
  source = "./app"
  names  = [1]
}
# file: app/main.tf
variable "most" {}
variable "lists" { type = list(list(string)) }
variable "few" {
  validation { condition = length(var.few) <= var.most }
}
variable "names" {
  type = list(string)
  validation { condition = var.names == tolist(["1"]) }
}"#,
    );
}
