//! Where `cargo xtask differential` once found rlint to differ from Terraform.

use crate::check;

#[test]
fn functions() {
    check(
        r#"
        timeadd("2030-01-01T00:00:00Z", "0.3333333333333333333333m")    => "2030-01-01T00:00:20Z"
        timeadd("2030-01-01T7:00:00Z", "1s")                            => error
        timecmp("2030-01-01T7:00:00,5+24:00", "2029-12-31T07:00:00Z")   => 1
        yamldecode("[http://x/y?z]")                                    => error
        yamldecode("- [a]\n- b?")                                       => [["a"], "b?"]
        yamldecode("!!int 1")                                           => 1
        yamlencode("\ufeffa")                                           => unknown
        cidrhost("2001:db8::/124", 18446744073709551617)                => unknown
        fileset("src", "**/**/*")                                       => unknown
        fileset("Cargo.toml", ".")                                      => unknown
        fileexists("Cargo.toml/x")                                      => error
        index(try(uuid()), tostring(null))                              => unknown
        cidrsubnets("0.0.0.0/8", 1)                                     => error
        merge({}, sensitive(tomap(null)))                               => {}
        setproduct(try(uuid()))                                         => unknown
        setproduct([1])                                                 => error
        yamldecode("a: |\n  x\n  \u2028")                               => { a = "x\n" }
        true ? [1] : regex("(a)", uuid())                               => ["1"]
    "#,
    );
}

#[test]
fn conversions() {
    check(
        r#"
        textdecodebase64("/w==", "US-ASCII")                            => error
        textencodebase64("a", "us-ascii")                               => "YQ=="
        templatestring(upper("a"), try(uuid()))                         => unknown
        textdecodebase64("gQ==", "windows-1252")                        => error
        index(["a"], try(uuid())) == true                               => unknown
        issensitive(try(sensitive(uuid())))                             => unknown
        issensitive(convert({ a = 1, b = sensitive(2) }, object({ a = number }))) => true
        true ? tolist([{ a = 1 }]) : tolist([{ a = 1, b = [2] }])       => error
        tolist(toset([["e"], ["\u00a0"], ["\ufeff"]]))[2]               => ["e"]
    "#,
    );
}

#[test]
fn common_types() {
    check(
        r#"
        tomap({ a = toset([]), b = ["a", null] })                       => tomap({ a = toset([]), b = toset(["a", null]) })
        pow(-1, 1e30)                                                   => 1
        convert(regexall("(a)(b)", ""), list(tuple([string, any]))) == convert([], list(tuple([string, any]))) => true
        transpose(tomap(uuid() == "" ? tomap({ a = "x" }) : tomap({ b = "y" }))) => unknown
        convert(abs("x"), list(any)) || true                            => true
        tolist([sensitive(null), toset(["a"])])                         => error
        textdecodebase64("-_-_", "utf8")                                => error
        false ? [{}, { c = slice(tolist(["a"]), 0, 0) }][*].c[0] : toset([["c"]]) => error
        tolist([toset([]), [1, 2]])[1]                                  => toset([1, 2])
        toset([toset([]), [1, 2]])                                      => error
        tolist([[1], null, tolist([2])])[0]                             => tolist([1])
        coalesce(["a"], null, tolist(["b"]))                            => tolist(["a"])
        coalesce(["a"], convert(try(uuid()), list(any)))                => tolist(["a"])
        ([1, 9][*][try(uuid())])[0]                                     => unknown
        nonsensitive(false ? 1 : sensitive(null))                       => null
        true ? [{ a = 1 }, { a = "x" }] : csvdecode("b,c\n1,2")         => unknown
        true ? "a" : (tobool(null) ? [1] : [2])                         => error
        false ? { for v in ["a", "a"] : v => [v] } : { a = 1 }          => error
        false ? { a = 1, b = try(uuid()) } : tomap({ a = ["x"] })       => unknown
    "#,
    );
}

#[test]
fn unused_branches() {
    check(
        r#"
        false ? cidrsubnets("::ffff:10.0.0.0/112", 33) : true                        => true
        false ? textdecodebase64("gA==", "ISO-8859-15") : 2                          => 2
        false ? merge(uuid() == "" ? { a = "x" } : { a = "y" }, sensitive({ b = 1 })) : { c = true } => tomap({ c = "true" })
        convert(true ? null : tomap({ a = "1" }), object({ a = optional(object({})) })) => unknown
    "#,
    );
}

#[test]
fn sets_without_a_common_type() {
    check(r"setunion(setproduct(compact([]), [1]), [null]) => unknown");
}

/// Terraform drops the mark here. Keeping it can only hide more.
#[test]
fn an_unknown_result_keeps_the_marks_of_its_arguments() {
    check(r#"issensitive(true || setproduct(sensitive(["a"]), split(",", uuid())) == []) => true"#);
}
