//! What the rules about IAM policies share.

use rlint_sdk::Context;

pub(crate) fn check_length(ctx: &mut Context, resource_type: &str, limit: usize) {
    common::check_values(ctx, resource_type, "policy", |policy| {
        let length: usize = policy.split_ascii_whitespace().map(|part| part.chars().count()).sum();
        (length > limit).then(|| {
            format!("this policy has {length} characters and IAM allows {limit}; split it")
        })
    });
}

/// A message if `text` has an ARN of the commercial partition.
pub(crate) fn fixed_partition(text: &str) -> Option<String> {
    text.contains("arn:aws:").then(|| {
        "`arn:aws:` does not work in GovCloud; take the partition from `data.aws_partition`".into()
    })
}
