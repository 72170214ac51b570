//! What the parsers of both syntaxes share.

use crate::Span;

/// Deeper nesting of blocks, brackets and templates is refused. Chains such as `a + b + c` and
/// `a.b.c` are not nesting, so code that recurses over a tree needs a limit of its own.
pub const MAX_DEPTH: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub summary: &'static str,
    /// A sentence on how to mend it. It quotes no string from the file, which could be a secret.
    pub detail: String,
}

/// The offset of the first byte after the byte order mark, if there is one.
pub(crate) fn after_bom(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}
