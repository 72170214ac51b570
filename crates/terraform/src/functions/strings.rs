//! Cutting, joining and testing strings.

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_segmentation::UnicodeSegmentation;

use super::prelude::*;

const ONE: &[Param] = &[STRING];
const TWO: &[Param] = &[STRING, STRING];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("chomp", ONE, Kind::String, |call| {
        Ok(call.str(0).trim_end_matches(['\r', '\n']).into())
    }),
    Function::new("endswith", TWO, Kind::Bool, |call| {
        Ok(call.str(0).ends_with(call.str(1)).into())
    }),
    Function::new("indent", &[NUMBER, STRING], Kind::String, indent),
    Function::new("join", &[STRING, Param::of(Kind::STRINGS)], Kind::String, join).variadic(),
    Function::new("lower", ONE, Kind::String, |call| map_characters(call, lowercase)),
    Function::new("split", TWO, Kind::STRINGS, split),
    Function::new("startswith", TWO, Kind::Bool, |call| {
        Ok(call.str(0).starts_with(call.str(1)).into())
    }),
    Function::new("strcontains", TWO, Kind::Bool, |call| {
        Ok(call.str(0).contains(call.str(1)).into())
    }),
    Function::new("strrev", ONE, Kind::String, strrev),
    Function::new("substr", &[STRING, NUMBER, NUMBER], Kind::String, substr),
    Function::new("title", ONE, Kind::String, title),
    Function::new("trim", TWO, Kind::String, trim),
    Function::new("trimprefix", TWO, Kind::String, |call| {
        Ok(call.str(0).strip_prefix(call.str(1)).unwrap_or(call.str(0)).into())
    }),
    Function::new("trimspace", ONE, Kind::String, |call| Ok(call.str(0).trim().into())),
    Function::new("trimsuffix", TWO, Kind::String, |call| {
        Ok(call.str(0).strip_suffix(call.str(1)).unwrap_or(call.str(0)).into())
    }),
    Function::new("upper", ONE, Kind::String, |call| map_characters(call, uppercase)),
];

/// What Terraform counts as the characters of a string: its grapheme clusters by Unicode 15.0.
/// Later versions also join the consonants of Indic scripts across a virama.
pub(super) fn characters(text: &str) -> impl Iterator<Item = &str> {
    const VIRAMA_CLASS: u8 = 9;
    let (mut clusters, mut rest) = (text.graphemes(true), "");
    std::iter::from_fn(move || {
        if rest.is_empty() {
            rest = clusters.next()?;
        }
        let joined_consonant = rest
            .char_indices()
            .skip_while(|(_, part)| canonical_combining_class(*part) != VIRAMA_CLASS)
            .find(|(_, part)| part.is_alphabetic() && !is_combining_mark(*part));
        let (character, after) =
            rest.split_at(joined_consonant.map_or(rest.len(), |(index, _)| index));
        rest = after;
        Some(character)
    })
}

fn strrev(call: &Call) -> Outcome {
    let mut characters: Vec<&str> = characters(call.str(0)).collect();
    characters.reverse();
    Ok(characters.concat().into())
}

fn indent(call: &Call) -> Outcome {
    let (spaces, text) = (call.count(0)?, call.str(1));
    call.charge(spaces.saturating_mul(text.matches('\n').count() + 1))?;
    Ok(text.replace('\n', &format!("\n{}", " ".repeat(spaces))).into())
}

fn join(call: &Call) -> Outcome {
    let mut parts = Vec::new();
    for index in 1..call.args.len() {
        parts.extend(call.strings(index)?);
    }
    call.charge(call.str(0).len().saturating_mul(parts.len()))?;
    Ok(parts.join(call.str(0)).into())
}

fn split(call: &Call) -> Outcome {
    let (separator, text) = (call.str(0), call.str(1));
    let parts = || text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
    call.charge_elements(parts().count())?;
    Ok(Value::list(Type::String, parts().map(Value::from)))
}

fn substr(call: &Call) -> Outcome {
    let (text, offset, length) = (call.str(0), call.integer(1)?, call.integer(2)?);
    let distance = offset.unsigned_abs() as usize;
    let start =
        if offset < 0 { characters(text).count().saturating_sub(distance) } else { distance };
    // After a negative offset, Terraform takes a length of 0 to mean the rest, like a negative one.
    let takes_rest = length < 0 || (length == 0 && offset < 0);
    let length = if takes_rest { usize::MAX } else { length as usize };
    Ok(characters(text).skip(start).take(length).collect::<String>().into())
}

fn trim(call: &Call) -> Outcome {
    let cut: rustc_hash::FxHashSet<char> = call.str(1).chars().collect();
    Ok(call.str(0).trim_matches(|character| cut.contains(&character)).into())
}

fn map_characters(call: &Call, map: impl FnMut(char) -> char) -> Outcome {
    Ok(call.str(0).chars().map(map).collect::<String>().into())
}

/// Terraform changes the case of each code point on its own, and always to a single one.
fn lowercase(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

fn uppercase(character: char) -> char {
    let shifted = |distance| char::from_u32(u32::from(character) + distance);
    let mut full = character.to_uppercase();
    let single = match character {
        // Greek with a subscript iota, whose full upper case has two letters.
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => shifted(8),
        'ᾳ' | 'ῃ' | 'ῳ' => shifted(9),
        _ if full.len() == 1 => full.next(),
        _ => None,
    };
    single.unwrap_or(character)
}

fn titlecase(character: char) -> char {
    match character {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian has capitals, but does not start words with them.
        'ა'..='ჿ' => character,
        _ => uppercase(character),
    }
}

fn title(call: &Call) -> Outcome {
    let mut previous = ' ';
    map_characters(call, |character| {
        let starts_word = previous.is_whitespace()
            || (previous.is_ascii() && !previous.is_ascii_alphanumeric() && previous != '_');
        previous = character;
        if starts_word { titlecase(character) } else { character }
    })
}
