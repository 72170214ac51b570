//! `yamlencode`.

use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};

use crate::functions::prelude::*;

pub(super) fn yamlencode(call: &Call) -> Outcome {
    let value = &call.args[0];
    // Any byte may start a line, which is indented by its depth.
    call.charge(value.weight().saturating_mul(value.depth()))?;
    let mut events =
        vec![Event::stream_start(Encoding::Utf8), Event::document_start(None, &[], true)];
    push_value(value, &mut events)?;
    events.push(Event::document_end(true));

    let mut bytes = Vec::new();
    let mut emitter = Emitter::new();
    emitter.set_output_string(&mut bytes);
    emitter.set_unicode(true);
    events.into_iter().try_for_each(|event| emitter.emit(event)).map_err(|_| Inexact)?;
    let mut text = String::from_utf8(bytes).map_err(|_| Inexact)?;
    if matches!(value.data(), Data::Null(_) | Data::Bool(_) | Data::Number(_)) {
        text.push_str("...\n");
    }
    Ok(text.into())
}

fn push_value(value: &Value, events: &mut Vec<Event>) -> Outcome<()> {
    let plain = |text: &str| scalar(text, ScalarStyle::Plain);
    match value.data() {
        Data::Unknown(_) => return Err(Inexact),
        Data::Null(_) => events.push(plain("null")),
        Data::Bool(value) => events.push(plain(&value.to_string())),
        Data::Number(number) => events.push(plain(&number.to_string())),
        Data::String(text) => events.push(string(text)?),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
            events.push(Event::sequence_start(None, None, true, SequenceStyle::Block));
            items.iter().try_for_each(|item| push_value(item, events))?;
            events.push(Event::sequence_end());
        }
        Data::Map(entries) | Data::Object(entries) => {
            events.push(Event::mapping_start(None, None, true, MappingStyle::Block));
            for (key, item) in entries.iter() {
                events.push(string(key)?);
                push_value(item, events)?;
            }
            events.push(Event::mapping_end());
        }
    }
    Ok(())
}

fn string(text: &str) -> Outcome<Event> {
    // Terraform escapes emoji, and all that follows a byte order mark; the crate cannot be made to.
    if text.starts_with('\u{feff}') || text.contains(|character| character > '\u{ffff}') {
        return Err(Inexact);
    }
    Ok(scalar(
        text,
        if text.contains('\n') { ScalarStyle::Literal } else { ScalarStyle::DoubleQuoted },
    ))
}

fn scalar(text: &str, style: ScalarStyle) -> Event {
    Event::scalar(None, None, text, true, true, style)
}
