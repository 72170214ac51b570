// Written by `cargo xtask data`.
const PROVIDER_VERSION: &str = "7.33.0";
const SOURCES: &[(&str, &str)] = &[("terraform-provider-google", "7.33.0"), ("google-api-python-client", "2.204.1")];
