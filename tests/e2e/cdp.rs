use crate::support::*;

#[test]
fn targets_cookies_and_frames_can_be_reached() {
    let (agent, site) =
        open("<script>document.cookie = 'a=1'</script><iframe src=/in></iframe><iframe src=OTHER/in></iframe>");
    assert_eq!(agent.cdp("Network.getAllCookies", json!({}))["cookies"][0]["name"], "a");
    let targets = agent.cdp("Target.getTargets", json!({}))["targetInfos"].take();
    let tab = &targets.as_array().unwrap().iter().find(|target| target["type"] == "page").unwrap()["targetId"];
    let evaluate = |key: &str, id: &Value| {
        agent.call("cdp", json!({"method": "Runtime.evaluate", "params": {"expression": "location.host", "returnByValue": true}, key: id}))
    };
    let in_tab = evaluate("target_id", tab);
    assert_eq!(
        (&in_tab["result"]["result"]["value"], &in_tab["target_id"]),
        (&json!(format!("127.0.0.1:{}", site.port)), tab)
    );

    let frames = &agent.ok("snapshot", json!({}))["frame_tree"]["children"];
    let in_frame = evaluate("frame_id", &frames[1]["frame_id"]);
    assert_eq!(in_frame["result"]["result"]["value"], format!("localhost:{}", site.port));
    assert_eq!(in_frame["session_id"], frames[1]["session_id"]);
    assert_has(assert_fails(&evaluate("frame_id", &frames[0]["frame_id"]), "unknown_target"), "parent");
}

#[test]
fn a_refused_or_slow_command_is_a_failure_that_names_the_method() {
    let (agent, _site) = open("Hello");
    let refused = agent.call("cdp", json!({"method": "DOM.focus"}));
    assert_fails(&refused, "cdp_error");
    assert!(refused["method"] == "DOM.focus" && refused["cdp_docs"].is_string());
    let params = json!({"expression": "new Promise(() => {})", "awaitPromise": true});
    assert_fails(&agent.call("cdp", json!({"method": "Runtime.evaluate", "params": params, "timeout": 0})), "timeout");
}

#[test]
fn a_raw_command_can_answer_a_dialog() {
    let (agent, site) = open("<script>report(confirm('Well?'))</script>");
    agent.cdp("Page.handleJavaScriptDialog", json!({"accept": true}));
    site.wait_for("/report");
    assert_eq!(agent.ok("snapshot", json!({}))["recent_dialogs"][0]["closed_by"], "remote");
}

#[test]
fn nothing_reaches_past_the_session() {
    let (other, site) = open("<script>document.cookie = 'theirs=1'</script>");
    let theirs = other.cdp("Target.getTargetInfo", json!({}))["targetInfo"].take();
    let agent = other.daemon.agent("two");
    agent.open(&site.page("/two", "Hello"));
    assert_eq!(agent.cdp("Storage.getCookies", json!({}))["cookies"], json!([]));
    for (arguments, code) in [
        (json!({"method": "Runtime.evaluate", "target_id": theirs["targetId"]}), "unknown_target"),
        (json!({"method": "Target.closeTarget", "params": {"targetId": theirs["targetId"]}}), "unknown_target"),
        (
            json!({"method": "Storage.getCookies", "params": {"browserContextId": theirs["browserContextId"]}}),
            "unknown_target",
        ),
        (json!({"method": "Target.attachToTarget", "params": {"targetId": theirs["targetId"]}}), "blocked"),
        (json!({"method": "Runtime.evaluate", "frame_id": theirs["targetId"]}), "unknown_target"),
        (json!({"method": "Target.getTargetInfo", "params": {"targetId": theirs["targetId"]}}), "unknown_target"),
        (
            json!({"method": "Page.navigate", "params": {"url": "about:blank", "frameId": theirs["targetId"]}}),
            "cdp_error",
        ),
        (json!({"method": "Target.createTarget", "params": {"url": "about:blank", "hidden": true}}), "blocked"),
        (json!({"method": "Page.navigate", "params": {"url": "view-source:file:///etc/hostname"}}), "blocked"),
        (json!({"method": "Page.navigate", "params": {"url": "file:///etc/hostname"}}), "blocked"),
        (json!({"method": "Target.createTarget", "params": {"url": "chrome://version"}}), "blocked"),
    ] {
        assert_fails(&agent.call("cdp", arguments), code);
    }
    for method in [
        "Browser.close",
        "Browser.crash",
        "Browser.crashGpuProcess",
        "Browser.setDownloadBehavior",
        "DOM.setFileInputFiles",
        "Emulation.addScreen",
        "Network.loadNetworkResource",
        "Page.crash",
        "Page.madeUpInALaterChromium",
        "SystemInfo.getProcessInfo",
        "Target.attachToBrowserTarget",
        "Target.createBrowserContext",
        "Target.exposeDevToolsProtocol",
        "Target.getBrowserContexts",
        "Tracing.start",
    ] {
        assert_fails(&agent.call("cdp", json!({"method": method})), "blocked");
    }
    assert_eq!(agent.cdp("Target.getTargets", json!({}))["targetInfos"].as_array().unwrap().len(), 1);
    other.eval("localStorage.theirs = 1");
    agent.cdp("Storage.clearCookies", json!({}));
    agent.cdp("Network.clearBrowserCookies", json!({}));
    agent.cdp("Storage.clearDataForOrigin", json!({"origin": site.url(""), "storageTypes": "all"}));
    agent.cdp("Browser.grantPermissions", json!({"permissions": ["geolocation"]}));
    let permission = "(await navigator.permissions.query({name: 'geolocation'})).state";
    assert_eq!((agent.eval(permission), other.eval(permission)), (json!("granted"), json!("prompt")));
    assert_eq!(other.eval("[document.cookie, localStorage.theirs]"), json!(["theirs=1", "1"]));
}

#[test]
fn the_shared_clipboard_cannot_be_read() {
    let (agent, _site) = open("<input autofocus>");
    for (method, params) in [
        ("Input.dispatchKeyEvent", json!({"type": "keyDown", "commands": ["PasteAndMatchStyle"]})),
        ("Input.dispatchKeyEvent", json!({"type": "keyDown", "modifiers": 2, "windowsVirtualKeyCode": 86})),
        ("Input.dispatchKeyEvent", json!({"type": "keyDown", "modifiers": 8, "key": "Insert"})),
        ("Input.dispatchMouseEvent", json!({"type": "mouseReleased", "x": 9, "y": 9, "button": "middle"})),
        ("Browser.grantPermissions", json!({"permissions": ["clipboardReadWrite"]})),
        ("Browser.setPermission", json!({"permission": {"name": "clipboard-read"}, "setting": "granted"})),
    ] {
        assert_has(
            assert_fails(&agent.call("cdp", json!({"method": method, "params": params})), "blocked"),
            "clipboard",
        );
    }
    agent.cdp("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": "v", "text": "v"}));
    assert_eq!(agent.eval("document.activeElement.value"), "v");
    assert_fails(&agent.call("console", json!({"expression": "navigator.clipboard.readText()"})), "script_error");
}

#[test]
fn opening_or_activating_a_tab_moves_the_session() {
    let (agent, site) = open("Hello");
    let first = agent.cdp("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
    agent.cdp("Target.createTarget", json!({"url": site.page("/second", "Second")}));
    assert_eq!(agent.ok("snapshot", json!({}))["url"], site.url("/second"));
    agent.cdp("Target.activateTarget", json!({"targetId": first}));
    assert_eq!(agent.ok("snapshot", json!({}))["url"], site.url("/"));
}

#[test]
fn snapshots_outlive_the_disabling_of_a_domain() {
    let (agent, _site) = open("<button>Still here</button>");
    agent.cdp("DOM.disable", json!({}));
    assert_has(agent.see(), "Still here");
}
