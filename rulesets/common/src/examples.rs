//! Pairs of a good and a bad module, for a ruleset's tests and for `cargo xtask apply-moto`.
//!
//! An example starts with `## RULE TITLE`. In its text, `{|good|bad|}` is where the two differ, `NAME`
//! stands for a name that no other example has, and a line `+ PART` for the text after `## part PART`.

pub struct Example<'t> {
    pub rule: &'t str,
    pub title: &'t str,
    pub good: String,
    pub bad: String,
}

pub fn parse(text: &str) -> Vec<Example<'_>> {
    let sections = text.split("## ").skip(1).filter_map(|section| {
        let (heading, body) = section.split_once('\n')?;
        let (rule, title) = heading.trim_end().split_once(' ')?;
        Some((rule, title, body))
    });
    let (parts, examples): (Vec<_>, Vec<_>) = sections.partition(|(rule, ..)| *rule == "part");
    let example = |(rule, title, body): (_, _, &str)| {
        let lines = body.lines().map(|line| match line.strip_prefix("+ ") {
            Some(name) => parts.iter().find(|it| it.1 == name).expect("the part is defined").2,
            None => line,
        });
        let whole = Vec::from_iter(lines).join("\n") + "\n";
        Example { rule, title, good: choose(&whole, 0), bad: choose(&whole, 1) }
    };
    examples.into_iter().map(example).collect()
}

fn choose(text: &str, side: usize) -> String {
    let pieces = text.split("{|").map(|piece| match piece.split_once("|}") {
        Some((choices, rest)) => [choices.split('|').nth(side).unwrap_or_default(), rest].concat(),
        None => piece.to_owned(),
    });
    pieces.collect()
}

/// Requires one finding of its rule in each bad module, and none in a good one. `check` names the rule
/// of each finding in a module.
#[track_caller]
pub fn assert_all(text: &str, check: impl Fn(&str) -> Vec<String>) {
    let (examples, mut wrong) = (parse(text), Vec::new());
    for Example { rule, title, good, bad } in &examples {
        let [good, bad] = [good, bad].map(|module| check(&module.replace("NAME", "example")));
        if !good.is_empty() || bad != [*rule] {
            wrong.push(format!(
                "{rule}, {title}: the good one gives {good:?}, and the bad one {bad:?}"
            ));
        }
    }
    assert!(!examples.is_empty() && wrong.is_empty(), "{wrong:#?}");
}

/// Requires the same of the `hcl,bad` and the `hcl,good` example on each rule's page.
#[track_caller]
pub fn assert_pages(rules: &[rlint_sdk::RuleInfo], check: impl Fn(&str) -> Vec<String>) {
    for rule in rules {
        let [good, bad] = ["good", "bad"].map(|side| {
            let (_, rest) = rule
                .about
                .split_once(&format!("```hcl,{side}"))
                .expect("the page has both examples");
            check(rest.split("```").next().unwrap_or_default())
        });
        assert_eq!((good, bad), (Vec::new(), vec![rule.name.clone()]), "{}", rule.name);
    }
}
