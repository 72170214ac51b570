//! Paths, files and templates.

use std::fs;
use std::path::PathBuf;

use rlint_terraform::value::ErrorKind;
use tempfile::TempDir;

use crate::{check, check_in, evaluate_in};

/// A repository with a module, beside a file that is outside it. Gives the module's folder.
fn repository() -> (TempDir, PathBuf) {
    let top = TempDir::new().unwrap();
    let files: [(&str, &[u8]); 9] = [
        ("outside.txt", b"secret"),
        ("repo/.git/config", b"token"),
        ("repo/shared.txt", b"abc"),
        ("repo/my module/binary", b"\xff"),
        ("repo/my module/.hidden.txt", b""),
        ("repo/my module/t/list.tftpl", b"%{ for v in x ~}\n- ${upper(v)}\n%{ endfor ~}\n"),
        ("repo/my module/t/lone.tftpl", b"${x}"),
        ("repo/my module/t/self.tftpl", b"${templatefile(\"t/self.tftpl\", {})}"),
        ("repo/my module/t/deep/é.txt", b"a\r\n"),
    ];
    for (name, contents) in files {
        let path = top.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    let module = top.path().join("repo/my module");
    (top, module)
}

#[test]
fn paths_are_cleaned_as_text() {
    check(
        r#"
        [basename("a/b//"), basename("/"), basename("")]            => ["b", "/", "."]
        [dirname("a/../../b/c"), dirname("/a"), dirname("a")]       => ["../b", "/", "."]
        abspath("x/../y") == "${abspath("")}/y"                     => true
        pathexpand("a/../~")                                        => "a/../~"
        pathexpand("~bob")                                          => error
    "#,
    );
}

#[test]
fn files_in_the_repository_are_read() {
    let (_top, module) = repository();
    check_in(
        &module,
        r#"
        file("t/deep/é.txt")                                    => "a\r\n"
        file("absent/../../shared.txt")                         => "abc"
        file("binary")                                          => error
        file("t")                                               => error
        filebase64("binary")                                    => "/w=="
        filemd5("../shared.txt")                                => md5("abc")
        filesha1("../shared.txt")                               => sha1("abc")
        filesha256("../shared.txt")                             => sha256("abc")
        filesha512("../shared.txt")                             => sha512("abc")
        filebase64sha256("../shared.txt")                       => base64sha256("abc")
        filebase64sha512("../shared.txt")                       => base64sha512("abc")
        [fileexists("binary"), fileexists("no/such")]           => [true, false]
    "#,
    );
    let absent = evaluate_in(&module, r#"file("build/out.zip")"#).unwrap_err();
    assert_eq!(absent.kind, ErrorKind::MissingFile);
}

#[test]
fn globs() {
    let (_top, module) = repository();
    check_in(
        &module,
        r#"
        fileset(".", "*")                   => toset([".hidden.txt", "binary"])
        fileset(".", "**/*.txt")            => toset([".hidden.txt", "t/deep/é.txt"])
        fileset("t", "deep/**")             => toset(["deep/é.txt"])
        fileset("t/", "./l{ist,one}.*")     => toset(["list.tftpl", "lone.tftpl"])
        fileset("t", "[^l]*")               => toset(["self.tftpl"])
        length(fileset("absent", "**"))     => 0
    "#,
    );
}

#[test]
fn templates() {
    let (_top, module) = repository();
    check_in(
        &module,
        r#"
        templatefile("t/list.tftpl", { x = ["a", "b"] })            => "- A\n- B\n"
        templatefile("t/lone.tftpl", { x = [1], y = uuid() })       => [1]
        templatefile("t/lone.tftpl", { x = 1, y = sensitive(2) })   => sensitive(1)
        templatefile("t/lone.tftpl", {})                            => error
        templatefile("t/lone.tftpl", { x = null })                  => error
        templatefile("t/self.tftpl", {})                            => unknown
        templatestring(template, { x = 1 })                         => "1"
        templatestring(template, { x = [] })                        => error
    "#,
    );
}

#[test]
fn nothing_is_learnt_about_other_files() {
    let (_top, module) = repository();
    check_in(
        &module,
        r#"
        file("../../outside.txt")                               => unknown
        nonsensitive(file(abspath("../../outside.txt")))        => unknown
        filesha256("../../outside.txt")                         => unknown
        templatefile("../../outside.txt", {})                   => unknown
        fileexists("../../outside.txt")                         => unknown
        fileexists("../../absent.txt")                          => unknown
        fileset("../..", "*")                                   => unknown
        fileset(".", "../../*")                                 => unknown
        file("../.git/config")                                  => unknown
    "#,
    );
}

#[test]
fn a_large_file_is_unknown() {
    let (_top, module) = repository();
    fs::File::create(module.join("large")).unwrap().set_len(9 << 20).unwrap();
    check_in(&module, "filemd5(\"large\") => unknown\nfileexists(\"large\") => true");
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_repository_and_to_regular_files() {
    use std::os::unix::{fs::symlink, net::UnixListener};

    let (_top, module) = repository();
    for (target, name) in [
        ("../shared.txt", "in"),
        ("../../outside.txt", "out"),
        ("../../absent", "broken"),
        (".", "t/loop"),
    ] {
        symlink(target, module.join(name)).unwrap();
    }
    let _socket = UnixListener::bind(module.join("socket")).unwrap();
    check_in(
        &module,
        r#"
        file("in")              => "abc"
        file("out")             => unknown
        fileexists("broken")    => unknown
        file("socket")          => unknown
        fileset("t", "**")      => unknown
    "#,
    );
}
