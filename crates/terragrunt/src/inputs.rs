//! The inputs that a unit gives its module.

use std::sync::Arc;

use hcl::{Expr, ExprKind};
use rustc_hash::FxHashMap;
use terraform::Module;
use terraform::eval::{EvalOptions, PassedInput, PassedInputs, has_automatic_files};
use terraform::value::Value;

use crate::config::Merge;
use crate::{Source, Unit};

impl Unit<'_> {
    /// What Terraform is run on: the `written` module with the generated files, and `options` with
    /// the unit's inputs. `None` if Terragrunt skips the unit.
    pub fn environment(
        &self,
        written: &Arc<Module>,
        options: &EvalOptions,
    ) -> Option<(Arc<Module>, EvalOptions)> {
        if self.is_skipped() {
            return None;
        }
        let module = match self.generation() {
            nothing if nothing.is_empty() => Arc::clone(written),
            generation => Arc::new(generation.complete(written)),
        };
        let environment = Some(files::path_text(&self.folder()).into());
        let passed = Some(Arc::new(self.inputs()));
        Some((module, EvalOptions { environment, passed, ..options.clone() }))
    }

    fn inputs(&self) -> PassedInputs {
        let mut terraform = self.blocks("terraform");
        let has_arguments =
            terraform.any(|(_, it)| it.body().blocks_named("extra_arguments").next().is_some());
        let mut passed = PassedInputs {
            values: Vec::new(),
            may_set_others: has_arguments || self.own().is_partial(),
            may_be_overridden: self.brings_files_of_values(),
        };
        let mut positions = FxHashMap::default();
        for scope in self.merged() {
            let Some(written) = scope.file().body().attribute("inputs").map(hcl::Attribute::value)
            else {
                continue;
            };
            let inputs = scope.value(written);
            let Some(entries) = inputs.as_entries() else {
                // Its keys may be any, so no weaker file's are known to count.
                passed.may_set_others = true;
                break;
            };
            let places = written_values(written);
            for (name, value) in entries {
                let at = *positions.entry(name.clone()).or_insert(passed.values.len());
                if let Some(stronger) = passed.values.get_mut(at) {
                    if scope.part.merge == Merge::Deep && !stronger.value.ty().is_primitive() {
                        stronger.value = Value::UNKNOWN;
                    }
                    continue;
                }
                let span = places.get(&**name).unwrap_or(&written).span();
                passed.values.push(PassedInput {
                    name: name.to_string(),
                    value: value.clone().marked(inputs.marks()),
                    place: (Arc::clone(&scope.part.file), span),
                });
            }
        }
        passed
    }

    /// Whether it copies or generates a file that Terraform would load on top of the inputs.
    fn brings_files_of_values(&self) -> bool {
        let sources = self.reader.disk.workspace.sources;
        let copies = !matches!(self.source(), Source::OwnFolder)
            && sources.module(&self.folder()).is_ok_and(|beside| has_automatic_files(&beside));
        copies
            || self.blocks("generate").any(|(scope, block)| {
                let path = scope.setting(block, "path").unwrap_or(Value::UNKNOWN);
                path.as_str().is_none_or(|path| path.contains(".tfvars"))
            })
    }
}

/// The values by key in an object, or in the objects that end the arguments of `merge`.
fn written_values(inputs: Expr<'_>) -> FxHashMap<&str, Expr<'_>> {
    match inputs.without_parens().kind() {
        ExprKind::Object(items) => {
            items.iter().filter_map(|item| Some((item.key.as_str()?, item.value))).collect()
        }
        ExprKind::Call(call) if call.name == "merge" => {
            let is_object = |it: &Expr| matches!(it.without_parens().kind(), ExprKind::Object(_));
            let last = Vec::from_iter(call.arguments.iter().rev().take_while(is_object));
            last.into_iter().rev().flat_map(written_values).collect()
        }
        _ => FxHashMap::default(),
    }
}
