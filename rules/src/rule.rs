//! How a rule is declared and given its options.

use rlint_sdk::{Safety, Severity};

use crate::context::Context;
use crate::{DUPLICATE_BACKEND_KEY, HARDCODED_SECRET, UNUSED_IGNORE};

/// The keys and nested blocks of a `rule` block, but for `enabled`.
pub type Options = serde_json::Map<String, serde_json::Value>;

/// A setting as a boolean, if HCL would convert it to one.
pub fn to_boolean(value: &serde_json::Value) -> Option<bool> {
    value.as_bool().or_else(|| match value.as_str()? {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    })
}

/// An option that is true or false, and may be quoted.
#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(crate) struct Switch(pub bool);

impl TryFrom<serde_json::Value> for Switch {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        to_boolean(&value).map(Self).ok_or("must be true or false")
    }
}

pub(crate) type Check = Box<dyn Fn(&mut Context) + Send + Sync>;

/// The smallest preset that has a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Recommended,
    All,
    /// In no preset: `--strict` runs it.
    Strict,
    /// In no preset: the rule runs only when it is named.
    Named,
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub preset: Preset,
    /// The safest of its fixes, if it has any.
    pub fix: Option<Safety>,
    pub(crate) doc_comment: &'static str,
    pub(crate) build: fn(&Options) -> Result<Check, String>,
}

/// A rule with its options, ready to check any number of modules.
pub struct Configured {
    pub rule: &'static Rule,
    pub(crate) check: Check,
}

impl Rule {
    /// Fails with a message that names the bad option. As in tflint, a rule that has no options
    /// ignores any.
    pub fn configure(&'static self, options: &Options) -> Result<Configured, String> {
        Ok(Configured { rule: self, check: (self.build)(options)? })
    }

    /// The start of its name, such as `terraform` or `aws`.
    pub fn ruleset(&self) -> &'static str {
        self.name.split('_').next().unwrap_or(self.name)
    }

    /// Whether it reads Terragrunt files.
    pub fn covers_units(&self) -> bool {
        self.ruleset() == "terragrunt"
            || [DUPLICATE_BACKEND_KEY, HARDCODED_SECRET, UNUSED_IGNORE].contains(&self.name)
    }

    /// One sentence on what the rule finds.
    pub fn summary(&self) -> &'static str {
        self.doc_comment.lines().next().unwrap_or_default().trim()
    }

    /// The rule's page, in Markdown.
    pub fn documentation(&self) -> String {
        let severity = format!("{:?}", self.severity).to_lowercase();
        let preset = match self.preset {
            Preset::Recommended => "In the presets `recommended` and `all`.",
            Preset::All => "In the preset `all`.",
            Preset::Strict => "Runs with `--strict`, or when named.",
            Preset::Named => "In no preset: enable it by name.",
        };
        let fix = match self.fix {
            Some(Safety::Safe) => " Fixed by `--fix`.",
            Some(Safety::Unsafe) => " Fixed by `--fix --unsafe-fixes`.",
            None => "",
        };
        let mut page = format!("# {}\n\nSeverity: {severity}. {preset}{fix}\n\n", self.name);
        for line in self.doc_lines() {
            match line.strip_prefix("```").and_then(|info| info.split_once(',')) {
                Some((language, "bad")) => page += &format!("Reported:\n\n```{language}\n"),
                Some((language, _)) => page += &format!("Accepted:\n\n```{language}\n"),
                None => page.extend([line, "\n"]),
            }
        }
        page
    }

    pub(crate) fn doc_lines(&self) -> impl Iterator<Item = &'static str> {
        self.doc_comment.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
    }
}

/// Declares the file's `RULE`, which runs its `fn check(ctx)`, or with `options` its
/// `fn check(ctx, &options)`. The doc comment is the rule's page, and a test runs its `bad` and
/// `good` examples.
macro_rules! rule {
    (
        $(#[doc = $doc:literal])+
        name: $name:literal,
        severity: $severity:ident,
        preset: $preset:ident,
        $(fix: $fix:ident,)?
        $(options: $options:ty,)?
    ) => {
        pub(crate) static RULE: $crate::Rule = $crate::Rule {
            name: $name,
            severity: rlint_sdk::Severity::$severity,
            preset: $crate::Preset::$preset,
            fix: rule!(@fix $($fix)?),
            doc_comment: concat!($($doc, "\n"),+),
            build: rule!(@build $($options)?),
        };
    };
    (@fix) => { None };
    (@fix $fix:ident) => { Some(rlint_sdk::Safety::$fix) };
    (@build) => { |_| Ok(Box::new(check)) };
    (@build $options:ty) => {
        |written| {
            let options: $options = serde_path_to_error::deserialize(written).map_err(|error| error.to_string())?;
            Ok(Box::new(move |ctx| check(ctx, &options)))
        }
    };
}

pub(crate) use rule;
