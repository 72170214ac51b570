//! The line on a terminal that says what the run is waiting for.

use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};

const TEMPLATE: &str = "deep_check: asking the cloud, {pos} of {len} lookups done";

/// It draws on standard error, if that is a terminal.
#[derive(Default)]
pub(crate) struct Progress(OnceLock<ProgressBar>);

/// A lookup, which is done when this is dropped.
pub(crate) struct Waiting<'a>(&'a ProgressBar);

impl Progress {
    pub(crate) fn start(&self) -> Waiting<'_> {
        let bar = self.0.get_or_init(|| {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            ProgressBar::new(0).with_style(style)
        });
        bar.inc_length(1);
        Waiting(bar)
    }

    pub(crate) fn clear(&self) {
        if let Some(bar) = self.0.get() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.inc(1);
    }
}
