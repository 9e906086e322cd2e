//! Logins that real libraries keep in the browser.

use crate::support::{processes::Signal, *};

#[test]
fn a_firebase_login_outlives_the_browser_the_daemon_and_the_session_and_so_does_the_logout() {
    let (home, site) = (Home::new(""), Site::start());
    let answer = |method: &str, body: Value| {
        site.route(&format!("/identitytoolkit.googleapis.com/v1/accounts:{method}"), [Reply::json(200, body)])
    };
    answer(
        "signInWithPassword",
        json!({"localId": "1", "idToken": "a.e30.c", "refreshToken": "r", "expiresIn": "3600"}),
    );
    answer("lookup", json!({"users": [{"localId": "1", "email": "ann@shop.test"}]}));
    let url = site.url("/apps/pages/firebase.html");
    let enter = |agent: &Agent| drop(agent.ok("navigate", json!({"url": url, "profile": "work"})));
    let greets = |agent: &Agent, name: &str| drop(agent.ok("wait", json!({"text": format!("Hello, {name}")})));

    let agent = home.start().agent("one");
    enter(&agent);
    greets(&agent, "guest");
    agent.click("Sign in");
    greets(&agent, "ann");
    assert_eq!(agent.eval("[document.cookie, localStorage.length, sessionStorage.length]"), json!(["", 0, 0]));
    agent.daemon.kill_browser(agent.browser());
    greets(&agent, "ann");
    agent.daemon.signal(Signal::KILL);
    agent.daemon.exit_status();
    let agent = home.start().agent("one");
    greets(&agent, "ann");
    for name in ["ann", "guest"] {
        agent.says(&["close"]);
        enter(&agent);
        greets(&agent, name);
        agent.click("Sign out");
    }
}
