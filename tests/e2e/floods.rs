//! Pages that flood a browser that other sessions share. `tests/bench/neighbours.py` measures what that costs them.

use crate::support::*;

const NOTE: &str = "paused between calls";

/// The flood begins when the site answers `/go`, which is after the call that opened the page.
fn flood_beside_a_neighbour(script: &str) -> (Agent, Agent, Site) {
    let (neighbour, site) = open_with("dialog_policy: auto_dismiss", "<button>Calm</button>");
    let offender = neighbour.daemon.agent("two");
    let page = "<button onclick='report(`clicked`)'>Go</button><script>let n = 0;
        const flood = () => { SCRIPT }, poll = async () => (await fetch('/go')).ok ? setInterval(flood) : setTimeout(poll, 50);
        poll()</script>";
    offender.open(&site.page("/flood", &page.replace("SCRIPT", script)));
    site.route("/go", [Reply::new(200, "")]);
    (neighbour, offender, site)
}

/// Calls of the offender would let its page run, so this watches its processes instead.
fn wait_until_quiet(agent: &Agent) {
    let ticks = || -> u64 {
        let of = |pid: u32| processes::read(pid, "stat").rsplit_once(") ")?.1.split(' ').nth(11)?.parse::<u64>().ok();
        processes::renderers(agent.daemon.home().root()).into_iter().filter_map(of).sum()
    };
    let start = ticks();
    eventually("the flood begins", || ticks() > start);
    eventually("the renderers rest", || {
        let before = ticks();
        std::thread::sleep(std::time::Duration::from_millis(500));
        // On a busy machine a renderer may get no time at all, although it is ready to run.
        let is_ready = |pid: u32| processes::read(pid, "stat").contains(") R ");
        ticks() == before && !processes::renderers(agent.daemon.home().root()).into_iter().any(is_ready)
    });
}

#[test]
fn a_flooding_page_is_paused_between_its_calls_and_still_takes_input() {
    for step in ["document.cookie = `c${i}=${n++}`", "localStorage[i] = n++", "console.log(n++)", "alert(n++)"] {
        let (neighbour, offender, site) = flood_beside_a_neighbour(&format!("for (let i = 0; i < 50; i++) {step}"));
        wait_until_quiet(&neighbour);
        assert_has(neighbour.see(), "Calm");
        assert_has(&offender.call("console", json!({"expression": "n"}))["notes"], NOTE);
        // A page that is always in a dialog takes no input, held back or not.
        if !step.contains("alert") {
            offender.click("Go");
            eventually("the click arrives", || site.reports() == ["clicked"]);
        }
    }
}

#[test]
fn a_flood_that_never_returns_is_stopped() {
    let (neighbour, offender, _site) = flood_beside_a_neighbour("if (!n) for (;;) document.cookie = `c=${++n}`");
    wait_until_quiet(&neighbour);
    assert_has(&offender.ok("snapshot", json!({}))["notes"], "so it was stopped");
}

#[test]
fn a_page_with_no_neighbour_is_left_alone() {
    let (agent, site) = open(
        "<script>let ticks = 0; setInterval(() => {
            if (++ticks < 60) for (let i = 0; i < 200; i++) console.log(i); else if (ticks === 60) report('done') })</script>",
    );
    site.wait_for("/report");
    assert_lacks(agent.ok("snapshot", json!({})), NOTE);
}

#[test]
fn requests_that_queue_in_the_page_all_arrive_as_they_were_made() {
    let (agent, site) = open("<p>Calm");
    site.handle("/echo", |request| Reply::new(200, request.body.clone()));
    let expression = "(async () => {
        const options = {method: 'POST'}, stop = new AbortController();
        const send = (_, i) => (options.body = i, fetch('/echo', options).then((reply) => reply.text()));
        const answers = Promise.all(Array.from({length: 400}, send));
        const failures = [fetch('/echo', {signal: stop.signal}), fetch('http://[')].map((it) => it.catch((e) => e.name));
        stop.abort();
        return [(await answers).every((text, i) => text == i), ...await Promise.all(failures)] })()";
    let result = agent.ok("console", json!({"expression": expression}));
    assert_eq!(result["result"], json!([true, "AbortError", "TypeError"]));
}
