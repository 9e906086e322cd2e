//! Each session's own clipboard.

use crate::support::*;

const PAGE: &str = "<button onclick='navigator.clipboard.writeText(location.search)'>Copy</button>\
    <button onclick='const box = document.body.appendChild(document.createElement(`textarea`)); box.value = `old way`; \
    box.select(); document.execCommand(`copy`); box.remove()'>Copy too</button>\
    <input id=field aria-label=Field onpaste='report([event.isTrusted, event.clipboardData.getData(`text`)])'>";

#[test]
fn copy_buttons_write_to_it_and_paste_is_a_trusted_event() {
    let (one, site) = open(PAGE);
    let two = one.daemon.agent("two");
    for agent in [&one, &two] {
        agent.open(&site.url(&format!("/?{}", agent.session)));
        agent.click("Copy");
        agent.click("Field");
    }
    for agent in [&one, &two] {
        agent.press("Control+V");
        assert_eq!(agent.eval("field.value"), format!("?{}", agent.session));
    }
    assert_eq!(site.reports(), ["true,?one", "true,?two"]);
    one.click("Copy too");
    assert_eq!([&one, &two].map(|agent| agent.ok("clipboard", json!({}))["text"].take()), ["old way", "?two"]);
}

#[test]
fn sessions_that_paste_at_once_get_only_their_own_text() {
    let (first, site) = open(PAGE);
    std::thread::scope(|scope| {
        for name in ["a", "b", "c"] {
            let (agent, url) = (first.daemon.agent(name), site.url("/"));
            scope.spawn(move || {
                agent.open(&url);
                agent.click("Field");
                agent.says(&["clipboard", name]);
                agent.ok("batch", json!({"steps": vec![json!({"tool": "press", "key": "Control+V"}); 30]}));
                assert_eq!(agent.eval("field.value"), name.repeat(30));
            });
        }
    });
}

#[test]
fn formatting_is_copied_and_pasted_across_frames() {
    let (agent, site) = open("");
    site.page("/editor", "<div contenteditable aria-label=Body oninput=report(querySelector('b')?.textContent)></div>");
    agent.open(&site.page("/", "<p>Twelve <b>curlews</b> flew</p><iframe src=OTHER/editor></iframe>"));
    agent.ok("type", json!({"ref": "css=p", "select": "Twelve curlews"}));
    agent.press("Control+C");
    agent.click("Body");
    assert_eq!(agent.press("Control+V")["target"], "textbox \"Body\"");
    assert_eq!(site.reports(), ["curlews"]);
}

#[test]
fn a_page_that_was_not_acted_in_cannot_write_to_it() {
    let (agent, site) = open("");
    agent.says(&["clipboard", "mine"]);
    agent.open(&site.page(
        "/",
        "<script>navigator.clipboard.writeText('theirs').finally(report); document.execCommand('copy')</script>",
    ));
    site.wait_for("/report");
    assert_eq!(agent.ok("clipboard", json!({}))["text"], "mine");
}
