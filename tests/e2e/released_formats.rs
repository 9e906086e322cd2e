//! What earlier releases stored and spoke. The files in `tests/fixtures/released/` must never change.

use std::{
    io::{Read, Write},
    os::unix::net::UnixStream,
};

use crate::support::*;

#[test]
fn a_version_1_profile_opens_whole() {
    let (home, site) = (Home::new(""), Site::start());
    std::fs::create_dir_all(home.path("hermesd/profiles")).unwrap();
    let profile = include_str!("../fixtures/released/profile-1.json");
    home.write("hermesd/profiles/work.json", &profile.replace("PORT", &site.port.to_string()));
    let agent = home.start().agent("one");
    agent.ok("navigate", json!({"url": site.page("/", "Hello"), "profile": "work"}));
    assert_eq!(site.requests("/")[0].header("cookie"), Some("login=ann; theme=dark"));
    assert_eq!(agent.eval("[document.cookie, localStorage.draft]"), json!(["theme=dark", "Grüße"]));
}

#[test]
fn a_version_1_checkpoint_opens_whole() {
    let (agent, site) = open("Hello");
    let home = agent.daemon.home().clone();
    drop(agent);
    let checkpoint = include_str!("../fixtures/released/checkpoint-1.json")
        .replace("SOCKET", home.socket().to_str().unwrap())
        .replace("ORIGIN", &site.url(""));
    for (folder, text) in [("sessions", checkpoint.as_str()), ("refs", r#"{"version":1,"refs":70,"dialogs":0}"#)] {
        let name = home.path("hermesd/sessions").read_dir().unwrap().next().unwrap().unwrap().file_name();
        std::fs::create_dir_all(home.path("hermesd").join(folder)).unwrap();
        std::fs::write(home.path("hermesd").join(folder).join(name), text).unwrap();
    }
    site.page("/", "<button>Go</button>");
    let agent = home.start().agent("one");
    let seen = agent.ok("snapshot", json!({}));
    assert_has(&seen["snapshot"], "e71");
    assert_has(&seen["notes"], "report.csv");
    let token = "await new Promise((done) => indexedDB.open('auth').onsuccess = ({target}) => \
        target.result.transaction('s').objectStore('s').get('token').onsuccess = ({target}) => done(String(target.result)))";
    let held = agent.eval(&format!("[document.cookie, localStorage.draft, sessionStorage.step, {token}]"));
    assert_eq!(held, json!(["login=ann", "Grüße", "2", "7"]));
    assert_has(&agent.ok("tabs", json!({"action": "switch", "tab": 1}))["snapshot"], "not been sent again");
}

#[test]
fn a_session_in_a_version_1_cloud_ledger_is_released() {
    let (home, api) = (Home::new(""), Site::start());
    api.route("/v1/sessions/left-over", [Reply::json(200, json!({}))]);
    let env = format!("BROWSERBASE_API_KEY=made-up\nBROWSERBASE_PROJECT_ID=p1\nBROWSERBASE_BASE_URL={}", api.url(""));
    home.write(".env", &env);
    std::fs::create_dir_all(home.path("hermesd/cloud")).unwrap();
    let record = include_str!("../fixtures/released/cloud-ledger-1.json");
    home.write("hermesd/cloud/record.json", &record.replace("PORT", &api.port.to_string()));
    let _daemon = home.start();
    eventually("the record is gone", || !home.path("hermesd/cloud/record.json").exists());
    assert_has(&api.requests("/v1/sessions/left-over")[0].body, "REQUEST_RELEASE");
}

/// The fixture is a greeting and a request to evaluate `6 * 7`. None of `proto`'s code is used here.
#[test]
fn wire_version_1_is_spoken() {
    let (agent, _site) = open("Hello");
    let mut stream = UnixStream::connect(agent.daemon.home().socket()).unwrap();
    stream.set_read_timeout(Some(WAIT_TIMEOUT)).unwrap();
    stream.write_all(include_bytes!("../fixtures/released/wire-1-request.bin")).unwrap();
    let mut head = [0; 16];
    stream.read_exact(&mut head).unwrap();
    assert_eq!(&head[..12], b"hermesd\0\0\0\0\x01");
    let mut frame = vec![0; u32::from_be_bytes(head[12..].try_into().unwrap()) as usize];
    stream.read_exact(&mut frame).unwrap();
    // Under 251, bincode writes a number as one byte. These are the id, the payload's length and the attachments' count.
    let [7, length, payload @ .., 0] = frame.as_slice() else { panic!("{frame:?}") };
    let result: Value = serde_json::from_slice(payload).unwrap();
    assert_eq!(
        (usize::from(*length), &result["success"], &result["result"]),
        (payload.len(), &json!(true), &json!(42))
    );
}
