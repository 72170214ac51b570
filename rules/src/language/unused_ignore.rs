use hcl::{Body, Location};
use terraform::references;

use crate::prelude::*;
use crate::support::advice::nearest_or;

rule! {
    /// Finds `tflint-ignore` comments that hide nothing.
    ///
    /// Such a comment would hide the next real finding on its line. Each name is judged on its
    /// own: it is reported if its rule ran and found nothing there, or if it starts with
    /// `terraform_` or `terragrunt_` and no rule has it. `all`, rules that did not run, and lines
    /// whose findings depend on variables are passed over.
    ///
    /// ```hcl,bad
    /// # tflint-ignore: terraform_typed_variables
    /// variable "zone" { type = string }
    /// ```
    ///
    /// ```hcl,good
    /// # tflint-ignore: terraform_typed_variables
    /// variable "zone" {}
    /// ```
    name: "terraform_unused_ignore",
    severity: Notice,
    preset: Strict,
}

/// The built-in rules whose findings change with the values of variables.
const RULES_ON_VALUES: &[&str] = &[
    "terraform_map_duplicate_keys",
    "terraform_module_pinned_source",
    "terraform_module_shallow_clone",
    "terraform_module_version",
    "terraform_variable_validation",
];

/// A name in an annotation that hid no finding.
#[derive(Clone, Copy)]
pub struct IdleIgnore<'a> {
    pub comment: Location<'a>,
    pub rule: &'a str,
    /// The comment's line, or none if it is for the whole file.
    pub line: Option<u32>,
    /// Whether the rule ran, and gave all that it could find in that file.
    pub ran: bool,
}

fn check(ctx: &mut Context) {
    for idle in ctx.supplied.idle_ignores {
        let rule = idle.rule;
        let is_named_as_ours = rule.starts_with("terraform_") || rule.starts_with("terragrunt_");
        if idle.ran {
            if !ctx.module.is_broken() && !depends_on_variables(ctx, idle) {
                let message = format!("`{rule}` finds nothing here; remove it from the comment");
                ctx.report(idle.comment, message);
            }
        } else if is_named_as_ours && crate::find(rule).is_none() {
            let names = crate::all().map(|it| it.name);
            let advice = nearest_or(rule, names, "`rlint --list-rules` lists them");
            ctx.report(idle.comment, format!("there is no rule `{rule}`; {advice}"));
        }
    }
}

/// The text that a comment covers: its own line and the next, or the whole file.
fn reach(idle: &IdleIgnore) -> Span {
    let text = idle.comment.file.text();
    let (before, rest) = text.split_at(idle.comment.span.start as usize);
    if idle.line.is_none() {
        return Span::new(0, text.len());
    }
    let length: usize = rest.split_inclusive('\n').take(2).map(str::len).sum();
    Span::new(before.rfind('\n').map_or(0, |end| end + 1), before.len() + length)
}

fn depends_on_variables(ctx: &Context, idle: &IdleIgnore) -> bool {
    let is_built_in = crate::find(idle.rule).is_some();
    if is_built_in && !RULES_ON_VALUES.contains(&idle.rule) {
        return false;
    }
    let file = idle.comment.file;
    let reach = reach(idle);
    let is_covered = |span: Span| span.start < reach.end && reach.start < span.end;
    // A rule on one value reads only that. Others read the whole block, and its provider's.
    let reads_one_value = is_built_in || idle.rule.contains("_invalid_");
    let providers = ctx.module.blocks(Kind::Provider).iter();
    let mut providers = providers.flat_map(Block::layers);
    let mut blocks = file.body().blocks_from(reach.start).take_while(|it| is_covered(it.span()));
    blocks.any(|block| match block.kind() {
        // The findings of a called module sit here, if it is installed and followed.
        "module" if !is_built_in => true,
        "variable" => true,
        _ if reads_one_value => covers_variable(block.body(), &is_covered),
        _ => {
            varies(block.body().expressions())
                || providers.any(|it| varies(it.body().expressions()))
        }
    })
}

/// Whether a covered argument, or what makes the instances around it, reads a variable.
fn covers_variable(body: Body, is_covered: &impl Fn(Span) -> bool) -> bool {
    let mut arguments = body.attributes().filter(|argument| {
        matches!(argument.name(), "count" | "for_each" | "source") || is_covered(argument.span())
    });
    let mut blocks = body.blocks().filter(|block| is_covered(block.span()));
    arguments.any(|argument| varies(argument.value().descendants()))
        || blocks.any(|block| covers_variable(block.body(), is_covered))
}

fn varies<'a>(expressions: impl DoubleEndedIterator<Item = Expr<'a>>) -> bool {
    references(expressions).any(|reference| {
        matches!(reference.root, "var" | "local" | "each" | "count" | "terraform" | "tofu" | "path")
    })
}
