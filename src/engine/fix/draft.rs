//! A file's new text, before it is written.

use std::collections::BTreeSet;

use files::AbsolutePath;

pub(super) struct Draft {
    /// As reports name it.
    pub name: String,
    /// With every symlink resolved.
    pub real: AbsolutePath,
    /// The text that the first fix was made for.
    pub original: String,
    pub text: String,
    /// Those of its module whose defaults a diff must not show.
    pub split_variables: Vec<String>,
    /// Each job that has fixes for it, with the name that its module has for the file.
    pub readers: BTreeSet<(usize, String)>,
}
