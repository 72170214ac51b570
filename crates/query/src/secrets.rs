//! Arguments that are kept from guests although Terraform does not mark them as sensitive.

use terraform::Block;

const CREDENTIAL_WORDS: [&str; 7] =
    ["certificate", "credentials", "key", "passphrase", "password", "secret", "token"];

/// Whether a provider's or backend's argument of this name holds a credential.
pub fn is_credential(name: &str) -> bool {
    // A backend's plain `key` is the path of its state.
    name != "key" && name.split('_').any(|word| CREDENTIAL_WORDS.contains(&word))
}

/// Whether the argument `name`, at any depth of the top-level block `top`, holds a secret.
pub fn is_secret(top: &Block, name: &str) -> bool {
    match top.kind() {
        "provider" | "terraform" => is_credential(name),
        "variable" => {
            let is_set = |flag| top.attribute(flag).is_some_and(|a| a.value().source() != "false");
            name == "default" && (is_set("sensitive") || is_set("ephemeral"))
        }
        _ => false,
    }
}
