//! The xAI login in Hermes's `auth.json`, against a stand-in whose refresh tokens work once.

use std::{
    fs::{self, File},
    os::unix::fs::PermissionsExt,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use crate::support::{vendors::*, *};

const TOKEN: &str = "/oauth2/token";
const DEVICE: &str = "/oauth2/device/code";

struct Xai {
    site: Site,
    /// The access token and refresh token that are currently valid.
    current: Arc<Mutex<(String, String)>>,
    gate: Gate,
}

fn jwt(lifetime: i64) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap();
    let claims = json!({"exp": now.as_secs() as i64 + lifetime, "client_id": "the-client", "jti": now.subsec_nanos()});
    format!("eyJhbGciOiJub25lIn0.{}.made-up-signature", BASE64_URL_SAFE_NO_PAD.encode(claims.to_string()))
}

fn entry(access: &str, source: &str) -> Value {
    json!({"id": "a1", "label": "work", "priority": 1, "source": source, "access_token": access, "refresh_token": "refresh-0", "new_field": [1]})
}

fn pool(access: &str) -> Value {
    json!({"version": 1, "credential_pool": {"xai-oauth": [entry(access, "manual:device_code")]}})
}

fn stored(home: &Home) -> Value {
    serde_json::from_str(&fs::read_to_string(home.path("auth.json")).unwrap()).unwrap()
}

fn ask(daemon: &Daemon, query: &str) -> Value {
    daemon.tool("x_search", json!({"query": query}))
}

impl Xai {
    fn start() -> Self {
        let xai = Self::holding_refreshes();
        xai.gate.open();
        xai
    }

    fn holding_refreshes() -> Self {
        let xai = Self {
            site: Site::start(),
            current: Arc::new(Mutex::new((jwt(3600), "refresh-0".into()))),
            gate: Gate::default(),
        };
        xai.site.route(
            "/.well-known/openid-configuration",
            [Reply::json(200, json!({"token_endpoint": xai.site.url(TOKEN)}))],
        );
        let (current, gate) = (xai.current.clone(), xai.gate.clone());
        xai.site.handle(TOKEN, move |request| {
            gate.pass();
            let mut current = current.lock().unwrap();
            if request.fields()
                != json!({"grant_type": "refresh_token", "client_id": "the-client", "refresh_token": current.1})
            {
                return Reply::json(400, json!({"error": "invalid_grant", "error_description": request.body}));
            }
            *current = (jwt(900), format!("{}+", current.1));
            Reply::json(
                200,
                json!({"access_token": current.0, "refresh_token": current.1, "id_token": "new-id", "expires_in": 900}),
            )
        });
        let current = xai.current.clone();
        xai.site.handle(XAI.path, move |request| {
            match request.header("authorization").unwrap().trim_start_matches("Bearer ") {
                token if token == KEY || token == current.lock().unwrap().0 => {
                    Reply::json(200, grok_says("Yes", &["https://x.com/i/status/1"]))
                }
                _ => Reply::json(403, json!({"error": "Refused [WKE=unauthenticated:bad-credentials]"})),
            }
        });
        xai
    }

    fn env(&self) -> String {
        format!("XAI_BASE_URL={}\nXAI_OAUTH_ISSUER={}\n", self.site.url("/v1"), self.site.url(""))
    }

    fn daemon(&self, store: &Value, more_env: &str) -> Daemon {
        let daemon = Daemon::with("", &(self.env() + more_env));
        daemon.home().write("auth.json", &store.to_string());
        daemon
    }

    fn tokens(&self) -> (String, String) {
        self.current.lock().unwrap().clone()
    }

    fn refreshes(&self) -> usize {
        self.site.requests(TOKEN).len()
    }
}

#[test]
fn the_first_live_login_wins_over_the_key_and_is_not_refreshed_early() {
    let (xai, mut store) = (Xai::start(), pool("third"));
    let set_aside = |status: &str, until: u64| json!({"priority": -1, "access_token": "no", "last_status": status, "last_error_reset_at": until});
    let recovered = json!({"access_token": xai.tokens().0, "last_status": "exhausted", "last_status_at": 1});
    store["credential_pool"]["xai-oauth"].as_array_mut().unwrap().extend([
        set_aside("dead", 0),
        set_aside("exhausted", 9_000_000_000),
        recovered,
    ]);
    let daemon = xai.daemon(&store, &format!("XAI_API_KEY={KEY}"));
    assert_eq!(ask(&daemon, "tides")["credential_source"], "xai-oauth");
    assert_eq!((xai.site.requests(XAI.path).len(), xai.refreshes(), stored(daemon.home())), (1, 0, store));
    let status = daemon.agent("one").says(&["auth", "status"]);
    ["marked dead", "valid until", "XAI_API_KEY: set", "in use:      xai-oauth"]
        .iter()
        .for_each(|part| assert_has(&status, part));
    assert_lacks(&status, "eyJ");
}

#[test]
fn many_callers_refresh_once_and_nothing_else_in_the_file_changes() {
    let (xai, expired) = (Xai::start(), jwt(60));
    let mut store = json!({
        "version": 1, "updated_at": "then", "active_provider": "other", "new_section": {"é": 1782345678.1234567},
        "providers": {"other": {"key": "kept"}, "xai-oauth": {"auth_mode": "x", "tokens": {"access_token": expired, "refresh_token": "refresh-0"}}},
        "credential_pool": {"other": [{"refresh_token": "refresh-0"}], "xai-oauth": [entry(&expired, "device_code")]},
    });
    let daemon = xai.daemon(&store, "");
    let calls: Vec<_> = (0..6).map(|number| daemon.agent("one").begin("x_search", json!({"query": number}))).collect();
    calls.into_iter().for_each(|call| assert_eq!(call.result()["answer"], "Yes"));

    let (after, (access, refresh)) = (stored(daemon.home()), xai.tokens());
    store["providers"]["xai-oauth"]["tokens"] =
        json!({"access_token": access, "refresh_token": refresh, "id_token": "new-id", "expires_in": 900});
    let copy = &mut store["credential_pool"]["xai-oauth"][0];
    (copy["access_token"], copy["refresh_token"]) = (json!(access), json!(refresh));
    copy["last_refresh"] = after["credential_pool"]["xai-oauth"][0]["last_refresh"].as_str().unwrap().into();
    store["providers"]["xai-oauth"]["last_refresh"] =
        after["providers"]["xai-oauth"]["last_refresh"].as_str().unwrap().into();
    store["updated_at"] = after["updated_at"].clone();
    assert_eq!((after, xai.refreshes()), (store, 1));
    assert_eq!(daemon.home().path("auth.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_lacks(daemon.log(), "refresh-0");
}

#[test]
fn a_refresh_that_hermes_made_under_the_lock_is_used_and_not_repeated() {
    let xai = Xai::start();
    let daemon = xai.daemon(&pool(&jwt(-5)), "");
    let lock = File::create(daemon.home().path("auth.lock")).unwrap();
    lock.lock().unwrap();
    let call = daemon.agent("one").begin("x_search", json!({"query": "tides"}));
    let descriptors = || fs::read_dir(format!("/proc/{}/fd", daemon.pid())).unwrap().flatten();
    eventually("hermesd waits for the lock", || {
        descriptors().any(|fd| fd.path().read_link().is_ok_and(|file| file.ends_with("auth.lock")))
    });
    daemon.home().write("auth.json", &pool(&xai.tokens().0).to_string());
    lock.unlock().unwrap();
    assert_eq!((&call.result()["answer"], xai.refreshes()), (&json!("Yes"), 0));
}

#[test]
fn a_refresh_is_saved_even_if_its_caller_and_the_daemon_leave() {
    let xai = Xai::holding_refreshes();
    let daemon = xai.daemon(&pool(&jwt(-5)), "");
    let call = daemon.agent("one").begin("x_search", json!({"query": "tides"}));
    xai.site.wait_for(TOKEN);
    daemon.signal(processes::Signal::TERM);
    assert_fails(&call.result(), "no_daemon");
    eventually("the socket is given up", || !daemon.home().socket().exists());
    xai.gate.open();
    assert!(daemon.exit_status().success());
    assert_eq!(stored(daemon.home())["credential_pool"]["xai-oauth"][0]["refresh_token"], "refresh-0+");
}

#[test]
fn a_token_that_xai_refuses_is_refreshed_once_in_the_root_homes_file() {
    let (xai, root) = (Xai::start(), Home::new(""));
    let tokens = json!({"access_token": jwt(3600), "refresh_token": "refresh-0"});
    root.write(
        "auth.json",
        &json!({"providers": {"xai-oauth": {"tokens": tokens, "discovery": {"token_endpoint": xai.site.url(TOKEN)}}}})
            .to_string(),
    );
    fs::create_dir_all(root.path("profiles/work")).unwrap();
    fs::copy(root.path("config.yaml"), root.path("profiles/work/config.yaml")).unwrap();
    // Hermes copies the root home's tokens into a profile's `auth.json`, so the test does the same.
    let mirror =
        json!({"credential_pool": {"xai-oauth": [entry(tokens["access_token"].as_str().unwrap(), "device_code")]}});
    root.write("profiles/work/auth.json", &mirror.to_string());
    let mut command = root.command("hermesd");
    command
        .env("HERMES_HOME", root.path("profiles/work"))
        .env("HERMESD_SOCKET", root.socket())
        .env("HERMES_XAI_BASE_URL", xai.site.url("/v1"));
    assert_eq!(ask(&root.start_with(command), "tides")["answer"], "Yes");
    assert_eq!(stored(&root)["providers"]["xai-oauth"]["tokens"]["refresh_token"], "refresh-0+");
    assert_eq!(fs::read_to_string(root.path("profiles/work/auth.json")).unwrap(), mirror.to_string());
}

#[test]
fn a_failed_refresh_says_why_loses_nothing_and_falls_back_to_the_key() {
    for (status, code, words, refreshes) in [
        (400, "auth_failed", "Sign in again", 1),
        (403, "auth_failed", "no API access", 1),
        (503, "unavailable", "later", 2),
    ] {
        let (xai, store) = (Xai::start(), pool(&jwt(-5)));
        xai.site.handle(TOKEN, move |request| Reply::json(status, json!({"error": request.body})));
        let daemon = xai.daemon(&store, "");
        for query in ["one", "two"] {
            let error = assert_fails(&ask(&daemon, query), code);
            assert_has(&error, words);
            assert_lacks(&error, "refresh-0");
        }
        assert_eq!((xai.refreshes(), &stored(daemon.home())), (refreshes, &store));
        let result = ask(&xai.daemon(&store, &format!("XAI_API_KEY={KEY}")), "three");
        assert_eq!(result["credential_source"], "xai");
        assert_has(&result["notes"], words);
    }
}

#[test]
fn a_token_goes_nowhere_but_xai_or_loopback() {
    let xai = Xai::start();
    let other = format!("http://other.test:{}", xai.site.port);
    for (variable, access) in [("HERMES_XAI_BASE_URL", xai.tokens().0), ("XAI_OAUTH_ISSUER", jwt(-5))] {
        let daemon = Daemon::with("  hosts: {other.test: 127.0.0.1}", &format!("{}{variable}={other}", xai.env()));
        daemon.home().write("auth.json", &pool(&access).to_string());
        assert_has(assert_fails(&ask(&daemon, "tides"), "misconfigured"), variable);
    }
    assert_eq!(xai.site.connections(), 0);
}

#[test]
fn a_person_signs_in_by_device_code_and_out_again() {
    let (xai, others) = (
        Xai::start(),
        json!({"version": 1, "providers": {"other": {"key": "kept"}}, "credential_pool": {"other": []}}),
    );
    let daemon = xai.daemon(&others, "");
    let (home, add) = (daemon.home(), ["auth", "add", "xai-oauth"]);
    assert_has(assert_fails(&home.json(&add), "misconfigured"), "x_search.oauth_client_id");
    daemon.reloading(|home| home.configure("", "x_search: {oauth_client_id: the-client}"));
    let offer = json!({"device_code": "device-1", "user_code": "WXYZ-1234", "verification_uri": "https://login.example/device", "expires_in": 900, "interval": 0});
    xai.site.route(DEVICE, [Reply::json(200, offer)]);
    let (refusal, grant) = (
        |word| Reply::json(400, json!({"error": word})),
        json!({"access_token": xai.tokens().0, "refresh_token": "refresh-0"}),
    );
    let replies = Mutex::new(vec![Reply::json(200, grant), refusal("authorization_pending"), refusal("access_denied")]);
    xai.site.handle(TOKEN, move |_| replies.lock().unwrap().pop().unwrap());
    assert_has(assert_fails(&home.json(&add), "auth_failed"), "access_denied");
    assert_eq!(stored(home), others);

    let output = home.ctl(&add);
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "Open https://login.example/device and confirm the code WXYZ-1234\n"
    );
    assert_has(String::from_utf8_lossy(&output.stdout), "Signed in");
    assert_has(&xai.site.requests(DEVICE)[0].fields()["scope"], "offline_access grok-cli:access api:access");
    let poll = json!({"grant_type": "urn:ietf:params:oauth:grant-type:device_code", "client_id": "the-client", "device_code": "device-1"});
    assert_eq!(xai.site.requests(TOKEN)[2].fields(), poll);
    assert_eq!(stored(home)["credential_pool"]["xai-oauth"][0]["source"], "manual:device_code");
    assert_eq!(ask(&daemon, "tides")["credential_source"], "xai-oauth");

    assert_eq!(home.json(&["auth", "remove", "xai-oauth"])["removed"], 1);
    let mut left = stored(home);
    left.as_object_mut().unwrap().remove("updated_at");
    assert!(left == others && home.path("auth.lock").exists());
    assert_fails(&ask(&daemon, "tides"), "no_credentials");
}

#[test]
fn a_broken_file_is_named_and_never_overwritten() {
    let daemon = Daemon::with("x_search: {oauth_client_id: the-client}", &Xai::start().env());
    daemon.home().write("auth.json", "{\"providers\": {\"other\": \"hunter2");
    for words in [&["auth", "add", "xai-oauth"][..], &["auth", "remove"], &["x-search", "tides"]] {
        let error = assert_fails(&daemon.home().json(words), "io_error");
        assert!(error.contains("auth.json") && !error.contains("hunter2"), "{error}");
    }
    assert!(fs::read_to_string(daemon.home().path("auth.json")).unwrap().ends_with("hunter2"));
}
