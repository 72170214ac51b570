//! Causes of syntax errors that are hard to see, and the same in every syntax.

/// A sentence on what an editor, a web page or a merge left at the start of `rest`, which is
/// outside strings and comments.
pub fn stray_text_advice(rest: &str) -> Option<String> {
    let mut characters = rest.chars();
    let first = characters.next()?;
    let advice = match first {
        _ if first == '\0' || characters.next() == Some('\0') => {
            "The file holds a NUL byte, as UTF-16 text does; save it as UTF-8."
        }
        _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| rest.starts_with(marker)) => {
            "This is a merge conflict marker; resolve the conflict."
        }
        '“' | '”' | '‘' | '’' => PLAIN_QUOTES,
        '\u{feff}' => "A byte order mark may only start the file; delete this one.",
        ' ' | '\t' | '\r' | '\n' => return None,
        _ if first.is_ascii_graphic() || crate::is_identifier(&rest[..first.len_utf8()]) => {
            return None;
        }
        _ => {
            return Some(format!("U+{:04X} may only stand in a string or comment.", first as u32));
        }
    };
    Some(advice.to_owned())
}

pub(crate) const PLAIN_QUOTES: &str = "Strings take plain double quotes (\").";
