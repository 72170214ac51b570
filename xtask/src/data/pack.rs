//! Writes a provider's schema, with its limits, in the form that `rulesets/common` reads.

use std::io::Write;

use anyhow::Result;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rlint_sdk::schema::{AttributeSchema, BlockSchema};

use super::probe::Limits;
use super::schema::{Block, Schema, TypeName};
use super::{Files, lines};

/// Bytes of JSON in a chunk: enough for neighbours to compress well, and quick to inflate.
const CHUNK_SIZE: usize = 24_000;

#[derive(Default)]
struct Chunk<'a> {
    keyword: &'a str,
    names: Vec<&'a str>,
    json: String,
}

pub(super) fn files(provider: &str, schema: &Schema, limits: &Limits) -> Result<Files> {
    let own_block = (TypeName { keyword: "provider", name: provider }, &schema.provider.block);
    let mut chunks = Vec::<Chunk>::new();
    for (type_name, block) in schema.types().chain([own_block]) {
        let TypeName { keyword, name } = type_name;
        let json = serde_json::to_string(&convert(block, type_name, "", limits))?;
        let fits = |chunk: &&mut Chunk| {
            chunk.keyword == keyword && chunk.json.len() + json.len() <= CHUNK_SIZE
        };
        let chunk = match chunks.last_mut().filter(fits) {
            Some(chunk) => chunk,
            None => chunks.push_mut(Chunk { keyword, ..Chunk::default() }),
        };
        chunk.names.push(name);
        chunk.json.extend([&json, "\n"]);
    }

    let (mut index, mut packed) = (Vec::new(), Vec::new());
    for Chunk { keyword, names, json } in chunks {
        index.push(format!("{keyword}\t{}\t{}", packed.len(), names.join(" ")));
        let mut encoder = DeflateEncoder::new(&mut packed, Compression::best());
        encoder.write_all(json.as_bytes())?;
        encoder.finish()?;
    }
    Ok(Files::from([("schema.tsv".into(), lines(index)), ("schema.bin".into(), packed)]))
}

/// `prefix` is the block's dotted path and a dot, or empty at the top.
fn convert(block: &Block, type_name: TypeName, prefix: &str, limits: &Limits) -> BlockSchema {
    let attributes = block.attributes.iter().map(|(name, attribute)| {
        let inside = format!("{prefix}{name}.");
        let fields =
            limits.range((type_name, inside.clone())..).map_while(|((owner, path), limit)| {
                if *owner != type_name {
                    return None;
                }
                let field = path.strip_prefix(&inside)?;
                Some((field.to_owned(), limit.clone()))
            });
        let schema = AttributeSchema {
            value_type: attribute.r#type.clone(),
            nested: None,
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            write_only: attribute.write_only,
            deprecated: attribute.deprecated,
            constraint: limits.get(&(type_name, format!("{prefix}{name}"))).cloned(),
            field_constraints: fields.collect(),
        };
        (name.clone(), schema)
    });
    let blocks = block.block_types.iter().map(|(name, nested)| {
        let count = |items: usize| items.try_into().ok().filter(|&items| items > 0);
        let schema = BlockSchema {
            nesting: Some(nested.nesting_mode),
            min_items: count(nested.min_items),
            max_items: count(nested.max_items),
            ..convert(&nested.block, type_name, &format!("{prefix}{name}."), limits)
        };
        (name.clone(), schema)
    });
    BlockSchema {
        attributes: attributes.collect(),
        blocks: blocks.collect(),
        deprecated: block.deprecated,
        ..BlockSchema::default()
    }
}
