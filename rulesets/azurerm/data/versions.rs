// Written by `cargo xtask data`.
const SOURCES: &[(&str, &str)] = &[("terraform-provider-azurerm", "4.74.0")];
