//! Reads IAM policies in all their forms: JSON text, `jsonencode`, a file, a template, or an
//! `aws_iam_policy_document`. Each becomes the same tree, in which unknown parts keep their origins.

pub(crate) mod actions;
mod document;
pub(crate) mod grammar;
mod json;
mod reader;
mod statement;

#[cfg(test)]
pub(crate) use reader::ARGUMENTS;
pub(crate) use reader::{Policy, Reader, Reading, Use, uses};
pub(crate) use statement::{Statement, Test};
