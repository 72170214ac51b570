// Written by `cargo xtask data`.
const SOURCES: &[(&str, &str)] = &[("terraform-provider-aws", "6.46.0"), ("botocore", "1.45.8"), ("cfn-lint", "1.64.0")];
