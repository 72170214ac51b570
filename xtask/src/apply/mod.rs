//! Checks of the rules about what only `terraform apply` refuses.

pub(crate) mod coverage;
pub(crate) mod moto;
mod terraform;
