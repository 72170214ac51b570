//! The blocks of a module's file: all that Terraform 1.16 or OpenTofu 1.12 accepts.

use super::Form::{
    Actions, Address, Condition, Constant, Constraint, Dependencies, EarlyValue, Flag,
    IgnoredChanges, Keyword, Provider, Providers, Requirement, Reserved, Syntax, Text, Triggers,
    Type, Value,
};
use super::backends::{BACKEND, CLOUD};
use super::provisioners::{CONNECTION, PROVISIONER};
use super::{Argument, Block, Grammar, OPEN, Rest};

pub static FILE: Grammar = Grammar::closed(
    &[],
    &[
        Block::new("resource", 2, &RESOURCE),
        Block::new("variable", 1, &VARIABLE),
        Block::new("output", 1, &OUTPUT),
        Block::new("data", 2, &DATA),
        Block::new("module", 1, &CALL),
        Block::new("locals", 0, &VALUES),
        Block::new("provider", 1, &PROVIDER),
        Block::new("terraform", 0, &SETTINGS),
        Block::new("moved", 0, &MOVED),
        Block::new("import", 0, &IMPORT),
        Block::new("removed", 0, &REMOVED),
        Block::new("check", 1, &CHECK),
        Block::new("ephemeral", 2, &DATA),
        Block::new("action", 2, &ACTION),
        Block::new("language", 0, &LANGUAGE),
    ],
);

const COUNT: Argument = Argument::new("count", Value);
const FOR_EACH: Argument = Argument::new("for_each", Value);
const DEPENDS_ON: Argument = Argument::new("depends_on", Dependencies);
const USED_PROVIDER: Argument = Argument::new("provider", Provider);
const ENABLED: Argument = Argument::new("enabled", Value);
const DESCRIPTION: Argument = Argument::new("description", Text);
const DEPRECATED: Argument = Argument::new("deprecated", Text);
const SENSITIVE: Argument = Argument::new("sensitive", Flag);
const EPHEMERAL: Argument = Argument::new("ephemeral", Flag);
const TYPE: Argument = Argument::new("type", Type);

static VALUES: Grammar = Grammar { arguments: &[], blocks: &[], rest: Rest::Arguments(Value) };

pub(super) static PROVIDERS_OWN: Grammar =
    Grammar { arguments: &[], blocks: &[], rest: Rest::Provider };

pub(super) static DYNAMIC: Block = Block::new(
    "dynamic",
    1,
    &Grammar::closed(
        &[
            Argument::required("for_each", Value),
            Argument::new("iterator", Syntax),
            Argument::new("labels", Syntax),
        ],
        &[Block::new("content", 0, &PROVIDERS_OWN).once().required()],
    ),
);

static CONDITION: Grammar = Grammar::closed(
    &[Argument::required("condition", Condition), Argument::required("error_message", Value)],
    &[],
);

static VARIABLE: Grammar = Grammar::closed(
    &[
        DESCRIPTION,
        TYPE,
        Argument::new("default", Constant),
        Argument::new("nullable", Flag),
        SENSITIVE,
        EPHEMERAL,
        Argument::new("const", Flag),
        DEPRECATED,
    ],
    &[Block::new("validation", 0, &CONDITION)],
);

static OUTPUT: Grammar = Grammar::closed(
    &[
        Argument::required("value", Value),
        DESCRIPTION,
        SENSITIVE,
        DEPENDS_ON,
        EPHEMERAL,
        DEPRECATED,
        TYPE,
    ],
    &[Block::new("precondition", 0, &CONDITION)],
);

static RESOURCE: Grammar = Grammar {
    arguments: &[COUNT, FOR_EACH, DEPENDS_ON, USED_PROVIDER, Argument::new("locals", Reserved)],
    blocks: &[
        Block::new("lifecycle", 0, &RESOURCE_LIFECYCLE).once(),
        PROVISIONER,
        CONNECTION,
        Block::new("_", 0, &PROVIDERS_OWN).once(),
    ],
    rest: Rest::Provider,
};

static RESOURCE_LIFECYCLE: Grammar = Grammar::closed(
    &[
        Argument::new("ignore_changes", IgnoredChanges),
        Argument::new("create_before_destroy", Flag),
        Argument::new("prevent_destroy", Value),
        Argument::new("replace_triggered_by", Triggers),
        Argument::new("destroy", Value),
        ENABLED,
    ],
    &[
        Block::new("precondition", 0, &CONDITION),
        Block::new("postcondition", 0, &CONDITION),
        Block::new("action_trigger", 0, &ACTION_TRIGGER),
    ],
);

static ACTION_TRIGGER: Grammar = Grammar::closed(
    &[
        Argument::required("events", Syntax),
        Argument::required("actions", Actions),
        Argument::new("condition", Value),
        Argument::new("on_failure", Keyword(&["halt", "taint", "continue"])),
    ],
    &[],
);

/// Also that of an ephemeral resource.
static DATA: Grammar = Grammar {
    arguments: &[
        COUNT,
        FOR_EACH,
        DEPENDS_ON,
        USED_PROVIDER,
        Argument::new("provisioner", Reserved),
        Argument::new("connection", Reserved),
    ],
    blocks: &[
        Block::new("lifecycle", 0, &DATA_LIFECYCLE).once(),
        Block::new("_", 0, &PROVIDERS_OWN).once(),
    ],
    rest: Rest::Provider,
};

static DATA_LIFECYCLE: Grammar = Grammar::closed(
    &[ENABLED],
    &[Block::new("precondition", 0, &CONDITION), Block::new("postcondition", 0, &CONDITION)],
);

static CHECK: Grammar = Grammar::closed(
    &[],
    &[Block::new("data", 2, &CHECKED_DATA).once(), Block::new("assert", 0, &CONDITION).required()],
);

static CHECKED_DATA: Grammar = Grammar {
    arguments: &[
        DEPENDS_ON,
        USED_PROVIDER,
        Argument::new("count", Reserved),
        Argument::new("for_each", Reserved),
    ],
    ..DATA
};

static ACTION: Grammar = Grammar {
    arguments: &[COUNT, FOR_EACH, DEPENDS_ON, USED_PROVIDER],
    blocks: &[Block::new("config", 0, &PROVIDERS_OWN).once()],
    rest: Rest::MayBeNewer,
};

static CALL: Grammar = Grammar {
    arguments: &[
        Argument::required("source", EarlyValue),
        Argument::new("version", EarlyValue),
        COUNT,
        FOR_EACH,
        DEPENDS_ON,
        Argument::new("providers", Providers),
    ],
    blocks: &[
        Block::new("lifecycle", 0, &Grammar::closed(&[ENABLED], &[])).once(),
        Block::new("_", 0, &VALUES).once(),
    ],
    rest: Rest::Arguments(Value),
};

static PROVIDER: Grammar = Grammar {
    arguments: &[
        Argument::new("alias", Text),
        Argument::new("version", Constraint),
        FOR_EACH,
        Argument::new("count", Reserved),
        Argument::new("depends_on", Reserved),
        Argument::new("source", Reserved),
        Argument::new("lifecycle", Reserved),
    ],
    blocks: &[Block::new("_", 0, &PROVIDERS_OWN).once()],
    rest: Rest::Provider,
};

static SETTINGS: Grammar = Grammar::closed(
    &[
        Argument::new("required_version", Constraint),
        Argument::new("experiments", Syntax),
        Argument::new("language", Syntax),
    ],
    &[
        Block::new("required_providers", 0, &REQUIRED_PROVIDERS),
        BACKEND,
        CLOUD,
        Block::new("provider_meta", 1, &OPEN),
        Block::new("encryption", 0, &OPEN),
        Block::new("state_store", 1, &OPEN),
    ],
);

static REQUIRED_PROVIDERS: Grammar =
    Grammar { arguments: &[], blocks: &[], rest: Rest::Arguments(Requirement) };

static LANGUAGE: Grammar = Grammar::closed(
    &[Argument::new("edition", Syntax), Argument::new("experiments", Syntax)],
    &[Block::new(
        "compatible_with",
        0,
        &Grammar {
            arguments: &[Argument::new("opentofu", Constraint)],
            blocks: &[],
            rest: Rest::Open,
        },
    )],
);

static MOVED: Grammar =
    Grammar::closed(&[Argument::required("from", Address), Argument::required("to", Address)], &[]);

static IMPORT: Grammar = Grammar::closed(
    &[
        Argument::required("to", Address),
        Argument::new("id", Value),
        Argument::new("identity", Value),
        FOR_EACH,
        USED_PROVIDER,
    ],
    &[],
);

static REMOVED: Grammar = Grammar::closed(
    &[Argument::required("from", Address)],
    &[
        Block::new("lifecycle", 0, &Grammar::closed(&[Argument::new("destroy", Flag)], &[])),
        PROVISIONER,
        CONNECTION,
    ],
);
