//! Lets the ARN patterns of AWS's models take every partition, such as GovCloud and China.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::{Captures, Regex};
use serde_json::Value;

/// Rewrites each fixed choice of partitions in `pattern`. `endpoints` is botocore's
/// `endpoints.json`. It lags behind for the newer partitions, as the patterns do, so it only tells
/// which services run in the commercial one alone.
pub(super) fn widen(pattern: &str, endpoints: &Value) -> Result<String> {
    static ARN_START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"arn:(?:aws|\(aws(?:\|aws[a-z-]+)*\)):(?<rest>\(?(?<service>[a-z0-9-]*))")
            .expect("the pattern is valid")
    });
    let partitions = endpoints["partitions"].as_array().context("expected a list of partitions")?;
    let names = Vec::from_iter(partitions.iter().filter_map(|it| it["partition"].as_str()));
    let widened = ARN_START.replace_all(pattern, |found: &Captures| {
        let hosts = partitions.iter().filter(|it| it["services"].get(&found["service"]).is_some());
        if hosts.map(|it| &it["partition"]).eq(["aws"]) {
            return found[0].to_owned();
        }
        format!("arn:({}):{}", names.join("|"), &found["rest"])
    });
    Ok(widened.into_owned())
}

#[test]
fn only_a_commercial_service_keeps_its_partition() {
    let endpoints = serde_json::json!({ "partitions": [
        { "partition": "aws", "services": { "iam": {}, "farm": {} } },
        { "partition": "aws-cn", "services": { "iam": {} } },
        { "partition": "aws-new", "services": {} },
    ] });
    for (pattern, expected) in [
        ("^arn:aws:iam::.*", "^arn:(aws|aws-cn|aws-new):iam::.*"),
        ("^arn:(aws|aws-cn):(iam|sts):", "^arn:(aws|aws-cn|aws-new):(iam|sts):"),
        ("^arn:aws:farm:.+", "^arn:aws:farm:.+"),
        ("^arn:aws[a-z-]*:iam:", "^arn:aws[a-z-]*:iam:"),
    ] {
        assert_eq!(widen(pattern, &endpoints).unwrap(), expected);
    }
}
