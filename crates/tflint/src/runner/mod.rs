//! Answers a plugin's questions about one module instance: the `proto.Runner` service.

mod evaluate;
mod issues;
mod secrets;

use bytes::Bytes;
use diagnostic::{Finding, Screen};
use hcl::{Edit, Expr, File};
use prost::Message;
use terraform::eval::Evaluator;

use crate::wire::grpc::{self, Frame, Status};
use crate::wire::messages::{
    Applied, Content, EvaluateRequest, Evaluated, FileEntry, FileText, Files, Issue,
    ModuleContentRequest, Names, ROOT_MODULE, RuleConfigRequest, Text,
};
use crate::{Fault, Launch, Plugin, content, cty, source};
pub(crate) use issues::describe;
use secrets::Secrets;

/// Takes what a plugin reports in one check.
pub(crate) trait Recipient<'a> {
    /// Says whether the plugin is to keep the finding's fix. `expr` is what the finding covers.
    fn take_finding(
        &mut self,
        finding: Finding<'a>,
        module: &Evaluator<'a>,
        expr: Option<Expr<'a>>,
    ) -> bool;

    /// Takes what the fixes that were kept have changed, which ends the check.
    fn take_changes(&mut self, _: Vec<(&'a File, Edit)>) {}
}

/// What all the checks of one view of a root module share.
pub(crate) struct Checker<'c, 'a> {
    pub launch: &'a Launch,
    pub plugin: &'c dyn Plugin,
    pub root: &'c Evaluator<'a>,
    pub screen: &'a dyn Screen,
    /// The folder where rlint started.
    pub original_folder: String,
}

impl<'a> Checker<'_, 'a> {
    pub(crate) fn check(
        &self,
        module: &Evaluator<'a>,
        recipient: &mut dyn Recipient<'a>,
    ) -> Result<(), Fault> {
        let (files, secrets) = Default::default();
        let mut runner = Runner { checker: self, module, recipient, files, secrets };
        let result = self.plugin.check(&mut |method, request| runner.answer(method, request));
        result.map_err(|fault| match fault {
            Fault::Failed(reason) => Fault::Failed(runner.secrets.mask(reason)),
            Fault::Died(ending) => self.plugin.stop(Fault::Died(runner.secrets.mask(ending))),
            other => self.plugin.stop(other),
        })
    }
}

struct Runner<'r, 'a> {
    checker: &'r Checker<'r, 'a>,
    module: &'r Evaluator<'a>,
    recipient: &'r mut dyn Recipient<'a>,
    /// The answer to `GetFiles`, which nearly every rule asks for.
    files: Option<Frame>,
    secrets: Secrets,
}

impl<'r, 'a> Runner<'r, 'a> {
    fn answer(&mut self, method: &str, request: Bytes) -> grpc::Result<Frame> {
        match method {
            "GetOriginalwd" => Ok(Frame::of(&Text { text: self.checker.original_folder.clone() })),
            "GetModulePath" => Ok(Frame::of(&Names { names: call_names(self.module) })),
            "GetFiles" => Ok(self.files.get_or_insert_with(|| all_files(self.module)).clone()),
            "GetFile" => reply(request, |Text { text: name }| {
                let file = self.file(&name).ok_or("file not found")?;
                Ok(FileText { text: source::bytes(source::text(file)) })
            }),
            "GetModuleContent" => reply(request, |request: ModuleContentRequest| {
                let module = self.module_for(request.option.module_context);
                Ok(Content { content: content::of_module(module, &request)? })
            }),
            "GetRuleConfigContent" => reply(request, |RuleConfigRequest { name, schema }| {
                Ok(Content { content: self.checker.launch.rule_options(&name, &schema)? })
            }),
            "EvaluateExpr" => reply(request, |request| self.evaluate(&request)),
            "EmitIssue" => reply(request, |issue| Ok(self.emit(issue))),
            "ApplyChanges" => reply(request, |changes| self.apply(changes)),
            _ => Err(Status::Unimplemented),
        }
    }

    fn module_for(&self, context: i32) -> &'r Evaluator<'a> {
        if context == ROOT_MODULE { self.checker.root } else { self.module }
    }

    /// Any file that was read for the root module, by the name that the plugin has for it.
    fn file(&self, name: &str) -> Option<&'a File> {
        let Checker { launch, root, .. } = self.checker;
        let called = std::iter::once_with(|| root.configuration().called_modules()).flatten();
        let modules = [self.module.module(), root.module()].into_iter().chain(called);
        let files =
            modules.flat_map(terraform::Module::files).chain(root.configuration().var_files());
        let config = launch.config.as_ref().map(crate::ConfigFile::file);
        files.map(|file| &**file).chain(config).find(|file| source::name(file) == name)
    }

    fn evaluate(&mut self, request: &EvaluateRequest) -> Result<Evaluated, String> {
        let EvaluateRequest { option, expression } = request;
        let wanted = cty::parse_type(&option.wanted_type).ok_or("the wanted type is garbled")?;
        let (module, file) =
            (self.module_for(option.module_context), self.file(&expression.range.filename));
        let value = evaluate::value(module, file, expression, &wanted)?;
        self.secrets.add(&value);
        let mut evaluated = cty::encode(&value, &wanted);
        // An older SDK would take an ephemeral value for a plain one.
        for mark in &mut evaluated.marks {
            mark.sensitive |= !self.checker.plugin.knows_ephemeral();
        }
        Ok(evaluated)
    }

    fn emit(&mut self, mut issue: Issue) -> Applied {
        issue.message = self.secrets.mask(issue.message);
        let file = self.file(&issue.range.filename);
        let finding = issues::finding(self.checker, file, &issue);
        let expr = file.and_then(|file| evaluate::expression_at(file, &issue.range));
        Applied { applied: self.recipient.take_finding(finding, self.module, expr) }
    }

    fn apply(&mut self, changes: Files) -> Result<(), String> {
        let mut edits = Vec::new();
        for FileEntry { name, text } in changes.files {
            let own = self.checker.root.module().files().iter();
            let file = own.map(|file| &**file).find(|file| source::name(file) == name);
            let file = file.ok_or_else(|| format!("{name} is no file of the root module"))?;
            let text = str::from_utf8(&text).map_err(|_| format!("{name} would not be UTF-8"))?;
            edits.extend(source::difference(file, text).map(|edit| (file, edit)));
        }
        if edits.is_empty() {
            return Ok(());
        }
        // The plugin would go on with the new text, which this module does not have.
        self.recipient.take_changes(edits);
        Err("rlint applies fixes between checks".into())
    }
}

fn reply<Request: Message + Default, Response: Message>(
    request: Bytes,
    answer: impl FnOnce(Request) -> Result<Response, String>,
) -> grpc::Result<Frame> {
    Ok(Frame::of(&answer(grpc::decode(request)?).map_err(Status::Refused)?))
}

fn all_files(module: &Evaluator) -> Frame {
    let entries = module.module().files().iter().map(|file| FileEntry {
        name: source::name(file).into(),
        text: source::bytes(source::text(file)),
    });
    Frame::of(&Files { files: entries.collect() })
}

/// From the root module down.
fn call_names(module: &Evaluator) -> Vec<String> {
    let Some((caller, call)) = module.caller() else {
        return Vec::new();
    };
    let mut names = call_names(caller);
    names.push(call.name().into());
    names
}
