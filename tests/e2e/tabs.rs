use crate::support::*;

const OPENER: &str =
    "<a href=OTHER/doc target=_blank>Link</a><button onclick=\"window.open('/doc', '', 'width=400')\">Popup</button>
    <button onclick=\"fetch('/slow?200').then(() => window.open('/doc'))\">Later</button>
    <form action=/doc target=_blank><button>Form</button></form>
    <button onclick=\"window.open().document.write('<button onclick=window.close()>Done</button>')\">Written</button>";

fn opener() -> (Agent, Site) {
    let (agent, site) = open(OPENER);
    site.page(
        "/doc",
        "<p id=p></p><button onclick=window.close()>Done</button>
        <script>fetch('/slow?100&Loaded').then(r => r.text()).then(text => p.textContent = text)</script>",
    );
    (agent, site)
}

#[test]
fn the_session_follows_a_new_tab_and_returns_when_it_closes() {
    let (agent, site) = opener();
    for name in ["Link", "Popup", "Later", "Form", "Written"] {
        assert_eq!(agent.click(name)["new_tab"], true, "{name}");
        assert_has(agent.read(), if name == "Written" { "Done" } else { "Loaded" });
        let closed = agent.click("Done");
        assert_eq!((&closed["url"], &closed["new_tab"]), (&json!(site.url("/")), &json!(null)), "{name}");
        assert_has(&closed["notes"], "closed");
    }
}

#[test]
fn back_or_a_ref_from_the_opener_leads_out_of_a_new_tab() {
    let (agent, site) = opener();
    let link = agent.find("Link");
    agent.click("Popup");
    assert_eq!(agent.ok("back", json!({}))["url"], site.url("/"));
    agent.click("Popup");
    assert_has(&agent.ok("click", json!({"ref": link}))["notes"], "earlier tab");
}

#[test]
fn a_key_is_not_pressed_in_a_tab_that_the_agent_has_not_heard_of() {
    let page = "<button onclick=\"fetch('/gate').then(() => window.open('/late'))\">Open</button>";
    let (agent, site) = open_with("settle_timeout: 0.1", page);
    let gate = site.gate("/gate");
    agent.click("Open");
    gate.open();
    site.wait_for("/late");
    assert_has(&agent.call("press", json!({"key": "Enter"}))["notes"], "new tab");
    agent.press("Enter");
}
