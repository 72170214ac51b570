//! The sizes of Fargate's tasks, from cfn-lint.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::data::models::Models;

pub(super) fn rows(models: &mut Models) -> Result<Vec<String>> {
    let schema =
        models.cfn_lint("schemas/extensions/aws_ecs_taskdefinition/fargate_cpu_memory.json")?;
    let sizes = schema["then"]["anyOf"].as_array().context("expected a list of Fargate's sizes")?;
    sizes
        .iter()
        .map(|size| row(&size["properties"]).context("expected CPU units and memory"))
        .collect()
}

fn row(size: &Value) -> Option<String> {
    let memory = &size["Memory"]["then"];
    let amounts: Vec<_> = match memory["enum"].as_array() {
        Some(listed) => listed.iter().map(Value::to_string).collect(),
        None => {
            let [least, most, step] =
                ["minimum", "maximum", "multipleOf"].map(|key| memory[key].as_u64());
            (least?..=most?).step_by(step? as usize).map(|amount| amount.to_string()).collect()
        }
    };
    Some(format!("{}\t{}", size["Cpu"]["then"]["enum"][0].as_str()?, amounts.join(",")))
}
