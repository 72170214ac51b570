//! From a file's text and some fixes to its new text.

use hcl::{Edit, File, Patch};

/// A fault of the rule that made the fix.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("an edit does not fit the text")]
    Misplaced,
    #[error("the result would not parse")]
    Unparsable,
}

/// The text of the file `name` after `fixes`. One that overlaps an earlier one is left out: it is
/// for a later pass to find again. New lines end as the file's first line does, and blanks that a
/// fix puts out of `terraform fmt`'s style are mended.
pub fn apply(name: &str, text: &str, fixes: &[&[Edit]]) -> Result<String, Invalid> {
    let uses_crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    let mut patch = Patch::default();
    for edits in fixes {
        let fit = |edit: &Edit| {
            text.get(edit.span.range()).ok_or(Invalid::Misplaced)?;
            if !uses_crlf {
                return Ok(edit.clone());
            }
            Ok(Edit::replace(edit.span, edit.text.replace("\r\n", "\n").replace('\n', "\r\n")))
        };
        patch.add(&edits.iter().map(fit).collect::<Result<Vec<_>, _>>()?);
    }
    let patched = parse(name, patch.apply(text))?;
    let blanks =
        hcl::format::realign(&terraform::parse_file(name, text.to_owned()), &patch, &patched);
    let result =
        if blanks.is_empty() { patched } else { parse(name, blanks.apply(patched.text()))? };
    Ok(result.text().to_owned())
}

fn parse(name: &str, text: String) -> Result<File, Invalid> {
    let file = terraform::parse_file(name, text);
    if file.errors().is_empty() { Ok(file) } else { Err(Invalid::Unparsable) }
}

#[cfg(test)]
mod tests {
    use hcl::Span;

    use super::*;

    /// Each pair is one fix, which replaces the first occurrence of its old text.
    fn fixed(text: &str, replacements: &[(&str, &str)]) -> Result<String, Invalid> {
        let fix = |&(old, new): &(&str, &str)| {
            let start = text.find(old).unwrap();
            [Edit::replace(Span::new(start, start + old.len()), new)]
        };
        let fixes: Vec<_> = replacements.iter().map(fix).collect();
        apply("main.tf", text, &fixes.iter().map(|fix| &fix[..]).collect::<Vec<_>>())
    }

    #[test]
    fn an_overlapping_fix_waits() {
        let result = fixed("a = f(x, y)\n", &[("f(x", "g(z"), ("x", "w"), ("y", "v")]);
        assert_eq!(result.unwrap(), "a = g(z, v)\n");
    }

    #[test]
    fn a_fix_between_the_edits_of_another_waits() {
        let around = [Edit::insert(4, "f("), Edit::insert(7, ")")];
        let within = [Edit::replace(Span::new(5, 6), "y")];
        assert_eq!(apply("main.tf", "a = [x]", &[&around, &within]).unwrap(), "a = f([x])");
    }

    #[test]
    fn neighbours_are_realigned() {
        let text = "a    = 1    # one\nlong = 2222 # two\nb    = 33   # three\n";
        let result = fixed(text, &[("long = 2222 # two\n", "")]);
        assert_eq!(result.unwrap(), "a = 1  # one\nb = 33 # three\n");
    }

    #[test]
    fn blanks_that_were_out_of_style_stay() {
        let text = "b {\n\ta    = [1,2]\n\tlong = 2\n}\nc=3   // note\n";
        let result = fixed(text, &[("\tlong = 2\n", ""), ("//", "#")]);
        assert_eq!(result.unwrap(), "b {\n\ta = [1,2]\n}\nc=3   # note\n");
    }

    #[test]
    fn new_lines_follow_the_line_they_grew_from() {
        let grown = "1\n    bc = 2";
        assert_eq!(
            fixed("b {\n  a = 1\n}", &[("1", grown)]).unwrap(),
            "b {\n  a  = 1\n  bc = 2\n}"
        );
        assert_eq!(
            fixed("b {\n    a = 1\n}", &[("1", grown)]).unwrap(),
            "b {\n    a  = 1\n    bc = 2\n}"
        );
    }

    #[test]
    fn the_mark_and_the_line_ends_stay() {
        let result = fixed("\u{feff}a = 1\r\nb = 2", &[("1", "[\n1,\r\n]")]);
        assert_eq!(result.unwrap(), "\u{feff}a = [\r\n  1,\r\n]\r\nb = 2");
    }

    #[test]
    fn a_bad_fix_is_refused() {
        assert_eq!(fixed("a = 1\n", &[("1", "(")]), Err(Invalid::Unparsable));
        for span in [Span::new(6, 7), Span::new(5, 99), Span::new(2, 1)] {
            let result = apply("main.tf", "a = \"é\"", &[&[Edit::delete(span)]]);
            assert_eq!(result, Err(Invalid::Misplaced));
        }
    }
}
