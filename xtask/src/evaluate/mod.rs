//! Evaluates real code and lists what fails. Code that Terraform accepts should give no error, so
//! each one is a mistake in that code or in the evaluator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use files::{FileSystem, join};
use hcl::Expr;
use terraform::eval::{Configuration, Environment, EvalOptions, Evaluator};
use terraform::{Block, Dialect, Kind, LoadError, Sources, is_module_file};

/// Arguments that hold addresses or keywords rather than values.
const NOT_VALUES: [&str; 5] = ["depends_on", "provider", "providers", "when", "on_failure"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Each module beneath these is evaluated as a root, with the local modules that it calls
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Take each root variable as an unknown value of its type
    #[arg(long)]
    any_input: bool,
}

#[derive(Default)]
struct Tally {
    known: usize,
    unknown: usize,
    failed: usize,
    /// The places of each distinct message.
    errors: BTreeMap<String, BTreeSet<String>>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let sources = Sources::new(FileSystem::current()?, Dialect::default());
    let environment = Environment::new(std::env::current_dir()?, std::env::vars_os());
    let folders = module_folders(&args.folders)?;
    let mut tally = Tally::default();
    for folder in &folders {
        let configuration = Configuration::load(
            &sources,
            sources.module(folder)?,
            &EvalOptions::default(),
            &environment,
        );
        configuration.errors().iter().for_each(|error| tally.load_error(error, folder));
        let root =
            if args.any_input { configuration.root_for_any_input() } else { configuration.root() };
        root.walk(&mut |instance| tally.module(instance));
    }
    for (message, places) in &tally.errors {
        println!("{message}");
        for place in places {
            println!("    {place}");
        }
    }
    let Tally { known, unknown, failed, errors } = tally;
    println!(
        "{} modules: {known} values known, {unknown} at least partly unknown, {failed} failed, with {} distinct errors",
        folders.len(),
        errors.len(),
    );
    Ok(())
}

fn module_folders(tops: &[PathBuf]) -> anyhow::Result<BTreeSet<PathBuf>> {
    let mut folders = BTreeSet::new();
    for entry in tops.iter().flat_map(ignore::Walk::new) {
        let entry = entry?;
        if is_module_file(entry.file_name()) {
            folders.insert(join(entry.path(), ".."));
        }
    }
    Ok(folders)
}

impl Tally {
    fn module(&mut self, instance: &Evaluator) {
        let module = instance.module();
        module.written_locals().for_each(|local| self.expression(instance, local.value()));
        for block in [Kind::Resource, Kind::Data, Kind::Module]
            .into_iter()
            .flat_map(|kind| module.blocks(kind))
        {
            let mut instances = instance.instances(block);
            let repetition = block.attribute("count").or(block.attribute("for_each"));
            if let Some(repetition) = repetition {
                self.expression(instance, repetition.value());
                if !instance.value(repetition.value()).is_wholly_known() {
                    instances = vec![instance.unexpanded(block)];
                }
            }
            for instance in &instances {
                self.block(instance, block);
            }
        }
    }

    fn block<'a>(&mut self, place: &Evaluator<'a>, block: &Block<'a>) {
        let arguments =
            block.attributes().filter(|argument| !NOT_VALUES.contains(&argument.name()));
        arguments.for_each(|argument| self.expression(place, argument.value()));
        for nested in block.nested().filter(|nested| nested.kind() != "lifecycle") {
            if let Some(collection) = nested.collection() {
                self.expression(place, collection);
            }
            if let Some((content, places)) = place.expand(&nested) {
                for place in &places {
                    self.block(place, &content);
                }
            }
        }
    }

    fn expression(&mut self, place: &Evaluator, expr: Expr) {
        match place.evaluate(expr) {
            Ok(value) if value.is_wholly_known() => self.known += 1,
            Ok(_) => self.unknown += 1,
            Err(error) => {
                self.failed += 1;
                // What is in another module is listed when that module's turn comes.
                if let Some(at) = error.location(place.module()) {
                    let places = self.errors.entry(error.message).or_default();
                    places.insert(format!("{}:{}", error.file, at.start().line));
                }
            }
        }
    }

    fn load_error(&mut self, error: &LoadError, folder: &Path) {
        let place = match &error.place {
            Some((file, span)) => format!("{}:{}", file.name(), file.position(span.start).line),
            None => folder.display().to_string(),
        };
        self.errors.entry(error.detail.clone()).or_default().insert(place);
    }
}
