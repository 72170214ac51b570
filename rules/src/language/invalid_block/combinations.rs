//! What is wrong with a block as a whole: its labels, or arguments that do not go together.

use hcl::{Attribute, Block, ExprKind, Location};
use terraform::semantic::Referent;
use terraform::{grammar, references};

use super::Fault;
use crate::context::{Context, did_you_mean};
use crate::support::structure::is_slip;

/// A call could not tell these from its own arguments and blocks.
const RESERVED_VARIABLES: [&str; 10] = [
    "_",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "locals",
    "provider",
    "providers",
    "source",
    "version",
];
const REMOVED_PROVISIONERS: [&str; 4] = ["chef", "habitat", "puppet", "salt-masterless"];

/// The faults of the last block of `within`.
pub(super) fn faults<'a>(
    ctx: &Context<'a>,
    within: &[Block<'a>],
    listed: &grammar::Block,
    is_override: bool,
) -> Vec<Fault<'a>> {
    let mut faults = Vec::new();
    match *within {
        [top] => {
            faults.extend(bad_name(top));
            faults.extend(match top.kind() {
                "resource" | "data" | "ephemeral" | "action" | "module" => two_repetitions(top),
                "variable" if !is_override => null_default(top),
                "provider" => bad_alias(top),
                "import" => bad_identity(top),
                _ => None,
            });
        }
        [top, inner] => {
            faults.extend(unknown_label(ctx, inner, listed));
            if inner.kind() == "provisioner" {
                faults.extend(bad_provisioner(top, inner));
            } else if let ("dynamic", Some(kind @ ("lifecycle" | "provisioner" | "connection"))) =
                (inner.kind(), inner.label(0))
            {
                faults.push((inner.header(), format!("a `{kind}` block cannot be `dynamic`")));
            }
        }
        _ => {}
    }
    faults
}

fn name_of(attribute: Attribute<'_>) -> Location<'_> {
    attribute.file().at(attribute.name_span())
}

fn bad_name(block: Block<'_>) -> Option<Fault<'_>> {
    block.labels().find_map(|label| {
        let message = if !hcl::is_identifier(label.text) {
            "a name starts with a letter or `_`, and holds only letters, digits, `_` and `-`".into()
        } else if block.kind() == "variable" && RESERVED_VARIABLES.contains(&label.text) {
            format!(
                "a variable cannot be named `{}`, which a `module` block uses itself",
                label.text
            )
        } else {
            return None;
        };
        Some((block.file().at(label.span), message))
    })
}

fn later_of<'a>(arguments: impl Iterator<Item = Attribute<'a>>) -> Option<Fault<'a>> {
    let mut set: Vec<_> = arguments.collect();
    set.sort_by_key(|argument| argument.span());
    let [earlier, later, ..] = set[..] else {
        return None;
    };
    let message = format!("`{}` cannot be set together with `{}`", later.name(), earlier.name());
    Some((name_of(later), message))
}

fn two_repetitions(block: Block<'_>) -> Option<Fault<'_>> {
    let body = block.body();
    let repetitions = body.attributes().filter(|it| matches!(it.name(), "count" | "for_each"));
    let lifecycles = body.blocks().filter(|nested| nested.kind() == "lifecycle");
    later_of(repetitions.chain(lifecycles.filter_map(|it| it.body().attribute("enabled"))))
}

fn null_default(variable: Block<'_>) -> Option<Fault<'_>> {
    let body = variable.body();
    let default =
        body.attribute("default").filter(|it| matches!(it.value().kind(), ExprKind::Null))?;
    matches!(body.attribute("nullable")?.value().kind(), ExprKind::Bool(false)).then(|| {
        (
            default.value().location(),
            "a variable that is not nullable cannot default to null".into(),
        )
    })
}

fn bad_alias(provider: Block<'_>) -> Option<Fault<'_>> {
    let Some(alias) = provider.body().attribute("alias") else {
        let for_each = provider.body().attribute("for_each")?;
        return Some((name_of(for_each), "`for_each` on a provider needs an `alias`".into()));
    };
    (!hcl::is_identifier(alias.value().as_str()?)).then(|| {
        (alias.value().location(), "an alias must be a name, without blanks or dots".into())
    })
}

fn bad_identity(import: Block<'_>) -> Option<Fault<'_>> {
    let all = import.body().attributes();
    // A misspelt `id` has its finding.
    if all.clone().all(|argument| matches!(argument.name(), "to" | "for_each" | "provider")) {
        return Some((import.header(), "the `import` block needs `id` or `identity`".into()));
    }
    later_of(all.filter(|argument| matches!(argument.name(), "id" | "identity")))
}

/// A later release or a plugin may have other backends and provisioners, so only slips count.
fn unknown_label<'a>(
    ctx: &Context,
    block: Block<'a>,
    listed: &grammar::Block,
) -> Option<Fault<'a>> {
    let known = || listed.bodies_by_label.iter().map(|(label, _)| *label);
    let label = block.labels().next().filter(|label| known().all(|it| it != label.text))?;
    let (kind, name) = (block.kind(), label.text);
    let message = if kind == "provisioner" && REMOVED_PROVISIONERS.contains(&name) {
        format!("the `{name}` provisioner was removed in Terraform 0.15")
    } else {
        known().next()?;
        let meant = ctx.nearest(name, known).filter(|meant| is_slip(name, meant))?;
        format!("there is no {kind} `{name}`; {}", did_you_mean(meant))
    };
    Some((block.file().at(label.span), message))
}

fn bad_provisioner<'a>(top: Block<'a>, provisioner: Block<'a>) -> Option<Fault<'a>> {
    let when = provisioner.body().attribute("when").map(Attribute::value);
    if when.and_then(|when| when.as_variable().or(when.as_str())) != Some("destroy") {
        let message = "a provisioner in a `removed` block needs `when = destroy`";
        return (top.kind() == "removed" && when.is_none())
            .then(|| (provisioner.header(), message.into()));
    }
    let blocks = top.body().blocks_named("connection").chain([provisioner]);
    let mut read = blocks.flat_map(|block| references(block.body().expressions()));
    let outside = read.find(|reference| match reference.referent() {
        Referent::Declaration(..) => true,
        Referent::Instance => (reference.root, reference.name()) == ("each", Some("value")),
        _ => false,
    })?;
    let message = "a provisioner for `destroy` can read only `self`, `count.index` and `each.key`";
    Some((outside.expr().location(), message.into()))
}
