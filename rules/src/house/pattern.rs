//! Which blocks a rule is about, such as `resource.aws_*`.

use terraform::{Block, Kind, Module};

use crate::support::advice::nearest_or;

pub(super) const SETTINGS: &str = "terraform";

#[derive(Default)]
pub(super) struct Patterns(Vec<Pattern>);

struct Pattern {
    keyword: &'static str,
    /// The first label, or its start.
    label: Box<str>,
    is_whole_label: bool,
}

fn keywords() -> impl Iterator<Item = &'static str> {
    Kind::ALL.into_iter().map(Kind::keyword).chain([SETTINGS])
}

impl Patterns {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut patterns = Self::default();
        patterns.add(text).map(|()| patterns)
    }

    /// A keyword alone stands for all its blocks. It fails with a phrase that says what is wrong.
    pub(super) fn add(&mut self, text: &str) -> Result<(), String> {
        let start = text.strip_suffix('*');
        let (word, label) = match start.unwrap_or(text).split_once('.') {
            Some((word, label)) => (word, Some(label)),
            None => (start.unwrap_or(text), None),
        };
        let is_open = start.is_some() && label.is_none();
        let fits = |keyword: &&str| *keyword == word || (is_open && keyword.starts_with(word));
        let fitting: Vec<_> = keywords().filter(fits).collect();
        if fitting.is_empty() {
            let advice = match label {
                None if word.contains('_') => format!("did you mean `resource.{text}`?"),
                _ => nearest_or(word, keywords(), "write one such as `resource.aws_*` or `module`"),
            };
            return Err(format!("`{text}` does not start with the keyword of a block; {advice}"));
        }
        let is_whole_label = start.is_none() && label.is_some();
        let label = label.unwrap_or_default();
        if label.contains(['.', '*', '?', ' ', ',']) || (is_whole_label && label.is_empty()) {
            return Err(format!(
                "`{text}` is no pattern; write a keyword and one label, which may end in `*`"
            ));
        }
        let pattern = |keyword| Pattern { keyword, label: label.into(), is_whole_label };
        self.0.extend(fitting.into_iter().map(pattern));
        Ok(())
    }

    pub(super) fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|pattern| pattern.keyword)
    }

    pub(super) fn matches(&self, block: &Block) -> bool {
        self.0.iter().any(|Pattern { keyword, label, is_whole_label }| {
            let rest = || block.type_name().strip_prefix(&**label);
            *keyword == block.kind() && rest().is_some_and(|it| it.is_empty() || !is_whole_label)
        })
    }

    /// Whether they name exactly one type of block.
    pub(super) fn is_one_type(&self) -> bool {
        matches!(self.0[..], [Pattern { is_whole_label: true, .. }])
    }
}

/// The top-level blocks that have one of the `wanted` keywords. The first `terraform` block that
/// is not generated stands for all of them.
pub(super) fn blocks<'a>(
    module: &'a Module,
    wanted: &[&str],
) -> impl Iterator<Item = Block<'a>> + use<'a> {
    let mut found = Vec::new();
    for keyword in keywords().filter(|keyword| wanted.contains(keyword)) {
        match Kind::from_keyword(keyword) {
            Some(Kind::Data) => found.extend(module.data_sources().cloned()),
            Some(kind) => found.extend_from_slice(module.blocks(kind)),
            None => {
                let mut blocks = module.settings().blocks.iter();
                found.extend(
                    blocks.find(|it| !module.is_generated(it.file())).map(|&it| Block::from(it)),
                );
            }
        }
    }
    found.into_iter()
}
