//! IndexedDB in profiles and in recovery.

use std::process::Command;

use crate::support::{processes::Signal, *};

/// `put`, `get` and `remove` use a store with keys of its own, and `users` has an index and keys inside its values.
const APP: &str = "<script>
    const done = (request) => new Promise((ok, no) => (request.onsuccess = () => ok(request.result), request.onerror = no));
    const open = (name) => done(Object.assign(indexedDB.open(name, 3), {onupgradeneeded({target: {result}}) {
      result.createObjectStore('s');
      result.createObjectStore('users', {keyPath: 'id', autoIncrement: true}).createIndex('mail', 'mail', {unique: true});
    }}));
    const use = async (work, store = 's', name = 'auth') => {
      const database = await open(name), result = await done(work(database.transaction(store, 'readwrite').objectStore(store)));
      return database.close(), result ?? null;
    };
    const put = (key, value, name) => use((store) => store.put(value, key), 's', name);
    const get = (key, name) => use((store) => store.get(key), 's', name);
    const remove = (key) => use((store) => store.delete(key));
    </script>";
/// One of each kind of value that Playwright's format holds, and a check of them.
const COMMON: &str = "({date: new Date(5), big: 2n ** 70n, none: undefined, nan: NaN, list: [null, -0, 0.1 + 0.2, /a/g], \
    bytes: new Uint16Array([1, 2, 3]).subarray(1), buffer: new Uint8Array([7]).buffer, text: '</script>😀'})";
const SHOWN: &str = "(it) => [it.date.getTime(), it.big, 'none' in it, it.nan, Object.is(it.list[1], -0), it.list, \
    it.bytes.constructor.name, it.bytes, new Uint8Array(it.buffer), it.text].join(' ')";
const EXPECTED: &str =
    "5 1180591620717411303424 true NaN true ,0,0.30000000000000004,/a/g Uint16Array 2,3 7 </script>😀";

fn enter(daemon: &Daemon, session: &str, url: &str) -> Agent {
    let agent = daemon.agent(session);
    agent.ok("navigate", json!({"url": url, "profile": "work"}));
    agent
}

#[test]
fn every_kind_of_value_is_on_disk_when_the_call_returns() {
    let (home, site) = (Home::new("restore_sessions: false"), Site::start());
    let agent = enter(&home.start(), "one", &site.page("/", APP));
    let stored = agent.ok("console", json!({"expression": format!("(async () => {{
        await put(['a', new Date(1)], {COMMON});
        await use((users) => users.put({{mail: 'ann@shop.test'}}), 'users');
        const key = (isExportable) => crypto.subtle.generateKey({{name: 'HMAC', hash: 'SHA-256'}}, isExportable, ['sign']);
        const ring = {{half: '\\ud800', file: new File(['hi'], 'a.txt'), map: new Map([[1, new Set([2])]]), key: await key(true)}};
        await put('ring', Object.assign(ring, {{self: ring}}));
        await put('sealed', await key(false));
    }})()")}));
    assert_has(&stored["notes"], "cannot be copied");
    agent.daemon.signal(Signal::KILL);
    agent.daemon.exit_status();

    let agent = enter(&home.start(), "two", &site.url("/"));
    assert_eq!(agent.eval(&format!("get(['a', new Date(1)]).then({SHOWN})")), EXPECTED);
    let ring = "get('ring').then(async (it) => \
        [it.self === it, it.half.charCodeAt(0), it.file.name, await it.file.text(), it.map.get(1).has(2), it.key.usages])";
    assert_eq!(agent.eval(ring), json!([true, 0xd800, "a.txt", "hi", true, ["sign"]]));
    assert_eq!(agent.eval("use((users) => users.index('mail').get('ann@shop.test'), 'users')")["id"], 1);
    assert_eq!(agent.eval("use((users) => users.put({}), 'users')"), 2);
    assert_eq!(agent.eval("get('sealed')"), Value::Null);
    assert_eq!(site.requests("/").len(), 2);
}

#[test]
fn sessions_merge_their_records_and_a_logout_is_kept() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let url = site.page("/", APP);
    let (one, two) = (enter(&daemon, "one", &url), enter(&daemon, "two", &url));
    one.eval("put('token', 'ann').then(() => put('old', 1)).then(() => put('x', 1, 'cache'))");
    two.eval("put('theme', 'dark')");
    one.eval("remove('old').then(() => done(indexedDB.deleteDatabase('cache')))");
    let three = enter(&daemon, "three", &url);
    assert_eq!(three.eval("indexedDB.databases()"), json!([{"name": "auth", "version": 3}]));
    assert_eq!(
        three.eval("Promise.all(['token', 'theme', 'old'].map((key) => get(key)))"),
        json!(["ann", "dark", null])
    );
    three.open(&site.route("/out", [Reply::new(200, "Bye").header("clear-site-data: \"storage\"")]));
    assert_eq!(enter(&daemon, "four", &url).eval("indexedDB.databases()"), json!([]));
}

#[test]
fn a_deleted_database_takes_its_own_records_and_a_clash_in_an_index_costs_one() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let url = site.page("/", APP);
    let [one, two, three] = ["one", "two", "three"].map(|session| enter(&daemon, session, &url));
    one.eval("put('token', 'ann')");
    two.eval("use((users) => users.put({id: 2, mail: 'same'}), 'users')");
    three.eval("use((users) => users.put({id: 3, mail: 'same'}), 'users')");
    one.eval("done(indexedDB.deleteDatabase('auth'))");
    let held = enter(&daemon, "four", &url).eval("Promise.all([get('token'), use((users) => users.count(), 'users')])");
    assert_eq!(held, json!([null, 1]));
}

#[test]
fn what_a_worker_stored_or_a_site_that_was_only_passed_through_is_kept() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let script = APP.trim_start_matches("<script>").trim_end_matches("</script>");
    site.route(
        "/worker.js",
        [Reply::new(200, format!("{script}; put('by', 'worker').then(postMessage)")).typed("text/javascript")],
    );
    site.route(
        "/offline.js",
        [Reply::new(200, "onfetch = (event) => event.respondWith(fetch(event.request))").typed("text/javascript")],
    );
    let (app, idp) = (site.page("/", APP), format!("http://localhost:{}/", site.port));
    site.page(
        "/sso",
        &format!("{APP}<button onclick=\"put('by', 'idp').then(() => location = '{app}')\">Allow</button>"),
    );
    let agent = enter(&daemon, "one", &format!("{idp}sso"));
    agent.eval(
        "navigator.serviceWorker.register('/offline.js').then(() => navigator.serviceWorker.ready).then(() => 1)",
    );
    assert_eq!(agent.click("Allow")["url"], app);
    agent.eval("new Promise((stored) => new Worker('/worker.js').onmessage = () => stored(1))");
    assert_eq!(agent.ok("tabs", json!({"action": "list"}))["tabs"].as_array().unwrap().len(), 1);
    assert_eq!(site.requests("/").len(), 1);
    assert_eq!(enter(&daemon, "two", &app).eval("get('by')"), "worker");
    assert_eq!(enter(&daemon, "two", &idp).eval("get('by')"), "idp");
}

#[test]
fn a_database_outlives_a_crash_and_a_store_that_is_too_large_is_reported() {
    let (agent, _site) = open(APP);
    agent.eval("put('token', 'ann').then(() => use((users) => users.put({film: new Blob([new Uint8Array(5e6)])}), 'users', 'cache'))");
    agent.eval("put('token', 'bob', 'cache')");
    // Only one store changes here, and the other must stay in the copy.
    agent.eval("use((users) => users.put({}), 'users')");
    agent.daemon.kill_browser(agent.browser());
    let result = agent.ok(
        "console",
        json!({"expression": "Promise.all([get('token'), get('token', 'cache'), use((it) => it.count(), 'users')])"}),
    );
    assert_eq!(result["result"], json!(["ann", "bob", 1]));
    assert_has(&result["notes"], "cache");
    assert_has(&result["notes"], "too large");
}

#[test]
fn each_opens_the_storage_state_of_playwrights_and_of_ours() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let (home, url) = (daemon.home(), site.page("/", APP));
    enter(&daemon, "one", &url).eval(&format!("put('ours', {COMMON})"));
    assert!(home.ctl(&["profile", "export", "work", "state.json"]).status.success());
    let script = "const [library, executablePath, url, expression] = process.argv.slice(1);
        require(library).chromium.launch({executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']}).then(async (browser) => {
          const page = await browser.newPage({storageState: 'state.json'});
          await page.goto(url);
          console.log(await page.evaluate(expression));
          await page.context().storageState({path: 'theirs.json', indexedDB: true});
          await browser.close();
        })";
    let mut node: Command = home.other_command("node");
    node.args(["--eval", script]).arg(repository("tests/web/node_modules/playwright-core"));
    node.args([daemon.status()["browsers"][0]["executable"].as_str().unwrap(), &url]);
    let output = node.arg(format!("put('theirs', {COMMON}).then(() => get('ours')).then({SHOWN})")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), EXPECTED, "{output:?}");
    assert!(home.ctl(&["profile", "import", "work", "theirs.json"]).status.success());
    assert_eq!(enter(&daemon, "two", &url).eval(&format!("get('theirs').then({SHOWN})")), EXPECTED);
}

#[test]
fn a_reply_waits_for_a_database_that_is_slow_to_read() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = enter(&home.start(), "one", &site.page("/", APP));
    let expression = "(async () => {
        await put('login', 'ann');
        const store = (await open('auth')).transaction('s', 'readwrite').objectStore('s'), end = Date.now() + 4000;
        const hold = () => Date.now() < end && (store.get(1).onsuccess = hold);
        hold() })()";
    assert_lacks(agent.ok("console", json!({"expression": expression})), "saved");
    agent.daemon.signal(Signal::KILL);
    agent.daemon.exit_status();
    assert_eq!(home.start().agent("one").eval("get('login')"), "ann");
}
