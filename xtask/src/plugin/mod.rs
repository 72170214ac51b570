//! Runs a real provider without a network or credentials, and has it validate bodies.
//!
//! Speaking Terraform's plugin protocol takes a millisecond for each, and `terraform validate` many.

mod form;
mod grpc;
mod wire;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail};
use rlint_sdk::schema::TypeKind;
use tempfile::TempDir;

pub(crate) use self::form::{Body, Element, Form, Id, ROOT, Repeat, Setting};
use self::grpc::{Connection, Socket};
use self::wire::{Message, field};

/// Tells a provider that its parent speaks the protocol. It is public, and the same for all.
const HANDSHAKE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const CALLS_AT_ONCE: usize = 16;
/// After so many crashes, a type is not sent again.
const MOST_CRASHES: usize = 5;

pub(crate) struct Plugin {
    program: PathBuf,
    process: Process,
    /// How often each type has crashed the provider.
    crashes: BTreeMap<(TypeKind, String), usize>,
    pub calls: usize,
}

struct Process {
    child: Child,
    connection: Connection,
    protocol: u8,
    socket: String,
    _folder: TempDir,
}

/// An error that the provider reports.
pub(crate) struct Complaint {
    /// As much of its path as the protocol can carry: that ends at a set.
    pub node: Id,
    /// The summary, then the detail on a line of its own.
    pub text: String,
}

impl Plugin {
    pub(crate) fn start(program: &Path) -> Result<Self> {
        let process = Process::start(program)?;
        Ok(Self { program: program.into(), process, crashes: BTreeMap::new(), calls: 0 })
    }

    /// Its entry in `TF_REATTACH_PROVIDERS`, which has Terraform use it and leave it running.
    pub(crate) fn reattachment(&self) -> serde_json::Value {
        let Process { child, protocol, socket, .. } = &self.process;
        serde_json::json!({
            "Protocol": "grpc", "ProtocolVersion": protocol, "Pid": child.id(), "Test": true,
            "Addr": { "Network": "unix", "String": socket },
        })
    }

    pub(crate) fn is_running(&mut self) -> bool {
        matches!(self.process.child.try_wait(), Ok(None))
    }

    /// Its resource, data and ephemeral types.
    pub(crate) fn forms(&mut self) -> Result<Vec<Form>> {
        let protocol = self.process.protocol;
        let method = if protocol == 5 { "GetSchema" } else { "GetProviderSchema" };
        let answer = self.process.call(method, &[Vec::new()])?.pop().flatten();
        let answer = answer.context("the provider gives no schema")?;
        let mut forms = Vec::new();
        for (number, kind) in
            [(2, TypeKind::Resource), (3, TypeKind::Data), (8, TypeKind::Ephemeral)]
        {
            let entries = Message(&answer).all(number);
            forms
                .extend(entries.map(|it| Form::read(kind, it.text(1), it.get(2).get(2), protocol)));
        }
        forms.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        Ok(forms)
    }

    /// The errors in each body, or `None` where the provider gave no answer.
    pub(crate) fn validate(
        &mut self,
        form: &Form,
        bodies: &[Body],
    ) -> Result<Vec<Option<Vec<Complaint>>>> {
        let method = match (form.kind, self.process.protocol) {
            (TypeKind::Ephemeral, _) => "ValidateEphemeralResourceConfig",
            (TypeKind::Data, 5) => "ValidateDataSourceConfig",
            (TypeKind::Data, _) => "ValidateDataResourceConfig",
            (_, 5) => "ValidateResourceTypeConfig",
            _ => "ValidateResourceConfig",
        };
        let request = |body: &Body| {
            let config = field(2, &field(1, &form.encode(body)));
            let allows_write_only = field(3, &[2 << 3, 1]);
            [field(1, form.name.as_bytes()), config, allows_write_only].concat()
        };
        let (mut answers, key) = (Vec::new(), (form.kind, form.name.clone()));
        while answers.len() < bodies.len() {
            // Some validators take what is required for granted, and a crash loses the whole batch.
            let crashes = self.crashes.get(&key).copied().unwrap_or(0);
            let batch = bodies[answers.len()..].iter();
            let requests: Vec<_> = match crashes {
                0 => batch.take(CALLS_AT_ONCE).map(request).collect(),
                1..MOST_CRASHES => {
                    batch.take(1).map(|it| request(&form.with_required(it))).collect()
                }
                _ => break,
            };
            self.calls += requests.len();
            if let Ok(batch) = self.process.call(method, &requests) {
                answers
                    .extend(batch.iter().map(|it| Some(complaints(form, Message(it.as_ref()?)))));
            } else {
                eprintln!("warning: the provider crashed on {}", form.name);
                self.crashes.insert(key.clone(), crashes + 1);
                answers.extend((crashes > 0).then_some(None));
                self.process = Process::start(&self.program)?;
            }
        }
        answers.resize_with(bodies.len(), || None);
        Ok(answers)
    }
}

fn complaints(form: &Form, answer: Message) -> Vec<Complaint> {
    let errors = answer.all(1).filter(|diagnostic| diagnostic.integer(1) == 1);
    let complaint = |error: Message| {
        let names = error.get(4).all(1).map(|step| step.text(1));
        let node = names.fold(ROOT, |outer, name| form.child(outer, &name).unwrap_or(outer));
        Complaint { node, text: format!("{}\n{}", error.text(2), error.text(3)) }
    };
    errors.map(complaint).collect()
}

impl Process {
    fn start(program: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let logs = [
            "SDK",
            "SDK_PROTO",
            "SDK_MUX",
            "SDK_FRAMEWORK",
            "SDK_HELPER_SCHEMA",
            "PROVIDER_AWS",
            "PROVIDER_GOOGLE",
        ];
        let mut child = Command::new("unshare")
            .args(["--map-root-user", "--net"])
            .arg(program)
            .current_dir(folder.path())
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("HOME", folder.path()), ("TMPDIR", folder.path())])
            .envs([("TF_PLUGIN_MAGIC_COOKIE", HANDSHAKE), ("PLUGIN_PROTOCOL_VERSIONS", "5,6")])
            .envs(logs.map(|log| (format!("TF_LOG_{log}"), "OFF")))
            .envs([("AWS_EC2_METADATA_DISABLED", "true"), ("GOGC", "400"), ("GOMAXPROCS", "1")])
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot run `unshare`, which keeps the provider off the network")?;
        match greet(&mut child) {
            Ok((protocol, socket, stream)) => {
                let mut process = Self {
                    child,
                    connection: Connection::new(stream),
                    protocol,
                    socket,
                    _folder: folder,
                };
                // A provider stops when nobody reads what it prints.
                process.connection.drain("/plugin.GRPCStdio/StreamStdio")?;
                Ok(process)
            }
            Err(error) => {
                let _ = child.kill().and_then(|()| child.wait());
                Err(error.context(format!("cannot start {}", program.display())))
            }
        }
    }

    fn call(
        &mut self,
        method: &str,
        requests: &[Vec<u8>],
    ) -> std::io::Result<Vec<Option<Vec<u8>>>> {
        self.connection.call(&format!("/tfplugin{}.Provider/{method}", self.protocol), requests)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Reads the line in which a plugin names its protocol and its socket.
fn greet(child: &mut Child) -> Result<(u8, String, Box<dyn Socket>)> {
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().context("no output")?).read_line(&mut line)?;
    match line.trim_end().split('|').collect::<Vec<_>>()[..] {
        #[cfg(unix)]
        [_, protocol @ ("5" | "6"), "unix", path, "grpc", ..] => {
            let socket = std::os::unix::net::UnixStream::connect(path)?;
            socket.set_read_timeout(Some(std::time::Duration::from_mins(10)))?;
            socket.set_write_timeout(socket.read_timeout()?)?;
            Ok((protocol.parse()?, path.into(), Box::new(socket)))
        }
        _ => bail!("its greeting is {line:?}"),
    }
}
