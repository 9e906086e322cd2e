//! Sessions on a real Selenium Grid. `make grid` installs it.

use std::sync::Arc;

use crate::{
    live_view::signing_in,
    pipelining, remote,
    support::{browsers::send_the_form, grid::*, processes::Signal, *},
};

/// `settings` are further lines of the `browser` section.
fn home_for(grid: &Grid, settings: &str) -> Arc<Home> {
    Home::new(&format!("grid_url: {}\n{settings}", grid.url()))
}

fn records(home: &Home) -> usize {
    home.path("hermesd/cloud").read_dir().unwrap().count()
}

#[test]
fn a_session_takes_a_slot_with_the_users_login_and_capabilities_and_gives_it_back() {
    let (grid, site) = (Grid::start(2), Site::start());
    let home = Home::new("grid_capabilities: {'goog:chromeOptions': {args: [--user-agent=OnGrid]}, 'team:name': owls}");
    home.write(".env", &format!("SELENIUM_REMOTE_URL={}/wd/hub", grid.url()));
    let daemon = home.start();
    let agent = daemon.agent("one");
    site.form();
    assert_eq!(agent.open(&site.url("/form"))["backend"], "grid");
    send_the_form(&agent, &site);
    assert_eq!(site.requests("/form")[0].header("user-agent"), Some("OnGrid"));
    assert_eq!((&grid.sessions()[0].1["capabilities"]["team:name"], daemon.browsers()), (&json!("owls"), vec![]));

    let address = format!("http://127.0.0.1:{}", grid.port);
    assert_eq!(daemon.status()["grid"], json!({"address": address, "nodes": 2, "slots": 4, "free_slots": 3}));
    let said = [["status"], ["doctor"]].map(|words| String::from_utf8(home.ctl(&words).stdout).unwrap());
    said.iter().for_each(|text| assert_has(text, &format!("{address}, nodes: 2, free slots: 3 of 4")));
    assert_lacks(said.concat() + &agent.says(&["browser", "status"]) + &daemon.log(), "up-grid-word");
    agent.says(&["close"]);
    eventually("the slot is free", || grid.sessions().is_empty() && records(&home) == 0);

    daemon.reloading(|home| home.configure("grid_capabilities: {browserName: firefox}\ngrid_timeout: 3", ""));
    assert_has(&agent.call("navigate", json!({"url": site.url("/form")}))["error"], "browser.grid_capabilities");
    daemon.reloading(|home| home.configure(&format!("grid_url: http://ann:wrong@127.0.0.1:{}", grid.port), ""));
    assert_has(&daemon.agent("two").call("navigate", json!({"url": site.url("/form")}))["error"], "name and password");
    assert_has(&daemon.status()["grid"]["problem"], "name and password");
}

#[test]
fn hard_pages_work_as_they_do_locally() {
    let grid = Grid::start(1);
    for settings in ["", pipelining::setting()] {
        use_hard_pages(&home_for(&grid, settings).start().agent("one"));
    }
}

fn use_hard_pages(agent: &Agent) {
    let site = Site::start();
    site.page("/frame", "<button onclick=report('framed')>Framed</button>");
    site.page("/popup", "<button onclick=report('popup');window.close()>Done</button>");
    agent.open(&site.page(
        "/",
        "<input aria-label=Name onkeyup='keys++'><input type=date aria-label=Day><input readonly aria-label=Fixed>\
         <select aria-label=Bird><option>Owl<option>Jay</select><div contenteditable aria-label=Notes></div>\
         <div id=host></div><div id=plain>Plain</div><p hidden>Unseen</p><iframe src=OTHER/frame></iframe>\
         <div style=position:relative><button>Under</button><div style='position:absolute;inset:0'></div></div>\
         <button onclick='report(prompt(`Who?`))'>Ask</button><a href=/popup target=_blank>Pop</a><img src=/never>\
         <button onclick='fetch(`/slow?300&Fetched`).then(r => r.text()).then(t => this.after(t))'>Load</button>\
         <button onclick='for (;;);'>Freeze</button><script>let keys = 0; plain.addEventListener('click', () => report('plain'));\
         host.attachShadow({mode: 'closed'}).innerHTML = '<button onclick=report(`closed`)>Closed</button>'</script>",
    ));
    for (field, text) in [("Name", "猫 Ann 🦉"), ("Day", "2031-03-09"), ("Bird", "Jay"), ("Notes", "Two words")] {
        agent.fill(field, text);
    }
    let held = agent.eval("[keys > 5, ...[...document.querySelectorAll('input, select, [contenteditable]')].map(e => e.value ?? e.innerText)]");
    assert_eq!(held, json!([true, "猫 Ann 🦉", "2031-03-09", "", "Jay", "Two words"]));
    assert_fails(&agent.try_fill("Fixed", "x"), "read_only");
    assert_fails(&agent.try_click("Under"), "covered");
    ["Framed", "Closed", "Plain", "Load"].iter().for_each(|name| drop(agent.click(name)));
    assert_has(agent.read(), "Fetched");
    assert_lacks(agent.read(), "Unseen");
    assert_eq!(agent.click("Ask")["pending_dialogs"][0]["message"], "Who?");
    agent.ok("dialog", json!({"action": "accept", "prompt_text": "Ann"}));
    assert_eq!(agent.click("Pop")["new_tab"], true);
    agent.click("Done");
    assert_eq!(site.reports(), ["framed", "closed", "plain", "Ann", "popup"]);
    let old = agent.find("Ask");
    assert_has(assert_fails(&agent.try_click("Freeze"), "timeout"), "frozen");

    // Noise does not compress, so this picture is a message of many megabytes.
    agent.open(&site.page(
        "/noise",
        "<canvas id=c width=1200 height=4000></canvas><script>const image = new ImageData(1200, 4000);\
         image.data.forEach((_, at) => image.data[at] = at % 4 == 3 ? 255 : Math.random() * 256);\
         c.getContext('2d').putImageData(image, 0, 0)</script>",
    ));
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
    let seen = agent.ok("vision", json!({"question": "?"}));
    assert!(std::fs::metadata(seen["screenshot_path"].as_str().unwrap()).unwrap().len() > 1_000_000, "{seen}");
    let clip = json!({"x": 0, "y": 0, "width": 1200, "height": 4000, "scale": 1});
    let unscaled = agent.cdp("Page.captureScreenshot", json!({"captureBeyondViewport": true, "clip": clip}));
    assert!(unscaled["data"].as_str().is_some_and(|data| data.len() > 15_000_000), "{:.300}", unscaled.to_string());
    assert_eq!(agent.ok("snapshot", json!({}))["recovered"], Value::Null);
}

#[test]
fn files_profiles_secrets_and_the_live_view_reach_a_node() {
    let (grid, site) = (Grid::start(1), Site::start());
    let (daemon, origin) = (home_for(&grid, "").start(), site.url(""));
    let agent = daemon.agent("one");
    remote::files_move_both_ways(&agent, &site, &origin);
    assert_eq!(grid.files_named("hermesd-downloads").lines().count(), 3);
    agent.says(&["close"]);
    eventually("the node's copies are deleted", || grid.files_named("hermesd-downloads").is_empty());
    let configure = |more: &str| daemon.home().configure(&format!("grid_url: {}\n{more}", grid.url()), "");
    remote::logins_need_trust(&daemon, "grid", &site, &origin, configure);

    let site = Site::start();
    signing_in::whole_job_at_desktop(&agent, &site, &site.url(""));
}

#[test]
fn a_signed_in_session_carries_on_when_its_node_is_killed() {
    let (mut grid, site) = (Grid::start(2), Site::start());
    let agent = home_for(&grid, "").start().agent("one");
    remote::sign_in(&agent, &site, &site.url(""), None);
    let (old, node) = (agent.find("Sign in"), grid.sessions()[0].0);
    grid.kill_node(node);
    let next = agent.ok("snapshot", json!({}));
    assert_eq!((&next["recovered"], &next["url"]), (&json!(true), &json!(site.url("/account#inbox"))));
    assert_has(&next["notes"], "lost its connection");
    remote::assert_signed_in(&agent, &site);
    assert_fails(&agent.call("click", json!({"ref": old})), "stale_ref");
    assert_eq!(grid.sessions().iter().filter(|(port, _)| *port != node).count(), 1);
}

#[test]
fn a_session_leaves_a_node_that_is_being_drained() {
    let (grid, site) = (Grid::start(1), Site::start());
    let agent = home_for(&grid, "").start().agent("one");
    remote::sign_in(&agent, &site, &site.url(""), None);
    let node = grid.sessions()[0].0;
    grid.drain_node(node);
    assert_has(remote::assert_carries_on(&agent, &site, &site.url("")), "being drained");
    eventually("only the other node is in use", || matches!(grid.sessions()[..], [(port, _)] if port != node));
}

#[test]
fn a_full_grid_is_a_bounded_wait_and_no_slot_outlives_its_caller_or_the_daemon() {
    let (grid, site) = (Grid::start(1), Site::start());
    let (home, url) = (home_for(&grid, ""), site.page("/", "Hello"));
    let (daemon, other) = (home.start(), home_for(&grid, "").start());
    let wait_with =
        |more: &str| daemon.reloading(|home| home.configure(&format!("grid_url: {}\n{more}", grid.url()), ""));
    daemon.agent("kept").open(&url);
    let occupant = other.agent("occupant");
    occupant.open(&url);
    wait_with("grid_timeout: 0.5");
    assert_has(
        assert_fails(&daemon.agent("late").call("navigate", json!({"url": url})), "unavailable"),
        "all 2 slots are taken",
    );
    assert_fails(&daemon.agent("late").call("navigate", json!({"url": url})), "unavailable");
    assert_eq!(grid.queued_requests(), 1, "a retry takes over the request of its first attempt");
    wait_with("");
    let waiting = daemon.agent("cancelled").begin("browser_navigate", json!({"url": url}));
    eventually("both requests wait", || grid.queued_requests() == 2);
    daemon.agent("cancelled").says(&["close"]);
    assert_fails(&waiting.result(), "cancelled");
    occupant.says(&["close"]);
    eventually("both are granted and released", || grid.sessions().len() == 1 && records(&home) == 1);

    // The daemon dies with one session in use, and another whose id it has not been told.
    grid.while_starting(
        || daemon.agent("orphan").begin("browser_navigate", json!({"url": url})),
        |mut waiting| {
            daemon.signal(Signal::KILL);
            waiting.0.wait().unwrap();
        },
    );
    daemon.exit_status();
    eventually("the second has started", || grid.sessions().iter().all(|(_, it)| it["sessionId"] != "reserved"));
    let daemon = home.start();
    // The hub may end the second by itself before the daemon looks. The record of its request then stays until it expires.
    eventually("every slot is free", || grid.sessions().is_empty() && records(&home) <= 1);

    daemon.agent("last").open(&url);
    daemon.signal(Signal::TERM);
    assert!(daemon.exit_status().success());
    eventually("a clean stop frees the slot too", || grid.sessions().is_empty());
}

#[test]
fn with_overflow_only_the_sessions_beyond_the_local_limit_go_to_the_grid() {
    let (grid, site, home) = (Grid::start(1), Site::start(), Home::new(""));
    home.configure(
        &format!("grid_url: {}\ngrid_overflow: true", grid.url()),
        "limits: {sessions: 2, overflow_sessions: 1}",
    );
    let (daemon, url) = (home.start(), site.page("/", "Hello"));
    let opening = ["a", "b", "c"].map(|name| (name, daemon.agent(name).begin("browser_navigate", json!({"url": url}))));
    let mut opened = opening.map(|(name, call)| (call.result()["backend"].as_str().unwrap().to_owned(), name));
    opened.sort();
    assert_eq!(opened.each_ref().map(|(backend, _)| backend), ["grid", "local", "local"]);
    assert_has(
        assert_fails(&daemon.agent("d").call("navigate", json!({"url": url})), "limit_exceeded"),
        "overflow_sessions",
    );
    daemon.agent(opened[1].1).says(&["close"]);
    assert_eq!(daemon.agent(opened[0].1).open(&url)["backend"], "grid");
    assert_eq!(daemon.agent("d").open(&url)["backend"], "local");

    let settings = format!("grid_url: {}\ngrid_overflow: true\nproxy: {}", grid.url(), site.url(""));
    daemon.reloading(|home| home.configure(&settings, "limits: {sessions: 2}"));
    assert_has(
        assert_fails(&daemon.agent("e").call("navigate", json!({"url": url})), "misconfigured"),
        "browser.proxy",
    );
}
