//! The text of an `error_message`, in which no value is an obstacle and no secret is shown.

use hcl::{Expr, ExprKind};
use terraform::eval::display;

use super::judge::Judge;
use super::rule::Assert;
use super::values::View;

/// In bytes. A message may quote a value of any size.
const LONGEST: usize = 2_000;

impl<'a> Judge<'_, 'a> {
    pub(super) fn message(&mut self, assert: &Assert) -> String {
        let whole = self.rule.expr(assert.message);
        let parts = match whole.kind() {
            ExprKind::Template(parts) => parts.iter().collect(),
            _ => vec![whole],
        };
        let mut text = String::new();
        for part in parts {
            if text.len() <= LONGEST {
                text += &part.as_str().map_or_else(|| self.part(part, whole), str::to_owned);
            }
        }
        if text.len() > LONGEST {
            text.truncate(text.floor_char_boundary(LONGEST));
            text.push('…');
        }
        match text.split_whitespace().collect::<Vec<_>>().join(" ") {
            empty if empty.is_empty() => "the condition is false".to_owned(),
            line => line,
        }
    }

    fn part(&mut self, part: Expr<'a>, whole: Expr<'a>) -> String {
        let result = self.reader(View::Public).evaluate(part).or_else(|error| {
            self.reader(View::PublicWithNullAsText).evaluate(part).map_err(|_| error)
        });
        match result {
            Ok(value) => {
                value.as_public_str().map_or_else(|| display(&Ok(value.clone())), Into::into)
            }
            Err(error) => {
                self.fail(whole, &error, |reader| reader.evaluate(part).map(drop));
                "null".to_owned()
            }
        }
    }
}
