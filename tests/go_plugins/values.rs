//! The values of expressions.

use tflint::wire::messages::{Expression, UNEXPANDED};

use crate::lab::Lab;
use crate::probe::{Outcome, Probe, Runner, range, say};

const VARIABLES: &str = r#"
variable "unset" {}
variable "text" { type = string }
variable "given" { default = "d" }
variable "secret" {
  default   = "s"
  sensitive = true
}
variable "passing" {
  default   = "e"
  ephemeral = true
}
"#;

/// Evaluates each output's `value` as the type that its `description` has.
fn evaluate_outputs(runner: &mut Runner) -> Outcome {
    let expressions = runner.expressions("output name { value = 0; description = 0 }")?;
    let values = expressions.chunks(2).map(|pair| {
        let wanted: String = serde_json::from_slice(&pair[1].source).unwrap();
        runner.evaluate(&pair[0], &wanted).unwrap_or_else(|_| "refused".into())
    });
    say(Vec::from_iter(values).join("\n"));
    Ok(())
}

/// Each row has an expression, the wanted type with `'` for its quotes, and the answer.
fn lab_for(probe: Probe, rows: &[(&str, &str, &str)]) -> Lab {
    let outputs = rows.iter().enumerate().map(|(index, (value, wanted, _))| {
        let wanted = wanted.replace('\'', "\\\"");
        format!("output o{index} {{\n value = {value}\n description = \"{wanted}\"\n}}\n")
    });
    Lab::new(probe, &[("main.tf", &String::from_iter(outputs)), ("variables.tf", VARIABLES)])
}

#[track_caller]
fn assert_as_in_tflint(rows: &[(&str, &str, &str)]) {
    let run = lab_for(Probe::new(evaluate_outputs), rows).run_as_tflint(&["--var=given=g"]);
    assert_eq!(run.lines(), Vec::from_iter(rows.iter().map(|row| row.2)));
}

#[test]
fn a_value_is_converted_to_the_wanted_type() {
    assert_as_in_tflint(&[
        ("upper(var.given)", "'string'", r#""G""#),
        ("12", "'string'", r#""12""#),
        ("\"12\"", "'number'", "12"),
        ("\"true\"", "'bool'", "true"),
        ("[1, \"a\"]", "['list','string']", r#"["1", "a"]"#),
        ("[2, 1, 2]", "['set','number']", "[1, 2]"),
        ("{ b = 1, a = true }", "['map','string']", r#"{"a": "true", "b": "1"}"#),
        ("[1, 2]", "['tuple',['string','dynamic']]", r#"["1", number: 2]"#),
        (
            "{ a = 1, c = 3 }",
            "['object',{'a':'string','b':'bool'},['b']]",
            r#"{"a": "1", "b": nil}"#,
        ),
        ("[1, \"a\"]", "['list','dynamic']", r#"[string: "1", string: "a"]"#),
    ]);
}

#[test]
fn a_value_of_another_type_is_an_error() {
    assert_as_in_tflint(&[
        ("[1]", "'string'", "refused"),
        ("\"a\"", "'number'", "refused"),
        ("{}", "['object',{'a':'string'}]", "refused"),
    ]);
}

#[test]
fn a_dynamic_value_carries_its_type() {
    assert_as_in_tflint(&[
        (
            "{ a = [1, \"é\"] }",
            "'dynamic'",
            r#"[object,{a:[tuple,[number,string]]}]: {"a": [1, "é"]}"#,
        ),
        ("toset([\"a\"])", "'dynamic'", r#"[set,string]: ["a"]"#),
        (
            "[-1, 0.5, 0.1, 1e20]",
            "['list','number']",
            r#"[-1, 0.5, "0.1", "100000000000000000000"]"#,
        ),
        ("length(<<E\nab\nE\n)", "'dynamic'", "number: 3"),
    ]);
}

#[test]
fn unknown_and_null_values_keep_their_places() {
    assert_as_in_tflint(&[
        ("var.unset", "'string'", "unknown"),
        ("var.unset", "'dynamic'", "unknown"),
        ("var.text", "'dynamic'", "string: unknown"),
        ("aws_vpc.main.id", "'number'", "unknown"),
        ("[aws_vpc.main.id, \"a\"]", "['list','string']", r#"[unknown, "a"]"#),
        ("null", "'string'", "nil"),
        ("null", "'dynamic'", "nil"),
        ("tostring(null)", "'dynamic'", "string: nil"),
        ("[null, var.unset]", "'dynamic'", "[tuple,[dynamic,dynamic]]: [nil, unknown]"),
    ]);
}

#[test]
fn sensitive_and_ephemeral_parts_are_marked_by_path() {
    assert_as_in_tflint(&[
        ("var.secret", "'string'", r#""s" sensitive"#),
        ("var.passing", "'string'", r#""e" ephemeral"#),
        ("[1, var.secret]", "['list','string']", r#"["1", "s"] sensitive[1]"#),
        ("{ k = var.secret }", "['map','string']", r#"{"k": "s"} sensitive["k"]"#),
        ("{ k = var.secret }", "'dynamic'", r#"[object,{k:string}]: {"k": "s"} sensitive.k"#),
        ("[var.secret]", "['set','string']", r#"["s"] sensitive"#),
    ]);
}

#[test]
fn an_old_sdk_gets_an_ephemeral_value_as_a_sensitive_one() {
    let probe = Probe { sdk: "0.21.0", ..Probe::new(evaluate_outputs) };
    let run = lab_for(probe, &[("var.passing", "'string'", "")]).run(&[]);
    assert_eq!(run.lines(), [r#""e" sensitive ephemeral"#]);
}

#[test]
fn what_fails_to_evaluate_is_unknown() {
    let rows = [("file(\"absent\")", "'string'", ""), ("var.undeclared", "'string'", "")];
    assert_eq!(lab_for(Probe::new(evaluate_outputs), &rows).run(&[]).lines(), ["unknown"; 2]);
}

#[test]
fn a_bound_value_stands_for_its_expression() {
    let probe = Probe::new(|runner| {
        for mode in [0, UNEXPANDED] {
            runner.option.expand_mode = mode;
            for expression in runner.expressions("resource type name { names = 0 }")? {
                say(runner.evaluate(&expression, r#"["list","string"]"#)?);
            }
        }
        Ok(())
    });
    let text = "resource a b {\n count = 2\n names = [count.index, 0.1, null]\n}\nresource a c {\n count = 1\n names = [count.index, var.secret]\n}\n";
    let lab = Lab::new(probe, &[("main.tf", text), ("variables.tf", VARIABLES)]);
    let secret = r#"[unknown, "s"] sensitive[1]"#;
    let [first, second, any] =
        ["\"0\"", "\"1\"", "unknown"].map(|it| format!("[{it}, \"0.1\", nil]"));
    assert_eq!(lab.run_as_tflint(&[]).lines(), [&first, &second, &any, secret, secret]);
}

#[test]
fn an_expression_may_be_json_or_in_no_file() {
    let probe = Probe::new(|runner| {
        let mut expressions = runner.expressions("locals { a = 0 }")?;
        for source in ["\"${var.given}!\"", "<<E\nx\nE", "1 +"] {
            let range = range("variables.tf", (1, 1), (1, 1));
            expressions.push(Expression { source: source.into(), range, ..Expression::default() });
        }
        for expression in expressions {
            say(runner.evaluate(&expression, "\"dynamic\"").unwrap_or("refused".into()));
        }
        Ok(())
    });
    let files = [
        ("main.tf.json", r#"{"locals": {"a": ["${var.given}", 1]}}"#),
        ("variables.tf", VARIABLES),
    ];
    let expected =
        [r#"[tuple,[string,number]]: ["d", 1]"#, "refused", r#"string: "d!""#, r#"string: "x\n""#];
    assert_eq!(Lab::new(probe, &files).run_as_tflint(&[]).said, expected);
}
