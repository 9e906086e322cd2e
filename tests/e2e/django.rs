//! A whole job in a real web application.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use crate::support::{processes::Server, *};

#[test]
fn an_agent_logs_in_adds_a_record_downloads_its_file_and_stays_logged_in() {
    let (home, folder, password) = (Home::new(""), plain_folder(), "made-up pa55word");
    let mut command = Command::new(python());
    command.arg(repository("tests/python/serve_library.py")).arg(password).current_dir(folder.path());
    let mut server = Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let site =
        format!("localhost:{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    home.write(".env", &format!("LIBRARY_PASSWORD={password}"));
    home.configure(&format!("secrets: {{library: {{variable: LIBRARY_PASSWORD, sites: ['{site}']}}}}"), "");
    let manuscript = folder.path().join("tides.txt");
    fs::write(&manuscript, "High water at noon").unwrap();

    let agent = home.start().agent("one");
    let page = agent.says(&["open", &format!("{site}/admin/library/book/add/"), "--profile", "library"]);
    agent.says(&["type", &ref_in(&page, "Username:"), "admin"]);
    agent.says(&["type", &ref_in(&page, "Password:"), "--secret", "library"]);
    let page = agent.says(&["click", &ref_in(&page, "Log in"), "--snapshot"]);
    let steps = json!([
        {"tool": "type", "ref": ref_in(&page, "Title:"), "text": "Tides"},
        {"tool": "type", "ref": ref_in(&page, "Genre:"), "text": "Poetry"},
        {"tool": "type", "ref": ref_in(&page, "Published:"), "text": "2031-03-09"},
        {"tool": "upload", "ref": ref_in(&page, "Manuscript:"), "paths": [manuscript]},
        {"tool": "click", "ref": ref_in(&page, "Save")},
        {"tool": "wait", "text": "was added successfully"},
    ]);
    agent.says(&["batch", &steps.to_string()]);
    assert_has(agent.says(&["read"]), "Poetry | March 9, 2031");
    agent.click("Tides");
    let downloaded = agent.click("tides.txt")["downloads"][0]["path"].take();
    assert_eq!(fs::read_to_string(downloaded.as_str().unwrap()).unwrap(), "High water at noon");

    agent.says(&["stop"]);
    agent.daemon.exit_status();
    assert_has(
        home.start().agent("two").says(&["open", &format!("{site}/admin/"), "--profile", "library"]),
        "Site administration",
    );
}
