// Written by `cargo xtask data`.
const SOURCES: &[(&str, &str)] = &[("terraform-provider-google", "7.33.0"), ("google-api-python-client", "2.204.1")];
