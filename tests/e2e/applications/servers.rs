use std::{
    fs,
    net::{TcpListener, TcpStream},
    path::Path,
    process::{Command, Stdio},
};

use crate::support::{processes::Server, *};

/// Starts a program of the applications' Python environment, with `PORT` in its arguments replaced. Returns its URL.
fn serve(program: &str, arguments: &[&str], folder: &Path) -> (Server, String) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut command = Command::new(repository("tests/applications/.venv/bin").join(program));
    command.args(arguments.iter().map(|argument| argument.replace("PORT", &port.to_string())));
    command.current_dir(folder).env("HOME", folder).stdout(Stdio::null()).stderr(Stdio::null());
    let server = Server(command.spawn().expect("run `make applications`"));
    eventually("the server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    (server, format!("http://127.0.0.1:{port}"))
}

#[test]
fn streamlit_hears_of_every_value() {
    let folder = plain_folder();
    let (script, notes) = (repository("tests/applications/booking.py"), folder.path().join("notes.txt"));
    fs::write(&notes, "three owls").unwrap();
    let settings =
        "--server.address=127.0.0.1 --server.port=PORT --server.headless=true --browser.gatherUsageStats=false";
    let arguments =
        [&["run", script.to_str().unwrap(), "booking.json"][..], &settings.split(' ').collect::<Vec<_>>()].concat();
    let (_server, url) = serve("streamlit", &arguments, folder.path());
    let agent = Daemon::start("").agent("one");
    agent.open(&url);
    agent.ok("wait", json!({"text": "Bird 1"}));

    agent.type_in("textbox \"Name\"", "Ann");
    agent.type_in("slider \"Seats\"", "73");
    agent.type_in("slider \"Size\"", "Large");
    agent.type_in("combobox \"Town\"", "Lyon");
    agent.ok("type", json!({"ref": "combobox \"Extras\"", "options": ["Towels", "Lunch"]}));
    agent.press("Escape");
    agent.ok("upload", json!({"ref": "css=[type=file]", "paths": [notes]}));
    agent.click_on("text=I agree");
    agent.click_on("button \"Book\"");
    agent.ok("wait", json!({"text": "Booked"}));
    let booking: Value = serde_json::from_slice(&fs::read(folder.path().join("booking.json")).unwrap()).unwrap();
    assert_eq!(booking, json!(["Ann", 73, "Large", "Lyon", ["Towels", "Lunch"], "three owls"]));

    let table = agent.text_of("canvas \"Bird 0\"");
    assert!((0..60).all(|n| table.contains(&format!("Bird {n} | {n}"))), "{table}");
}

#[test]
fn jupyterlab_runs_and_saves_a_notebook_and_has_a_terminal() {
    let folder = plain_folder();
    // Without core mode and the last three settings, it would ask the internet for news, updates and extensions.
    let arguments = "--ip=127.0.0.1 --port=PORT --no-browser --allow-root --core-mode --IdentityProvider.token=made-up \
                     --LabApp.news_url=None --LabApp.extension_manager=readonly \
                     --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate";
    let (_server, url) = serve("jupyter-lab", &arguments.split_whitespace().collect::<Vec<_>>(), folder.path());
    let agent = Daemon::start("").agent("one");
    agent.open(&format!("{url}/lab?token=made-up"));
    agent.ok("wait", json!({"text": "Other"}));

    agent.click_on("css=[data-category=Notebook]");
    agent.ok("wait", json!({"text": "| Idle"}));
    let code = "def total(counts):\n    return sum([n for n in counts])\n\nprint(\"birds:\", total((40, 2)))";
    agent.type_in("main >> textbox", code);
    agent.press("Shift+Enter");
    agent.ok("wait", json!({"text": "birds: 42"}));
    agent.press("Control+S");
    agent.type_in("dialog >> textbox", "birds.ipynb");
    agent.press("Enter");
    let saved = || serde_json::from_slice::<Value>(&fs::read(folder.path().join("birds.ipynb")).ok()?).ok();
    eventually("the output is saved", || {
        saved().is_some_and(|book| book["cells"][0]["outputs"][0]["text"][0] == "birds: 42\n")
    });
    assert_eq!(saved().unwrap()["cells"][0]["source"], json!(code.split_inclusive('\n').collect::<Vec<_>>()));

    agent.click_on("menuitem \"File\"");
    agent.click_on("menuitem \"New\"");
    agent.click_on("menuitem \"Terminal\"");
    let terminal = "textbox \"Terminal input\"";
    eventually("the shell has started", || {
        agent.call("read", json!({"ref": terminal}))["total_chars"].as_u64() > Some(0)
    });
    agent.type_in(terminal, "seq 1 100 | tee counted.txt\n");
    let counted: String = (1..=100).map(|n| format!("{n}\n")).collect();
    eventually("the command has run", || agent.text_of(terminal).contains(&counted));
    assert_eq!(fs::read_to_string(folder.path().join("counted.txt")).unwrap(), counted);
}
