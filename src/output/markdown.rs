//! A rule's page for readers that show no Markdown.

/// Drops the marks of headings, and indents examples in place of fencing them.
pub fn plain_text(markdown: &str) -> String {
    let (mut lines, mut is_in_example) = (Vec::new(), false);
    for line in markdown.lines() {
        if line.starts_with("```") {
            is_in_example = !is_in_example;
        } else if is_in_example && !line.is_empty() {
            lines.push(format!("    {line}"));
        } else if line.starts_with('#') {
            lines.push(line.trim_start_matches('#').trim_start().to_owned());
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n")
}
