//! A module's top-level blocks, with overrides merged and instances expanded.

use terraform::eval::Evaluator;
use terraform::semantic::Binding;
use terraform::value::Type;
use terraform::{Block, Kind, Nested, is_override};

use super::body::{Instance, Reader, Result, block_schemas, sort, wants};
use super::overrides;
use crate::wire::messages::{self as wire, BlockSchema, ModuleContentRequest, UNEXPANDED};

/// As many as the evaluator gives of a block whose instances differ.
const MAX_COPIES: usize = 1_000;

pub(crate) fn of_module(
    module: &Evaluator,
    ModuleContentRequest { schema, option }: &ModuleContentRequest,
) -> Result<wire::Body> {
    let (reader, mut body) = (&mut Reader::default(), wire::Body::default());
    let files = module.module().files();
    let attributes = files.iter().flat_map(|file| file.body().attributes());
    for attribute in attributes.filter(|it| wants(schema, it.name())) {
        body.attributes.push(reader.attribute(attribute, None));
    }
    let expands = option.expand_mode != UNEXPANDED;
    for wanted in block_schemas(schema) {
        let Some(kind) = Kind::from_keyword(&wanted.kind) else {
            body.blocks.append(&mut unnamed_blocks(reader, module, wanted, expands)?);
            continue;
        };
        let hint = if kind == Kind::Resource { option.hint.text.as_str() } else { "" };
        let blocks = module.module().blocks(kind).iter();
        for block in blocks.filter(|block| hint.is_empty() || block.type_name() == hint) {
            let both = (&Nested(block.clone()), block);
            if !expands {
                reader.add_block(&mut body, both, wanted, None)?;
                continue;
            }
            for instance in instances(module, kind, block) {
                reader.add_block(&mut body, both, wanted, Some(&instance))?;
            }
        }
    }
    sort(&mut body);
    Ok(body)
}

fn instances<'a>(module: &Evaluator<'a>, kind: Kind, block: &Block) -> Vec<Instance<'a>> {
    if !matches!(kind, Kind::Resource | Kind::Module) {
        return vec![Instance { scope: module.clone(), is_repeated: false }];
    }
    let is_repeated = Binding::of_instances(block).is_some();
    let scopes = module.instances(block).into_iter();
    let instances: Vec<_> = scopes.map(|scope| Instance { scope, is_repeated }).collect();
    // The evaluator lets one instance stand for several that are alike, but a plugin may count them.
    match (&instances[..], instance_count(module, block)) {
        ([only], Some(count)) => vec![only.clone(); count.clamp(1, MAX_COPIES)],
        _ => instances,
    }
}

fn instance_count(module: &Evaluator, block: &Block) -> Option<usize> {
    if let Some(count) = block.attribute("count") {
        return module.value(count.value()).convert(&Type::Number).ok()?.as_number()?.to_usize();
    }
    module.value(block.attribute("for_each")?.value()).known_len()
}

/// Blocks such as `terraform` and `locals`, which an override changes piece by piece.
fn unnamed_blocks(
    reader: &mut Reader,
    module: &Evaluator,
    schema: &BlockSchema,
    expands: bool,
) -> Result<Vec<wire::Block>> {
    let instance = expands.then(|| Instance { scope: module.clone(), is_repeated: false });
    let (mut primary, mut overriding) = (wire::Body::default(), wire::Body::default());
    for file in module.module().files() {
        let body = if is_override(file.name()) { &mut overriding } else { &mut primary };
        for block in file.body().blocks_named(&schema.kind).map(Block::from) {
            reader.add_block(body, (&Nested(block.clone()), &block), schema, instance.as_ref())?;
        }
    }
    for block in overriding.blocks {
        overrides::apply(&mut primary.blocks, block);
    }
    Ok(primary.blocks)
}
