//! `format` and `formatlist`.

mod numbers;
mod verb;

use super::prelude::*;
use super::strings::characters;
use crate::value::write_json_string;
use verb::Verb;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("format", &[STRING, ANY.nullable()], Kind::String, |call| {
        format(call, &call.args[1..])
    })
    .requiring(1)
    .variadic(),
    Function::new(
        "formatlist",
        &[STRING, ANY.nullable().partly_known()],
        Kind::STRINGS,
        formatlist,
    )
    .requiring(1)
    .variadic(),
];

fn formatlist(call: &Call) -> Outcome {
    let args = &call.args[1..];
    let mut rows = None;
    for list in args.iter().filter(|arg| arg.as_items().is_some()) {
        let length = list.known_len().ok_or(Inexact)?;
        if *rows.get_or_insert(length) != length {
            return Err(invalid("the lists differ in length"));
        }
    }
    let strings = (0..rows.unwrap_or(1)).map(|row| {
        let values: Vec<Value> = args
            .iter()
            .map(|arg| arg.as_items().map_or(arg, |items| &items[row]).clone())
            .collect();
        call.charge(Budget::ELEMENT * values.len() + call.args[0].weight())?;
        if values.iter().all(Value::is_wholly_known) {
            format(call, &values)
        } else {
            Ok(Value::unknown(Type::String))
        }
    });
    Ok(Value::list(Type::String, strings.collect::<Outcome<Vec<_>>>()?))
}

fn format(call: &Call, values: &[Value]) -> Outcome {
    let mut out = String::new();
    let mut template = call.str(0);
    let (mut next, mut used) = (0, 0);
    while let Some((before, after)) = template.split_once('%') {
        out.push_str(before);
        if let Some(rest) = after.strip_prefix('%') {
            out.push('%');
            template = rest;
            continue;
        }
        let (verb, rest) = Verb::parse(after)
            .ok_or_else(|| invalid("a `%` starts no verb; write `%%` for the sign itself"))?;
        let index = verb.index.unwrap_or(next);
        let value = values
            .get(index)
            .ok_or_else(|| invalid("the format has more verbs than there are values"))?;
        call.charge(
            value.weight().saturating_add(verb.width).saturating_add(verb.precision.unwrap_or(0)),
        )?;
        out.push_str(&write(&verb, value)?);
        next = index + 1;
        used = used.max(next);
        template = rest;
    }
    if used < values.len() {
        return Err(invalid("there are more values than the format has verbs"));
    }
    Ok((out + template).into())
}

fn write(verb: &Verb, value: &Value) -> Outcome<String> {
    let ty = match verb.letter {
        'v' => return Ok(pad(verb, &write_any(verb, value)?)),
        't' => Type::Bool,
        's' | 'q' => Type::String,
        'b' | 'd' | 'o' | 'x' | 'X' | 'e' | 'E' | 'f' | 'g' | 'G' => Type::Number,
        _ => return Err(invalid("the format has a verb that does not exist")),
    };
    match value.convert(&ty).map_err(|error| error.within("a value does not fit its verb"))?.data()
    {
        Data::Bool(value) => Ok(value.to_string()),
        Data::Number(number) => numbers::write(verb, number),
        Data::String(text) => Ok(pad(verb, &write_string(verb, text))),
        _ => Err(invalid("only `%v` can format null")),
    }
}

fn write_any(verb: &Verb, value: &Value) -> Outcome<String> {
    Ok(match value.data() {
        Data::String(text) if !verb.has_flag('#') => text.to_string(),
        Data::Number(number) if !verb.has_flag('#') => numbers::shortest(number),
        _ => value.to_json()?,
    })
}

fn write_string(verb: &Verb, text: &str) -> String {
    let most = verb.precision.filter(|precision| *precision > 0);
    let text: String = characters(text).take(most.unwrap_or(usize::MAX)).collect();
    if verb.letter == 's' {
        return text;
    }
    let mut quoted = String::new();
    write_json_string(&text, &mut quoted);
    quoted
}

fn pad(verb: &Verb, text: &str) -> String {
    let missing = verb.width - characters(text).take(verb.width).count();
    let padding = if verb.has_flag('0') { "0" } else { " " }.repeat(missing);
    if verb.has_flag('-') { [text, &padding].concat() } else { padding + text }
}
