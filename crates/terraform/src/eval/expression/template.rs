//! Templates, and `%{ for }` in them.

use hcl::{Exprs, For};

use super::Interpreter;
use crate::eval::Result;
use crate::value::{Insight, Marks, Sketch, Type, Value};

const PART: &str = "a part of a template";

impl<'e> Interpreter<'_, 'e> {
    pub(super) fn template(&mut self, parts: Exprs<'e>) -> Result<Value> {
        let mut joined = Joined::new(self.scope.plans());
        for part in parts.iter() {
            match part.as_str() {
                Some(text) => {
                    self.charge(text.len(), part)?;
                    joined.text.push_str(text);
                }
                None => joined.push(self.primitive_once_known(part, &Type::String, PART)?),
            }
        }
        Ok(joined.finish())
    }

    pub(super) fn template_for(&mut self, looped: For<'e>) -> Result<Value> {
        let mut joined = Joined::new(self.scope.plans());
        let extent = self.iterate(looped, &mut |this, _| {
            joined.push(this.primitive(looped.value(), &Type::String, PART)?);
            Ok(())
        })?;
        let marks = joined.marks;
        Ok(extent.apply(joined.finish(), Type::String).marked(marks))
    }
}

/// The text of a template so far.
#[derive(Default)]
struct Joined {
    /// Since the last of the `pieces`.
    text: String,
    marks: Marks,
    is_unknown: bool,
    /// In a plan: each unknown part, and the text before it.
    pieces: Option<Vec<Value>>,
}

impl Joined {
    fn new(plans: bool) -> Self {
        Self { pieces: plans.then(Vec::new), ..Self::default() }
    }

    fn push(&mut self, part: Value) {
        self.marks |= part.marks();
        self.is_unknown |= !part.is_known();
        match &mut self.pieces {
            Some(pieces) if !part.is_known() => {
                pieces.extend([std::mem::take(&mut self.text).into(), part]);
            }
            _ => self.text.push_str(part.as_str().unwrap_or_default()),
        }
    }

    fn finish(self) -> Value {
        let unknown = Value::unknown(Type::String);
        let value = match self.pieces {
            _ if !self.is_unknown => self.text.into(),
            None => unknown,
            Some(mut pieces) => {
                pieces.push(self.text.into());
                pieces.retain(|piece| piece.as_str() != Some(""));
                let pieces = Value::tuple(pieces).marked(self.marks);
                (unknown.following(pieces.awaiting_part().unwrap_or(&pieces), Insight::Bounds))
                    .not_null()
                    .sketched(Sketch::Template(pieces))
            }
        };
        value.marked(self.marks)
    }
}
