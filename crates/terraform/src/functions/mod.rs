//! Terraform's built-in functions.

pub mod go_regex;
