//! Whatever a Go plugin sends during a check, each expression that it is given is the text of its
//! range, no secret is bound to one, its findings lie within the files, and a fix gives the very
//! text that it sent.
//!
//! Each line of the input is a method of `proto.Runner`, a space, and a [message](encode).

#![no_main]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use diagnostic::{Finding, Subject};
use hcl::{File, Patch};
use prost::encoding::{WireType, encode_key, encode_varint, int64};
use rlint::config::{PLUGIN_KEYS, RULE_KEYS};
use tflint::wire::grpc::decode;
use tflint::wire::messages::{Body, Content, Expression, Files};
use tflint::{Answer, ConfigFile, Fault, Launch, Plugin};

const SECRET: &str = "hunter2hunter2";

const MAIN: &str = r#"variable "secret" {
  default   = "hunter2hunter2"
  sensitive = true
}
resource "p_a" "b" {
  count = 2
  name  = "é${count.index}" # é
  tags  = { a = var.secret, b = p_a.c.id, c = [1.5, null] }
  dynamic "disk" {
    for_each = [1, 2]
    labels   = ["a"]
    content { size = disk.value }
  }
}
module "m" {
  source = "./m"
  a      = local.a
}
locals { a = toset(["x"]) }
"#;

const FILES: [(&str, &str); 5] = [
    ("main.tf", MAIN),
    ("override.tf", "locals {\r\n  a = [\"y\"]\r\n}\r\n"),
    ("a.tf.json", r#"{"resource": {"p_a": {"c": {"name": "${local.a}", "disk": {"a": {}}}}}}"#),
    ("m/main.tf", "variable \"a\" {}\nresource \"p_a\" \"d\" { name = var.a }\n"),
    (".tflint.hcl", "rule \"r\" {\n  enabled = true\n  name = 1\n  disk \"a\" { size = 2 }\n}\n"),
];

static LAUNCH: LazyLock<Launch> = LazyLock::new(|| {
    let config = File::parse(".tflint.hcl", text_of(".tflint.hcl"));
    Launch {
        name: "p".into(),
        program: PathBuf::new(),
        folder: PathBuf::new(),
        config: Some(ConfigFile::new(&config, PLUGIN_KEYS, RULE_KEYS)),
        rules: BTreeMap::from([("r".into(), true), ("flag".into(), true)]),
        disabled_by_default: false,
        only: Vec::new(),
        fixes: true,
        is_serial: false,
    }
});

fn text_of(name: &str) -> &'static str {
    FILES.iter().find(|(own, _)| *own == name.replace('\\', "/")).unwrap().1
}

/// Works out the lengths of a Protocol Buffers message, which few mutations would leave right.
///
/// `<3text>` is field 3 with some bytes or fields, `<3=-1>` is field 3 with a number, and `<0text>`
/// is only a length and its bytes, as in `MessagePack`. `%ff` is any byte, so any message can be written.
fn encode(notation: &str) -> Vec<u8> {
    let (mut current, mut enclosing) = (Vec::new(), Vec::new());
    for piece in notation.split_inclusive(['<', '>']) {
        current.extend(percent_encoding::percent_decode_str(piece.trim_end_matches(['<', '>'])));
        if piece.ends_with('<') {
            enclosing.push(std::mem::take(&mut current));
        } else if let Some(outer) = enclosing.pop_if(|_| piece.ends_with('>')) {
            let field = std::mem::replace(&mut current, outer);
            append_field(&field, &mut current);
        }
    }
    current
}

fn append_field(field: &[u8], message: &mut Vec<u8>) {
    let Some((digit, content)) = field.split_first() else {
        return;
    };
    let tag = u32::from(digit % 16);
    if tag != 0 {
        let number = str::from_utf8(content).ok().and_then(|it| it.strip_prefix('=')?.parse().ok());
        if let Some(number) = number {
            return int64::encode(tag, &number, message);
        }
        encode_key(tag, WireType::LengthDelimited, message);
    }
    encode_varint(content.len() as u64, message);
    message.extend(content);
}

struct Script<'a> {
    calls: Vec<(&'a str, Vec<u8>)>,
    /// The new texts that it has sent, with the names of their files.
    changes: RefCell<Vec<(String, Vec<u8>)>>,
}

impl Plugin for Script<'_> {
    fn check(&self, answer: &mut Answer) -> Result<(), Fault> {
        for (method, request) in &self.calls {
            match (*method, answer(method, request.clone().into())) {
                ("GetModuleContent" | "GetRuleConfigContent", Ok(reply)) => {
                    assert_faithful(&decode::<Content>(reply.message()).unwrap().content);
                }
                ("ApplyChanges", Err(_)) => {
                    let Files { files } = decode(request.clone().into()).unwrap_or_default();
                    let texts = files.into_iter().map(|file| (file.name, file.text.into()));
                    self.changes.borrow_mut().extend(texts);
                    return Err(Fault::Failed("its changes were refused".into()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn knows_ephemeral(&self) -> bool {
        self.calls.len().is_multiple_of(2)
    }
}

fn assert_faithful(body: &Body) {
    for attribute in &body.attributes {
        let Expression { source, range, value, .. } = &attribute.value.expression;
        let bytes = range.start.byte as usize..range.end.byte as usize;
        assert_eq!(source, &text_of(&range.filename)[bytes]);
        assert!(value.iter().all(|it| !String::from_utf8_lossy(it).contains(SECRET)));
    }
    body.blocks.iter().for_each(|block| assert_faithful(&block.body));
}

/// The name and the new text of each file that the finding's fix changes.
fn fixed_files(finding: &Finding) -> Vec<(String, Vec<u8>)> {
    let Some((fix, at)) = finding.fix.as_ref().zip(finding.location.in_file()) else {
        return Vec::new();
    };
    let own = fix.edits.iter().map(|edit| (at.file.name(), edit));
    let edits = own.chain(fix.followers.iter().map(|(name, edit)| (&**name, edit)));
    let apply = |name, edit| Patch::from_iter([edit]).apply(text_of(name)).into();
    edits.map(|(name, edit)| (name.into(), apply(name, edit.clone()))).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let calls = text.lines().filter_map(|line| line.split_once(' '));
    let calls = calls.map(|(method, message)| (method, encode(message))).collect();
    let script = Script { calls, changes: RefCell::default() };
    rlint_fuzz::with_files(&FILES, |evaluator, sources| {
        let subject = Subject::alone(evaluator, sources);
        for finding in tflint::check(&script, &LAUNCH, &subject).findings {
            rlint_fuzz::assert_within_files(&finding);
            for fixed in fixed_files(&finding) {
                assert!(script.changes.borrow().contains(&fixed), "{fixed:?}");
            }
        }
    });
});
