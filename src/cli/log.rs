//! What rlint says about itself on standard error: `TFLINT_LOG`, and panics.

use std::io::{self, Write};
use std::{env, panic};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::SubscriberExt;

pub(super) fn start() {
    // The usual hook prints the panic's message, which may quote a file and its secrets.
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(ToString::to_string).unwrap_or_default();
        _ = writeln!(io::stderr(), "error: rlint panicked at {place}");
    }));
    if level().is_some_and(|level| level >= Level::DEBUG) {
        let steps = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_span_events(FmtSpan::CLOSE)
            .with_target(false)
            .log_internal_errors(false);
        // The libraries' own logs hold requests and their credentials.
        let own = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::DEBUG);
        _ = tracing::subscriber::set_global_default(
            tracing_subscriber::registry().with(steps).with(own),
        );
    }
}

/// Whether `TFLINT_LOG` asks for what `--verbose` does.
pub(super) fn is_verbose() -> bool {
    level().is_some_and(|level| level >= Level::INFO)
}

fn level() -> Option<Level> {
    env::var("TFLINT_LOG").ok()?.parse().ok()
}
