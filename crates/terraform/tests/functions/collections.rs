//! Lists, maps, sets and conversions.

use crate::check;

#[test]
fn choosing_and_searching() {
    check(
        r#"
        alltrue(["true", null])                     => false
        anytrue([tobool(timestamp()), true])        => true
        alltrue([true, tobool(timestamp())])        => unknown
        coalesce(null, "", 1)                       => "1"
        coalesce([1], ["a", "b"])                   => tolist(["1"])
        coalesce(null)                              => error
        coalescelist([], tolist([1]), [2])          => tolist([1])
        coalescelist([1], null)                     => error
        contains(["a", timestamp()], "a")           => true
        contains(["a", timestamp()], "b")           => unknown
        contains(["a", null], tostring(null))       => true
        contains(["a"], tostring(null))             => false
        contains(["a", null], null)                 => unknown
        contains(null, "a")                         => error
        contains([1], "1")                          => false
        index(["a", "b"], "b")                      => 1
        index([timestamp(), "b"], "b")              => unknown
        index(toset([1]), 1)                        => error
        length([timestamp(), sensitive(1)])         => 2
        length(true)                                => error
        one(toset(["a", "a"]))                      => "a"
        one(compact([]))                            => tostring(null)
        one(toset(["a", timestamp()]))              => unknown
    "#,
    );
}

#[test]
fn lists_stay_lists_and_tuples_stay_tuples() {
    check(
        r#"
        chunklist([1, 2, 3], 2)                     => tolist([tolist([1, 2]), tolist([3])])
        compact(["", null, "a"])                    => tolist(["a"])
        concat(tolist([1]), tolist(["a"]))          => tolist(["1", "a"])
        concat(tolist([1]), tolist([true]))         => [1, true]
        concat([1], toset([2]))                     => error
        distinct([2, 1, 2])                         => tolist([2, 1])
        element([1, "b"], -5)                       => "b"
        element([1], 0.5)                           => error
        flatten([[1, [toset([2])]], null])          => [1, 2, null]
        flatten([[1], split(",", timestamp())])     => unknown
        matchkeys(["a", "b"], [1, 2], ["2"])        => tolist(["b"])
        reverse(toset([1, 2]))                      => tolist([2, 1])
        slice([1, "a", true], 1, 2)                 => ["a"]
        slice([1], 1, 0)                            => error
        sort([9, 10])                               => tolist(["10", "9"])
    "#,
    );
}

#[test]
fn maps_and_objects() {
    check(
        r#"
        keys({ b = 1, a = timestamp() })            => ["a", "b"]
        keys(tomap({ a = 1 }))                      => tolist(["a"])
        values(tomap({ b = 1, a = 2 }))             => tolist([2, 1])
        lookup({ a = 1, b = timestamp() }, "a")     => 1
        lookup(tomap({ a = 1 }), "b", "2")          => 2
        lookup(tomap({ a = 1 }), "a", "x")          => error
        lookup({}, "a")                             => error
        merge(tomap({ a = 1 }), tomap({ b = 2 }))   => tomap({ a = 1, b = 2 })
        merge(tomap({ a = 1 }), null, { a = "x" })  => { a = "x" }
        merge(true ? null : { a = 1 })              => {}
        merge({}, tolist(null))                     => error
        transpose({ a = ["x"], b = ["x"] })         => tomap({ x = tolist(["a", "b"]) })
        zipmap(["a"], tolist([1]))                  => tomap({ a = 1 })
        zipmap([null], [1])                         => error
    "#,
    );
}

#[test]
fn sets_unify_their_elements() {
    check(
        r#"
        setunion([], [2], ["1"])                    => toset(["1", "2"])
        setunion([1], [true])                       => error
        setintersection([1, 2, 3], [2, 3], [3, 4])  => toset([3])
        setsubtract([1, 2], ["2"])                  => toset(["1"])
        setproduct([2, 1], ["a", "b"])              => tolist([[2, "a"], [2, "b"], [1, "a"], [1, "b"]])
        setproduct(toset([1]), [2, 2])              => toset([[1, 2]])
        setproduct([1, true], [1])                  => error
    "#,
    );
}

#[test]
fn conversions() {
    check(
        r#"
        tobool("true")                              => true
        tonumber("1e2")                             => 100
        tostring(0.50)                              => "0.5"
        tolist([1, "a"])[0]                         => "1"
        tomap({ a = 1, b = "x" }).a                 => "1"
        length(toset([1, "1"]))                     => 1
        tostring(split(",", timestamp()))           => error
    "#,
    );
}

#[test]
fn marks_stay_on_elements_that_are_only_moved() {
    check(
        r#"
        concat([sensitive(1)], [2])                 => [sensitive(1), 2]
        merge({ a = sensitive(1) }, { b = 2 })      => { a = sensitive(1), b = 2 }
        lookup({ a = 1 }, "a", sensitive(2))        => 1
        lookup({ a = 1 }, sensitive("a"))           => sensitive(1)
        flatten([sensitive([1]), 2])                => sensitive([1, 2])
        join("", ["a", sensitive("b")])             => sensitive("ab")
        coalesce("a", sensitive("b"))               => sensitive("a")
        issensitive(sensitive(timestamp()))         => true
        issensitive([sensitive(1)])                 => false
        issensitive(timestamp())                    => unknown
        issensitive(nonsensitive(sensitive(1)))     => false
        ephemeralasnull([sensitive(1)])             => [sensitive(1)]
    "#,
    );
}
