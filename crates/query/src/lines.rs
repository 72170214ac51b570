//! Edits that need the text, which guests never see.

use hcl::{Edit, Location};

/// Adds the line `new` below `argument`, which must have its lines to itself, but for comments.
pub(crate) fn line_after(Location { file, span }: Location, new: &str) -> Option<Edit> {
    let text = file.text();
    let indentation = text[..span.start as usize].rsplit('\n').next()?;
    if file.is_json() || !indentation.trim_start_matches([' ', '\t']).is_empty() {
        return None;
    }
    let mut end = span.end as usize;
    // A `/* */` comment may carry the line on.
    for comment in file.comments().filter(|comment| comment.span.start >= span.end) {
        let gap = text.get(end..comment.span.start as usize)?;
        if gap.contains('\n') || !comment.text.starts_with("/*") {
            break;
        }
        end = comment.span.end as usize;
    }
    end += text[end..].find('\n')? + 1;
    let line_end = if text[..end].ends_with("\r\n") { "\r\n" } else { "\n" };
    Some(Edit::insert(end as u32, [indentation, new, line_end].concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_below_first_argument(text: &str) -> Option<String> {
        let file = hcl::File::parse("main.tf", text);
        let block = file.body().blocks().next().unwrap();
        let edit = line_after(block.body().attributes().next()?.location(), "new = 1")?;
        let mut text = text.to_owned();
        text.replace_range(edit.span.range(), &edit.text);
        Some(text)
    }

    #[test]
    fn keeps_indentation_line_ends_and_comments() {
        let cases = [
            ("b {\n  a = 1\n}", "b {\n  a = 1\n  new = 1\n}"),
            ("b {\r\n\ta = 1 # c\r\n}", "b {\r\n\ta = 1 # c\r\n\tnew = 1\r\n}"),
            ("b {\n a = 1 /*\n*/\n}", "b {\n a = 1 /*\n*/\n new = 1\n}"),
            ("b {\n a = 1\n /* c */\n}", "b {\n a = 1\n new = 1\n /* c */\n}"),
            ("b {\n a = <<E\nx\nE\n}\n", "b {\n a = <<E\nx\nE\n new = 1\n}\n"),
        ];
        for (before, after) in cases {
            assert_eq!(add_below_first_argument(before).unwrap(), after);
        }
    }

    #[test]
    fn a_block_on_one_line_has_no_room() {
        assert_eq!(add_below_first_argument("b { a = 1 }\n"), None);
    }
}
