//! Reads one `rule` block.

use std::sync::Arc;

use diagnostic::{Inputs, Needs, RuleInfo, Severity, View};
use hcl::{Attribute, Block, Expr, ExprKind};
use terraform::references;

use super::constants::Constants;
use super::{FileFault, names};
use crate::house::pattern::Patterns;
use crate::house::rule::{Assert, Example, HouseRule, RuleFile, page};

const SETTINGS: [&str; 8] =
    ["description", "severity", "link", "match", "when", "aliases", "bad", "good"];

pub(super) fn read(
    block: Block,
    source: &Arc<RuleFile>,
    constants: &Constants,
) -> Result<HouseRule, FileFault> {
    let name = name(block)?;
    check_body(block, &SETTINGS, &["assert"])?;
    let setting = |name| block.body().attribute(name);
    let text = |name| setting(name).map_or(Ok(String::new()), |it| constants.text(it));
    let texts = |name| setting(name).map_or(Ok(Vec::new()), |it| constants.texts(it));

    let patterns = patterns(required(block, "match")?, constants)?;
    let when = setting("when").map(|it| checked(it, source)).transpose()?;
    let asserts = block.body().blocks().map(|it| assert(it, source));
    let asserts = asserts.collect::<Result<Vec<_>, _>>()?;
    if asserts.is_empty() {
        return Err(FileFault::new(block.header().span, "a rule needs an `assert` block"));
    }
    let mut examples = Vec::new();
    for (name, is_bad) in [("bad", true), ("good", false)] {
        let texts = texts(name).map_err(|fault| with_advice_on_templates(fault, block))?;
        examples.extend(texts.into_iter().map(|(text, span)| Example { is_bad, text, span }));
    }
    let description = text("description")?;
    let mut info = RuleInfo {
        name: name.to_owned().into(),
        severity: setting("severity")
            .map_or(Ok(Severity::Warning), |it| severity(it, constants))?,
        summary: description.trim().lines().next().unwrap_or_default().to_owned().into(),
        page: String::new(),
        link: text("link")?,
        aliases: texts("aliases")?.into_iter().map(|(alias, _)| alias).collect(),
        needs: needs(block),
    };
    info.page = page(&info, &description, &source.file, &examples);
    Ok(HouseRule {
        info: Arc::new(info),
        source: Arc::clone(source),
        header: block.header().span,
        patterns,
        when: when.map(Expr::index),
        asserts,
        examples,
    })
}

/// It must be one that flags and ignore comments can spell.
fn name(block: Block<'_>) -> Result<&str, FileFault> {
    let message = match block.label(0) {
        Some("all") => "`all` stands for every rule in ignore comments; choose another name",
        Some(name) if block.labels().len() == 1 && hcl::is_identifier(name) => return Ok(name),
        _ => "a rule has one name, of letters, digits, `_` and `-`, as in `rule \"acme_tags\"`",
    };
    Err(FileFault::new(block.header().span, message))
}

fn check_body(block: Block, arguments: &[&str], blocks: &[&str]) -> Result<(), FileFault> {
    let known = || [arguments, blocks].concat();
    if let Some(stray) = block.body().attributes().find(|it| !arguments.contains(&it.name())) {
        let (name, span) = (stray.name(), stray.name_span());
        if blocks.contains(&name) {
            return Err(FileFault::new(span, format!("`{name}` is a block; remove the `=`")));
        }
        return Err(FileFault::unknown(span, "argument", name, &known()));
    }
    let Some(stray) = block.body().blocks().find(|it| !blocks.contains(&it.kind())) else {
        return Ok(());
    };
    let (name, span) = (stray.kind(), stray.kind_span());
    if arguments.contains(&name) {
        return Err(FileFault::new(span, format!("`{name}` is an argument; write `{name} = …`")));
    }
    Err(FileFault::unknown(span, "block", name, &known()))
}

fn required<'f>(block: Block<'f>, name: &str) -> Result<Attribute<'f>, FileFault> {
    let message = || format!("this `{}` block needs `{name}`", block.kind());
    block.body().attribute(name).ok_or_else(|| FileFault::new(block.header().span, message()))
}

fn checked<'f>(argument: Attribute<'f>, source: &RuleFile) -> Result<Expr<'f>, FileFault> {
    names::check(argument.value(), &source.locals).map(|()| argument.value())
}

fn patterns(setting: Attribute, constants: &Constants) -> Result<Patterns, FileFault> {
    let (texts, mut patterns) = (constants.texts(setting)?, Patterns::default());
    if texts.is_empty() {
        let message = "`match` needs a pattern, such as \"resource.aws_*\"";
        return Err(FileFault::new(setting.value().span(), message));
    }
    for (text, span) in texts {
        patterns.add(&text).map_err(|message| FileFault::new(span, message))?;
    }
    Ok(patterns)
}

fn severity(setting: Attribute, constants: &Constants) -> Result<Severity, FileFault> {
    let name = constants.text(setting)?;
    let known = ["error", "warning", "notice"];
    serde_json::from_value(name.as_str().into())
        .map_err(|_| FileFault::unknown(setting.value().span(), "severity", &name, &known))
}

/// A reference in an example is nearly always meant for the example itself.
fn with_advice_on_templates(fault: FileFault, rule: Block) -> FileFault {
    if !rule.file().text()[..fault.span.start as usize].ends_with("${") {
        return fault;
    }
    FileFault::new(fault.span, "the rule file evaluates this; in an example, write `$${` for `${`")
}

fn assert(block: Block, source: &RuleFile) -> Result<Assert, FileFault> {
    if block.labels().len() > 0 {
        return Err(FileFault::new(block.header().span, "an `assert` block has no label"));
    }
    check_body(block, &["condition", "error_message", "at"], &[])?;
    let condition = checked(required(block, "condition")?, source)?;
    let message = checked(required(block, "error_message")?, source)?;
    let at = block.body().attribute("at").map(|at| {
        let name = arguments_of_self(at.value()).into_iter().next();
        name.ok_or_else(|| FileFault::new(at.value().span(), "`at` must be written as `self.NAME`"))
    });
    Ok(Assert {
        condition: condition.index(),
        message: message.index(),
        at: at.transpose()?,
        arguments: arguments_of_self(condition),
    })
}

fn arguments_of_self(expr: Expr) -> Vec<Box<str>> {
    let of_self = references(expr.descendants()).filter(|it| it.root == "self");
    let mut names: Vec<Box<str>> = of_self.filter_map(|it| Some(it.name()?.into())).collect();
    names.reverse();
    names
}

fn needs(rule: Block) -> Needs {
    let looks_further = |expr: Expr| match expr.kind() {
        ExprKind::Call(call) => matches!(call.name, "instances" | "referrers" | "origin"),
        ExprKind::GetAttr { name, .. } => matches!(name, "environment" | "provider"),
        _ => false,
    };
    let locals_look_further = rule.file().derived(|file| {
        let mut locals = file.body().blocks_named("locals");
        LocalsLookFurther(locals.any(|it| it.body().expressions().any(looks_further)))
    });
    let is_outside = locals_look_further.0 || rule.body().expressions().any(looks_further);
    Needs {
        view: View::Completed,
        inputs: if is_outside { Inputs::Outside } else { Inputs::Block },
        reads_plans: true,
        reads_called_modules: true,
        ..Needs::default()
    }
}

/// Whether a local value of the file reads more than the block that is judged.
struct LocalsLookFurther(bool);
