//! Files and places as a plugin knows them.
//!
//! Plugins tell the syntax by a file's name, so OpenTofu's files get Terraform's endings. They get
//! no byte order mark, which their JSON parser refuses and their formatter drops.

use std::borrow::Cow;

use bytes::Bytes;
use hcl::{Edit, File, Location, Span};

use crate::wire::messages::{Position, Range};

pub(crate) fn name(file: &File) -> Cow<'_, str> {
    let name = file.name();
    match (name.strip_suffix(".tofu"), name.strip_suffix(".tofu.json")) {
        (Some(stem), _) => format!("{stem}.tf").into(),
        (_, Some(stem)) => format!("{stem}.tf.json").into(),
        _ => name.into(),
    }
}

pub(crate) fn text(file: &File) -> &str {
    file.text().strip_prefix('\u{feff}').unwrap_or(file.text())
}

pub(crate) fn bytes(text: &str) -> Bytes {
    Bytes::copy_from_slice(text.as_bytes())
}

/// Where [`text`] starts in the file.
fn start(file: &File) -> u32 {
    (file.text().len() - text(file).len()) as u32
}

pub(crate) fn range(Location { file, span }: Location) -> Range {
    let position = |offset: u32| {
        let hcl::Position { line, column } = file.position(offset);
        let byte = offset.saturating_sub(start(file));
        Position { line: line.into(), column: column.into(), byte: byte.into() }
    };
    Range { filename: name(file).into(), start: position(span.start), end: position(span.end) }
}

/// What a plugin's range covers, if both its ends are in the file.
pub(crate) fn span(file: &File, range: &Range) -> Option<Span> {
    let (start, end) = (offset(file, &range.start)?, offset(file, &range.end)?);
    (start <= end).then_some(Span { start, end })
}

pub(crate) fn line_and_column(position: &Position) -> hcl::Position {
    let [line, column] = [position.line, position.column].map(|it| it.try_into().unwrap_or(0));
    hcl::Position { line, column }
}

/// Lines and columns decide, since tflint reports those and so a plugin need not set the byte.
pub(crate) fn offset(file: &File, position: &Position) -> Option<u32> {
    let wanted = line_and_column(position);
    let fits = |offset: &u32| {
        file.text().is_char_boundary(*offset as usize) && file.position(*offset) == wanted
    };
    let given = u32::try_from(position.byte).ok().and_then(|it| it.checked_add(start(file)));
    given.filter(fits).or_else(|| {
        let (mut low, mut high) = (start(file), file.text().len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            if file.position(middle) < wanted {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(low).filter(fits)
    })
}

/// The one edit that turns the file into `new`, unless it is that already.
pub(crate) fn difference(file: &File, new: &str) -> Option<Edit> {
    let old = text(file);
    if old == new {
        return None;
    }
    // Whole lines, so that no edit starts between the two bytes of a line end.
    let lines = |text| str::split_inclusive(text, '\n');
    let head = shared_length(lines(old), lines(new));
    let tail = shared_length(lines(&old[head..]).rev(), lines(&new[head..]).rev());
    let start = start(file) as usize;
    Some(Edit::replace(
        Span::new(start + head, start + old.len() - tail),
        &new[head..new.len() - tail],
    ))
}

fn shared_length<'t>(
    old: impl Iterator<Item = &'t str>,
    new: impl Iterator<Item = &'t str>,
) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_found_whatever_its_byte_says() {
        let file = File::parse("main.tf", "\u{feff}a = \"é\"\r\nb = 2");
        let found = |line, column, byte| offset(&file, &Position { line, column, byte });
        for byte in [0, 7, 6, -1, 1 << 40] {
            assert_eq!(found(1, 7, byte), Some(10), "{byte}");
        }
        assert_eq!([found(1, 1, 0), found(2, 6, 0)], [Some(3), Some(18)]);
        assert_eq!([found(0, 0, 0), found(1, 20, 0), found(3, 1, 0)], [None; 3]);
    }

    #[test]
    fn a_difference_gives_the_new_text() {
        for (old, new) in
            [("a\nb\nc\n", "a\nx\nc\n"), ("a\na\n", "a\n"), ("a", "a\na"), ("a\n", "")]
        {
            let file = File::parse("main.tf", format!("\u{feff}{old}"));
            let patch = hcl::Patch::from_iter(difference(&file, new));
            assert_eq!(patch.apply(file.text()), format!("\u{feff}{new}"));
            assert_eq!(difference(&file, old), None);
        }
    }
}
