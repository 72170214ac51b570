//! Writes which providers and releases are embedded, for the program and for its manual.

use anyhow::{Context, Result};

use super::list::{Provider, Release, Source};

const TABLE_HEAD: &str = "| Provider | Releases | Licence |\n|---|---|---|\n";

pub(super) fn file_name(provider: &Provider) -> String {
    format!("{}.bin", provider.name())
}

/// The call of the store's `providers!` macro.
pub(super) fn rust(list: &[Provider]) -> String {
    let mut lines = vec!["// Written by `cargo xtask schemas`.".into(), "providers! {".into()];
    for provider in list {
        lines.push(format!("    {:?} in {:?} {{", provider.address, file_name(provider)));
        for releases in provider.majors() {
            let (number, release) = (releases[0].major, embedded(releases));
            let later = last(releases, |source| *source == Source::Missing);
            let runnable = last(releases, Source::is_program);
            lines.push(format!(
                "        {number}: {release:?}, later: {later:?}, runnable: {runnable:?};"
            ));
        }
        lines.push("    }".into());
    }
    lines.push("}\n".into());
    lines.join("\n")
}

/// The manual's `page`, with new rows in its table of providers.
pub(super) fn page(page: &str, list: &[Provider]) -> Result<String> {
    let (before, rest) = page.split_once(TABLE_HEAD).context("the page has lost its table")?;
    let after = rest.split_inclusive('\n').skip_while(|line| line.starts_with('|'));
    let rows = list.iter().map(|provider| {
        let majors: Vec<_> = provider.majors().map(span).collect();
        format!("| `{}` | {} | {} |\n", provider.address, majors.join(", "), provider.licence)
    });
    Ok([before, TABLE_HEAD, &rows.collect::<String>(), &after.collect::<String>()].concat())
}

fn span(releases: &[Release]) -> String {
    let (first, release) = (&releases[0].version, embedded(releases));
    let span = if first == release { first.clone() } else { format!("{first} to {release}") };
    match last(releases, |source| *source == Source::Missing) {
        Some(later) => format!("{span} (lacks {later})"),
        None => span,
    }
}

fn embedded(releases: &[Release]) -> &str {
    last(releases, |source| *source != Source::Missing).unwrap_or(&releases[0].version)
}

fn last(releases: &[Release], fits: impl Fn(&Source) -> bool) -> Option<&str> {
    Some(&releases.iter().rfind(|release| fits(&release.source))?.version)
}
