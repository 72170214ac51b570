//! Text that functions have evaluated as code: templates, and the contents of `.tfvars` files.

use hcl::{Expr, File, SyntaxError};

use super::Interpreter;
use crate::eval::scope::Constant;
use crate::eval::{self, Scope, Work};
use crate::functions::Folder;
use crate::value::{self, Budget, ByName, Error, ErrorKind, Result, Value};
use crate::{functions, references};

/// About what a syntax tree takes for each byte of its text.
const PARSE_COST: usize = 8;

/// What a function sees of the evaluation that calls it.
pub(super) struct Host<'s> {
    pub scope: &'s dyn Scope,
    pub work: &'s Work,
    pub folder: Folder<'s>,
    pub in_template: bool,
}

impl functions::Context for Host<'_> {
    fn budget(&self) -> &Budget {
        self.work.budget()
    }

    fn plans(&self) -> bool {
        self.scope.plans()
    }

    fn folder(&self) -> Folder<'_> {
        self.folder
    }

    fn render_template(&self, source: &str, variables: &ByName<Value>) -> Result<Value> {
        self.budget().charge(source.len() * PARSE_COST)?;
        let file = File::parse_template("", source);
        let template = file.expression().map_err(|error| syntax_error(&file, error))?;
        let scope = TemplateScope { variables, outer: self.scope };
        let render = || {
            for reference in references(template.descendants()) {
                scope.name(reference.root, reference.expr())?;
            }
            Interpreter { in_template: true, ..Interpreter::new(&scope, self.work) }.run(template)
        };
        render().map_err(|error| inner_error(&file, error))
    }

    fn in_template(&self) -> bool {
        self.in_template
    }

    fn decode_tfvars(&self, source: &str) -> Result<Value> {
        self.budget().charge(source.len() * PARSE_COST)?;
        let file = File::parse("", source);
        if let Some(error) = file.errors().first() {
            return Err(syntax_error(&file, error));
        }
        if file.body().blocks().next().is_some() {
            return Err(Error::invalid("the text must hold only `name = value`, and no blocks"));
        }
        let entries = file.body().attributes().map(|attribute| {
            let value = self
                .work
                .evaluate(attribute.value(), &Constant)
                .map_err(|error| inner_error(&file, error))?;
            Ok((value::text(attribute.name()), value))
        });
        entries.collect::<Result<Vec<_>>>().map(Value::object)
    }
}

fn syntax_error(file: &File, error: &SyntaxError) -> Error {
    let line = file.position(error.span.start).line;
    Error::invalid(format!("line {line}: {}", error.summary.to_lowercase()))
}

/// To the caller, any fault in the text is a failure of the function.
fn inner_error(file: &File, error: eval::Error) -> Error {
    let kind = match error.kind {
        ErrorKind::Limit | ErrorKind::MissingFile => error.kind,
        _ => ErrorKind::Invalid,
    };
    Error::new(kind, error.message)
        .within(format_args!("line {}", file.position(error.span.start).line))
}

struct TemplateScope<'s> {
    variables: &'s ByName<Value>,
    outer: &'s dyn Scope,
}

impl Scope for TemplateScope<'_> {
    fn name(&self, root: &str, at: Expr) -> eval::Result<Value> {
        let missing = || {
            eval::Error::invalid(
                at,
                format!("the template reads `{root}`, which is not among its variables"),
            )
        };
        self.variables.get(root).cloned().ok_or_else(missing)
    }

    fn folder(&self) -> Option<Folder<'_>> {
        self.outer.folder()
    }

    fn plans(&self) -> bool {
        self.outer.plans()
    }

    fn is_for_any_checkout(&self) -> bool {
        self.outer.is_for_any_checkout()
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        self.outer.call(name, arguments)
    }
}
