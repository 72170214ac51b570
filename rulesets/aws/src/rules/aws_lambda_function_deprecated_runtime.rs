use rlint_sdk::{Context, Rule, Severity};

pub(super) const RULE: Rule =
    Rule::new("aws_lambda_function_deprecated_runtime", Severity::Warning, check)
        .about(
            "Finds Lambda runtimes that AWS no longer supports. They get no security patches, and \
         in time functions that use them cannot be created or updated.",
        )
        .on(&["resource.aws_lambda_function"]);

/// Runtime, the day its support ends, and its successor if it has one.
const RUNTIMES: &str = include_str!("../../data/lambda_runtimes.txt");

fn check(ctx: &mut Context) {
    let today = ctx.today();
    common::check_values(ctx, "aws_lambda_function", "runtime", |runtime| {
        let row = RUNTIMES.lines().find_map(|row| row.strip_prefix(runtime)?.strip_prefix('\t'))?;
        let (end, successor) = row.split_once('\t').unwrap_or((row, "a supported runtime"));
        (end <= today.as_str())
            .then(|| format!("support for {runtime:?} ended on {end}; move to {successor}"))
    });
}

#[test]
fn reported_from_the_day_support_ends() {
    crate::test(&RULE)
        .today("2024-12-20")
        .check(
            r#"
resource "aws_lambda_function" "a" {
  runtime = "dotnet6"
#           ^^^^^^^^^
}
resource "aws_lambda_function" "b" {
  runtime = "dotnet8"
}
resource "aws_lambda_function" "c" {
  runtime = "dotnet"
}
"#,
        )
        .says("2024-12-20");
}

#[test]
fn silent_the_day_before() {
    crate::test(&RULE).today("2024-12-19").check(
        r#"
resource "aws_lambda_function" "a" {
  runtime = "dotnet6"
}
"#,
    );
}
