//! Which of a record's findings a shape gets.

use std::collections::BTreeMap;

use rlint_sdk::schema::BlockSchema;
use serde_json::json;

use super::*;

fn pack() -> Vec<u8> {
    let limit = json!(["string", { "tests": [{ "min_length": 2 }] }]);
    let record = json!({
        "limits": { "name": limit, "size": limit, "gone": limit },
        "groups": { "": [{ "needs": { "one_of": ["name", "size"] } }, { "needs": { "one_of": ["name", "gone"] } }] },
        "names": { "": ["gone", "id", "name", "size"] },
        "refuses_id": true,
    });
    let records = BTreeMap::from([("thing".into(), serde_json::from_value(record).unwrap())]);
    Pack::write(&BTreeMap::from([(4, records)])).unwrap()
}

fn shape_in(major: u64) -> Shape {
    let optional = |ty| json!({ "type": ty, "optional": true });
    let attributes = json!({ "attributes": {
        "id": optional("string"), "name": optional("string"), "new": optional("bool"), "size": optional("number"),
    } });
    let mut shape = serde_json::from_value::<BlockSchema>(attributes).unwrap().into();
    attach_from(&Pack::open(&pack()).unwrap(), &mut shape, major, "thing").unwrap();
    shape
}

#[test]
fn a_limit_holds_for_an_argument_that_is_unchanged() {
    let shape = shape_in(4);
    assert!(shape.members["name"].limit.is_some() && shape.members["id"].read_only);
    assert!(shape.members["size"].limit.is_none());
}

#[test]
fn a_need_goes_with_any_member_and_knows_the_new_ones() {
    let (one_of, unprobed) = (vec!["name".into(), "size".into()], vec!["new".into()]);
    assert_eq!(shape_in(4).groups, [Group::Needs { when: None, one_of, unprobed }]);
}

#[test]
fn only_a_later_major_takes_over_another_ones_limits() {
    let name_in = |major| shape_in(major).members.remove("name").unwrap();
    let states = [3, 4, 5].map(name_in).map(|it| (it.limit.is_some(), it.lists_may_have_grown));
    assert_eq!(states, [(false, false), (true, false), (true, true)]);
}

#[test]
fn damaged_data_is_not_taken_for_none() {
    let mut pack = pack();
    *pack.last_mut().unwrap() ^= 1;
    assert_eq!(attach_from(&Pack::open(&pack).unwrap(), &mut Shape::default(), 4, "thing"), None);
}

#[test]
fn the_embedded_data_opens_and_fits_its_share_of_the_program() {
    let mut packs: Vec<_> = PACKS.iter().map(|it| it.1).collect();
    packs.sort_unstable();
    packs.dedup();
    assert!(packs.iter().all(|bytes| Pack::open(bytes).is_some()));
    assert!((1..=2_000_000).contains(&packs.iter().map(|it| it.len()).sum::<usize>()));
}
