//! The names in Terragrunt's files: those of 1.1, and those that earlier releases had.
//!
//! No argument counts as required, since an included file may have it.

use terraform::grammar::Form::Value;
use terraform::grammar::{Argument, Block, Grammar, OPEN};

pub static UNIT: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "inputs",
            "download_dir",
            "prevent_destroy",
            "skip",
            "terraform_binary",
            "terraform_version_constraint",
            "terragrunt_version_constraint",
            "iam_role",
            "iam_assume_role_duration",
            "iam_assume_role_session_name",
            "iam_web_identity_token",
            "remote_state",
            "generate",
            "retryable_errors",
            "retry_max_attempts",
            "retry_sleep_interval_sec",
        ],
    ),
    &[
        Block::with_any_labels("include", &INCLUDE),
        Block::with_any_labels("locals", &OPEN),
        Block::with_any_labels("terraform", &TERRAFORM),
        Block::with_any_labels("dependency", &DEPENDENCY),
        Block::with_any_labels("dependencies", &DEPENDENCIES),
        Block::with_any_labels("generate", &GENERATE),
        Block::with_any_labels("remote_state", &REMOTE_STATE),
        Block::with_any_labels("feature", &FEATURE),
        Block::with_any_labels("exclude", &EXCLUDE),
        Block::with_any_labels("errors", &ERRORS),
        Block::with_any_labels("engine", &ENGINE),
        Block::with_any_labels("catalog", &CATALOG),
    ],
);

pub static STACK: Grammar = Grammar::closed(
    &[],
    &[
        Block::with_any_labels("locals", &OPEN),
        Block::with_any_labels("include", &INCLUDE),
        Block::with_any_labels("unit", &COMPONENT),
        Block::with_any_labels("stack", &COMPONENT),
    ],
);

static COMPONENT: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "source",
            "path",
            "values",
            "enabled",
            "mutable",
            "no_dot_terragrunt_stack",
            "no_validation",
            "update_source_with_cas",
        ],
    ),
    &[
        Block::with_any_labels("autoinclude", &OPEN),
        Block::with_any_labels("expansion", &EXPANSION),
    ],
);

static EXPANSION: Grammar = Grammar::closed(&Argument::all(Value, ["count", "for_each"]), &[]);

static INCLUDE: Grammar =
    Grammar::closed(&Argument::all(Value, ["path", "expose", "merge_strategy"]), &[]);

static TERRAFORM: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "source",
            "version",
            "include_in_copy",
            "exclude_from_copy",
            "copy_terraform_lock_file",
            "mutable",
            "update_source_with_cas",
        ],
    ),
    &[
        Block::with_any_labels("extra_arguments", &EXTRA_ARGUMENTS),
        Block::with_any_labels("before_hook", &HOOK),
        Block::with_any_labels("after_hook", &HOOK),
        Block::with_any_labels("error_hook", &ERROR_HOOK),
    ],
);

static EXTRA_ARGUMENTS: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        ["commands", "arguments", "env_vars", "required_var_files", "optional_var_files"],
    ),
    &[],
);

static HOOK: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        ["commands", "execute", "if", "run_on_error", "suppress_stdout", "working_dir"],
    ),
    &[],
);

static ERROR_HOOK: Grammar = Grammar::closed(
    &Argument::all(Value, ["commands", "execute", "on_errors", "suppress_stdout", "working_dir"]),
    &[],
);

static DEPENDENCY: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "config_path",
            "enabled",
            "skip_outputs",
            "mock_outputs",
            "mock_outputs_allowed_terraform_commands",
            "mock_outputs_merge_with_state",
            "mock_outputs_merge_strategy_with_state",
        ],
    ),
    &[Block::with_any_labels("expansion", &EXPANSION)],
);

static DEPENDENCIES: Grammar = Grammar::closed(&Argument::all(Value, ["paths"]), &[]);

static GENERATE: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "path",
            "if_exists",
            "contents",
            "if_disabled",
            "comment_prefix",
            "disable",
            "disable_signature",
            "hcl_fmt",
            "mutable",
        ],
    ),
    &[],
);

static REMOTE_STATE: Grammar = Grammar::closed(
    &Argument::all(
        Value,
        [
            "backend",
            "config",
            "generate",
            "encryption",
            "disable_init",
            "disable_dependency_optimization",
        ],
    ),
    &[],
);

static FEATURE: Grammar = Grammar::closed(&Argument::all(Value, ["default"]), &[]);

static EXCLUDE: Grammar = Grammar::closed(
    &Argument::all(Value, ["if", "actions", "exclude_dependencies", "no_run"]),
    &[],
);

static ERRORS: Grammar = Grammar::closed(
    &[],
    &[Block::with_any_labels("retry", &RETRY), Block::with_any_labels("ignore", &IGNORE)],
);

static RETRY: Grammar = Grammar::closed(
    &Argument::all(Value, ["retryable_errors", "max_attempts", "sleep_interval_sec"]),
    &[],
);

static IGNORE: Grammar =
    Grammar::closed(&Argument::all(Value, ["ignorable_errors", "message", "signals"]), &[]);

static ENGINE: Grammar =
    Grammar::closed(&Argument::all(Value, ["source", "version", "type", "meta"]), &[]);

static CATALOG: Grammar = Grammar::closed(
    &Argument::all(Value, ["urls", "default_template", "no_hooks", "no_shell"]),
    &[],
);

/// Those that Terraform lacks.
#[rustfmt::skip]
pub const FUNCTIONS: &[&str] = &[
    "constraint_check", "deep_merge", "defaults", "find_in_parent_folders", "get_aws_account_alias",
    "get_aws_account_id", "get_aws_caller_identity_arn", "get_aws_caller_identity_user_id",
    "get_default_retryable_errors", "get_env", "get_original_terragrunt_dir",
    "get_parent_terragrunt_dir", "get_path_from_repo_root", "get_path_to_repo_root", "get_platform",
    "get_repo_root", "get_terraform_cli_args", "get_terraform_command",
    "get_terraform_commands_that_need_input", "get_terraform_commands_that_need_locking",
    "get_terraform_commands_that_need_parallelism", "get_terraform_commands_that_need_vars",
    "get_terragrunt_dir", "get_terragrunt_source_cli_flag", "get_working_dir", "mark_as_read",
    "mark_glob_as_read", "path_relative_from_include", "path_relative_to_include",
    "read_terragrunt_config", "read_tfvars_file", "run_cmd", "sops_decrypt_file",
];
