// Written by `cargo xtask data`.
const PROVIDER_VERSION: &str = "4.74.0";
const SOURCES: &[(&str, &str)] = &[("terraform-provider-azurerm", "4.74.0")];
