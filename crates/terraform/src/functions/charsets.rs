//! Base64 of text in character sets other than UTF-8.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, mem};

use super::encodings::{from_base64, to_base64};
use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("textdecodebase64", &[STRING; 2], Kind::String, decode),
    Function::new("textencodebase64", &[STRING; 2], Kind::String, encode),
];

/// Terraform takes IANA's names and `encoding_rs` those of browsers, for which Latin-1 and ASCII
/// mean Windows-1252. So only names that are the same to both go to the crate.
enum Charset {
    Ascii,
    Latin1,
    /// With a byte order mark; big-endian without one.
    MarkedUtf16,
    Other(&'static Encoding),
}

fn charset(call: &Call) -> Outcome<Charset> {
    let name = call.str(1).trim().to_ascii_lowercase();
    let is_shared = |encoding: &'static Encoding| {
        encoding.name().eq_ignore_ascii_case(&name)
            && !["x-", "iso-2022", "replacement", "gb18030", "big5"]
                .iter()
                .any(|odd| name.starts_with(odd))
    };
    // Each name in IANA's list is known to browsers, has a digit, or starts in one of these ways.
    let may_be_listed = name.contains(|character: char| character.is_ascii_digit())
        || ["cs", "ebcdic", "extended", "us"].iter().any(|start| name.starts_with(start));
    match (name.as_str(), Encoding::for_label(name.as_bytes())) {
        ("iso-8859-1" | "latin1", _) => Ok(Charset::Latin1),
        ("us-ascii", _) => Ok(Charset::Ascii),
        ("utf-16", _) => Ok(Charset::MarkedUtf16),
        (_, Some(encoding)) if is_shared(encoding) => Ok(Charset::Other(encoding)),
        (_, None) if !may_be_listed => {
            Err(call.needs(1, "the IANA name of a character set, such as \"UTF-16LE\""))
        }
        _ => Err(Inexact),
    }
}

/// Browsers read the unassigned bytes of a small character set as control characters.
fn may_be_unassigned(encoding: &'static Encoding, text: &str) -> bool {
    encoding.is_single_byte()
        && text.contains(|character| ('\u{80}'..='\u{9f}').contains(&character))
}

fn encode(call: &Call) -> Outcome {
    let text = call.str(0);
    let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        mark.encode_utf16().chain(text.encode_utf16()).flat_map(order).collect()
    };
    let unfit = || invalid("the character set lacks a character of the text");
    call.charge(3 * text.len())?;
    Ok(to_base64(match charset(call)? {
        Charset::Latin1 if mem::is_str_latin1(text) => mem::encode_latin1_lossy(text).into_owned(),
        Charset::Ascii if text.is_ascii() => text.into(),
        Charset::Ascii | Charset::Latin1 => return Err(unfit()),
        Charset::MarkedUtf16 if text.is_empty() => Vec::new(),
        Charset::MarkedUtf16 => utf16("\u{feff}", u16::to_be_bytes),
        Charset::Other(encoding) if encoding == UTF_16BE => utf16("", u16::to_be_bytes),
        Charset::Other(encoding) if encoding == UTF_16LE => utf16("", u16::to_le_bytes),
        Charset::Other(encoding) => encode_by_table(call, encoding)?,
    }))
}

fn encode_by_table(call: &Call, encoding: &'static Encoding) -> Outcome<Vec<u8>> {
    /// The crate seeks each character in a table, of thousands in an East Asian character set.
    const PER_SOUGHT_CHARACTER: usize = 1024;
    let text = call.str(0);
    if !encoding.is_single_byte() && encoding != UTF_8 {
        let sought = text.chars().filter(|character| !character.is_ascii()).count();
        call.charge(sought.saturating_mul(PER_SOUGHT_CHARACTER))?;
    }
    match encoding.encode(text) {
        (bytes, _, false) if !may_be_unassigned(encoding, text) => Ok(bytes.into_owned()),
        _ => Err(Inexact),
    }
}

fn decode(call: &Call) -> Outcome {
    let (bytes, charset) = (from_base64(call)?, charset(call)?);
    let not_text = || invalid("the bytes are not text in that character set");
    call.charge(3 * bytes.len())?;
    let (encoding, bytes) = match (charset, &*bytes) {
        (Charset::Ascii, bytes) if !bytes.is_ascii() => return Err(not_text()),
        (Charset::Ascii | Charset::Latin1, bytes) => {
            return Ok(Value::string(mem::decode_latin1(bytes)));
        }
        (Charset::MarkedUtf16, [0xff, 0xfe, rest @ ..]) => (UTF_16LE, rest),
        (Charset::MarkedUtf16, [0xfe, 0xff, rest @ ..] | rest) => (UTF_16BE, rest),
        (Charset::Other(encoding), bytes) => (encoding, bytes),
    };
    let (text, _) = encoding.decode_without_bom_handling(bytes);
    // These assign no byte to a control character beyond ASCII.
    let lacks_controls = encoding == WINDOWS_1252 || encoding.name().starts_with("ISO-8859-");
    let is_unassigned = lacks_controls && may_be_unassigned(encoding, &text);
    if is_unassigned || text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(not_text());
    }
    if may_be_unassigned(encoding, &text) { Err(Inexact) } else { Ok(Value::string(text)) }
}
