//! The messages of the protocol. One type serves all those of the same shape, `()` is an empty
//! message, and a map is a list of entries, as on the wire.

use bytes::{Buf, BufMut, Bytes};
use prost::encoding::{self, DecodeContext, WireType};

use super::declare::{Decoded, Field, field, messages};

/// As a `module_context`: the root module, whichever is being checked.
pub const ROOT_MODULE: i32 = 2;
/// As an `expand_mode`: each block once, as it is written.
pub const UNEXPANDED: i32 = 1;
/// As a schema's `mode`: every argument, and no blocks.
pub const JUST_ATTRIBUTES: i32 = 2;
pub const WARNING: i32 = 2;
pub const NOTICE: i32 = 3;

messages! {
    /// A name, a version, a constraint or a path.
    Text { 1 text: String }
    /// The names of rules, or of the calls that lead to a module.
    Names { 1 names: Vec<String> }

    /// Tells the plugin where the host serves one check.
    ConnInfo { 1 service_id: u32, 2 network: String, 3 address: String }
    /// What the plugin printed after its handshake.
    StdioData { 2 data: Bytes }

    GlobalConfigRequest { 1 config: GlobalConfig }
    GlobalConfig {
        1 rules: Vec<RuleEntry>,
        2 disabled_by_default: bool,
        3 only: Vec<String>,
        4 fix: bool,
    }
    RuleEntry { 1 key: String, 2 value: RuleConfig }
    RuleConfig { 1 name: String, 2 enabled: bool }
    CheckRequest { 1 runner: u32 }

    /// The answer to `GetConfigSchema`.
    Schema { 1 schema: BodySchema }
    BodySchema { 1 attributes: Vec<AttributeSchema>, 2 blocks: Vec<BlockSchema>, 3 mode: i32 }
    AttributeSchema { 1 name: String, 2 required: bool }
    BlockSchema { 1 kind: String, 2 label_names: Vec<String>, 3 body: BodySchema }

    ModuleContentRequest { 1 schema: BodySchema, 2 option: ContentOption }
    ContentOption {
        1 module_context: i32,
        /// The only resource type that the plugin will look at.
        2 hint: Text,
        4 expand_mode: i32,
    }
    RuleConfigRequest { 1 name: String, 2 schema: BodySchema }

    /// A part of a module or of the config.
    Content { 1 content: Body }
    Body { 1 attributes: Vec<AttributeEntry>, 2 blocks: Vec<Block> }
    AttributeEntry { 1 key: String, 2 value: Attribute }
    Attribute { 1 name: String, 4 range: Range, 5 name_range: Range, 6 expression: Expression }
    Block {
        1 kind: String,
        2 labels: Vec<String>,
        3 body: Body,
        4 header: Range,
        5 kind_range: Range,
        6 label_ranges: Vec<Range>,
    }
    Expression {
        1 source: Bytes,
        2 range: Range,
        /// Its value in one instance of a block, which then stands for the source.
        3 value: Option<Bytes>,
        4 marks: Vec<ValueMark>,
    }
    Range { 1 filename: String, 2 start: Position, 3 end: Position }
    Position { 1 line: i64, 2 column: i64, 3 byte: i64 }

    FileText { 1 text: Bytes }
    /// The files of a module, or those that fixes have changed.
    Files { 1 files: Vec<FileEntry> }
    FileEntry { 1 name: String, 2 text: Bytes }

    EvaluateRequest { 3 option: EvaluateOption, 4 expression: Expression }
    EvaluateOption { 1 wanted_type: Bytes, 2 module_context: i32 }
    Evaluated { 1 value: Bytes, 2 marks: Vec<ValueMark> }
    ValueMark { 1 path: ValuePath, 2 sensitive: bool, 3 ephemeral: bool }
    ValuePath { 1 steps: Vec<Step> }
    /// It has one of its fields.
    Step { 1 attribute: Option<String>, 2 key: Option<String>, 3 index: Option<i64> }

    Issue { 1 rule: Rule, 2 message: String, 3 range: Range, 4 fixable: bool }
    Rule { 1 name: String, 2 enabled: bool, 3 severity: i32, 4 link: String }
    /// Whether the plugin is to keep the fix of an issue.
    Applied { 1 applied: bool }
}
