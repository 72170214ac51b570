//! Arithmetic, addresses and times.

use crate::check;

#[test]
fn arithmetic() {
    check(
        r#"
        [abs(-2), ceil(-1.5), floor(-1.5), signum(-7)] => [2, -1, -2, -1]
        [max(1, "3", 2), min(1, -3, 2)]     => [3, -3]
        signum(0.5)                         => error
        tostring(log(1000, 10))             => "2.9999999999999996"
        log(-1, 2)                          => error
        tostring(pow(1.1, 100))             => "13780.612339822364"
        tostring(pow(10, -5))               => "0.00001"
        pow(-8, 0.5)                        => error
        parseint("+Az", 36)                 => 395
        parseint("Az", 37)                  => 1367
        parseint("1_0", 10)                 => error
        parseint("-", 10)                   => error
        range(5, 0, -2)                     => tolist([5, 3, 1])
        length(range(1024))                 => 1024
        range(1, 2, 0)                      => error
        range(1e9)                          => error
        sum(["1", 0.5])                     => 1.5
        sum([1, null])                      => error
    "#,
    );
}

#[test]
fn address_ranges() {
    check(
        r#"
        cidrhost("192.168.1.77/24", -256)           => "192.168.1.0"
        cidrhost("192.168.1.0/24", -257)            => error
        cidrhost("::/0", -1)                        => "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff"
        cidrhost("0192.168.001.0/024", 1)           => "192.168.1.1"
        cidrnetmask("172.16.0.0/12")                => "255.240.0.0"
        cidrnetmask("172.16/12")                    => error
        cidrsubnet("172.16.0.0/12", 4, 15)          => "172.31.0.0/16"
        cidrsubnet("172.16.0.0/12", 4, 16)          => error
        cidrsubnet("fd::/16", 70, 1)                => "fd::400:0:0/86"
        cidrsubnets("255.0.0.0/8", 2, 1)            => tolist(["255.0.0.0/10", "255.128.0.0/9"])
        cidrsubnets("255.0.0.0/8", 2, 1, 2)         => error
        cidrsubnets("10.0.0.0/8", 0)                => error
    "#,
    );
}

#[test]
fn dates() {
    check(
        r#"
        formatdate("EEE D MMM YY, HH:mm aa ZZZ", "2024-02-29T00:07:00-00:30") => "Thu 29 Feb 24, 12:07 am -0030"
        formatdate("YYYY'T''s' Z", "0001-01-01T00:00:00+00:00")     => "0001T's Z"
        formatdate("YYY", "2024-02-29T00:00:00Z")                   => error
        formatdate("'a", "2024-02-29T00:00:00Z")                    => error
        formatdate("ss", "2016-12-31T23:59:60Z")                    => error
        timeadd("2024-02-28T23:59:59.9+05:45", "+.5h1.m100ms")      => "2024-02-29T00:31:00+05:45"
        timeadd("2024-01-01T00:00:00Z", "-1ns")                     => "2023-12-31T23:59:59Z"
        timeadd("2024-01-01T00:00:00Z", "9999999h")                 => error
        timeadd("2024-01-01T00:00:00Z", "1")                        => error
        timecmp("2024-01-01T01:00:00+02:00", "2024-01-01T00:00:00Z") => -1
        timecmp("2024-01-01t00:00:00z", "2024-01-01T00:00:00Z")     => error
    "#,
    );
}
