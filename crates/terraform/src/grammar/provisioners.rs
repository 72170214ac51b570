//! `provisioner` and `connection` blocks.

use super::Form::{Keyword, Value};
use super::{Argument, Block, Grammar, OPEN, Rest};

pub(super) const PROVISIONER: Block = Block {
    bodies_by_label: &[("file", &FILE), ("local-exec", &LOCAL_EXEC), ("remote-exec", &REMOTE_EXEC)],
    ..Block::new("provisioner", 1, &OF_A_PLUGIN)
};

pub(super) const CONNECTION: Block = Block::new("connection", 0, &CONNECTION_BODY).once();

const WHEN: Argument = Argument::new("when", Keyword(&["create", "destroy"]));
const ON_FAILURE: Argument = Argument::new("on_failure", Keyword(&["continue", "fail"]));
const BLOCKS: &[Block] = &[CONNECTION, Block::new("_", 0, &OPEN).once()];

static OF_A_PLUGIN: Grammar =
    Grammar { arguments: &[WHEN, ON_FAILURE], blocks: BLOCKS, rest: Rest::Provider };

static FILE: Grammar = Grammar::closed(
    &[
        WHEN,
        ON_FAILURE,
        Argument::required("destination", Value),
        Argument::new("source", Value),
        Argument::new("content", Value),
    ],
    BLOCKS,
);

static LOCAL_EXEC: Grammar = Grammar::closed(
    &[
        WHEN,
        ON_FAILURE,
        Argument::required("command", Value),
        Argument::new("environment", Value),
        Argument::new("interpreter", Value),
        Argument::new("quiet", Value),
        Argument::new("working_dir", Value),
    ],
    BLOCKS,
);

static REMOTE_EXEC: Grammar = Grammar::closed(
    &[
        WHEN,
        ON_FAILURE,
        Argument::new("inline", Value),
        Argument::new("script", Value),
        Argument::new("scripts", Value),
    ],
    BLOCKS,
);

static CONNECTION_BODY: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "agent",
            "agent_identity",
            "bastion_certificate",
            "bastion_host",
            "bastion_host_key",
            "bastion_password",
            "bastion_port",
            "bastion_private_key",
            "bastion_user",
            "cacert",
            "certificate",
            "host",
            "host_key",
            "https",
            "insecure",
            "password",
            "port",
            "private_key",
            "proxy_host",
            "proxy_port",
            "proxy_scheme",
            "proxy_user_name",
            "proxy_user_password",
            "script_path",
            "target_platform",
            "timeout",
            "type",
            "use_ntlm",
            "user",
        ],
    ),
    &[],
);
