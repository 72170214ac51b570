//! Parses the shared config and credentials files as the provider's SDK does.
//!
//! aws-config's parser refuses files that the provider takes, such as those with indented keys or
//! a space in a profile's name.

use std::collections::BTreeMap;

/// The sections of all the files, by the header that they would have in a config file.
#[derive(Default)]
pub(super) struct Profiles(BTreeMap<String, Section>);

/// Settings by their names in lower case. A nested one is named `parent.name`.
#[derive(Default)]
pub(super) struct Section(BTreeMap<String, String>);

impl Profiles {
    /// A later file wins, setting by setting, and a credentials file wins over a config file.
    pub(super) fn parse(config_files: &[String], credentials_files: &[String]) -> Self {
        let mut profiles = Self::default();
        for text in config_files {
            let mut sections = sections(text);
            if let Some(default) = sections.remove("default") {
                sections.entry("profile default".into()).or_insert(default);
            }
            for (header, section) in sections {
                profiles.merge(header, section);
            }
        }
        for text in credentials_files {
            for (name, section) in sections(text) {
                profiles.merge(format!("profile {name}"), section);
            }
        }
        profiles
    }

    pub(super) fn profile(&self, name: &str) -> Option<&Section> {
        self.section("profile", name)
    }

    /// `kind` is a word such as `sso-session`.
    pub(super) fn section(&self, kind: &str, name: &str) -> Option<&Section> {
        self.0.get(&format!("{kind} {name}"))
    }

    fn merge(&mut self, header: String, section: Section) {
        self.0.entry(header).or_default().0.extend(section.0);
    }
}

impl Section {
    /// An empty setting counts as unset.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn owned(&self, name: &str) -> Option<String> {
        self.get(name).map(String::from)
    }
}

/// Lines that are neither a header nor a setting are skipped.
fn sections(text: &str) -> BTreeMap<String, Section> {
    let mut sections = BTreeMap::<String, Section>::new();
    let mut current = None;
    // The last setting, if it had no value: indented settings then belong to it.
    let mut parent: Option<String> = None;
    for line in text.trim_start_matches('\u{feff}').lines() {
        if let Some(header) = header(line) {
            current = Some(sections.entry(header).or_default());
            parent = None;
        } else if let (Some(Section(settings)), Some((name, value))) = (&mut current, setting(line))
        {
            if let Some(parent) = &parent
                && line.starts_with([' ', '\t'])
            {
                settings.insert(format!("{parent}.{name}"), value.into());
            } else {
                parent = if value.is_empty() { Some(name.clone()) } else { None };
                settings.insert(name, value.into());
            }
        }
    }
    sections
}

fn header(line: &str) -> Option<String> {
    let line = line.split(['#', ';']).next()?.trim();
    let inner = line.strip_prefix('[')?.strip_suffix(']')?.trim();
    Some(match inner.split_once([' ', '\t']) {
        Some((kind, name)) => format!("{kind} {}", name.trim_start()),
        None => inner.into(),
    })
}

fn setting(line: &str) -> Option<(String, &str)> {
    if line.trim_start().starts_with(['#', ';']) {
        return None;
    }
    // Without a blank before it, a comment sign is part of the value.
    let comment = [" #", " ;", "\t#", "\t;"].iter().filter_map(|start| line.find(start)).min();
    let (name, value) = line[..comment.unwrap_or(line.len())].split_once(['=', ':'])?;
    let value = value.trim();
    let unquoted = ['"', '\''].iter().find_map(|&q| value.strip_prefix(q)?.strip_suffix(q));
    Some((name.trim().to_ascii_lowercase(), unquoted.unwrap_or(value)))
}

#[test]
fn files_as_people_write_them() {
    let config = "\
stray = 1
[default]
region = hidden
[ profile  default ] ; why
  Region: 'eu-west-1' # why
no setting
# region = comment
s3 =
  region = nested
sso_start_url = https://sso.invalid/#/start
[bare]
[profile my team]
region = config
output = json";
    let credentials = "\u{feff}[my team]\r\n\tregion=credentials\r\n[profile prefixed]";
    let profiles = Profiles::parse(&[config.into()], &[credentials.into()]);
    let get = |profile, name| profiles.profile(profile).unwrap().get(name).unwrap();
    assert_eq!(get("default", "region"), "eu-west-1");
    assert_eq!(get("default", "s3.region"), "nested");
    assert_eq!(get("default", "sso_start_url"), "https://sso.invalid/#/start");
    assert_eq!([get("my team", "region"), get("my team", "output")], ["credentials", "json"]);
    assert!(profiles.profile("bare").is_none() && profiles.profile("prefixed").is_none());
}
