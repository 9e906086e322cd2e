//! `browser_network`.

use crate::support::*;

#[test]
fn requests_are_listed_filtered_and_shown_with_credentials_masked() {
    let (agent, site) = open(
        "<img src=/missing.png><button onclick='fetch(`/old?access_token=t0ken&page=2`, {method: `POST`, headers: {Authorization: `Bearer b3arer`}, \
         body: JSON.stringify({user: `ann`, password: `pa55`})}).then(r => r.json())'>Go</button>",
    );
    site.route("/old", [Reply::new(307, "").header("location: /api")]);
    site.route(
        "/api",
        [Reply::json(200, json!({"items": [1], "refresh_token": "r3fresh"})).header("set-cookie: sid=c00kie")],
    );
    agent.click("Go");
    let listed = |arguments: Value| {
        let requests = agent.ok("network", arguments)["requests"].take();
        requests
            .as_array()
            .unwrap()
            .iter()
            .map(|request| format!("{} {}", request["id"], request["status"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(listed(json!({})), ["1 200", "2 404", "3 307", "4 200"]);
    assert_eq!(listed(json!({"failed": true})), ["2 404"]);
    assert_eq!(listed(json!({"type": "xhr", "filter": "/API"})), ["4 200"]);
    assert_eq!(listed(json!({"filter": "t0k"})), [""; 0]);

    let shown = agent.says(&["network", "3"]) + &agent.says(&["network", "4"]);
    for part in [
        "access_token=***&page=2",
        "> authorization: ***",
        r#"> {"user":"ann","password":"***"}"#,
        r#"< {"items":[1],"refresh_token":"***"}"#,
    ] {
        assert_has(&shown, part);
    }
    ["t0ken", "b3arer", "pa55", "r3fresh", "c00kie"].iter().for_each(|secret| assert_lacks(&shown, secret));
    assert_fails(&agent.call("network", json!({"id": 99})), "unknown_target");
    assert_eq!(agent.daemon.agent("two").call("network", json!({}))["code"], "no_session");
    agent.open(&site.page("/next", "Hello"));
    assert_has(agent.says(&["network", "4"]), "is not kept");
}
