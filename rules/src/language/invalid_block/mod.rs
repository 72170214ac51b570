mod calls;
mod combinations;
mod ephemeral;
mod forms;
mod overrides;
mod requirements;

use hcl::{Attribute, File, Location};
use terraform::grammar::{self, Form};
use terraform::is_override;

use crate::prelude::*;
use crate::support::releases;
use crate::support::structure::{Visitor, Walk};

rule! {
    /// Finds what Terraform and OpenTofu refuse in their own blocks and meta-arguments.
    ///
    /// ```hcl,bad
    /// variable "region" { defualt = "eu-west-1" }
    /// ```
    ///
    /// ```hcl,good
    /// variable "region" { default = "eu-west-1" }
    /// ```
    ///
    /// It reports:
    ///
    /// - an unknown block type, and an unknown, missing or repeated part of `variable`, `output`,
    ///   `module`, `lifecycle`, `terraform`, `dynamic`, `provisioner` and the like;
    /// - a misspelt backend, or a misspelt argument of one;
    /// - a name that is reserved or is not a valid identifier;
    /// - a reference where only a constant is allowed, and an expression where only an address is;
    /// - arguments that exclude each other, such as `count` and `for_each`;
    /// - a malformed version constraint, provider source or module source;
    /// - `count`, `for_each` or `depends_on` on a call of a module that configures a provider;
    /// - an ephemeral value where the state would keep it;
    /// - an override of something that is not declared, or that cannot be overridden;
    /// - a JSON file that starts with a byte order mark.
    ///
    /// What either Terraform 1.16 or OpenTofu 1.12 accepts is not reported. A module that needs a
    /// later release, or one before 1.0, is skipped with a note.
    name: "terraform_invalid_block",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed },
}

fn check(ctx: &mut Context) {
    if !releases::are_known(ctx) {
        return;
    }
    for file in ctx.files() {
        let is_override = is_override(file.name());
        check_byte_order_mark(ctx, file);
        Walk::file(file.body(), &grammar::FILE, !is_override, &mut Checker { ctx, is_override });
        if is_override {
            overrides::check(ctx, file);
        }
    }
    calls::check(ctx);
    ephemeral::check(ctx);
}

fn check_byte_order_mark<'a>(ctx: &mut Context<'a>, file: &'a File) {
    const MARK: char = '\u{feff}';
    if file.is_json() && file.text().starts_with(MARK) {
        let start = file.at(Span::new(0, MARK.len_utf8()));
        ctx.report(start, "a JSON file must not start with a byte order mark")
            .help(Some("save it as UTF-8 without the mark"));
    }
}

/// A place, and what is wrong there.
type Fault<'a> = (Location<'a>, String);

struct Checker<'a, 'c> {
    ctx: &'c mut Context<'a>,
    is_override: bool,
}

impl<'a> Visitor<'a> for Checker<'a, '_> {
    fn context(&self) -> &Context<'a> {
        self.ctx
    }

    fn refuse(&mut self, at: Location<'a>, message: String, help: Option<String>) {
        if !is_told_elsewhere(self.ctx, at) {
            self.ctx.report(at, message).help(help);
        }
    }

    fn lack(&mut self, header: Location<'a>, name: &str, message: String) {
        if !is_told_elsewhere(self.ctx, header) {
            self.ctx.report(header, message).naming(name);
        }
    }

    fn argument(&mut self, attribute: Attribute<'a>, form: Form, within: &[hcl::Block<'a>]) {
        for (at, message) in forms::faults(self.ctx.module, attribute, form, within) {
            self.ctx.report(at, message);
        }
    }

    fn block(&mut self, within: &[hcl::Block<'a>], listed: &grammar::Block) -> bool {
        for (at, message) in combinations::faults(self.ctx, within, listed, self.is_override) {
            // Of two arguments that exclude each other, the later is reported.
            self.ctx.report(at, message).anchored(Anchor::Block);
        }
        // Only a provisioner makes Terraform read a resource's connection.
        !matches!(within, [resource, inner] if inner.kind() == "connection"
            && resource.body().blocks_named("provisioner").next().is_none())
    }
}

/// Whether loading the module has an error for the block at `at`, or it stands in a call whose
/// arguments are held to the module's variables.
fn is_told_elsewhere(ctx: &Context, at: Location) -> bool {
    let Some(top) = at.file.body().block_at(at.span.start) else {
        return false;
    };
    let has_load_error = ctx
        .module
        .errors()
        .iter()
        .filter_map(|error| error.place.as_ref())
        .any(|(file, span)| file.name() == at.file.name() && top.span().contains(*span));
    let is_block_in_local_call = || {
        let nested = top.body().block_at(at.span.start);
        nested.is_some_and(|nested| !matches!(nested.kind(), "lifecycle" | "_"))
            && (Address::of(&top.into()).and_then(|it| it.find_block(ctx.module)))
                .is_some_and(|call| ctx.whole_callee(call).is_some())
    };
    has_load_error || (top.kind() == "module" && is_block_in_local_call())
}
