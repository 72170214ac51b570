//! The members of a block or an object, by name.

use std::hash::BuildHasher;
use std::ops::Index;

use rustc_hash::FxBuildHasher;

use crate::model::Member;

/// They are sorted by name. Most blocks have few, and the room that a tree keeps for more would be
/// most of a schema's memory.
#[derive(Default)]
pub struct Members {
    all: Vec<(String, Member)>,
    /// A short hash of each name. A scan of these reads much less memory than a search of `all`.
    tags: Vec<u16>,
}

fn tag(name: &str) -> u16 {
    FxBuildHasher.hash_one(name) as u16
}

impl Members {
    fn position(&self, name: &str) -> Option<usize> {
        let wanted = tag(name);
        self.tags.iter().zip(&self.all).position(|(&tag, (own, _))| tag == wanted && own == name)
    }

    pub fn get(&self, name: &str) -> Option<&Member> {
        self.position(name).map(|at| &self.all[at].1)
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Member> {
        self.position(name).map(|at| &mut self.all[at].1)
    }

    #[cfg(test)]
    pub(crate) fn remove(&mut self, name: &str) -> Option<Member> {
        let at = self.position(name)?;
        self.tags.remove(at);
        Some(self.all.remove(at).1)
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Member)> + Clone {
        self.all.iter().map(|(name, member)| (name, member))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> + Clone {
        self.all.iter().map(|(name, _)| name)
    }
}

/// The last of equal names wins.
impl FromIterator<(String, Member)> for Members {
    fn from_iter<All: IntoIterator<Item = (String, Member)>>(members: All) -> Self {
        let mut members = Vec::from_iter(members);
        members.reverse();
        members.sort_by(|(left, _), (right, _)| left.cmp(right));
        members.dedup_by(|(left, _), (right, _)| left == right);
        members.shrink_to_fit();
        Self { tags: members.iter().map(|(name, _)| tag(name)).collect(), all: members }
    }
}

impl Index<&str> for Members {
    type Output = Member;

    fn index(&self, name: &str) -> &Member {
        self.get(name).expect("it has a member of that name")
    }
}

#[test]
fn they_are_found_in_any_order_and_the_last_of_a_name_wins() {
    let member = |(name, least): (&str, _)| (name.into(), Member { least, ..Member::default() });
    let members = Members::from_iter([("b", 1), ("c", 2), ("a", 3), ("b", 4)].map(member));
    assert_eq!(Vec::from_iter(members.keys()), ["a", "b", "c"]);
    let least = ["a", "b", "c", "d"].map(|name| members.get(name).map(|it| it.least));
    assert_eq!(least, [Some(3), Some(4), Some(2), None]);
}
