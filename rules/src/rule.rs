//! How a rule is declared and given its options.

use std::sync::Arc;

use diagnostic::{Needs, RuleInfo, Safety, Severity, Subject};
use schema::{Ruleset, Schemas};
use serde::de::DeserializeOwned;

use crate::context::Context;

/// The keys and nested blocks of a `rule` block, but for `enabled`.
pub type WrittenOptions = serde_json::Map<String, serde_json::Value>;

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

pub type Check = Box<dyn Fn(&mut Context) + Send + Sync>;

/// Gives a rule its options, or a message that names the bad one.
type Build = dyn Fn(&WrittenOptions) -> Result<Check, String> + Send + Sync;

/// Whether a rule can judge the whole of a module, for one that may not.
type Covers = dyn Fn(&Schemas, &Subject) -> bool + Send + Sync;

/// What turns a rule on when it is not named. It says nothing else about the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    /// tflint's presets `recommended` and `all`.
    Recommended,
    All,
    /// `--strict`.
    Strict,
    /// `--strict` or `--provider-schema`.
    ProviderSchema,
    /// Nothing.
    Named,
}

/// What a rule says about itself.
pub struct Declaration<'d> {
    pub name: &'d str,
    /// In Markdown. The first line is the summary, and a code block may be marked `bad` or `good`.
    pub documentation: &'d str,
    pub severity: Severity,
    pub preset: Preset,
    /// The safest of its fixes, if it has any.
    pub fix: Option<Safety>,
    pub needs: Needs,
}

#[derive(Clone)]
pub struct Rule {
    pub info: Arc<RuleInfo>,
    pub preset: Preset,
    pub fix: Option<Safety>,
    /// For a schema rule: whose providers it checks.
    pub schema_ruleset: Option<&'static Ruleset>,
    pub(crate) covers: Option<Arc<Covers>>,
    build: Arc<Build>,
}

/// A rule with its options, ready to check any number of modules.
pub struct Configured {
    pub(crate) info: Arc<RuleInfo>,
    pub(crate) covers: Option<Arc<Covers>>,
    pub(crate) check: Check,
}

impl Rule {
    /// A rule without options. As in tflint, it ignores any.
    pub fn new(
        declaration: &Declaration,
        check: impl Fn(&mut Context) + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::build(declaration, Arc::new(move |_| Ok(Box::new(check.clone()))))
    }

    pub fn with_options<T>(declaration: &Declaration, check: fn(&mut Context, &T)) -> Self
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let build = move |written: &WrittenOptions| -> Result<Check, String> {
            let options: T =
                serde_path_to_error::deserialize(written).map_err(|error| error.to_string())?;
            Ok(Box::new(move |ctx| check(ctx, &options)))
        };
        Self::build(declaration, Arc::new(build))
    }

    fn build(declaration: &Declaration, build: Arc<Build>) -> Self {
        let Declaration { name, documentation, severity, preset, fix, needs } = *declaration;
        let info = RuleInfo {
            name: name.to_owned().into(),
            severity,
            summary: documentation.lines().next().unwrap_or_default().trim().to_owned().into(),
            page: declaration.page(),
            link: String::new(),
            aliases: Vec::new(),
            needs,
        };
        Self { info: Arc::new(info), preset, fix, schema_ruleset: None, covers: None, build }
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Fails with a message that names the bad option.
    pub fn configure(&self, options: &WrittenOptions) -> Result<Configured, String> {
        let (info, covers) = (Arc::clone(&self.info), self.covers.clone());
        Ok(Configured { info, covers, check: (self.build)(options)? })
    }
}

impl Declaration<'_> {
    fn page(&self) -> String {
        let severity = format!("{:?}", self.severity).to_lowercase();
        let preset = match self.preset {
            Preset::Recommended => "In the presets `recommended` and `all`.",
            Preset::All => "In the preset `all`.",
            Preset::Strict => "Runs with `--strict`, or when named.",
            Preset::ProviderSchema => "Runs with `--strict` or `--provider-schema`, or when named.",
            Preset::Named => "In no preset: enable it by name.",
        };
        let fix = match self.fix {
            Some(Safety::Safe) => " Fixed by `--fix`.",
            Some(Safety::Unsafe) => " Fixed by `--fix --unsafe-fixes`.",
            None => "",
        };
        let mut page = format!("# {}\n\nSeverity: {severity}. {preset}{fix}\n\n", self.name);
        page.reserve(self.documentation.len());
        for line in self.documentation.lines() {
            // A doc comment has a space after its slashes.
            let line = line.strip_prefix(' ').unwrap_or(line);
            match line.strip_prefix("```").and_then(|info| info.split_once(',')) {
                Some((language, "bad")) => page.extend(["Reported:\n\n```", language, "\n"]),
                Some((language, _)) => page.extend(["Accepted:\n\n```", language, "\n"]),
                None => page.extend([line, "\n"]),
            }
        }
        page
    }
}

/// Declares the file's `RULE`, which runs its `fn check(ctx)`, or with `options` its
/// `fn check(ctx, &options)`. The doc comment is the rule's page, and a test runs its `bad` and
/// `good` examples. `needs` has those fields of [`Needs`] that differ from the default.
#[macro_export]
macro_rules! rule {
    (
        $(#[doc = $doc:literal])+
        name: $name:literal,
        severity: $severity:ident,
        preset: $preset:ident,
        $(needs: { $($need:ident: $value:expr),+ $(,)? },)?
        $(fix: $fix:ident,)?
        $(options: $options:ty,)?
    ) => {
        pub(crate) static RULE: std::sync::LazyLock<$crate::Rule> = std::sync::LazyLock::new(|| {
            let declaration = $crate::Declaration {
                name: $name,
                documentation: concat!($($doc, "\n"),+),
                severity: $crate::prelude::Severity::$severity,
                preset: $crate::Preset::$preset,
                fix: rule!(@fix $($fix)?),
                needs: $crate::prelude::Needs { $($($need: $value,)+)? ..Default::default() },
            };
            rule!(@build declaration $(, $options)?)
        });
    };
    (@fix) => { None };
    (@fix $fix:ident) => { Some($crate::prelude::Safety::$fix) };
    (@build $declaration:ident) => { $crate::Rule::new(&$declaration, check) };
    (@build $declaration:ident, $options:ty) => {
        $crate::Rule::with_options::<$options>(&$declaration, check)
    };
}
