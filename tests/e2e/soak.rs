//! Many agents at work while renderers, browsers and clients are killed at random.
//!
//! `make test` runs a short version. `make soak` sets `SOAK_SECONDS`, `SOAK_AGENTS`, `SOAK_SESSIONS` and `SOAK_SEED`.

use std::{
    collections::BTreeMap,
    process::Stdio,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::support::{processes::Signal, *};

const DEADLINE: Duration = Duration::from_secs(90);
/// The outcomes that a call may have here. A navigation can fail if the renderer that was to load the page is killed.
const EXPECTED: &[&str] = &[
    "success",
    "client killed",
    "crashed",
    "stale_ref",
    "no_session",
    "launch_failed",
    "navigation_failed",
    "page_changed",
];
/// The page shows whose cookie and storage it was given, so an answer from the wrong session cannot pass.
const PAGE: &str = "<h1 id=owner></h1><input aria-label=Note><button onclick='this.after(1)'>Count</button>\
    <a id=next>Next</a><form method=post action=/order><input type=hidden name=id id=order><button>Order</button></form>\
    <script>const name = new URLSearchParams(location.search).get('agent');\
    if (!document.cookie) document.cookie = `owner=${name}`; localStorage.owner ??= name;\
    owner.textContent = `${name} ${document.cookie} ${localStorage.owner}`;\
    next.href = `?agent=${name}&step=${crypto.randomUUID()}`; order.value = crypto.randomUUID()</script>";

struct Soak {
    daemon: Daemon,
    site: Site,
    end: Instant,
    /// How long each call took, by its outcome.
    calls: Mutex<BTreeMap<String, Vec<Duration>>>,
}

#[derive(Debug, Clone, Copy)]
struct Footprint {
    megabytes: f64,
    descriptors: usize,
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

#[test]
fn nothing_hangs_leaks_or_crosses_between_sessions() {
    let (seconds, agents, seed) = (setting("SOAK_SECONDS", 15), setting("SOAK_AGENTS", 4), setting("SOAK_SEED", 1));
    let (daemon, site) = (Daemon::start("process_idle_timeout: 5"), Site::start());
    site.page("/", PAGE);
    site.page("/order", "Ordered");
    let mut soak = Soak { daemon, site, end: Instant::now(), calls: Mutex::default() };
    soak.crowd(setting("SOAK_SESSIONS", 6));
    let before = soak.at_rest();

    soak.end = Instant::now() + Duration::from_secs(seconds);
    let (soak, mut samples) = (&soak, Vec::new());
    let kills = thread::scope(|scope| {
        (0..agents)
            .for_each(|number| drop(scope.spawn(move || soak.work(number, StdRng::seed_from_u64(seed + number + 1)))));
        let havoc = scope.spawn(|| soak.wreak_havoc(StdRng::seed_from_u64(seed)));
        while Instant::now() < soak.end {
            thread::sleep(Duration::from_secs(seconds) / 10);
            samples.push(soak.footprint());
        }
        havoc.join().unwrap()
    });
    let recoveries = soak.daemon.metric("recoveries_total");
    let after = soak.at_rest();
    println!(
        "Killed: {kills:?}. Recoveries: {recoveries}.\nAt rest before: {before:.1?}\nUnder load: {samples:.1?}\nAt rest after: {after:.1?}"
    );
    for (outcome, times) in &mut *soak.calls.lock().unwrap() {
        times.sort();
        println!(
            "{outcome}: {} calls, median {:.2?}, longest {:.2?}",
            times.len(),
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }

    let is_fine = |(outcome, times): (&String, &Vec<Duration>)| {
        EXPECTED.contains(&outcome.as_str()) && times[times.len() - 1] < DEADLINE
    };
    assert!(soak.calls.lock().unwrap().iter().all(is_fine), "a call ran out of time, or failed for no good reason");
    let mut orders: Vec<String> = soak.site.requests("/order").into_iter().map(|request| request.body).collect();
    orders.sort();
    assert!(orders.windows(2).all(|pair| pair[0] != pair[1]), "a form was sent twice");
    assert!(recoveries > 0.0);
    assert_eq!(after.descriptors, before.descriptors);
    assert!(after.megabytes < before.megabytes * 1.25, "memory grew");
    assert_lacks(soak.daemon.log(), "panicked");
    soak.daemon.signal(Signal::TERM);
    assert!(soak.daemon.exit_status().success());
    soak.daemon.home().assert_clean();
}

impl Soak {
    /// Opens this many sessions at the same moment, and reads each while all are open.
    fn crowd(&self, sessions: u64) {
        let (began, agents): (_, Vec<Agent>) =
            (Instant::now(), (0..sessions).map(|number| self.agent(number)).collect());
        let opening = agents.iter().map(|agent| agent.begin("browser_navigate", json!({"url": self.url_for(agent)})));
        opening.collect::<Vec<_>>().into_iter().for_each(|call| assert_eq!(call.result()["success"], true));
        let took = began.elapsed();
        agents.iter().for_each(|agent| assert_has(agent.see(), &format!("{0} owner={0} {0}", agent.session)));
        assert_eq!(self.daemon.sessions().len() as u64, sessions);
        let (browsers, megabytes) = (self.daemon.browsers().len(), self.daemon.metric("browser_memory_bytes") / 1e6);
        println!(
            "{sessions} sessions opened in {took:.1?}: {browsers} browsers, {megabytes:.0} MB; the daemon: {:.1?}",
            self.footprint()
        );
    }

    fn work(&self, number: u64, mut random: StdRng) {
        let (agent, mut seen) = (self.agent(number), String::new());
        while Instant::now() < self.end {
            let control = |name: &str| seen.contains("\"Count\"").then(|| ref_in(&seen, name));
            let (tool, arguments) = match (random.random_range(0..100), control("Count")) {
                (0..10, _) | (_, None) => ("browser_navigate", json!({"url": self.url_for(&agent)})),
                (10..40, _) => ("browser_snapshot", json!({"full": random.random_bool(0.5)})),
                (40..60, count) => ("browser_click", json!({"ref": count})),
                (60..75, _) => ("browser_type", json!({"ref": control("Note"), "text": agent.session})),
                (75..80, _) => ("browser_click", json!({"ref": control("Next")})),
                (80..83, _) => ("browser_click", json!({"ref": control("Order")})),
                (83..92, _) => ("browser_console", json!({"expression": "[location.search, document.cookie]"})),
                (92..97, _) => ("browser_cdp", json!({"method": "Storage.getCookies"})),
                (97, _) => ("browser_vision", json!({"question": "?"})),
                _ => ("close", json!({})),
            };
            let dies_after = random.random_bool(0.03).then(|| Duration::from_millis(random.random_range(0..200)));
            let result = self.call(&agent, tool, arguments, dies_after);
            if let Some(snapshot) = result["snapshot"].as_str() {
                seen = snapshot.into();
            } else if tool == "close" || result["code"] == "no_session" {
                seen.clear();
            }
        }
    }

    fn call(&self, agent: &Agent, tool: &str, arguments: Value, dies_after: Option<Duration>) -> Value {
        let (began, mut command) = (Instant::now(), self.daemon.home().command("hermesctl"));
        command.args(["--session", &agent.session, "--deadline", &DEADLINE.as_secs().to_string(), "call", tool]);
        let mut client = command.arg(arguments.to_string()).stdout(Stdio::piped()).spawn().unwrap();
        if let Some(pause) = dies_after {
            thread::sleep(pause);
            client.kill().unwrap();
        }
        let text = String::from_utf8_lossy(&client.wait_with_output().unwrap().stdout).into_owned();
        let result: Value = serde_json::from_str(&text).unwrap_or_default();
        let outcome = if dies_after.is_some() { "client killed" } else { result["code"].as_str().unwrap_or("success") };
        assert!(dies_after.is_some() || result.is_object(), "{tool} gave {text:?}");
        if !EXPECTED.contains(&outcome) || began.elapsed() >= DEADLINE {
            println!("{} {tool}, after {:.1?}: {text}", agent.session, began.elapsed());
        }
        // A killed client may have typed only the start of its own name.
        let is_own =
            |rest: &str| !rest.bytes().take(3).all(|byte| byte.is_ascii_digit()) || agent.session.ends_with(&rest[..3]);
        assert!(
            text.split("agent-").skip(1).filter(|rest| rest.len() >= 3).all(is_own),
            "{} was shown: {text}",
            agent.session
        );
        self.calls.lock().unwrap().entry(outcome.into()).or_default().push(began.elapsed());
        result
    }

    /// Kills processes at random until the run ends, and returns how many of each kind it killed.
    fn wreak_havoc(&self, mut random: StdRng) -> BTreeMap<&'static str, usize> {
        let mut kills = BTreeMap::new();
        for turn in 0.. {
            thread::sleep(Duration::from_millis(random.random_range(500..3000)));
            if Instant::now() > self.end {
                break;
            }
            let (kind, signal, pids) = match (turn, random.random_range(0..100)) {
                (1, _) | (_, 0..6) => ("browsers", Signal::KILL, self.daemon.browsers()),
                (_, 6) => ("browsers, by hanging them", Signal::STOP, self.daemon.browsers()),
                _ => ("renderers", Signal::KILL, processes::renderers(self.daemon.home().root())),
            };
            if let Some(pid) = pids.choose(&mut random) {
                processes::signal_browser(*pid, signal);
                *kills.entry(kind).or_default() += 1;
            }
        }
        kills
    }

    /// Closes every session, waits until the daemon is the only process left, and measures its resource use.
    fn at_rest(&self) -> Footprint {
        self.daemon.home().ctl(&["close", "--all"]);
        let home = self.daemon.home();
        eventually("the daemon is alone", || processes::under(home.root()) == [self.daemon.pid()]);
        eventually("no file is left", || {
            ["tmp", "hermesd/browsers"].iter().all(|folder| home.path(folder).read_dir().unwrap().count() == 0)
        });
        eventually("no browser is listed", || self.daemon.browsers().is_empty());
        // The last client's descriptor may not be closed yet.
        (0..20)
            .map(|_| (thread::sleep(Duration::from_millis(10)), self.footprint()).1)
            .min_by_key(|footprint| footprint.descriptors)
            .unwrap()
    }

    fn footprint(&self) -> Footprint {
        let pages: f64 = processes::read(self.daemon.pid(), "statm").split(' ').nth(1).unwrap().parse().unwrap();
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", self.daemon.pid())).unwrap().count();
        Footprint { megabytes: pages * rustix::param::page_size() as f64 / 1e6, descriptors }
    }

    fn agent(&self, number: u64) -> Agent {
        self.daemon.agent(&format!("agent-{number:03}"))
    }

    fn url_for(&self, agent: &Agent) -> String {
        self.site.url(&format!("/?agent={}", agent.session))
    }
}
