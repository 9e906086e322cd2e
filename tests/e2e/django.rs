//! A whole job in a real web application, by each way to reach the tools.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use crate::history;
use crate::support::{
    mcp::{HttpServer, Revision, text},
    processes::Server,
    *,
};

const PASSWORD: &str = "made-up pa55word";

/// Django's admin, with a model for books.
pub struct Library {
    pub site: String,
    folder: tempfile::TempDir,
    _server: Server,
}

impl Library {
    pub fn start() -> Self {
        let (folder, mut command) = (plain_folder(), Command::new(python()));
        command.arg(repository("tests/python/serve_library.py")).arg(PASSWORD).current_dir(folder.path());
        let mut server = Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { site: format!("localhost:{port}"), folder, _server: server }
    }

    /// Stores the password as a secret. `rest` is the rest of `config.yaml`.
    pub fn configure(&self, home: &Home, rest: &str) {
        home.write(".env", &format!("LIBRARY_PASSWORD={PASSWORD}"));
        home.configure(
            &format!("secrets: {{library: {{variable: LIBRARY_PASSWORD, sites: ['{}']}}}}", self.site),
            rest,
        );
    }

    /// Logs in, adds a record and downloads its file. `call` returns a tool's snapshot, or else its whole result.
    pub fn do_the_job(&self, home: &Home, mut call: impl FnMut(&str, Value) -> String) {
        let manuscript = self.folder.path().join("tides.txt");
        fs::write(&manuscript, "High water at noon").unwrap();
        let page =
            call("navigate", json!({"url": format!("{}/admin/library/book/add/", self.site), "profile": "library"}));
        call("type", json!({"ref": ref_in(&page, "Username:"), "text": "admin"}));
        call("type", json!({"ref": ref_in(&page, "Password:"), "secret": "library"}));
        let page = call("click", json!({"ref": ref_in(&page, "Log in"), "snapshot": true}));
        let steps = json!([
            {"tool": "type", "ref": ref_in(&page, "Title:"), "text": "Tides"},
            {"tool": "type", "ref": ref_in(&page, "Genre:"), "text": "Poetry"},
            {"tool": "type", "ref": ref_in(&page, "Published:"), "text": "2031-03-09"},
            {"tool": "upload", "ref": ref_in(&page, "Manuscript:"), "paths": [manuscript]},
            {"tool": "click", "ref": ref_in(&page, "Save")},
            {"tool": "wait", "text": "was added successfully"},
        ]);
        call("batch", json!({"steps": steps}));
        assert_has(call("read", json!({})), "Poetry | March 9, 2031");
        let list = call("snapshot", json!({}));
        let page =
            call("click", json!({"ref": ref_in(list.split_once("Select all").unwrap().1, "Tides"), "snapshot": true}));
        let downloaded = home.path("downloads/tides.txt");
        assert_has(call("click", json!({"ref": ref_in(&page, "tides.txt")})), downloaded.to_str().unwrap());
        assert_eq!(fs::read_to_string(downloaded).unwrap(), "High water at noon");
    }
}

/// What `do_the_job` wants of a JSON result.
pub fn shown(result: Value) -> String {
    assert_eq!(result["success"], true, "{result}");
    result["snapshot"].as_str().map_or_else(|| result.to_string(), String::from)
}

#[test]
fn an_agent_logs_in_adds_a_record_downloads_its_file_and_stays_logged_in() {
    let (home, library) = (Home::new(""), Library::start());
    library.configure(&home, "");
    let agent = home.start().agent("one");
    library.do_the_job(&home, |tool, arguments| shown(agent.call(tool, arguments)));

    agent.says(&["stop"]);
    agent.daemon.exit_status();
    assert_has(
        home.start().agent("two").says(&["open", &format!("{}/admin/", library.site), "--profile", "library"]),
        "Site administration",
    );
}

#[test]
fn the_job_is_done_over_mcp_on_http() {
    for revision in Revision::BOTH {
        let (home, library) = (Home::new(""), Library::start());
        library.configure(&home, "");
        let (_daemon, server) = (home.start(), HttpServer::start(&home));
        let client = server.client(revision);
        library.do_the_job(&home, |tool, arguments| {
            let result = client.call(&format!("browser_{tool}"), arguments);
            assert_eq!(result.is_error, Some(false), "{result:?}");
            text(&result)
        });
    }
}

#[test]
fn a_recorded_script_adds_another_record_after_a_restart() {
    let (home, library) = (Home::new(""), Library::start());
    library.configure(&home, "");
    let agent = home.start().agent("one");
    library.do_the_job(&home, |tool, arguments| shown(agent.call(tool, arguments)));
    let script = history::record(&agent);
    agent.says(&["close"]);
    agent.says(&["profile", "remove", "library"]);
    agent.says(&["stop"]);
    agent.daemon.exit_status();

    // Django would rename a second file of this name, which the last step looks for.
    fs::remove_file(library.folder.path().join("media/tides.txt")).unwrap();
    let (daemon, done) = (home.start(), history::replay(&home, json!({"title": "Currents", "genre": "Novel"})));
    assert_eq!(done["success"], true, "{done}\n{script}");
    assert_has(&done["downloads"][0]["path"], "tides-2.txt");
    let agent = daemon.agent("replay");
    assert_has(agent.see(), ": Currents");
    let list =
        format!("await tools.open('{}/admin/library/book/'); return tools.rows('css=#result_list')", library.site);
    let rows = agent.ok("script", json!({"code": list}))["result"].take();
    assert_eq!(json!([rows[0]["Title"], rows[0]["Genre"], rows[1]["Title"]]), json!(["Currents", "Novel", "Tides"]));
}
