//! HCL text to syntax tree, in native and JSON syntax.
//!
//! A [`File`] owns its text and one flat tree. [`Body`], [`Block`], [`Attribute`] and [`Expr`] are
//! small `Copy` handles into it, and look the same for both syntaxes. Parsing takes linear time on
//! any input and always gives a tree: what could not be read is left out and listed in
//! [`File::errors`].
//!
//! ```
//! let file = hcl::File::parse("main.tf", "locals {\n  zone = \"b\"\n}\n");
//! let locals = file.body().blocks_named("locals").next().unwrap();
//! let zone = locals.body().attribute("zone").unwrap().value();
//! assert_eq!(zone.as_str(), Some("b"));
//! assert_eq!(file.position(zone.span().start).line, 2);
//! ```

mod advice;
mod derived;
mod edit;
mod encoding;
mod expr;
mod file;
pub mod format;
mod json;
mod native;
mod operator;
mod position;
mod span;
mod structure;
mod syntax;
mod tree;

pub use advice::stray_text_advice;
pub use derived::Derived;
pub use edit::{Edit, Patch};
pub use expr::{Call, Expr, ExprKind, Exprs, For, ObjectItem, ObjectItems};
pub use file::{Comment, File, Location, MAX_FILE_BYTES};
pub use json::{Schema, Shape};
pub use native::is_identifier;
pub use operator::{BinaryOp, UnaryOp};
pub use position::Position;
pub use span::Span;
pub use structure::{Attribute, Block, Body, Label};
pub use syntax::{MAX_DEPTH, SyntaxError};
