//! `hermesctl history`, and running what it prints.

use crate::support::*;

/// Saves the session's script in its home, and returns its text.
pub fn record(agent: &Agent) -> String {
    let script = agent.says(&["history", "--script"]);
    agent.daemon.home().write("job.js", &script);
    script
}

pub fn replay(home: &Home, args: Value) -> Value {
    home.ctl(&["--session", "replay", "close"]);
    home.json(&["--session", "replay", "script", "job.js", "--args", &args.to_string()])
}

#[test]
fn a_session_is_done_again_with_other_arguments_and_stops_where_the_site_has_changed() {
    let (home, site) = (Home::new(""), Site::start());
    home.write(".env", "SHOP=correct-horse");
    home.configure(&format!("secrets: {{shop: {{variable: SHOP, sites: '{}'}}}}", site.url("")), "");
    let agent = home.start().agent("one");
    let form = |action: &str| {
        let fields = "<label>First name <input name=n></label><input type=password name=p aria-label=Password>\
                      <input type=password name=k aria-label=Key><input type=checkbox name=c aria-label=Agree>";
        site.page("/", &format!("<form method=post {action}>{fields}<button>Say \"`${{go}}`\"</button></form>"))
    };
    let list = |names: [&str; 2]| {
        let rows = names.map(|name| format!("<tr><td>{name}<td><button onclick=report('{name}')>Delete</button>"));
        let rest = "<button onclick=\"report(innerText); innerText = 'Stop'\">Start</button>\
                    <p><button></button><button onclick=report('icon')></button>";
        site.page("/list", &format!("<table>{}</table>{rest}", rows.concat()))
    };
    list(["Cy", "Bob"]);
    agent.open(&form("action=/list"));
    agent.fill("First name", "Ann");
    agent.ok("type", json!({"ref": agent.find("Password"), "secret": "shop"}));
    agent.fill("Key", "hunter2");
    agent.call("click", json!({"ref": "e99"}));
    agent.click("Agree");
    agent.click_on("e5");
    let snapshot = agent.see();
    agent.click_on(&ref_in(snapshot.split_once("Bob").unwrap().1, "Delete"));
    (0..2).for_each(|_| drop(agent.click_on(&ref_in(&snapshot, "Start"))));
    agent.click_on(&format!("e{}", snapshot.rsplit_once("[ref=e").unwrap().1.split(']').next().unwrap()));
    agent.says(&["close"]);
    let script = record(&agent);
    ["horse", "hunter2", "e99", "\"e5\""].iter().for_each(|part| assert_lacks(&script, part));
    ["secret: \"shop\"", "first_name: \"Ann\"", "key: null"].iter().for_each(|part| assert_has(&script, part));

    list(["Bob", "Dee"]);
    assert_has(assert_fails(&replay(&home, json!({})), "invalid_arguments"), "needs key");
    assert_has(assert_fails(&replay(&home, json!({"key": "k", "nme": "x"})), "invalid_arguments"), "first_name");
    let done = replay(&home, json!({"key": "swordfish", "first_name": "Zoe"}));
    assert_eq!(done["success"], true, "{done}\n{script}");
    assert_eq!(site.requests("/list")[1].body, "n=Zoe&p=correct-horse&k=swordfish&c=on");
    assert_eq!(site.reports(), [["Bob", "Start", "Stop", "icon"]; 2].concat());

    list(["Eve", "Dee"]);
    assert_has(assert_fails(&replay(&home, json!({"key": "k"})), "not_found"), "Bob");
    form("action=/");
    assert_has(assert_fails(&replay(&home, json!({"key": "k"})), "page_changed"), "did not lead to another page");
    site.page("/login", "Sign in");
    form("action=/login");
    assert_has(assert_fails(&replay(&home, json!({"key": "k"})), "page_changed"), "did not lead to /list");
    assert_eq!(site.reports().len(), 8);
    assert_fails(&home.json(&["--session", "other", "history"]), "no_session");
}

#[test]
fn a_locator_that_cannot_follow_an_input_stops_the_script_and_single_keys_are_not_kept() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = home.start().agent("one");
    agent.open(&site.page("/", "<input aria-label=Name><p>Ann Lee <button onclick=report('gone')>Delete</button>"));
    agent.fill("Name", "Ann");
    agent.press("q");
    agent.click_on("text=Ann Lee >> button");
    assert_lacks(record(&agent), "\"q\"");
    let refused = replay(&home, json!({"name": "Zoe", "name2": "q"}));
    assert_has(assert_fails(&refused, "script_error"), "has the recorded name in it");
    assert_eq!(site.reports(), ["gone"]);
    assert_eq!(replay(&home, json!({"name2": "q"}))["success"], true);
}

#[test]
fn a_number_or_a_buttons_name_that_was_typed_stops_a_replay_before_its_first_step() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = home.start().agent("one");
    let page = "<input aria-label=Order><input aria-label=Name><button onclick=report('chosen')>Ann</button>\
                <p><b>1042</b> <button onclick=report('gone')>Delete</button>";
    agent.open(&site.page("/", page));
    agent.fill("Order", "1042");
    agent.fill("Name", "Ann");
    agent.click_on("text=\"1042\" >> button \"Delete\"");
    agent.click_on("button \"Ann\"");
    record(&agent);
    for (name, value) in [("order", "2000"), ("name", "Zoe")] {
        assert_has(assert_fails(&replay(&home, json!({name: value})), "script_error"), &format!("recorded {name}"));
    }
    assert_eq!((site.reports().len(), site.requests("/").len()), (2, 1));
    assert_eq!(replay(&home, json!({}))["success"], true);
}

#[test]
fn a_replay_accepts_only_the_addresses_and_messages_that_its_inputs_explain() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = home.start().agent("one");
    let leads_to = |next: &str| {
        let save = format!("sessionStorage.title = field.value; location = {next}");
        site.page("/", &format!("<input id=field aria-label=Title><button onclick=\"{save}\">Save</button>"))
    };
    for path in ["7/tides", "8/currents", "failed/tides", "7/locked"] {
        site.page(
            &format!("/books/{path}"),
            "<script>document.write(`The book “${sessionStorage.title}” was added`)</script>",
        );
    }
    agent.open(&leads_to("'/books/7/tides'").replace("://", "://ann@a.example:Tr0ub^dor@"));
    agent.fill("Title", "Tides");
    agent.click("Save");
    agent.ok("wait", json!({"text": "The book “Tides” was added", "timeout": 5}));
    assert_lacks(record(&agent) + &agent.says(&["history"]), "Tr0ub");

    let url = leads_to("'/books/8/currents'");
    assert_eq!(replay(&home, json!({"url": url, "title": "Currents"}))["success"], true);
    for next in ["'/books/failed/tides'", "'/books/7/locked'", "'OTHER/books/7/tides'"] {
        assert_fails(&replay(&home, json!({"url": leads_to(next)})), "page_changed");
    }
}

#[test]
fn a_replay_follows_a_change_of_tab() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = home.start().agent("one");
    agent.open(&site.page("/list", "<a href=/cart>Cart</a>"));
    agent.ok("tabs", json!({"action": "open", "url": site.page("/cart", "<button>Pay</button>")}));
    agent.click("Pay");
    agent.ok("tabs", json!({"action": "switch", "tab": 1}));
    agent.click("Cart");
    assert_has(record(&agent), "url: input.url2");
    assert_eq!(replay(&home, json!({}))["success"], true);
}

#[test]
fn a_replay_does_not_take_another_record_for_one_that_is_gone() {
    let (home, site) = (Home::new(""), Site::start());
    let daemon = home.start();
    let list = |titles: &[&str]| {
        let row =
            |title| format!("<tr><td>7<td>{title} <b>new</b><td><button onclick=\"report('{title}')\">Delete</button>");
        site.page("/", &format!("<table>{}</table>", titles.iter().map(row).collect::<String>()))
    };
    for session in ["locator", "ref"] {
        let agent = daemon.agent(session);
        agent.open(&list(&["Dune"]));
        agent.click_on(&if session == "ref" { agent.find("Delete") } else { "text=Dune new >> button".into() });
        record(&agent);
        list(&["Old Dune"]);
        assert_fails(&replay(&home, json!({})), "not_found");
        list(&["Old Dune", "Dune"]);
        assert_eq!(replay(&home, json!({}))["success"], true);
    }
    assert_eq!(site.reports(), ["Dune"; 4]);
}

#[test]
fn an_input_that_repeats_a_replaced_one_must_be_given_too() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = home.start().agent("one");
    let url = site.page("/admin", "<input aria-label=User><input aria-label=Name><input aria-label=Search>");
    agent.open(&url);
    [("User", "admin"), ("Name", "Ann Lee"), ("Search", "ann")]
        .iter()
        .for_each(|(at, text)| drop(agent.fill(at, text)));
    agent.open(&format!("{url}?q=Ann+Lee"));
    record(&agent);
    let refusal = |args: Value| assert_fails(&replay(&home, args), "invalid_arguments").to_string();
    assert_has(refusal(json!({"name": "Zoe"})), "needs search in args too");
    assert_has(refusal(json!({"name": "Zoe", "search": "zoe"})), "needs url2 in args too");
    assert_eq!(site.requests("/admin").len(), 2);
    for args in [json!({"user": "root"}), json!({"name": 2001, "search": "ann", "url2": url})] {
        assert_eq!(replay(&home, args)["success"], true);
    }
    agent.open(&format!("{url}?password=hunter2"));
    assert_lacks(record(&agent), "hunter2");
}

#[test]
fn a_replay_follows_the_name_of_another_file_and_a_record_says_that_a_restart_has_cut_it() {
    let (home, site) = (Home::new(""), Site::start());
    let agent = home.start().agent("one");
    let url = site.page(
        "/",
        "<input type=file aria-label=File onchange='added.innerText = files[0].name'><p onclick=report(event.target.innerText)>\
         <a href=#>one.txt</a> <a href=# id=added></a>",
    );
    let folder = plain_folder();
    let [one, two] = ["one.txt", "two.txt"].map(|name| folder.path().join(name));
    [&one, &two].iter().for_each(|file| std::fs::write(file, "hi").unwrap());
    agent.open(&url);
    agent.ok("upload", json!({"ref": "css=input", "paths": [one]}));
    agent.eval("added.innerText === 'one.txt' && added.remove()");
    agent.click_on("link \"one.txt\"");
    assert_lacks(record(&agent), "restarted");
    let done = replay(&home, json!({"file": two}));
    assert_eq!(site.reports(), ["one.txt", "two.txt"], "{done}");

    agent.daemon.signal(processes::Signal::TERM);
    agent.daemon.exit_status();
    let agent = home.start().agent("one");
    agent.open(&url);
    assert_has(record(&agent), "before hermesd restarted");
}

#[test]
fn a_ref_is_replayed_in_its_own_row_however_the_row_is_built() {
    let (home, site) = (Home::new(""), Site::start());
    let daemon = home.start();
    let (button, link) =
        ("<button onclick=report('NAME')>Delete</button>", "<a href=# onclick=report('NAME')>Delete</a>");
    let kinds = [
        (format!("<tr><td>Open<td>NAME<td>{button}"), "", ["Ann", "Bob"]),
        (format!("<tr><td>NAME<td>Pending<td>{button}"), "", ["1001", "1002"]),
        (format!("<tr><td><a href=#>NAME</a><td>{link}"), "<tr><td><a href=#>Cy</a>", ["Ann", "Bob"]),
        (format!("<tr><td><li>NAME {button}"), "<li>Cy <button>Delete</button>", ["Ann", "Bob"]),
    ];
    for (index, (row, rest, [own, other])) in kinds.iter().enumerate() {
        let list = |name| site.page("/", &format!("<table>{}{rest}</table>", row.replace("NAME", name)));
        let agent = daemon.agent(&format!("kind{index}"));
        agent.open(&list(own));
        agent.click("Delete");
        let script = record(&agent);
        assert_eq!(replay(&home, json!({}))["success"], true, "{script}");
        list(other);
        assert_eq!(replay(&home, json!({}))["code"], "not_found", "{script}");
    }
    assert_eq!(site.reports(), ["Ann", "Ann", "1001", "1001", "Ann", "Ann", "Ann", "Ann"]);

    let agent = daemon.agent("maker");
    let made =
        "rows.innerHTML = `<tr><td>${Date.now()}<td>${value}<td><button onclick=report('${value}')>Send</button>`";
    agent.open(&site.page("/", &format!("<input aria-label=Name oninput=\"{made}\"><table id=rows></table>")));
    agent.fill("Name", "Dee");
    agent.click("Send");
    record(&agent);
    assert_eq!(replay(&home, json!({"name": "Eve"}))["success"], true);
    assert_eq!(site.reports()[8..], ["Dee", "Eve"]);
}

#[test]
fn a_replay_stops_if_the_page_of_a_new_tab_has_gone() {
    let (agent, site) = open("<p>Start");
    let url = site.page("/report", "<p>Report");
    assert_eq!(agent.ok("tabs", json!({"action": "open", "url": url}))["status"], 200);
    record(&agent);
    assert_eq!(replay(agent.daemon.home(), json!({}))["success"], true);
    site.route("/report", [Reply::new(404, "<p>Gone")]);
    assert_has(assert_fails(&replay(agent.daemon.home(), json!({})), "page_changed"), "HTTP 404");
    assert_has(agent.says(&["tabs", "open", "--url", &url]), "The site answered with HTTP 404.");
}
