//! The main use case on a real site: searching the Python manual using only refs.

use crate::support::*;

/// `step` takes a tool's name and arguments, and returns what the agent reads.
pub fn search_the_manual(site: &Site, mut step: impl FnMut(&str, Value) -> String) {
    let index = step("navigate", json!({"url": site.url("/manual/index.html")}));
    step("type", json!({"ref": ref_in(&index, "Quick search"), "text": "zipimporter"}));
    assert_has(step("press", json!({"key": "Enter"})), "search.html?q=zipimporter");
    let results = step("snapshot", json!({}));
    assert_has(step("click", json!({"ref": ref_in(&results, "zipimport.zipimporter")})), "library/zipimport.html");
    assert_has(step("snapshot", json!({"full": true})), "Import modules from Zip archives");
    assert_has(step("back", json!({})), "search.html?q=zipimporter");
    ref_in(&step("snapshot", json!({})), "zipimport.zipimporter");
}

fn through_verbs(agent: &Agent) -> impl FnMut(&str, Value) -> String {
    |tool, arguments| {
        let verb = if tool == "navigate" { "open" } else { tool };
        let words = arguments.as_object().unwrap().values().map(|value| value.as_str().unwrap_or("--full"));
        agent.says(&[verb].into_iter().chain(words).collect::<Vec<_>>())
    }
}

#[test]
fn a_user_who_is_not_root_searches_the_manual_with_the_sandbox_on() {
    let (daemon, site) = (Home::unprivileged().start(), Site::start());
    search_the_manual(&site, through_verbs(&daemon.agent("one")));
    assert_eq!(daemon.status()["browsers"][0]["sandboxed"], true);
    let renderers = processes::renderers(daemon.home().root());
    let is_confined = |pid: &u32| processes::read(*pid, "status").contains("Seccomp:\t2");
    assert!(renderers.iter().any(is_confined));
    renderers.iter().for_each(|pid| assert_lacks(processes::read(*pid, "cmdline"), "--no-sandbox"));
}

#[test]
fn eight_agents_search_at_once_and_see_nothing_of_each_other() {
    // Eight searches compete for the CPU, so use a long timeout; this test is not about waiting.
    let (daemon, site) = (Daemon::start("settle_timeout: 25"), Site::start());
    let url = site
        .page("/own", "<button onclick=\"confirm(localStorage.who)\">Ask</button><a href=/own target=_blank>Tab</a>");
    let agents: Vec<Agent> = (0..8).map(|number| daemon.agent(&format!("agent{number}"))).collect();
    let all_at_once = |work: &(dyn Fn(&Agent) + Sync)| {
        std::thread::scope(|scope| agents.iter().for_each(|agent| drop(scope.spawn(move || work(agent)))));
    };
    all_at_once(&|agent| {
        search_the_manual(&site, through_verbs(agent));
        agent.open(&url);
        agent.eval(&format!("document.cookie = '{0}=1'; localStorage.who = localStorage.{0} = '{0}'", agent.session));
        agent.click("Tab");
        agent.click("Ask");
    });
    all_at_once(&|agent| {
        let dialogs = &agent.ok("snapshot", json!({}))["pending_dialogs"];
        assert_eq!((dialogs.as_array().unwrap().len(), &dialogs[0]["message"]), (1, &json!(agent.session)));
        agent.ok("dialog", json!({"action": "accept"}));
        let stored = agent.eval("[document.cookie, ...Object.keys(localStorage).filter(key => /agent/.test(key))]");
        assert_eq!(stored, json!([format!("{}=1", agent.session), agent.session]));
        assert_eq!(agent.cdp("Storage.getCookies", json!({}))["cookies"].as_array().unwrap().len(), 1);
        assert_eq!(agent.cdp("Target.getTargets", json!({}))["targetInfos"].as_array().unwrap().len(), 2);
    });
    assert_eq!(daemon.status()["browsers"].as_array().unwrap().len(), 1);
}
