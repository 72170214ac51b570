//! Which rules check which providers.

use rlint_sdk::address_matches;
use rlint_sdk::schema::TypeKind;
use terraform::eval::Planned;

use crate::target::Name;

/// One family of schema rules.
pub struct Ruleset {
    /// The start of the rules' names.
    pub name: &'static str,
    /// The addresses of its providers. An upgrade of the first brings the others along.
    pub providers: &'static [&'static str],
    /// Lines that [`Rename`] describes, and comments that start with `#`.
    pub renames: &'static str,
    /// The attributes that are not planned as their schemas suggest: the type, with a `*` at its
    /// end for any rest, then the attribute and what it is. The first row that fits counts.
    pub plans: &'static [(&'static str, &'static str, Planned)],
}

/// The rules for the providers that have none of their own, and for the schemas that users give.
pub static OTHER_PROVIDERS: Ruleset = Ruleset {
    name: "provider",
    providers: &[],
    renames: "",
    plans: &[
        ("terraform_data", "id", Planned::PresentAfterApply),
        ("terraform_data", "output", Planned::AfterApplyLike("input")),
        ("helm_release", "manifest", Planned::Unseen),
        ("helm_release", "status", Planned::Unseen),
        ("time_*", "id", Planned::Unseen),
        ("time_*", "rfc3339", Planned::Unseen),
    ],
};

/// A member that takes the same value under a new name. Its line has these fields between tabs, with
/// the type as in `aws_vpc`, `data.aws_vpc` or `provider`.
#[derive(Clone, Copy, Debug)]
pub struct Rename {
    /// The major version whose upgrade guide lists it.
    pub major: u64,
    pub kind: TypeKind,
    /// Empty for a provider's own block.
    pub type_name: &'static str,
    /// With dots. The blocks around the member have their names in that major version.
    pub old_path: &'static str,
    pub new: &'static str,
}

impl Rename {
    fn parse(line: &'static str) -> Option<Self> {
        let mut fields = line.split('\t');
        let major = fields.next()?.parse().ok()?;
        let (kind, type_name) = match fields.next()? {
            "provider" => (TypeKind::Provider, ""),
            name if let Some(name) = name.strip_prefix("data.") => (TypeKind::Data, name),
            name => (TypeKind::Resource, name),
        };
        Some(Self { major, kind, type_name, old_path: fields.next()?, new: fields.next()? })
    }
}

impl Ruleset {
    pub(crate) fn planned(&self, type_name: &str, attribute: &str) -> Option<Planned> {
        let mut rows = self.plans.iter();
        let row = rows.find(|row| row.1 == attribute && address_matches(row.0, type_name));
        row.map(|&(.., planned)| planned)
    }

    pub fn renames(&self) -> impl Iterator<Item = Rename> {
        self.renames.lines().filter_map(Rename::parse)
    }

    /// What the member `name` has come to be called by the version `major`.
    pub fn new_name(&self, name: Name, major: u64) -> Option<&'static str> {
        let (&old, outer) = name.path.split_last()?;
        let is_of_type = |row: &Rename| {
            row.kind == name.kind
                && (row.kind == TypeKind::Provider || row.type_name == name.type_name)
        };
        let mut new = None;
        // The rows are in the order of their major versions.
        for row in self.renames().take_while(|row| row.major <= major).filter(is_of_type) {
            if row.old_path.split('.').eq(outer.iter().copied().chain([new.unwrap_or(old)])) {
                new = Some(row.new);
            }
        }
        new.filter(|&new| new != old)
    }
}

#[test]
fn renames_are_followed_through_major_versions() {
    let renames = "# Rows\n3\tlake\tinlet.a\tb\n3\tdata.lake\tinlet.b\tx\n4\tlake\tinlet.b\tc\n";
    let ruleset = Ruleset { name: "test", providers: &[], renames, plans: &[] };
    let new_name = |path, major| {
        ruleset.new_name(Name { kind: TypeKind::Resource, type_name: "lake", path }, major)
    };
    let expected = [None, Some("b"), Some("c")];
    assert_eq!([2, 3, 4].map(|major| new_name(&["inlet", "a"], major)), expected);
    assert_eq!(new_name(&["a"], 4), None);
}
