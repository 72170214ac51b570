//! The module that both programs evaluate in, and rlint's answers there.

use std::fs;
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;
use terraform::eval::{Configuration, Environment, EvalOptions};
use terraform::value::ErrorKind;
use terraform::{Dialect, Sources};

use super::answer::Answer;

const FILES: &[(&str, &[u8])] = &[
    ("main.tf", include_bytes!("module.tf")),
    ("files/.hidden", b""),
    ("files/binary", b"\xff\x00\x80"),
    ("files/plain.txt", b"\xef\xbb\xbfone\r\ntwo"),
    ("files/deep/er/é.txt", "e\u{301}\n".as_bytes()),
    ("files/deep/plain.txt", b"deep"),
    ("files/broken.tftpl", b"${a"),
    ("files/call.tftpl", b"${jsonencode(a)}\n${join(\"+\", b)}\n"),
    ("files/lone.tftpl", b"${a}"),
    ("files/loop.tftpl", b"%{ for i, v in b ~}\n${i}: ${v}\n%{ endfor ~}\n"),
    ("files/text.tftpl", b"\"\\n $${x} ${a}!"),
    ("files/undefined.tftpl", b"%{ if false }${c}%{ endif }"),
];

pub(super) struct Workspace(TempDir);

impl Workspace {
    pub(super) fn create() -> Result<Self> {
        let workspace = Self(TempDir::new()?);
        fs::create_dir_all(workspace.folder().join("files/deep/er"))?;
        for (name, contents) in FILES {
            fs::write(workspace.folder().join(name), contents)?;
        }
        Ok(workspace)
    }

    pub(super) fn folder(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn evaluate(&self, expressions: &[&str]) -> Result<Vec<Answer>> {
        let sources = Sources::new(
            files::FileSystem::at(self.folder()).expect("it is absolute"),
            Dialect::Terraform,
        );
        let module = sources.module(Path::new("."))?;
        let environment = Environment::new::<&str>(self.folder(), []);
        let configuration =
            Configuration::load(&sources, module, &EvalOptions::default(), &environment);
        let root = configuration.root();
        let answer = |text: &&str| match root.evaluate_text(text) {
            Ok(value) => Answer::of(&value),
            Err(error) if error.kind == ErrorKind::Limit => Answer::Unknown,
            Err(_) => Answer::Error,
        };
        Ok(expressions.iter().map(answer).collect())
    }
}
