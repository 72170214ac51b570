//! A rule's documentation, over its findings and over its name.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Range};

use super::params::HoverParams;
use super::positions::Positions;
use super::session::Session;
use crate::engine::Profile;
use crate::output::plain_text;

pub(super) fn explain(session: &Session, params: &HoverParams) -> Option<Hover> {
    let (path, document, analysis) = session.find(&params.text_document.uri)?;
    let (position, profile) = (params.position, analysis.profile.as_ref()?);

    let problems = analysis.problems.get(path).into_iter().flatten();
    let here = problems.map(|problem| &problem.diagnostic).filter(|it| {
        let Range { start, end } = it.range;
        (start..=end).contains(&position)
    });
    let mut rules: Vec<_> = here
        .filter_map(|diagnostic| match diagnostic.code.as_ref()? {
            lsp_types::NumberOrString::String(rule) => Some(&**rule),
            lsp_types::NumberOrString::Number(_) => None,
        })
        .collect();
    let offset = Positions::new(&document.text, session.client.encoding).offset(position);
    let word = word_at(&document.text, offset);
    if is_rule(word, profile) {
        rules.push(word);
    }
    rules.sort_unstable();
    rules.dedup();

    let pages = rules.into_iter().filter_map(|it| profile.documentation(it).ok());
    let markdown = pages.collect::<Vec<_>>().join("\n\n---\n\n");
    if markdown.is_empty() {
        return None;
    }
    let kind = session.client.hover_format.clone();
    let value = if kind == MarkupKind::PlainText { plain_text(&markdown) } else { markdown };
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: None })
}

/// Far cheaper than failing to find a page, which searches every ruleset for a near name.
fn is_rule(word: &str, profile: &Profile) -> bool {
    profile.rule(word).is_ok_and(|rule| rule.is_some())
}

fn word_at(text: &str, offset: usize) -> &str {
    let in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let start = text[..offset].trim_end_matches(in_word).len();
    let end = text.len() - text[offset..].trim_start_matches(in_word).len();
    &text[start..end]
}
