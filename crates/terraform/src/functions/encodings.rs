//! Base64 and URL encoding.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("base64decode", &[STRING], Kind::String, base64decode),
    Function::new("base64encode", &[STRING], Kind::String, |call| Ok(to_base64(call.str(0)))),
    Function::new("urlencode", &[STRING], Kind::String, urlencode),
];

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

pub(super) fn to_base64(bytes: impl AsRef<[u8]>) -> Value {
    BASE64.encode(bytes).into()
}

/// Decodes the first argument, skipping line breaks.
pub(super) fn from_base64(call: &Call) -> Outcome<Vec<u8>> {
    let text = call.str(0).replace(['\r', '\n'], "");
    BASE64.decode(text).map_err(|_| call.needs(0, "Base64, with padding"))
}

fn base64decode(call: &Call) -> Outcome {
    let text = String::from_utf8(from_base64(call)?);
    Ok(text.map_err(|_| invalid("the decoded bytes are not UTF-8"))?.into())
}

fn urlencode(call: &Call) -> Outcome {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');
    call.charge(3 * call.str(0).len())?;
    Ok(utf8_percent_encode(call.str(0), ESCAPED).to_string().replace(' ', "+").into())
}
