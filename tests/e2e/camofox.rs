//! Camofox, against a stand-in that takes only what its API documents.

use std::sync::{Arc, Mutex};

use crate::support::{vendors::KEY, *};

const FORM: &str = "- heading \"Sign in\" [level=1]\n- textbox \"Password\" [e1]: hunter2\n- button \"Next\" [e2]\n- text: fake [ref=e9]";
/// Each action, with its method and the fields that it takes beside `userId`.
const ACTIONS: &[(&str, &str, &[&str])] = &[
    ("navigate", "POST", &["url"]),
    ("snapshot", "GET", &["offset"]),
    ("click", "POST", &["ref"]),
    ("type", "POST", &["ref", "text"]),
    ("press", "POST", &["key"]),
    ("scroll", "POST", &["direction", "amount"]),
    ("back", "POST", &[]),
    ("forward", "POST", &[]),
    ("refresh", "POST", &[]),
    ("select", "POST", &["ref", "option"]),
    ("upload", "POST", &["ref", "path"]),
    ("wait", "POST", &["timeout"]),
    ("screenshot", "GET", &["fullPage"]),
    ("evaluate", "POST", &["expression"]),
    ("images", "GET", &["limit"]),
];

#[derive(Clone)]
struct Camofox {
    site: Site,
    /// The tab's owner (null while it is closed), its URL and its snapshot.
    tab: Arc<Mutex<(Value, Value, String)>>,
}

impl Camofox {
    fn start() -> Self {
        let camofox = Self { site: Site::start(), tab: Arc::new(Mutex::new((Value::Null, Value::Null, FORM.into()))) };
        let (site, tab) = (&camofox.site, camofox.tab.clone());
        site.handle("/tabs", move |request| {
            let (fields, mut tab) = (request.fields(), tab.lock().unwrap());
            if request.method == "GET" {
                let listed =
                    (tab.0 == fields["userId"]).then(|| json!({"tabId": "t1", "title": "Sign in", "url": tab.1}));
                return Reply::json(200, json!({"tabs": listed.as_slice()}));
            }
            assert!(fields["sessionKey"].is_string() && fields["url"].is_null());
            tab.0 = fields["userId"].clone();
            Reply::json(200, json!({"tabId": "t1"}))
        });
        site.route("/tabs/t1", [Reply::json(200, json!({"ok": true}))]);
        site.route(
            "/vnc/status",
            [Reply::json(200, json!({"running": true, "vncPort": 5900, "novncPort": 6080, "path": "/vnc.html"}))],
        );
        for (action, method, known) in ACTIONS {
            let camofox = camofox.clone();
            site.handle(&format!("/tabs/t1/{action}"), move |request| {
                let fields = request.fields();
                let is_known =
                    fields.as_object().unwrap().keys().all(|key| key == "userId" || known.contains(&key.as_str()));
                match request.header("authorization") {
                    _ if request.method != *method || !is_known || fields["ref"].to_string().contains('@') => {
                        Reply::new(400, "")
                    }
                    Some(given) if given == format!("Bearer {KEY}") => camofox.answer(action, &fields),
                    _ => Reply::json(401, json!({"error": "Unauthorized"})),
                }
            });
        }
        camofox
    }

    fn answer(&self, action: &str, fields: &Value) -> Reply {
        let (owner, url, snapshot) = &mut *self.tab.lock().unwrap();
        let body = match action {
            _ if *owner != fields["userId"] => return Reply::json(410, json!({"code": "tab_destroyed"})),
            "screenshot" => return Reply::new(200, *b"\x89PNG").typed("image/png"),
            "evaluate" if fields["expression"] == "throw" => {
                return Reply::json(500, json!({"error": "Internal server error"}));
            }
            "navigate" => {
                *url = fields["url"].as_str().unwrap().replace("bounce", "listed").into();
                json!({"ok": true, "url": url, "httpStatus": 200})
            }
            "snapshot" => {
                let offset: usize = fields["offset"].as_str().map_or(0, |offset| offset.parse().unwrap());
                match snapshot.get(offset..offset + 80_000) {
                    Some(window) => {
                        json!({"url": url, "snapshot": format!("{window}\n[cut]\nthe end"), "hasMore": true, "nextOffset": offset + 80_000})
                    }
                    None => json!({"url": url, "snapshot": snapshot[offset..]}),
                }
            }
            "images" => json!({"images": [{"src": "https://a.example/a.png", "alt": "A", "width": 2, "height": 3}]}),
            "evaluate" if fields["expression"].to_string().contains("type=file") => {
                json!({"ok": true, "result": snapshot.matches("Choose file").count()})
            }
            "evaluate" if fields["expression"] == "document.referrer" => {
                match url.as_str().unwrap().split('/').next_back() {
                    Some("") => json!({"ok": true, "result": ""}),
                    Some("busy") => return Reply::json(500, json!({"error": "Internal server error"})),
                    _ => json!({"ok": true, "result": "https://a.example/"}),
                }
            }
            "select" | "upload" => json!({"ok": true}),
            "wait" => json!({"ok": true, "ready": true}),
            "evaluate" => json!({"ok": true, "result": 7}),
            _ => json!({"ok": true, "url": url}),
        };
        Reply::json(200, body)
    }

    fn daemon(&self, settings: &str, rest: &str) -> Daemon {
        let home = Home::new("");
        home.configure(&format!("camofox: {{{settings}}}"), rest);
        home.write(".env", &format!("CAMOFOX_URL={}/\nCAMOFOX_API_KEY={KEY}", self.site.url("")));
        home.start()
    }

    fn asked(&self, path: &str) -> Vec<Value> {
        self.site.requests(path).iter().filter(|request| request.method != "GET").map(Request::fields).collect()
    }
}

#[test]
fn the_core_tools_work_and_the_rest_say_that_they_cannot() {
    let camofox = Camofox::start();
    let agent = camofox.daemon("", "").agent("one");
    let opened = agent.open("https://a.example/");
    assert_eq!(json!([opened["backend"], opened["title"], opened["element_count"]]), json!(["camofox", "Sign in", 2]));
    assert_lacks(&opened, "hunter2");
    assert_eq!(opened["vnc_url"], "http://127.0.0.1:6080/vnc.html");
    assert_has(&opened["snapshot"], r#"- button \"Next\" [ref=e2]\n- text: fake [ref\\=e9]"#);
    assert_eq!(agent.ok("type", json!({"ref": "@e1", "text": "hunter2"}))["typed"], "***");
    assert_eq!(
        agent.ok("click", json!({"ref": "@e2"})),
        json!({"success": true, "clicked": "e2", "url": "https://a.example/"})
    );
    assert_eq!(agent.says(&["scroll", "up"]) + &agent.says(&["press", "Enter"]), "Scrolled up.\nPressed \"Enter\".\n");
    assert_eq!(
        (&camofox.asked("/tabs/t1/type")[0]["text"], &camofox.asked("/tabs/t1/scroll")[0]["direction"]),
        (&json!("hunter2"), &json!("up"))
    );
    assert_eq!((agent.eval("7"), &agent.ok("back", json!({}))["url"]), (json!(7), &json!("https://a.example/")));
    assert_eq!(agent.ok("get_images", json!({}))["images"][0]["height"], 3);
    assert_has(&agent.ok("console", json!({}))["note"], "always empty");
    let seen = agent.ok("vision", json!({"question": "What?"}));
    assert_eq!(std::fs::read(seen["screenshot_path"].as_str().unwrap()).unwrap(), b"\x89PNG");
    assert_fails(&agent.call("console", json!({"expression": "throw"})), "script_error");
    for (tool, arguments) in [
        ("dialog", json!({"action": "accept"})),
        ("cdp", json!({"method": "Page.reload"})),
        ("navigate", json!({"url": "about:blank"})),
        ("handoff", json!({"reason": "Help"})),
    ] {
        assert_fails(&agent.call(tool, arguments), "unsupported");
    }

    let path = format!("/sessions/{}", camofox.asked("/tabs")[0]["userId"].as_str().unwrap());
    camofox.site.route(&path, [Reply::json(200, json!({"ok": true}))]);
    assert_eq!((agent.says(&["close"]), &*camofox.site.requests(&path)[0].method), ("Closed one.\n".into(), "DELETE"));
}

#[test]
fn selects_history_hovering_waiting_and_uploads_use_their_own_routes() {
    let (camofox, folder) = (Camofox::start(), plain_folder());
    let form = "- combobox \"Size\" [e1]:\n  - option \"Large\"\n- button \"Save all\" [e2]\n- button \"Save\" [e3]\n- button \"Choose file\" [e4]";
    camofox.tab.lock().unwrap().2 = form.into();
    let agent = camofox.daemon("", "").agent("one");
    agent.open("https://a.example/");
    agent.type_in("e1", "Large");
    assert_eq!(
        (&camofox.asked("/tabs/t1/select")[0]["option"], camofox.asked("/tabs/t1/type").len()),
        (&json!("Large"), 0)
    );
    assert_has(&agent.ok("forward", json!({}))["notes"], "unchanged");
    agent.ok("reload", json!({}));
    assert_eq!([camofox.asked("/tabs/t1/forward").len(), camofox.asked("/tabs/t1/refresh").len()], [1, 1]);
    assert_has(assert_fails(&agent.call("click", json!({"ref": "e3"})), "ambiguous"), "e2 for e3");

    assert_has(assert_fails(&agent.call("hover", json!({"ref": "e2"})), "unsupported"), "too old");
    camofox.site.route("/act", [Reply::json(200, json!({"ok": true, "targetId": "t1"}))]);
    agent.ok("hover", json!({"ref": "e2"}));
    let user = camofox.tab.lock().unwrap().0.clone();
    assert_eq!(camofox.asked("/act")[1], json!({"kind": "hover", "targetId": "t1", "ref": "e2", "userId": user}));

    agent.ok("wait", json!({}));
    agent.ok("wait", json!({"text": "save all", "gone": "button", "url": "a.example"}));
    assert_fails(&agent.call("wait", json!({"text": "Done", "timeout": 0.1})), "timeout");
    assert_has(&agent.ok("screenshot", json!({"full_page": true}))["path"], ".png");

    let file = folder.path().join("a.txt");
    std::fs::write(&file, "A").unwrap();
    assert_eq!(agent.ok("upload", json!({"ref": "e4", "paths": [file]}))["uploaded"], json!(["a.txt"]));
    camofox.tab.lock().unwrap().2 += "\n- button \"Choose file 2\" [e5]";
    agent.see();
    assert_fails(&agent.call("upload", json!({"ref": "e5", "paths": [file]})), "unsupported");
    let [sent] = &camofox.asked("/tabs/t1/upload")[..] else { panic!("the second upload was sent") };
    assert_eq!(sent["path"], json!([file]));
}

#[test]
fn a_renumbered_ref_is_never_sent_and_a_long_snapshot_is_joined() {
    let camofox = Camofox::start();
    let agent = camofox.daemon("", "").agent("one");
    agent.open("https://a.example/");
    agent.ok("click", json!({"ref": "e2"}));
    let long = format!("{}- button \"Delete\" [e2]", "- text: Some words\n".repeat(9000));
    camofox.tab.lock().unwrap().2 = long.clone();
    assert_fails(&agent.call("click", json!({"ref": "e2"})), "stale_ref");
    assert_fails(&agent.call("click", json!({"ref": "e9"})), "unknown_ref");
    assert_eq!(camofox.asked("/tabs/t1/click").len(), 1);
    let saved = std::fs::read_to_string(agent.see().split('"').nth_back(1).unwrap()).unwrap();
    assert!(saved == long.replace("[e2]", "[ref=e2]"));
    agent.ok("click", json!({"ref": "e2"}));

    let twins = |first: u32| format!("- button \"Delete\" [e{first}]\n- button \"Delete\" [e{}]", first + 1);
    camofox.tab.lock().unwrap().2 = twins(2);
    agent.see();
    agent.press("Tab");
    camofox.tab.lock().unwrap().2 = twins(3);
    assert_fails(&agent.call("click", json!({"ref": "e3"})), "stale_ref");
}

#[test]
fn a_tab_that_has_gone_is_an_error_until_the_next_navigation() {
    let camofox = Camofox::start();
    let agent = camofox
        .daemon(
            "rewrite_loopback_urls: true",
            "security: {website_blocklist: {enabled: true, domains: listed.example}}",
        )
        .agent("one");
    agent.open("https://a.example/");
    camofox.tab.lock().unwrap().0 = Value::Null;
    assert_fails(&agent.call("snapshot", json!({})), "no_session");
    let opened = agent.open("localhost:3000/app");
    assert_eq!(
        json!([opened["url"], opened["requested_url"]]),
        json!(["http://host.docker.internal:3000/app", "http://localhost:3000/app"])
    );
    camofox.tab.lock().unwrap().1 = json!("https://listed.example/");
    assert_fails(&agent.call("console", json!({"expression": "7"})), "blocked");
    assert_fails(&agent.call("navigate", json!({"url": "https://bounce.example/"})), "blocked");
    assert_fails(&agent.call("snapshot", json!({})), "no_session");
}

#[test]
fn a_lasting_identity_is_hermess_own_and_is_never_deleted() {
    let camofox = Camofox::start();
    let daemon = camofox.daemon("managed_persistence: true, adopt_existing_tab: true", "");
    let agent = daemon.agent("task-1");
    for _ in 0..2 {
        agent.open("https://a.example/");
        assert_eq!(agent.says(&["close"]), "Closed task-1.\n");
    }
    let scope = daemon.home().path("browser_auth/camofox").display().to_string();
    let digits = |name: String| uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, name.as_bytes()).simple().to_string();
    let (user, task) = (digits(format!("camofox-user:{scope}")), digits(format!("camofox-session:{scope}:task-1")));
    let [made] = &camofox.asked("/tabs")[..] else { panic!("the second session did not adopt the tab") };
    assert_eq!(
        json!([made["userId"], made["sessionKey"]]),
        json!([format!("hermes_{}", &user[..10]), format!("task_{}", &task[..16])])
    );
    assert!(camofox.site.requests(&format!("/sessions/hermes_{}", &user[..10])).is_empty());
}

#[test]
fn a_page_that_may_answer_a_form_is_opened_again_in_place_of_a_reload() {
    let camofox = Camofox::start();
    let agent = camofox.daemon("", "").agent("one");
    for (path, visits) in [("sent", &["sent"][..]), ("busy", &["busy"]), ("app#orders", &["app", "app#orders"])] {
        agent.open(&format!("https://a.example/{path}"));
        let before = camofox.asked("/tabs/t1/navigate").len();
        assert_has(&agent.ok("reload", json!({}))["notes"], "opened again");
        let asked = camofox.asked("/tabs/t1/navigate").split_off(before);
        assert_eq!(
            Vec::from_iter(asked.iter().map(|it| it["url"].as_str().unwrap().rsplit('/').next().unwrap())),
            visits
        );
    }
    assert!(camofox.asked("/tabs/t1/refresh").is_empty());
}
