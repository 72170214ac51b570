//! Finds an `ami` that was looked up in another region, where its ID means nothing.

use hcl::Location;
use terraform::eval::Evaluator;
use terraform::{Address, Block, Kind};

pub(crate) fn check<'a>(
    block: &Block<'a>,
    evaluator: &Evaluator<'a>,
) -> Option<(Location<'a>, String)> {
    let ami = block.attribute("ami")?.value();
    let (image @ Address::Resource(Kind::Data, "aws_ami", _), "id" | "image_id") =
        Address::of_attribute(ami)?
    else {
        return None;
    };
    let found_in = region(image.find_block(evaluator.module())?, evaluator)?;
    let used_in = region(block, evaluator).filter(|used_in| *used_in != found_in)?;
    let message = format!(
        "this image is looked up in {found_in} and used in {used_in}, but an image ID holds in one \
         region only"
    );
    Some((ami.location(), message))
}

/// The block's own region, or else its provider's.
fn region<'a>(block: &Block<'a>, evaluator: &Evaluator<'a>) -> Option<String> {
    let written = |block: &Block| {
        let region = block.attribute("region")?.value();
        Some(evaluator.unexpanded(block).value(region)).filter(|value| !value.is_null())
    };
    let region = written(block).or_else(|| written(evaluator.provider(block.provider()?)?.0))?;
    region.as_public_str().filter(|name| !name.is_empty()).map(str::to_owned)
}
