//! Uploads and downloads.

use std::{fs, os::unix::fs::PermissionsExt, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::support::*;

const READS_FILES: &str = "<script>async function take(input) { const files = [...input.files]; input.value = ''; \
    for (const file of files) await fetch('/report', {method: 'POST', body: `${file.name} ${await file.text()}`}) }</script>";

fn attachment(name: &str, body: &str) -> Reply {
    Reply::new(200, body).header(&format!("content-disposition: attachment; filename=\"{name}\""))
}

#[track_caller]
fn downloaded(result: &Value) -> (String, String) {
    let path = std::path::Path::new(result["downloads"][0]["path"].as_str().unwrap_or_else(|| panic!("{result}")));
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    assert_eq!(
        (&result["downloads"][0]["bytes"], path.metadata().unwrap().permissions().mode() & 0o777),
        (&json!(path.metadata().unwrap().len()), 0o600)
    );
    (path.file_name().unwrap().to_str().unwrap().into(), text)
}

#[test]
fn files_reach_a_field_a_button_that_makes_one_and_another_sites_frame() {
    let (agent, site) = open("Hello");
    site.page("/in", &format!("{READS_FILES}<input type=file aria-label=Framed onchange='take(this)'>"));
    let page = format!(
        "{READS_FILES}<input type=file multiple aria-label=Field onchange='take(this)'><button>Idle</button><iframe src=OTHER/in></iframe>\
         <button onclick='const i = document.createElement(`input`); i.type = `file`; i.onchange = () => take(i); setTimeout(() => i.click(), 50)'>Attach</button>"
    );
    agent.open(&site.page("/", &page));
    let folder = plain_folder();
    let [one, two] = ["a b.txt", "é.txt"].map(|name| folder.path().join(name));
    fs::write(&one, "1").and(fs::write(&two, "2")).unwrap();
    let upload = |name, paths: Value| agent.call("upload", json!({"ref": agent.find(name), "paths": paths}));
    for (name, paths, total) in
        [("Field", json!([one, two]), 2), ("Attach", json!([two]), 3), ("Framed", json!([one]), 4)]
    {
        assert_eq!(upload(name, paths)["success"], true, "{name}");
        eventually(name, || site.reports().len() == total);
    }
    assert_eq!(site.reports(), ["a b.txt 1", "é.txt 2", "é.txt 2", "a b.txt 1"]);
    agent.eval("document.querySelector('input').accept = 'image/*, .pdf'");
    let notes = upload("Field", json!([one]))["notes"].take();
    assert_has(&notes, "asks for \\\"image/*, .pdf");
    assert_has(&notes, "emptied the field");
    assert_fails(&upload("Attach", json!([one, two])), "invalid_value");
    assert_has(assert_fails(&upload("Idle", json!([one])), "rejected"), "was clicked, but asked for no file");

    let mut command = agent.daemon.home().command("hermesctl");
    let output = command
        .current_dir(folder.path())
        .args(["--session", "one", "upload", &agent.find("Field"), "é.txt"])
        .output()
        .unwrap();
    assert!(output.stdout.starts_with("Gave \"é.txt\" to @e".as_bytes()), "{output:?}");
}

#[test]
fn hidden_files_and_the_home_are_refused_unless_allowed() {
    let (agent, _site) = open("<input type=file aria-label=Field>");
    let (folder, home) = (plain_folder(), agent.daemon.home());
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at(".ssh")).and(fs::write(at(".ssh/id"), "")).and(fs::write(at("plain"), "")).unwrap();
    std::os::unix::fs::symlink(at(".ssh/id"), at("innocent")).unwrap();
    let upload = |path: std::path::PathBuf| agent.call("upload", json!({"ref": "e1", "paths": [path]}));
    for path in [at(".ssh/id"), at(".ssh/none"), at("innocent"), home.path("config.yaml"), "/proc/self/environ".into()]
    {
        assert_has(assert_fails(&upload(path), "blocked"), "browser.upload_allow");
    }
    assert_fails(&upload(at("none")), "not_found");
    assert_fails(&upload(at("")), "blocked");
    assert_fails(&upload("plain".into()), "invalid_arguments");
    assert_eq!(agent.eval("document.querySelector('input').files.length"), 0);
    agent.daemon.reloading(|home| {
        home.configure(&format!("upload_allow: [{}]", at(".ssh").display()), "terminal: {backend: docker}")
    });
    assert_has(assert_fails(&upload(at("plain")), "blocked"), "sandbox");
    agent.daemon.reloading(|home| home.configure(&format!("upload_allow: [{}]", at(".ssh").display()), ""));
    assert_eq!(upload(at("innocent"))["uploaded"], json!(["id"]));
}

#[test]
fn the_action_that_starts_a_download_returns_it() {
    let (first, site) = open("Hello");
    let agent = first.daemon.agent("two");
    agent.open(&site.page(
        "/",
        "<a href=/file>Link</a><a href=/file target=_blank>Tab</a><a href=/slow?700&late download=late.txt>Slow</a>\
         <form method=post action=/evil><button>Form</button></form><a href=/missing download>Broken</a>\
         <button onclick='const a = document.createElement(`a`); a.href = window.URL.createObjectURL(new Blob([`made`])); a.download = `.bashrc`; a.click()'>Blob</button>",
    ));
    site.route("/file", [attachment("report.csv", "a,b")]);
    site.route("/evil", [attachment("../../-rf $(x).sh", "x")]);
    for (name, file, text) in [
        ("Link", "report.csv", "a,b"),
        ("Tab", "report-2.csv", "a,b"),
        ("Slow", "late.txt", "late"),
        ("Form", "rf___x_.sh", "x"),
    ] {
        assert_eq!(downloaded(&agent.click(name)), (file.into(), text.into()), "{name}");
    }
    let (name, text) = downloaded(&agent.click("Blob"));
    assert!(name.starts_with("bashrc") && text == "made");
    assert_has(assert_fails(&agent.try_click("Broken"), "fetch_failed"), "was not saved");
    assert_eq!(agent.ok("snapshot", json!({}))["url"], site.url("/"));
    assert_eq!(first.ok("snapshot", json!({}))["downloads"], Value::Null);
    assert_eq!(agent.daemon.home().path("downloads").read_dir().unwrap().count(), 5);
}

#[test]
fn opening_an_attachment_or_a_pdf_downloads_it_and_the_pdf_can_be_read() {
    let (agent, site) = open("<h1>Tide tables</h1>");
    let pdf = BASE64_STANDARD.decode(agent.cdp("Page.printToPDF", json!({}))["data"].as_str().unwrap()).unwrap();
    agent.open(&site.page("/", "<h1>Another page</h1>"));
    let opened = agent.open(&site.route("/file", [attachment("a.txt", "x")]));
    assert_eq!((downloaded(&opened).0.as_str(), &opened["url"]), ("a.txt", &json!(site.url("/"))));
    let opened = agent.ok("tabs", json!({"action": "open", "url": site.url("/file")}));
    assert_eq!((downloaded(&opened).0.as_str(), opened["tabs"].as_array().unwrap().len()), ("a-2.txt", 1));
    let opened = agent.open(&site.route("/tides", [Reply::new(200, pdf).typed("application/pdf")]));
    assert_eq!(downloaded(&opened).0, "tides.pdf");
    assert_has(agent.says(&["read"]), "Tide tables");
    agent.open(&site.url("/"));
    assert_has(agent.says(&["read"]), "Another page");
}

#[test]
fn a_download_over_the_limit_is_stopped_and_leaves_nothing() {
    let (agent, site) = open("<a href=/endless>Endless</a>");
    agent.daemon.reloading(|home| home.configure("", "limits: {download_bytes: 100000}"));
    site.route("/endless", [attachment("endless", "").endless(vec![0; 20_000], Duration::from_millis(5))]);
    assert_has(assert_fails(&agent.try_click("Endless"), "too_large"), "limits.download_bytes");
    let large = site.route("/large", [attachment("large", &"x".repeat(100_001))]);
    assert_fails(&agent.call("navigate", json!({"url": large})), "too_large");
    let profile = agent.daemon.home().path("hermesd/browsers").read_dir().unwrap().next().unwrap().unwrap().path();
    eventually("no part is left", || profile.join("downloads").read_dir().unwrap().count() == 0);
    assert!(!agent.daemon.home().path("downloads").exists());
}

#[test]
fn a_slow_download_is_said_to_be_running_and_can_be_waited_for() {
    let (agent, site) = open("<a href=/trickle>Trickle</a>");
    agent.daemon.reloading(|home| home.configure("command_timeout: 2", ""));
    site.route(
        "/trickle",
        [attachment("big.bin", &"x".repeat(2000))
            .header("content-length: 2040")
            .endless("y", Duration::from_millis(100))],
    );
    assert_has(&agent.click("Trickle")["notes"], "Still downloading: \\\"big.bin\\\"");
    assert_eq!(downloaded(&agent.ok("wait", json!({}))).1.len(), 2040);
}

#[test]
fn a_bare_wait_needs_a_download_to_begin_and_to_succeed() {
    let (agent, site) = open("Hello");
    site.route("/file", [attachment("late.txt", "late")]);
    assert_has(assert_fails(&agent.call("wait", json!({"timeout": 0.2})), "timeout"), "no new download");
    let fetch_later = |path: &str| {
        agent.eval(&format!("setTimeout(() => Object.assign(document.createElement('a'), {{href: '{path}', download: ''}}).click(), 700)"));
        agent.call("wait", json!({}))
    };
    assert_eq!(downloaded(&fetch_later("/file")).1, "late");
    assert_fails(&fetch_later("/missing"), "fetch_failed");
}

#[test]
fn files_reach_a_drop_zone_a_picker_and_a_folder_field() {
    let (agent, site) = open(
        "<div id=zone ondrop='event.preventDefault(); event.dataTransfer.files[0].text().then(report)'>Drop here</div><p>Elsewhere</p>\
         <button onclick='showOpenFilePicker().then(async ([handle]) => report(await (await handle.getFile()).text()))'>Open</button>\
         <input type=file webkitdirectory aria-label=Folder onchange='report([...files].map(file => file.webkitRelativePath).sort())'>\
         <script>ondragover = ondrop = (event) => event.preventDefault()</script>",
    );
    let folder = plain_folder();
    let (whole, file) = (folder.path().join("site"), folder.path().join("site/css/a.css"));
    fs::create_dir_all(whole.join("css")).and(fs::write(&file, "p{}")).and(fs::write(whole.join("b"), "")).unwrap();
    let upload = |target: &str, path: &std::path::Path| agent.call("upload", json!({"ref": target, "paths": [path]}));
    for (target, path) in [("css=#zone", &file), ("text=Open", &file), ("button \"Folder\"", &whole)] {
        assert_eq!(upload(target, path)["success"], true, "{target}");
    }
    assert_has(assert_fails(&upload("text=Elsewhere", &file), "rejected"), "took none that was dropped");
    assert_has(assert_fails(&upload("button \"Folder\"", &file), "invalid_value"), "one folder");
    fs::write(whole.join("css/.env"), "KEY=1").unwrap();
    assert_has(assert_fails(&upload("button \"Folder\"", &whole), "blocked"), "css/.env");
    assert_eq!(site.reports(), ["p{}", "p{}", "site/b,site/css/a.css"]);
}

#[test]
fn an_embedded_pdf_is_announced_and_read() {
    let (agent, site) = open("<h1>Tide tables</h1>");
    let pdf = BASE64_STANDARD.decode(agent.cdp("Page.printToPDF", json!({}))["data"].as_str().unwrap()).unwrap();
    for path in ["/tides.pdf", "/view"] {
        site.route(path, [Reply::new(200, pdf.clone()).typed("application/pdf")]);
    }
    for embedding in [
        "<embed src=/tides.pdf>",
        "<object type=application/pdf data=/view></object>",
        "<iframe src=/tides.pdf></iframe>",
        "<iframe src=/view></iframe>",
    ] {
        assert_has(&agent.open(&site.page("/", &format!("<h1>Harbour</h1>{embedding}")))["snapshot"], "[PDF");
        assert_has(agent.says(&["read"]), "Harbour\n\nTide tables");
        assert_has(agent.text_of("iframe"), "Tide tables");
    }
}

#[test]
fn a_growing_download_keeps_its_session_open_and_a_lost_one_is_reported() {
    let (agent, site) = open_with("command_timeout: 2", "<a href=/growing>Growing</a><a href=/stalled>Stalled</a>");
    let file = |name, length: usize, pause| {
        let reply = attachment(name, &"x".repeat(2000)).header(&format!("content-length: {length}"));
        [reply.endless("y", Duration::from_millis(pause))]
    };
    site.route("/growing", file("growing.bin", 2060, 100));
    site.route("/stalled", file("stalled.bin", 9000, 600_000));
    agent.click("Stalled");
    agent.daemon.kill_browser(agent.browser());
    assert_has(&agent.ok("snapshot", json!({}))["notes"], "the unfinished download \\\"stalled.bin");

    agent.click("Stalled");
    agent.click("Growing");
    agent.daemon.reloading(|home| home.configure("inactivity_timeout: 2\nreap_interval: 0.05", ""));
    eventually("the session is closed", || agent.daemon.sessions().is_empty());
    assert!(agent.daemon.home().path("downloads/growing.bin").exists());
    assert_has(assert_fails(&agent.call("snapshot", json!({})), "no_session"), "\"stalled.bin\" was lost");
}

#[test]
fn rendering_a_page_for_extraction_leaves_other_sessions_their_downloads() {
    let (agent, site) = open("<a href=/file>Link</a>");
    agent.daemon.reloading(|home| home.configure("", "security: {allow_private_urls: true}"));
    site.route("/file", [attachment("report.csv", "a,b")]);
    let shell = site.page("/app", "<div id=app></div><script src=/app.js></script>");
    site.route("/app.js", [Reply::new(200, "app.innerHTML = '<h1>Tides</h1><p>High water is at noon.'")]);
    // A context that is made later would hide the fault, so we wait for the spare one.
    eventually("there is a spare", || processes::renderers(agent.daemon.home().root()).len() >= 2);
    assert_has(agent.daemon.extract(&shell), "High water");
    assert_eq!(downloaded(&agent.click("Link")).1, "a,b");
}
