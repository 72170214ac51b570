//! Which names hold a credential.

use hcl::Block;

/// A name that ends in one of these holds a credential anywhere.
const WORDS: &[&str] = &["password", "passphrase", "client_secret", "shared_secret"];
/// These do where a connection is configured. Elsewhere they are often names or identifiers.
const CONNECTION_WORDS: &[&str] = &["token", "secret_key", "api_key"];
/// AWS gives this name to the public half of a key pair.
const AZURERM_WORD: &str = "access_key";

/// In a connection's settings, a name with one of these anywhere in it may hold a credential.
const LOOSE_WORDS: &[&str] =
    &["certificate", "credentials", "key", "passphrase", "password", "secret", "token"];

/// What the blocks around a name configure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Plain,
    /// A provider or a backend.
    Connection,
    Azurerm,
}

impl Setting {
    /// Whether `name` certainly stands for a credential here.
    pub(super) fn names_credential(self, name: &str) -> bool {
        let any_of = |words: &[&str]| words.iter().any(|word| ends_in(name, word));
        any_of(WORDS)
            || (self != Self::Plain && any_of(CONNECTION_WORDS))
            || (self == Self::Azurerm && ends_in(name, AZURERM_WORD))
    }

    pub(super) fn inside(self, block: Block, parent: Option<&str>) -> Self {
        let service = match (parent, block.kind()) {
            (None, "provider") | (Some("terraform"), "backend" | "cloud") => block.label(0),
            (None, "remote_state") => {
                (block.body().attribute("backend")).and_then(|it| it.value().as_str())
            }
            _ => return self,
        };
        match service {
            Some("azurerm") => Self::Azurerm,
            _ => Self::Connection,
        }
    }
}

/// Whether `name` may stand for a credential wherever it is.
pub fn may_name_credential(name: &str) -> bool {
    Setting::Azurerm.names_credential(name)
}

/// Whether an argument of a provider or backend may hold a credential.
pub(super) fn may_name_connection_credential(name: &str) -> bool {
    // A backend's plain `key` is the path of its state.
    name != "key" && name.split('_').any(|word| LOOSE_WORDS.contains(&word))
}

/// Whether `name` ends in the words of `ending`, as `DB_PASSWORD` and `appClientSecret` do.
fn ends_in(name: &str, ending: &str) -> bool {
    // Every word near every finding comes here, and its last letters rule out nearly all.
    let tails = name.as_bytes().last_chunk::<3>().zip(ending.as_bytes().last_chunk::<3>());
    if tails.is_none_or(|(own, wanted)| !own.eq_ignore_ascii_case(wanted)) {
        return false;
    }
    let mut rest = name;
    for word in ending.rsplit('_') {
        let start = rest.len().checked_sub(word.len());
        let Some((before, last)) = start.and_then(|start| rest.split_at_checked(start)) else {
            return false;
        };
        let is_hump = last.starts_with(char::is_uppercase) && !before.ends_with(char::is_uppercase);
        if !last.eq_ignore_ascii_case(word) || (before.ends_with(char::is_alphanumeric) && !is_hump)
        {
            return false;
        }
        rest = before.strip_suffix(['_', '-', '.']).unwrap_or(before);
    }
    true
}
