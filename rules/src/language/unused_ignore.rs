use diagnostic::IdleIgnore;
use hcl::Body;
use terraform::references;
use terraform::semantic::Referent;

use crate::context::did_you_mean;
use crate::prelude::*;

rule! {
    /// Finds `tflint-ignore` comments that hide nothing.
    ///
    /// Such a comment would hide the next real finding on its line. Each rule name in a comment is
    /// checked separately. It is reported if its rule ran and found nothing there. It is also
    /// reported if no rule has that name, and at most four edits would turn it into a built-in
    /// rule's name. Any other unknown name may belong to another plugin.
    ///
    /// The rule skips `all`, rules that did not run, and lines whose findings depend on variables.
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
    needs: {
        phase: Phase::AfterIgnores,
        view: View::Completed,
        inputs: Inputs::Outside,
        reads_units: true,
    },
}

fn check(ctx: &mut Context) {
    for idle in std::mem::take(&mut ctx.idle_ignores) {
        let name = idle.name;
        if let Some(needs) = idle.needs {
            if !depends_on_inputs(ctx, &idle, needs.inputs) {
                ctx.report_omission(idle.comment, format!("`{name}` finds nothing here"))
                    .naming(name)
                    .help(Some("remove it from the comment"));
            }
        } else if let Some(meant) = misspelt_rule(ctx, name) {
            ctx.report(idle.comment, format!("there is no rule `{name}`")).help(Some(meant));
        }
    }
}

/// Advice, if `name` looks like that of a built-in rule but is none.
fn misspelt_rule(ctx: &Context, name: &str) -> Option<String> {
    const MOST_EDITS: usize = 4;
    let names = || ctx.available_rules.iter().map(|rule| &*rule.name);
    // A cloud's rule names are a few letters apart, and its plugin may not be enabled.
    let is_of_language = |known: &&str| known.starts_with("terra");
    if names().any(|known| known == name) {
        return None;
    }
    let meant = ctx.nearest(name, || names().filter(is_of_language))?;
    (strsim::osa_distance(&name.to_lowercase(), meant) <= MOST_EDITS).then(|| did_you_mean(meant))
}

/// The text that a comment covers: its own line and the next, or the whole file.
fn reach(idle: &IdleIgnore) -> Span {
    let text = idle.comment.file.text();
    let (before, rest) = text.split_at(idle.comment.span.start as usize);
    if idle.is_for_file {
        return Span::new(0, text.len());
    }
    let length: usize = rest.split_inclusive('\n').take(2).map(str::len).sum();
    Span::new(before.rfind('\n').map_or(0, |end| end + 1), before.len() + length)
}

fn depends_on_inputs(ctx: &Context, idle: &IdleIgnore, inputs: Inputs) -> bool {
    if matches!(inputs, Inputs::None | Inputs::Outside) {
        return inputs == Inputs::Outside;
    }
    let file = idle.comment.file;
    let reach = reach(idle);
    let is_covered = |span: Span| span.start < reach.end && reach.start < span.end;
    let providers = ctx.module.blocks(Kind::Provider).iter();
    let mut providers = providers.flat_map(Block::layers);
    let mut blocks = file.body().blocks_from(reach.start).take_while(|it| is_covered(it.span()));
    blocks.any(|block| match block.kind() {
        // The findings of a called module sit here, if it is installed and followed.
        "module" if idle.needs.is_some_and(|needs| needs.reads_called_modules) => true,
        "variable" => true,
        _ if inputs == Inputs::OneValue => covers_variable(block.body(), &is_covered),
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
    references(expressions).any(|reference| match reference.referent() {
        Referent::Declaration(address, _) => {
            matches!(address, Address::Variable(_) | Address::Local(_))
        }
        Referent::Instance => reference.root != "self",
        Referent::Path(_) | Referent::Run(_) => true,
        Referent::Word | Referent::Malformed(_) => false,
    })
}
