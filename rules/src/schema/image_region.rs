//! Finds an `ami` that was looked up in another region, where its ID means nothing.

use hcl::Attribute;
use terraform::eval::Evaluator;
use terraform::{Block, Kind};

use super::address::plain_attribute;
use super::objects::Object;
use super::{Notes, Problem};

pub fn check<'a>(object: &Object<'a>, evaluator: &Evaluator<'a>, notes: &mut Notes<'a, '_>) {
    if let Some(ami) = object.block.attribute("ami").map(Attribute::value)
        && let Some((["data", "aws_ami", name], "id" | "image_id")) = plain_attribute(ami)
        && let Some(image) = evaluator.module().block(Kind::Data, &["aws_ami", name])
        && let Some(found_in) = region(image, evaluator)
        && let Some(used_in) = region(object.block, evaluator)
        && found_in != used_in
    {
        let message = format!(
            "this image is looked up in {found_in} and used in {used_in}, but an image ID holds \
             in one region only"
        );
        notes.add(Problem::InvalidValue, ami.location(), message);
    }
}

/// The block's own region, or else its provider's.
fn region<'a>(block: &Block<'a>, evaluator: &Evaluator<'a>) -> Option<String> {
    let written = |block: &Block| {
        let region = block.attribute("region")?.value();
        Some(evaluator.unexpanded(block).value(region)).filter(|value| !value.is_null())
    };
    let region = written(block).or_else(|| written(evaluator.provider(block.provider()?)?.0))?;
    let name = region.as_str().filter(|_| !region.is_secret())?;
    (!name.is_empty()).then(|| name.to_owned())
}
