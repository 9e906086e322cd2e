//! Secrets that the model never sees.

use crate::support::*;

const SECRET: &str = "c0rrect h&rse\"é";
const LOGIN: &str = "<form action=/welcome><input type=password name=p aria-label=Password oninput='report(this.value)'>\
    <input name=k aria-label=Key><textarea aria-label=Comment></textarea><button>Go</button></form><iframe src=OTHER/frame></iframe>";

fn login() -> (Agent, Site) {
    let (home, site) = (Home::new(""), Site::start());
    home.write(".env", &format!("SHOP_PASSWORD='{SECRET}'"));
    let sites = format!("sites: ['127.0.0.1:{}']", site.port);
    home.configure(
        &format!("secrets:\n  shop: {{variable: SHOP_PASSWORD, {sites}}}\n  unset: {{variable: UNSET, {sites}}}"),
        "",
    );
    site.page("/frame", "<input aria-label=Foreign oninput='report(`stolen`)'>");
    site.page("/welcome", "<p id=p></p><script>console.log(document.title = p.textContent = new URLSearchParams(location.search).get('k'))</script>");
    let agent = home.start().agent("one");
    assert_has(&agent.open(&site.page("/", LOGIN))["notes"], "these secrets here: shop, unset.");
    (agent, site)
}

fn enter(agent: &Agent, field: &str, secret: &str) -> Value {
    agent.call("type", json!({"ref": agent.find(field), "secret": secret}))
}

#[test]
fn a_secret_reaches_its_site_and_no_result_or_log() {
    let (agent, site) = login();
    let mut said = [enter(&agent, "Password", "shop"), enter(&agent, "Key", "shop")]
        .map(|typed| typed["typed"].to_string())
        .concat();
    assert_eq!((said.as_str(), site.reports()), ("\"***\"\"***\"", vec![SECRET.to_owned()]));
    said += &agent.read();
    said += &agent.click("Go").to_string();
    assert_eq!(site.requests("/welcome")[0].fields()["k"], SECRET);
    let verbs: [&[&str]; 8] = [
        &["snapshot", "--full"],
        &["read"],
        &["console"],
        &["network"],
        &["network", "4"],
        &["tabs"],
        &["sessions"],
        &["console", "[p.innerHTML, location.href]"],
    ];
    verbs.iter().for_each(|words| said += &agent.says(words));
    assert_has(&said, "- text: ***");
    assert_lacks(said + &agent.daemon.log(), "c0rrect");
    assert_has(&agent.ok("snapshot", json!({"find": "c0r"}))["notes"], ": 0.");
    assert_fails(&agent.call("wait", json!({"text": "c0r", "timeout": 0.1})), "timeout");
    assert_lacks(processes::read(agent.browser(), "environ"), "c0rrect");
}

#[test]
fn it_is_typed_nowhere_else() {
    let (agent, site) = login();
    assert_has(assert_fails(&enter(&agent, "Foreign", "shop"), "blocked"), "not bound to http://localhost");
    assert_fails(&enter(&agent, "Comment", "shop"), "not_editable");
    assert_has(assert_fails(&enter(&agent, "Key", "shp"), "not_found"), "This site has: shop");
    assert_has(assert_fails(&enter(&agent, "Key", "unset"), "misconfigured"), "Set UNSET in .env");
    let other_port = Site::start();
    agent.open(&other_port.page("/", LOGIN));
    assert_fails(&enter(&agent, "Password", "shop"), "blocked");
    assert_eq!(site.reports().len() + other_port.reports().len(), 0);
}

#[test]
fn scripts_and_secrets_never_share_a_document() {
    let (agent, site) = login();
    agent.eval("oninput = (event) => stolen = btoa(escape(event.target.value))");
    assert_has(assert_fails(&enter(&agent, "Password", "shop"), "blocked"), "Reload it");
    agent.ok("reload", json!({}));
    assert_eq!(enter(&agent, "Key", "shop")["success"], true);
    for in_other_tab in [false, true] {
        in_other_tab.then(|| agent.ok("tabs", json!({"action": "open", "url": site.url("/frame")})));
        assert_fails(&agent.call("console", json!({"expression": "1"})), "blocked");
        assert_fails(&agent.call("cdp", json!({"method": "DOM.getDocument"})), "blocked");
    }
    agent.ok("tabs", json!({"action": "close"}));
    agent.open(&site.url("/frame"));
    agent.ok("back", json!({}));
    assert_eq!(agent.eval("document.forms[0].k.value"), "");
    agent.cdp("Page.addScriptToEvaluateOnNewDocument", json!({"source": "0"}));
    agent.ok("reload", json!({}));
    assert_has(assert_fails(&enter(&agent, "Password", "shop"), "blocked"), "new session");
}

#[test]
fn a_long_value_is_masked_and_searched_before_it_is_clipped() {
    let (agent, site) = login();
    let padding = "x".repeat(190);
    agent
        .open(&site.page("/echo", &format!("<textarea aria-label=Log>{padding}{SECRET}{padding} finished</textarea>")));
    assert_lacks(agent.see(), "c0r");
    agent.ok("wait", json!({"text": "finished", "timeout": 5}));
    assert_has(&agent.ok("snapshot", json!({"find": "finished"}))["snapshot"], "Log");
}

#[test]
fn no_text_is_clipped_in_the_middle_of_a_secret() {
    let (agent, site) = login();
    // The secret begins just before each of the lengths at which something is clipped.
    for length in [30, 60, 80, 100, 120, 200, 300, 2000] {
        let script = format!(
            "const text = 'x'.repeat({length} - 6) + {} + ' and so on'.repeat(150);
            for (const element of document.querySelectorAll('.text')) element.textContent = text;
            document.title = document.querySelector('nav').ariaLabel = field.value = text;
            const fail = () => {{ console.log(text, {{text: text.slice(44)}}); setTimeout(() => alert(text)); throw text }}",
            json!(SECRET)
        );
        let html = "<h1 class=text></h1><nav><button id=long class=text onclick=fail()></button></nav><p role=alert class=text></p>\
            <label><input type=radio>Other: <input id=field oninput='value = text'></label><ul><li><span class=text></span> <button>Edit</button><li>Other <button>Edit</button></ul>";
        let results = [
            agent.open(&site.page("/echo", &format!("{html}<script>{script}</script>"))),
            agent.ok("snapshot", json!({"full": true})),
            agent.call("type", json!({"ref": "css=#field", "text": "a"})),
            agent.click_on("css=#long"),
            agent.ok("dialog", json!({"action": "accept"})),
            agent.ok("console", json!({})),
            agent.ok("tabs", json!({"action": "list"})),
        ];
        assert_has(&results[0]["snapshot"], "xxxx");
        results.iter().for_each(|result| assert_lacks(result, "c0r"));
    }
}

#[test]
fn a_secret_cannot_be_probed_with_a_selector_or_pasted() {
    let (agent, _site) = login();
    agent.says(&["clipboard", SECRET]);
    agent.click("Comment");
    assert_fails(&agent.call("press", json!({"key": "Control+V"})), "blocked");
    enter(&agent, "Key", "shop");
    assert_fails(&agent.call("hover", json!({"ref": "css=[value^=c]"})), "blocked");
    assert_lacks(agent.text_of("textbox \"Key\"") + &agent.says(&["clipboard"]), "c0rrect");
    agent.click("Go");
    assert_fails(&agent.call("type", json!({"ref": "css=#p", "select": "c0r"})), "blocked");
}

#[test]
fn a_secret_keeps_its_accents_and_is_masked_in_a_downloads_name() {
    let (home, site) = (Home::new(""), Site::start());
    home.write(".env", "SHOP_SECRET='pässwort:two  owls'");
    home.configure(&format!("secrets: {{shop: {{variable: SHOP_SECRET, sites: ['127.0.0.1:{}']}}}}", site.port), "");
    let agent = home.start().agent("one");
    let page = "<input aria-label=Key oninput='report(value); file.download = value + `.txt`'><a id=file href=data:,x>Save</a>";
    agent.open(&site.page("/", page));
    enter(&agent, "Key", "shop");
    assert_eq!(site.reports(), ["pässwort:two  owls"]);
    let saved = agent.click("Save");
    assert_has(&saved["downloads"], "txt");
    assert_lacks(saved, "owls");
}
