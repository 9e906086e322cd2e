//! What every remote browser must do. The tests of the fleet, the cloud and the Grid call these with their own browser.
//! `origin` is the site's address as that browser knows it.

use std::fs;

use crate::support::*;

pub fn files_move_both_ways(agent: &Agent, site: &Site, origin: &str) {
    let content: Vec<u8> = (0..5_000_000u32).map(|index| (index % 251) as u8).collect();
    site.route(
        "/once",
        [
            Reply::new(200, content.clone()).header("content-disposition: attachment; filename=big.bin"),
            Reply::new(410, ""),
        ],
    );
    site.handle("/answer", |request| {
        Reply::new(200, &*request.body).header("content-disposition: attachment; filename=form.txt")
    });
    site.page(
        "/files",
        "<input type=file multiple aria-label=Field onchange='take(this.files)'>\
         <div role=button ondragover='return false' ondrop='take(event.dataTransfer.files); return false'>Zone</div>\
         <div role=button ondragover='return false' ondrop='event.dataTransfer.items[0].webkitGetAsEntry().file(file => take([file])); return false'>Entries</div>\
         <a href=/once>Once</a><form action=/answer method=post><button name=bird value=owl>Form</button></form>\
         <a id=made download=made.txt>Made</a><script>made.href = URL.createObjectURL(new Blob(['é']));\
         async function take([...files]) { for (const file of files) { const bytes = new Uint8Array(await file.arrayBuffer());\
         report([file.name, file.type, bytes.length, bytes.every((byte, index) => byte == index % 251)]) } }</script>",
    );
    agent.open(&format!("{origin}/files"));
    let folder = plain_folder();
    let [big, empty] = ["é b.png", "empty.txt"].map(|name| folder.path().join(name));
    fs::write(&big, &content).and(fs::write(&empty, "")).unwrap();
    let (upload, before) =
        (|name, paths| agent.call("upload", json!({"ref": agent.find(name), "paths": paths})), site.reports().len());
    for (name, paths, total) in
        [("Field", json!([big, empty]), 2), ("Zone", json!([big]), 3), ("Entries", json!([big]), 4)]
    {
        let result = upload(name, paths);
        assert_eq!(result["success"], true, "{result}");
        eventually("the page has read the files", || site.reports().len() == before + total);
    }
    let whole = "é b.png,image/png,5000000,true";
    assert_eq!(site.reports()[before..], [whole, "empty.txt,text/plain,0,true", whole, whole]);
    assert_has(assert_fails(&upload("Field", json!([folder.path()])), "unsupported"), "cannot be given a folder");

    for (control, name, bytes) in
        [("Once", "big.bin", &content[..]), ("Form", "form.txt", b"bird=owl"), ("Made", "made.txt", "é".as_bytes())]
    {
        let (result, path) = (agent.click(control), agent.daemon.home().path("downloads").join(name));
        assert_eq!(result["downloads"], json!([{"path": path, "bytes": bytes.len()}]), "{result}");
        assert!(fs::read(path).unwrap() == bytes, "{name} differs");
    }
    assert_eq!(agent.ok("tabs", json!({}))["tabs"].as_array().unwrap().len(), 1);
}

/// Signs in on `/account`, which keeps its login in a cookie, in local storage and in IndexedDB.
pub fn sign_in(agent: &Agent, site: &Site, origin: &str, profile: Option<&str>) {
    site.route("/enter", [Reply::redirect("/account?fresh").header("set-cookie: sid=s3; HttpOnly")]);
    site.page(
        "/account",
        "<a href=/enter>Sign in</a><p id=out></p><script>const opening = indexedDB.open('auth');\
         opening.onupgradeneeded = () => opening.result.createObjectStore('users');\
         opening.onsuccess = () => { const users = opening.result.transaction('users', 'readwrite').objectStore('users');\
         if (location.search) { users.put('Ann', 1); localStorage.token = 't1'; history.replaceState(0, '', '/account#inbox') }\
         users.get(1).onsuccess = ({target}) => out.textContent = `${target.result} has ${localStorage.token}` }</script>",
    );
    agent.ok("navigate", json!({"url": format!("{origin}/account"), "profile": profile}));
    agent.click("Sign in");
    assert_has(agent.read(), "Ann has t1");
}

/// Asserts that the session's next call finds it signed in on a new browser, and returns that call's notes.
#[track_caller]
pub fn assert_carries_on(agent: &Agent, site: &Site, origin: &str) -> Value {
    let mut seen = Value::Null;
    eventually("the session is recovered", || {
        seen = agent.call("snapshot", json!({"full": true}));
        assert!(seen["success"] == true || seen["code"] == "crashed", "{seen}");
        seen["recovered"] == true
    });
    assert_eq!(seen["url"], format!("{origin}/account#inbox"), "{seen}");
    assert_signed_in(agent, site);
    seen["notes"].take()
}

#[track_caller]
pub fn assert_signed_in(agent: &Agent, site: &Site) {
    assert_has(agent.read(), "Ann has t1");
    assert_eq!(site.requests("/account").last().unwrap().header("cookie"), Some("sid=s3"));
}

/// `configure` writes the backend's settings, with these further lines of the `browser` section.
pub fn logins_need_trust(daemon: &Daemon, backend: &str, site: &Site, origin: &str, configure: impl Fn(&str)) {
    let secrets = format!("secrets: {{shop: {{variable: SHOP_PASSWORD, sites: ['{origin}']}}}}");
    let variables = fs::read_to_string(daemon.home().path(".env")).unwrap_or_default();
    daemon.reloading(|home| home.write(".env", &format!("{variables}\nSHOP_PASSWORD=c0rrect-horse")));
    daemon.reloading(|_| configure(&secrets));
    site.page("/password", "<input type=password aria-label=Password oninput='report(this.value)'>");
    let (agent, allow) = (daemon.agent("trusting"), format!("browser.trusted_backends: [{backend}]"));
    let with_profile = json!({"url": format!("{origin}/account"), "profile": "work"});
    let type_secret = || agent.call("type", json!({"ref": "css=input", "secret": "shop"}));
    assert_has(assert_fails(&agent.call("navigate", with_profile.clone()), "blocked"), &allow);
    agent.open(&format!("{origin}/password"));
    assert_has(assert_fails(&type_secret(), "blocked"), &allow);

    daemon.reloading(|_| configure(&format!("{secrets}\ntrusted_backends: [{backend}]")));
    assert_eq!((&type_secret()["typed"], &**site.reports().last().unwrap()), (&json!("***"), "c0rrect-horse"));
    agent.says(&["close"]);
    sign_in(&agent, site, origin, Some("work"));
    agent.says(&["close"]);
    assert_eq!(agent.ok("navigate", with_profile)["backend"], backend);
    assert_signed_in(&agent, site);
    agent.says(&["close"]);
}
