use hcl::{File, Shape};

use crate::prelude::*;

rule! {
    /// Finds `.tf.json` files whose root is an array.
    ///
    /// Terraform reads them, but documents only an object there, and other tools expect one.
    ///
    /// ```json,bad
    /// [{ "locals": { "zone": "b" } }]
    /// ```
    ///
    /// ```json,good
    /// { "locals": { "zone": "b" } }
    /// ```
    ///
    /// If the array holds one object, the fix removes the array around it. If it holds several, you
    /// must merge them yourself.
    name: "terraform_json_syntax",
    severity: Warning,
    preset: Recommended,
    fix: Safe,
}

fn check(ctx: &mut Context) {
    for file in ctx.files().filter(|file| file.is_json()) {
        let root = file.body().span();
        let Some(inside) =
            file.text()[root].strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
        else {
            continue;
        };
        let is_one_object = inside.trim_start().starts_with('{')
            && File::parse_json("", inside, |_, _| Shape::ArgumentOrBlock).errors().is_empty();
        let bracket = Span { start: root.start, end: root.start + 1 };
        ctx.report(file.at(bracket), "the root of this file is an array; make it one object")
            .fix(Safety::Safe, is_one_object.then(|| unwrap(root, inside)));
    }
}

/// Deletes the brackets, and the indentation that they gave the object's lines.
fn unwrap(array: Span, inside: &str) -> Vec<Edit> {
    let (opening, object) = inside.trim_end().split_at(inside.len() - inside.trim_start().len());
    let start = array.start as usize + 1 + opening.len();
    let indent = opening.rsplit_once('\n').map_or("", |(_, indent)| indent);
    let lines = object.match_indices('\n').map(|(newline, _)| newline + 1);
    let indents = lines.filter(|&line| object[line..].starts_with(indent));
    let indents = indents.map(|line| (start + line, start + line + indent.len()));
    let brackets = [(array.start as usize, start), (start + object.len(), array.end as usize)];
    let spans = brackets.into_iter().chain(indents);
    spans.map(|(start, end)| Edit::delete(Span::new(start, end))).collect()
}

#[test]
fn the_object_moves_left() {
    check_rule(&RULE, "# file: a.tf.json\n  [\n# ^\n  {\n    \"locals\": {}\n  }\n]\n")
        .fixes_to("  {\n  \"locals\": {}\n}");
}

#[test]
fn only_one_object_is_unwrapped() {
    check_rule(&RULE, "# file: a.tf.json\n  [ {\"locals\": [{\"a\": 1.10}]} ]\n# ^")
        .fixes_to("  {\"locals\": [{\"a\": 1.10}]}");
    check_rule(&RULE, "# file: a.tf.json\n  [{}, {}]\n# ^ the root of this file is an array")
        .has_no_fix();
}
