//! Merges an override file's `terraform` or `locals` block into the copies of the others.

use crate::wire::messages::{AttributeEntry, Block, Body};

/// What is new goes into the only primary block, or else stays in a block of its own, as in tflint.
pub(super) fn apply(primary: &mut Vec<Block>, mut block: Block) {
    match &*block.kind {
        "locals" | "terraform" if primary.is_empty() => return primary.push(block),
        "locals" => block.body.attributes.retain(|new| !replace(primary.iter_mut(), new)),
        "terraform" => apply_settings(primary, &mut block),
        _ => return,
    }
    if let [only] = &mut primary[..] {
        only.body.attributes.append(&mut block.body.attributes);
        for mut new in block.body.blocks {
            match only.body.blocks.iter_mut().find(|it| is_required_providers(it)) {
                Some(old) => old.body.attributes.append(&mut new.body.attributes),
                None => only.body.blocks.push(new),
            }
        }
    } else if block.body != Body::default() {
        primary.push(block);
    }
}

/// Leaves in `block` the required providers that are new.
fn apply_settings(primary: &mut [Block], block: &mut Block) {
    let Body { attributes, blocks } = std::mem::take(&mut block.body);
    let (providers, others): (Vec<_>, Vec<_>) = blocks.into_iter().partition(is_required_providers);
    for Block { body, .. } in &mut *primary {
        body.attributes.retain(|old| attributes.iter().all(|new| new.key != old.key));
        body.attributes.extend_from_slice(&attributes);
        body.blocks.retain(|old| others.iter().all(|new| slot(old) != slot(new)));
        body.blocks.extend_from_slice(&others);
    }
    for mut new in providers {
        new.body.attributes.retain(|entry| !replace(required_providers(primary), entry));
        if !new.body.attributes.is_empty() {
            block.body.blocks.push(new);
        }
    }
    if primary.len() > 1 && !block.body.blocks.is_empty() {
        block.body.attributes = attributes;
    }
}

/// Says whether any of the blocks had an argument of that name.
fn replace<'b>(blocks: impl Iterator<Item = &'b mut Block>, new: &AttributeEntry) -> bool {
    let mut is_replaced = false;
    for old in blocks.flat_map(|block| &mut block.body.attributes).filter(|old| old.key == new.key)
    {
        old.clone_from(new);
        is_replaced = true;
    }
    is_replaced
}

fn required_providers(settings: &mut [Block]) -> impl Iterator<Item = &mut Block> {
    settings.iter_mut().flat_map(|it| &mut it.body.blocks).filter(|it| is_required_providers(it))
}

fn is_required_providers(block: &Block) -> bool {
    block.kind == "required_providers"
}

/// Blocks of one slot replace each other.
fn slot(block: &Block) -> &str {
    if block.kind == "cloud" { "backend" } else { &block.kind }
}
