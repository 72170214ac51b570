use hcl::Location;
use terraform::functions;
use terragrunt::{FileScope, grammar};

use crate::prelude::*;
use crate::support::shared_files::keep_one_for_each_place;
use crate::support::structure::{Visitor, Walk};

rule! {
    /// Finds blocks, arguments and functions that Terragrunt does not have.
    ///
    /// It reads each unit, the files that the unit includes, and stack files. It knows the names of
    /// Terragrunt 1.1 and accepts those that earlier releases had, such as `skip`.
    ///
    /// ```hcl,bad
    /// # file: terragrunt.hcl
    /// input = { region = "eu-west-1" }
    /// ```
    ///
    /// ```hcl,good
    /// # file: terragrunt.hcl
    /// inputs = { region = "eu-west-1" }
    /// ```
    name: "terragrunt_invalid_block",
    severity: Error,
    preset: Strict,
    needs: { phase: Phase::AcrossModules(keep_one_for_each_place), reads_units: true },
}

fn check(ctx: &mut Context) {
    let Some(unit) = ctx.subject.unit else {
        return;
    };
    let grammar = if unit.is_stack() { &grammar::STACK } else { &grammar::UNIT };
    for scope in unit.own().family() {
        Walk::file(scope.file().body(), grammar, false, &mut Checker(ctx));
        check_functions(ctx, scope);
    }
}

fn check_functions<'a>(ctx: &mut Context<'a>, scope: FileScope<'a>) {
    for expr in scope.file().expressions() {
        if let ExprKind::Call(call) = expr.kind()
            && !grammar::FUNCTIONS.contains(&call.name)
            && functions::find(call.name).is_none()
            && scope.depends_on(expr)
        {
            let of_terraform = || functions::all().map(functions::Function::name);
            let hint =
                ctx.hint(call.name, || grammar::FUNCTIONS.iter().copied().chain(of_terraform()));
            let message = format!("Terragrunt has no function `{}`", call.name);
            ctx.claim(String::new(), expr.location(), message).help(hint);
        }
    }
}

struct Checker<'a, 'c>(&'c mut Context<'a>);

impl<'a> Visitor<'a> for Checker<'a, '_> {
    fn context(&self) -> &Context<'a> {
        self.0
    }

    fn refuse(&mut self, at: Location<'a>, message: String, help: Option<String>) {
        self.0.claim(String::new(), at, message).help(help);
    }

    fn lack(&mut self, header: Location<'a>, name: &str, message: String) {
        self.0.claim(String::new(), header, message).naming(name);
    }
}
