//! `browser_script`.

use rustix::process::{Pid, Resource, Rlimit, getpriority_process, prlimit};

use crate::support::*;

fn run(agent: &Agent, code: &str) -> Value {
    agent.call("script", json!({"code": code}))
}

#[track_caller]
fn result_of(agent: &Agent, code: &str) -> Value {
    agent.ok("script", json!({"code": code}))["result"].take()
}

fn workers(daemon: &Daemon) -> Vec<u32> {
    let tasks = std::fs::read_dir(format!("/proc/{}/task", daemon.pid())).unwrap().flatten();
    let children: String =
        tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok()).collect();
    let pids = children.split_whitespace().map(|pid| pid.parse().unwrap());
    pids.filter(|pid| processes::read(*pid, "cmdline").contains("script-worker")).collect()
}

#[test]
fn orders_are_collected_from_twenty_pages_in_one_call() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    for page in 1..=20 {
        let rows: String = (1..=5).map(|n| format!("<tr><td>{page}-{n}<td>${}", page * n)).collect();
        let next =
            if page < 20 { format!("<a href=/{}>Next</a>", page + 1) } else { "<a href=/ hidden>Next</a>".into() };
        site.page(&format!("/{page}"), &format!("<table><tr><th>Order<th>Total{rows}</table>{next}"));
    }
    let code = "await tools.navigate({url: args.url});
        const large = [];
        while (true) {
          large.push(...(await tools.rows('table')).filter((row) => Number(row.TOTAL.slice(1)) > 90));
          const [next] = await tools.find('css=a');
          if (!next) return large;
          await tools.click(next.ref);
        }";
    let done = agent.ok("script", json!({"code": code, "args": {"url": site.url("/1")}}));
    assert_eq!(done["result"], json!([{"Order": "19-5", "Total": "$95"}, {"Order": "20-5", "Total": "$100"}]));
    assert_eq!(done["step_count"], 60);
}

#[test]
fn matches_and_tables_are_data() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    site.page("/inner", "<a href=/b>In a frame</a>");
    agent.open(&site.page(
        "/",
        "<a href=/a>First <b>link</b></a><iframe src=OTHER/inner></iframe><input aria-label=Name value=Ann>\
         <input type=password aria-label=Key value=hunter2><input type=checkbox aria-label=Paid checked disabled>\
         <table id=spans><thead><tr><th rowspan=2><th colspan=2>Price<tr><th>Net<th>Gross</thead>\
         <tr><td rowspan=2>Tea | milk<td>1<td><input value=2><tr><td><td>4<tr hidden><td>No</table>\
         <table id=sorted><tr><th><p>1<button title='Toggle sorting'></button></p>Title\
         <th>Year ▲<th>Week<br>1<th><img alt=Paid width=9 height=9><tr><td>a<td>b<td>c<td>d</table>\
         <table id=bare><tr><td aria-hidden=true>x<td>a<td>b<tfoot><tr><td>Total</table>\
         <div role=grid aria-rowcount=90><div role=row aria-rowindex=1><p role=gridcell aria-colindex=1>c</div></div>",
    ));
    let links = result_of(&agent, "return (await tools.find('link')).map(({text, href}) => [text, href.slice(-2)])");
    assert_eq!(links, json!([["First link", "/a"], ["In a frame", "/b"]]));
    let fields =
        result_of(&agent, "return (await tools.find({ref: 'css=body > input'})).map(({ref, ...rest}) => rest)");
    assert_eq!(fields[0], json!({"role": "textbox", "name": "Name", "text": "", "value": "Ann"}));
    assert_eq!(json!([fields[1]["value"], fields[2]["checked"], fields[2]["disabled"]]), json!(["••••••", true, true]));
    let row = |net, gross| json!({"1": "Tea | milk", "Price Net": net, "Price Gross": gross});
    assert_eq!(result_of(&agent, "return tools.rows('css=#spans')"), json!([row("1", "2"), row("", "4")]));
    let sorted = json!([{"Title": "a", "Year": "b", "Week 1": "c", "Paid": "d"}]);
    assert_eq!(result_of(&agent, "return tools.rows('css=#sorted')"), sorted);
    assert_eq!(result_of(&agent, "return tools.rows('css=#bare')"), json!([["", "a", "b"]]));
    assert_has(assert_fails(&run(&agent, "return tools.rows('grid')"), "limit_exceeded"), "partial");
    assert_eq!(result_of(&agent, "return tools.rows('grid', {partial: true})"), json!([["c"]]));
    assert_fails(&run(&agent, "return tools.rows('textbox \"Name\"')"), "no_content");
}

#[test]
fn a_failure_can_be_caught_and_otherwise_gives_its_line_and_the_steps() {
    let (agent, site) = open("<button onclick=report('go')>Go</button><button disabled>Stop</button>");
    assert_eq!(
        result_of(&agent, "try { await tools.click('text=Stop') } catch (error) { return error.code }"),
        "disabled"
    );
    let failed = run(
        &agent,
        "await tools.click({ref: 'text=Go'});\nconsole.log('went', {a: 1});\nawait tools.click({ref: 'e99'});\nawait tools.click('text=Go')",
    );
    assert_has(assert_fails(&failed, "unknown_ref"), "line 3");
    let steps = json!([{"tool": "browser_click", "target": "text=Go"}, {"tool": "browser_click", "target": "e99", "code": "unknown_ref"}]);
    assert_eq!(json!([failed["line"], failed["steps"], failed["logs"]]), json!([3, steps, ["went {\"a\":1}"]]));
    assert_eq!(site.reports(), ["go"]);

    for (code, expected, line) in [
        ("tools.click('e99');\nreturn 'done'", "unknown_ref", json!(1)),
        ("\n['e99'].forEach(async (ref) => await tools.click(ref))", "unknown_ref", json!(2)),
        ("await tools.click({rev: 'e1'})", "invalid_arguments", json!(1)),
        ("1;\nconst = 2", "script_error", json!(2)),
        ("\n\nnull.x", "script_error", json!(3)),
        ("await tools.script({code: '1'})", "script_error", json!(1)),
        ("return {page: tools.snapshot()}", "script_error", Value::Null),
        ("throw new Error('The printer is out of memory')", "script_error", json!(1)),
        ("throw 'no'", "script_error", Value::Null),
        ("await new Promise(() => {})", "script_error", Value::Null),
    ] {
        let failed = run(&agent, code);
        assert_eq!((&failed["code"], &failed["line"]), (&json!(expected), &line), "{code}: {failed}");
    }
}

#[test]
fn a_script_has_only_the_tools_and_they_keep_their_rules() {
    let (home, site) = (Home::new(""), Site::start());
    home.write(".env", "SHOP=correct-horse");
    let rules = "security: {allow_private_urls: true, website_blocklist: {enabled: true, domains: [listed.example]}}";
    home.configure(&format!("secrets: {{shop: {{variable: SHOP, sites: '{}'}}}}", site.url("")), rules);
    let agent = home.start().agent("one");
    let absent = "return ['fetch', 'require', 'process', 'std', 'os', 'document', 'XMLHttpRequest', 'start'].filter((name) => name in globalThis)";
    assert_eq!(result_of(&agent, absent), json!([]));
    assert_fails(&run(&agent, "await import('os')"), "script_error");
    assert_fails(&run(&agent, "await tools.open('https://listed.example/')"), "blocked");
    let url = site.page(
        "/",
        "<input oninput='after.textContent = value'><p id=after>Some text to read</p>"
            .replace("after", "echo")
            .as_str(),
    );
    assert_has(result_of(&agent, &format!("return (await tools.extract([{url:?}])).results[0].content")), "Some text");

    agent.open(&url);
    let spell = "await tools.type('textbox', {secret: 'shop'});
        const seen = [await tools.snapshot({full: true}), await tools.find('css=p, input')];
        return [...JSON.stringify(seen)].join(' ')";
    let spelled = result_of(&agent, spell).as_str().unwrap().replace(' ', "");
    assert!(spelled.contains("***") && !spelled.contains("horse"), "{spelled}");
    assert_fails(&run(&agent, "await tools.console('echo.textContent')"), "blocked");
}

/// Starts a script, and returns once its first call has shown that the worker is confined.
fn begin_script(agent: &Agent, site: &Site, code: &str) -> (Running, Pid) {
    let pending = agent.begin("browser_script", json!({"code": format!("await tools.click('text=Go'); {code}")}));
    eventually("it runs", || !site.reports().is_empty());
    (pending, Pid::from_raw(workers(&agent.daemon)[0] as i32).unwrap())
}

#[test]
fn a_script_has_normal_priority_until_it_has_computed_for_long() {
    let (agent, site) = open("<button onclick=\"report('go')\">Go</button>");
    let gate = Gate::default();
    let held = gate.clone();
    let url = site.handle("/held", move |_| (held.pass(), Reply::new(200, "Held")).1);
    let (script, worker) = begin_script(&agent, &site, &format!("await tools.open({}); while (true);", json!(url)));
    assert_eq!(getpriority_process(Some(worker)), getpriority_process(None));
    gate.open();
    eventually("it has the lowest priority", || getpriority_process(Some(worker)) == Ok(19));
    agent.says(&["close"]);
    assert_fails(&script.result(), "cancelled");
}

#[test]
fn an_endless_loop_ends_at_its_limit_of_processor_time() {
    let (agent, site) = open("<button onclick=\"report('go')\">Go</button>");
    let (endless, worker) = begin_script(&agent, &site, "while (true);");
    // A busy machine can take minutes to give the loop all its time, so the test shortens the limit that it finds.
    let seconds = |limit| Rlimit { current: Some(limit), maximum: Some(limit) };
    assert_eq!(prlimit(Some(worker), Resource::Cpu, seconds(1)), Ok(seconds(10)));
    assert_eq!(result_of(&agent.daemon.agent("other"), "return 1 + 1"), 2);
    assert_has(assert_fails(&endless.result(), "timeout"), "endless loop");
    assert_has(agent.see(), "Go");
}

#[test]
fn each_limit_ends_only_its_script() {
    let (agent, _site) = open("<button>Here</button>");
    assert_fails(
        &agent.call("script", json!({"code": "for (;;) try { for (;;); } catch {}", "timeout": 0.3})),
        "timeout",
    );
    assert_has(agent.see(), "Here");
    for (code, expected) in [
        ("const all = []; for (;;) all.push('x'.repeat(1e6) + all.length, new Array(1e5).fill(0))", "limit_exceeded"),
        ("const down = () => down() + 1; down()", "script_error"),
        ("for (;;) await tools.click('nonsense').catch(() => {})", "limit_exceeded"),
        ("return 'x'.repeat(3e6)", "limit_exceeded"),
    ] {
        assert_eq!(run(&agent, code)["code"], expected, "{code}");
    }
    let long = run(&agent, "for (let n = 0; n < 1e4; n++) console.log('x'.repeat(999)); return Array(30000).fill(7)");
    assert_eq!(std::fs::read_to_string(long["path"].as_str().unwrap()).unwrap().len(), 60_001);
    assert!(long.to_string().len() < 62_000);

    let waiting = agent.begin(
        "browser_script",
        json!({"code": "for (;;) await tools.wait('never').catch(() => tools.open('about:blank'))"}),
    );
    eventually("it waits", || agent.info()["calls"] == 1);
    assert_eq!(processes::read(workers(&agent.daemon)[0], "environ"), "");
    agent.says(&["close"]);
    assert_fails(&waiting.result(), "cancelled");
    eventually("nothing is left", || workers(&agent.daemon).is_empty() && agent.daemon.sessions().is_empty());
}

#[test]
fn later_calls_wait_for_a_script_and_diffs_are_from_what_the_agent_saw() {
    let (agent, site) = open("<button onclick=\"report('script'); innerText = 'Done'\">Go</button>");
    let code = "await tools.wait('never', {timeout: 0.5}).catch(() => {}); await tools.click('text=Go'); await tools.snapshot()";
    let script = agent.begin("browser_script", json!({"code": code}));
    eventually("it runs", || !workers(&agent.daemon).is_empty() || !site.reports().is_empty());
    assert_has(&agent.ok("snapshot", json!({"diff": true}))["snapshot"], "Done");
    assert_eq!(script.result()["success"], true);
}

#[test]
fn a_snapshot_comes_with_the_result_if_asked_for() {
    let (agent, _site) = open("<button onclick=\"innerText = 'Done'\">Go</button><a href=/>Unchanged</a>");
    let done = agent.ok("script", json!({"code": "await tools.click('text=Go')", "snapshot": true}));
    assert_has(&done["snapshot"], "Done");
    assert_lacks(&done["snapshot"], "Unchanged");
}
