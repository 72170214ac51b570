use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;

use serde_json::json;

use crate::editor::Editor;

const CONFIG: &str = "plugin \"terraform\" { enabled = false }\n\
                      plugin \"aws\" {\n  enabled = true\n  deep_check = true\n}\n";
const INSTANCE: &str = "resource \"aws_instance\" \"a\" {\n  subnet_id = \"subnet-1\"\n  instance_type = \"t2.huge\"\n}\n";

#[test]
fn the_server_asks_no_cloud_where_the_command_line_does() {
    let cloud = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", cloud.local_addr().unwrap());
    let (sender, calls) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in cloud.incoming().flatten() {
            let request_line = BufReader::new(&stream).lines().next();
            sender.send(request_line).ok();
            stream.write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n").ok();
        }
    });
    let variables = [
        ("AWS_ENDPOINT_URL", &*url),
        ("ALL_PROXY", &url),
        ("NO_PROXY", "127.0.0.1"),
        ("AWS_ACCESS_KEY_ID", "AKIATEST"),
        ("AWS_SECRET_ACCESS_KEY", "secret"),
        ("AWS_REGION", "eu-west-1"),
        ("RLINT_DEEP_CHECK", "1"),
    ];
    let files = [(".tflint.hcl", CONFIG), ("main.tf", INSTANCE)];
    let mut editor = Editor::launch_with(&files, &[], &variables);
    editor.initialize(json!({}));
    editor.open("main.tf");
    assert_eq!(editor.problems(), ["main.tf:2 aws_instance_invalid_type"]);
    editor.report_change_on_disk(".tflint.hcl");
    assert_eq!(editor.problems(), ["main.tf:2 aws_instance_invalid_type"]);
    assert_eq!(calls.try_iter().count(), 0);

    editor.command().envs(variables).output().unwrap();
    assert_ne!(calls.try_iter().count(), 0);
}
