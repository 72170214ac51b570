//! Code actions: a finding's fix, the comments that ignore it, and all of a file's safe fixes.

use hcl::{Edit, File};
use lsp_types::{CodeActionKind, Diagnostic, Range};
use rlint_sdk::Safety;

use super::capabilities::Client;
use super::document::Document;
use super::edits::{CodeAction, DocumentEdit};
use super::ignore;
use super::params::CodeActionParams;
use super::session::Session;
use super::uri::Uri;
use crate::engine::fix;

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.rlint");

/// Each action parses the file, and a selection may hold thousands of findings.
const MAX_FINDINGS: usize = 10;

pub(super) fn offer(session: &Session, params: &CodeActionParams) -> Vec<CodeAction> {
    let uri = &params.text_document.uri;
    let only = params.context.only.as_deref();
    let mut actions = Vec::new();
    if only.is_none_or(|kinds| includes(kinds, &CodeActionKind::QUICKFIX)) {
        actions.extend(quick_fixes(session, uri, params.range).into_iter().flatten());
    }
    // It lints again, which is too much for every move of the cursor.
    if only.is_some_and(|kinds| includes(kinds, &FIX_ALL)) {
        actions.extend(fix_all(session, uri));
    }
    actions
}

/// `source` includes `source.fixAll.rlint`.
fn includes(kinds: &[String], kind: &CodeActionKind) -> bool {
    let kind = format!("{}.", kind.as_str());
    kinds.iter().any(|general| kind.starts_with(&format!("{general}.")))
}

/// The actions for the findings on the lines of `range`.
fn quick_fixes(session: &Session, uri: &Uri, range: Range) -> Option<Vec<CodeAction>> {
    let (path, document, analysis) = session.find(uri)?;
    let rules = &analysis.profile.as_ref()?.config.rules;
    let problems = analysis.problems.get(path)?.iter().filter(|problem| {
        let Range { start, end } = problem.diagnostic.range;
        start.line <= range.end.line && range.start.line <= end.line
    });
    let findings = problems.filter_map(|it| Some((it.finding.clone()?, &it.diagnostic)));
    let (mut findings, diagnostics): (Vec<_>, Vec<_>) = findings.take(MAX_FINDINGS).unzip();
    session.workspace.withhold_fixes(&mut findings);
    let name = &findings.first()?.location.file;
    // JSON has no comments, and is never written.
    if name.ends_with(".json") {
        return None;
    }

    let file = File::parse(name, &*document.text);
    let action = |title, edits: &[Edit], diagnostic: &Diagnostic| {
        let text = fix::apply(name, &document.text, &[edits]).ok()?;
        Some(CodeAction {
            diagnostic: Some(diagnostic.clone()),
            ..rewrite(title, CodeActionKind::QUICKFIX, document, &text, &session.client)?
        })
    };
    let (mut fixes, mut ignores) = (Vec::new(), Vec::new());
    for (finding, diagnostic) in findings.iter().zip(diagnostics) {
        let rule = &*finding.rule.name;
        // An action changes one buffer, and half of a fix would break the module.
        if let Some(fix) = &finding.fix
            && fix.followers.iter().all(|(file, _)| **file == **name)
        {
            let followers = fix.followers.iter().map(|(_, edit)| edit);
            let edits: Vec<_> = fix.edits.iter().chain(followers).cloned().collect();
            let is_safe = fix.safety == Safety::Safe;
            let mark = if is_safe { "Fix" } else { "Unsafe fix" };
            let title = format!("{mark}: {}", finding.text());
            fixes.extend(
                action(title, &edits, diagnostic)
                    .map(|action| CodeAction { is_preferred: Some(is_safe), ..action }),
            );
        }
        if rules.get(rule).is_none_or(|block| block.ignorable) {
            let on_line = ignore::on_line(&file, rule, finding.location.bytes.range().start);
            let on_line = on_line.map(|edit| (edit, "on this line"));
            for (edit, reach) in
                on_line.into_iter().chain([(ignore::in_file(&file, rule), "in this file")])
            {
                let title = format!("Ignore {rule} {reach}");
                let is_new =
                    |new: &CodeAction| ignores.iter().all(|it: &CodeAction| it.edit != new.edit);
                ignores.extend(action(title, &[edit], diagnostic).filter(is_new));
            }
        }
    }
    fixes.append(&mut ignores);
    Some(fixes)
}

/// What `rlint --fix FILE` would make of the buffer.
fn fix_all(session: &Session, uri: &Uri) -> Option<CodeAction> {
    let (path, document, _) = session.find(uri)?;
    let text = session.workspace.fixed_text(path)?;
    rewrite("Apply all of rlint's safe fixes".into(), FIX_ALL, document, &text, &session.client)
}

/// The action that turns the buffer into `text`, unless it is that already.
fn rewrite(
    title: String,
    kind: CodeActionKind,
    document: &Document,
    text: &str,
    client: &Client,
) -> Option<CodeAction> {
    let edits = document.edits_to(text, client.encoding);
    // U+FFFD may stand for something that was not Unicode, which rewriting its line would lose.
    let is_lossy = edits.iter().any(|edit| edit.new_text.contains(char::REPLACEMENT_CHARACTER));
    if edits.is_empty() || is_lossy {
        return None;
    }
    let edit = DocumentEdit { uri: document.uri.clone(), version: document.version, edits };
    Some(CodeAction { title, kind, edit, diagnostic: None, is_preferred: None })
}
