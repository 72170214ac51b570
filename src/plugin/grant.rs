//! Which plugins may ask the cloud.

use std::sync::Arc;

use cloud::Cloud;

/// What the user allows in a run that permits `deep_check` at all.
pub struct CloudPolicy {
    pub cloud: Arc<Cloud>,
    /// The third-party plugins that the command line names. A config cannot add to them.
    pub allowed: Vec<String>,
}

/// What `deep_check = true` gets one plugin.
#[derive(Default)]
pub(super) enum Grant {
    #[default]
    Off,
    Withheld,
    Given(Arc<Cloud>),
}

impl CloudPolicy {
    pub(super) fn grant(&self, plugin: &str, is_official: bool) -> Grant {
        if is_official || self.allowed.iter().any(|name| name == plugin) {
            Grant::Given(self.cloud.clone())
        } else {
            Grant::Withheld
        }
    }
}
