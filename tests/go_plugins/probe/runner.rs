//! What a rule of the probe can ask its host.

use std::collections::BTreeMap;

use tflint::wire::grpc::{self, Client, Frame, Status};
use tflint::wire::messages::{
    Applied, Body, Content, ContentOption, EvaluateOption, EvaluateRequest, Evaluated, Expression,
    FileEntry, FileText, Files, Issue, ModuleContentRequest, Names, Position, Range, Rule,
    RuleConfigRequest, Text, WARNING,
};
use tokio::runtime::Handle;

use super::{Outcome, schema, show};

pub(crate) struct Runner {
    client: Client,
    runtime: Handle,
    fixes: bool,
    /// What the rule's issues say of it.
    pub rule: Rule,
    /// For the questions from now on.
    pub option: ContentOption,
    /// The files that the rule has fixed.
    changes: BTreeMap<String, String>,
}

/// A macro, since a function would have to name prost's trait for messages.
macro_rules! ask {
    ($runner:expr, $method:literal, $request:expr) => {{
        let call = $runner.client.call(concat!("proto.Runner/", $method), Frame::of(&$request));
        $runner.runtime.block_on(call).and_then(grpc::decode).map_err(|status| match status {
            Status::Refused(reason) => reason,
            other => format!("{other:?}"),
        })
    }};
}

impl Runner {
    pub(super) fn new(client: Client, runtime: Handle, fixes: bool) -> Self {
        let (rule, option, changes) = Default::default();
        Self { client, runtime, fixes, rule, option, changes }
    }

    pub(super) fn run(&mut self, name: &str, check: fn(&mut Self) -> Outcome) -> Outcome {
        let link = format!("https://example.com/{name}");
        self.rule = Rule { name: name.into(), enabled: true, severity: WARNING, link };
        check(self)?;
        if self.changes.is_empty() {
            return Ok(());
        }
        let changes = std::mem::take(&mut self.changes).into_iter();
        let files = changes.map(|(name, text)| FileEntry { name, text: text.into() }).collect();
        ask!(self, "ApplyChanges", Files { files })
    }

    pub(crate) fn original_folder(&self) -> Result<String, String> {
        ask!(self, "GetOriginalwd", ()).map(|Text { text }| text)
    }

    pub(crate) fn module_path(&self) -> Result<Vec<String>, String> {
        ask!(self, "GetModulePath", ()).map(|Names { names }| names)
    }

    pub(crate) fn file(&self, name: &str) -> Result<String, String> {
        let FileText { text } = ask!(self, "GetFile", Text { text: name.into() })?;
        Ok(String::from_utf8(text.into()).unwrap())
    }

    pub(crate) fn files(&self) -> Result<BTreeMap<String, String>, String> {
        let Files { files } = ask!(self, "GetFiles", ())?;
        let entry = |it: FileEntry| (it.name, String::from_utf8(it.text.into()).unwrap());
        Ok(files.into_iter().map(entry).collect())
    }

    /// The whole answer goes to a journal that must be the same under tflint.
    pub(crate) fn content(&self, wanted: &str) -> Result<Body, String> {
        let request = ModuleContentRequest { schema: schema(wanted), option: self.option.clone() };
        let Content { mut content } = ask!(self, "GetModuleContent", request)?;
        // tflint takes the files in any order.
        content.blocks.sort_by(|a, b| a.header.filename.cmp(&b.header.filename));
        super::write("answers", &show::outline_with_ranges(&content));
        Ok(content)
    }

    /// The expressions of the arguments that [`Self::content`] gives, at any depth.
    pub(crate) fn expressions(&self, wanted: &str) -> Result<Vec<Expression>, String> {
        fn within(body: Body) -> Vec<Expression> {
            let mut own: Vec<_> =
                body.attributes.into_iter().map(|it| it.value.expression).collect();
            own.sort_by_key(|it| it.range.start.byte);
            own.extend(body.blocks.into_iter().flat_map(|block| within(block.body)));
            own
        }
        self.content(wanted).map(within)
    }

    pub(crate) fn options(&self, wanted: &str) -> Result<Body, String> {
        let request = RuleConfigRequest { name: self.rule.name.clone(), schema: schema(wanted) };
        ask!(self, "GetRuleConfigContent", request).map(|Content { content }| content)
    }

    /// The value in words. `wanted_type` is cty's JSON.
    pub(crate) fn evaluate(
        &self,
        expression: &Expression,
        wanted_type: &str,
    ) -> Result<String, String> {
        let option = EvaluateOption {
            wanted_type: wanted_type.to_owned().into(),
            module_context: self.option.module_context,
        };
        let request = EvaluateRequest { option, expression: expression.clone() };
        ask!(self, "EvaluateExpr", request).map(|it: Evaluated| show::value(&it.value, &it.marks))
    }

    pub(crate) fn report(&self, range: &Range, message: &str) -> Outcome {
        self.emit(range, message, false).map(drop)
    }

    /// Reports an issue whose fix is `change`, for each of the `files`.
    pub(crate) fn report_with_fix(
        &mut self,
        range: &Range,
        files: &[&str],
        change: impl Fn(&str, &str) -> String,
    ) -> Outcome {
        if self.emit(range, "can be fixed", true)? && self.fixes {
            for &name in files {
                let old = self.changes.get(name).cloned().map_or_else(|| self.file(name), Ok)?;
                self.changes.insert(name.into(), change(name, &old));
            }
        }
        Ok(())
    }

    fn emit(&self, range: &Range, message: &str, fixable: bool) -> Result<bool, String> {
        let (rule, range) = (self.rule.clone(), range.clone());
        let issue = Issue { rule, message: message.into(), range, fixable };
        ask!(self, "EmitIssue", issue).map(|Applied { applied }| applied)
    }
}

/// From lines and columns alone.
pub(crate) fn range(filename: &str, start: (i64, i64), end: (i64, i64)) -> Range {
    let [start, end] = [start, end].map(|(line, column)| Position { line, column, byte: 0 });
    Range { filename: filename.into(), start, end }
}
