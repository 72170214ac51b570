//! Asking `terraform console`.
//!
//! It prints one result for each process, so a batch goes into one local. Each expression sits in
//! a `try` there, and one run gives the values and a second their types.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::answer::Answer;

pub(super) struct Console<'a> {
    pub program: &'a Path,
    pub folder: &'a Path,
}

impl Console<'_> {
    pub(super) fn version(&self) -> Result<String> {
        let output = self.command("version").output();
        let output = output.with_context(|| format!("cannot run {}", self.program.display()))?;
        Ok(String::from_utf8(output.stdout)?.lines().next().unwrap_or_default().to_owned())
    }

    /// Fails if Terraform does not accept the module itself, as then every answer would be an error.
    pub(super) fn check_module(&self) -> Result<()> {
        ensure!(self.run("true", "local.batch")?.is_some(), "Terraform refuses the module");
        Ok(())
    }

    /// One answer for each expression. Some faults escape `try` and fail a batch, which is then halved.
    pub(super) fn ask(&self, expressions: &[&str]) -> Result<Vec<Answer>> {
        if let Some(answers) = self.ask_together(expressions)? {
            return Ok(answers);
        }
        if expressions.len() == 1 {
            return Ok(vec![Answer::Error]);
        }
        let (front, back) = expressions.split_at(expressions.len() / 2);
        Ok([self.ask(front)?, self.ask(back)?].concat())
    }

    fn ask_together(&self, expressions: &[&str]) -> Result<Option<Vec<Answer>>> {
        let tuple = |item: fn(&str) -> String| {
            format!("[\n{}]", expressions.iter().map(|text| item(text) + ",\n").collect::<String>())
        };
        let Some(values) = self.run(&tuple(value_probe), "ephemeralasnull(local.batch)")? else {
            return Ok(None);
        };
        let Some(types) = self.run(
            &tuple(|text| format!("try({text}, null), {{ NEXT = true }}")),
            "type(local.batch)",
        )?
        else {
            return Ok(None);
        };
        let values: Vec<&str> =
            values.lines().filter_map(|line| line.trim().strip_suffix(',')).collect();
        let types: String = types.split_whitespace().collect();
        let types = types.strip_prefix("tuple([").context("the console printed no type")?;
        let types: Vec<&str> = types.split(",object({NEXT:bool,}),").collect();
        ensure!(
            values.len() == expressions.len() && types.len() == expressions.len() + 1,
            "the console did not print one result for each expression"
        );
        values
            .into_iter()
            .zip(types)
            .map(|(value, ty)| read_answer(value, ty))
            .collect::<Result<_>>()
            .map(Some)
    }

    /// What the console prints for `input` while `local.batch` is `batch`; `None` if it fails.
    fn run(&self, batch: &str, input: &str) -> Result<Option<String>> {
        let file = self.folder.join("batch.tf");
        fs::write(&file, format!("locals {{\n  batch = {batch}\n}}\n"))?;
        let mut child = self
            .command("console")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        writeln!(child.stdin.take().context("the console has no input")?, "{input}")?;
        let output = child.wait_with_output()?;
        fs::remove_file(file)?;
        let succeeded =
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("Error: ");
        Ok(succeeded.then_some(String::from_utf8(output.stdout)?))
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(self.program);
        command
            .args([subcommand, "-no-color"])
            .current_dir(self.folder)
            .env("CHECKPOINT_DISABLE", "1");
        command
    }
}

/// An expression for one line that tells the value's JSON and whether it is sensitive. The `for`
/// binds the value to a name, and Base64 spares the reader the console's quoting.
fn value_probe(expression: &str) -> String {
    let line = r#""${issensitive(json)} ${nonsensitive(base64encode(json))}""#;
    let json = format!(r#"[for value in [{expression}] : try(jsonencode(value), "infinite")]"#);
    format!(r#"try([for json in {json} : {line}][0], "error")"#)
}

fn read_answer(line: &str, ty: &str) -> Result<Answer> {
    Ok(match line.trim_matches('"') {
        "error" => Answer::Error,
        "(known after apply)" => Answer::Unknown,
        // `ephemeralasnull` leaves these.
        "null" | "tostring(null)" => Answer::Ephemeral,
        line => {
            let (sensitive, json) =
                line.split_once(' ').with_context(|| format!("the console printed {line}"))?;
            Answer::Value {
                json: String::from_utf8(BASE64_STANDARD.decode(json)?)?,
                // The console puts a comma after an element type that takes several lines.
                ty: ty.replace(",)", ")"),
                sensitive: sensitive.parse()?,
            }
        }
    })
}
