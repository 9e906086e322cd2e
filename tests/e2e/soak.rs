//! Many agents at work while renderers, browsers, clients and the daemon are killed at random.
//!
//! `make test` runs a short version. `make soak` sets `SOAK_CALLS`, `SOAK_AGENTS`, `SOAK_SESSIONS` and `SOAK_SEED`.

use std::{
    collections::BTreeMap,
    process::Stdio,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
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
    "no_daemon",
    "cancelled",
];
/// A flood may also keep its own page from answering.
const EXPECTED_OF_HOSTILE_PAGES: &[&str] = &["timeout", "dialog_pending"];
const FLOODS: &[&str] = &[
    "document.cookie = `c${i}=${Math.random()}`",
    "localStorage[i] = Math.random()",
    "console.log(i)",
    "fetch('/flood')",
    "document.body.innerHTML = '<iframe></iframe>'",
    "alert(i)",
];
/// Stores the number `login`, unless it is 0, in each place where sites keep logins, and returns the number that
/// each then holds. Hostile pages are on another host, where it returns null.
const LOGIN: &str = "async (login) => {
    if (location.hostname !== '127.0.0.1') return null;
    const opening = Object.assign(indexedDB.open('auth'), {onupgradeneeded: () => opening.result.createObjectStore('s')});
    await new Promise((opened) => opening.onsuccess = opened);
    const store = opening.result.transaction('s', 'readwrite').objectStore('s');
    if (login) [document.cookie, localStorage.login] = [`login=${login}`, login], store.put(login, 'login');
    const held = store.get('login');
    await new Promise((done) => store.transaction.oncomplete = done);
    opening.result.close();
    return [/login=(\\d+)/.exec(document.cookie)?.[1], localStorage.login, held.result].map((it) => Number(it ?? 0));
}";
/// The page shows whose cookie and storage it was given, so an answer from the wrong session cannot pass.
const PAGE: &str = "<h1 id=owner></h1><input aria-label=Note><button onclick='this.after(1)'>Count</button>\
    <a id=next>Next</a><a id=file>File</a><form method=post action=/order><input type=hidden name=id id=order><button>Order</button></form>\
    <script>const name = new URLSearchParams(location.search).get('agent');\
    if (!document.cookie) document.cookie = `owner=${name}`; localStorage.owner ??= name;\
    owner.textContent = `${name} ${document.cookie} ${localStorage.owner}`;\
    next.href = `?agent=${name}&step=${crypto.randomUUID()}`; file.href = `/file?${name}`;\
    order.value = crypto.randomUUID()</script>";

struct Soak {
    daemon: Mutex<Daemon>,
    site: Site,
    /// The run ends after this many calls.
    goal: u64,
    made: AtomicU64,
    /// How long each call took, by its outcome.
    calls: Mutex<BTreeMap<String, Vec<Duration>>>,
    /// How often each thing happened or was checked.
    counts: Mutex<BTreeMap<&'static str, usize>>,
    faults: Mutex<Vec<String>>,
}

/// What one agent knows.
#[derive(Default)]
struct Memory {
    snapshot: String,
    is_on_hostile_page: bool,
    last_login: u64,
    /// The last login that a reply has acknowledged, unless it went with a closed session.
    acknowledged: u64,
    last_ref: u64,
    /// What the latest calls have said beside their results, which explains a lost login.
    remarks: Vec<String>,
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
    let (goal, agents, seed) = (setting("SOAK_CALLS", 500), setting("SOAK_AGENTS", 4), setting("SOAK_SEED", 1));
    let (daemon, site) = (Daemon::start("process_idle_timeout: 5\ndialog_policy: auto_dismiss"), Site::start());
    site.page("/", PAGE);
    site.page("/order", "Ordered");
    site.handle("/file", |request| Reply::new(200, request.query.clone()).header("content-disposition: attachment"));
    for (number, step) in FLOODS.iter().enumerate() {
        let flood = format!("() => {{ for (let i = 0; i < 100; i++) {step} }}");
        site.page(
            &format!("/hostile{number}"),
            &format!("<body><script>setTimeout(setInterval, 1100, {flood})</script>"),
        );
    }
    let (made, calls, counts, faults) = Default::default();
    let soak = &Soak { daemon: daemon.into(), site, goal, made, calls, counts, faults };
    soak.crowd(setting("SOAK_SESSIONS", 6));
    let (before, began) = (soak.at_rest(), Instant::now());

    let samples = thread::scope(|scope| {
        (0..agents)
            .for_each(|number| drop(scope.spawn(move || soak.work(number, StdRng::seed_from_u64(seed + number + 1)))));
        soak.wreak_havoc(StdRng::seed_from_u64(seed))
    });
    let (took, after, counts) = (began.elapsed(), soak.at_rest(), soak.counts.lock().unwrap());
    println!("{goal} calls in {took:.0?}: {counts:?}");
    println!("At rest before: {before:.1?}\nUnder load: {samples:.1?}\nAt rest after: {after:.1?}");
    for (outcome, times) in &mut *soak.calls.lock().unwrap() {
        times.sort();
        println!(
            "{outcome}: {} calls, median {:.2?}, longest {:.2?}",
            times.len(),
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }

    assert_eq!(*soak.faults.lock().unwrap(), [""; 0]);
    let mut orders: Vec<String> = soak.site.requests("/order").into_iter().map(|request| request.body).collect();
    orders.sort();
    assert!(orders.windows(2).all(|pair| pair[0] != pair[1]), "a form was sent twice");
    assert!(["recoveries", "logins checked", "daemons killed"].iter().all(|what| counts.contains_key(what)));
    assert_eq!(after.descriptors, before.descriptors);
    assert!(after.megabytes < before.megabytes * 1.25, "memory grew");
    assert_lacks(soak.daemon().log(), "panicked");
    soak.daemon().signal(Signal::TERM);
    assert!(soak.daemon().exit_status().success());
    soak.daemon().home().assert_clean();
}

impl Soak {
    /// Opens this many sessions at the same moment, and reads each while all are open.
    fn crowd(&self, sessions: u64) {
        let (began, agents): (_, Vec<Agent>) =
            (Instant::now(), (0..sessions).map(|number| self.agent(number)).collect());
        let opening =
            agents.iter().map(|agent| agent.begin("browser_navigate", json!({"url": self.url_for(&agent.session)})));
        opening.collect::<Vec<_>>().into_iter().for_each(|call| assert_eq!(call.result()["success"], true));
        let took = began.elapsed();
        agents.iter().for_each(|agent| assert_has(agent.see(), &format!("{0} owner={0} {0}", agent.session)));
        assert_eq!(self.daemon().sessions().len() as u64, sessions);
        let (browsers, megabytes) =
            (self.daemon().browsers().len(), self.daemon().metric("browser_memory_bytes") / 1e6);
        println!(
            "{sessions} sessions opened in {took:.1?}: {browsers} browsers, {megabytes:.0} MB; the daemon: {:.1?}",
            self.footprint()
        );
    }

    /// Every other agent has a profile.
    fn work(&self, number: u64, mut random: StdRng) {
        let (session, mut memory) = (self.agent(number).session, Memory::default());
        let profile = (number % 2 == 1).then_some(&session);
        let login = |number: u64| ("browser_console", json!({"expression": format!("({LOGIN})({number})")}));
        while self.progress() < 1.0 {
            let control = |name: &str| memory.snapshot.contains("\"Count\"").then(|| ref_in(&memory.snapshot, name));
            let navigate = |url: String| ("browser_navigate", json!({"url": url, "profile": profile}));
            let choice = if control("Count").is_some() { random.random_range(0..1000) } else { 0 };
            let hostile =
                format!("http://localhost:{}/hostile{}", self.site.port, random.random_range(0..FLOODS.len()));
            let (tool, arguments) = match choice {
                0..50 => navigate(self.url_for(&session)),
                50..370 => ("browser_snapshot", json!({"full": random.random_bool(0.5)})),
                370..570 => ("browser_click", json!({"ref": control("Count")})),
                570..670 => ("browser_type", json!({"ref": control("Note"), "text": session})),
                670..690 => ("browser_click", json!({"ref": control("Next")})),
                690..710 => ("browser_click", json!({"ref": control("Order")})),
                710..720 => ("browser_click", json!({"ref": control("File")})),
                720..810 => ("browser_console", json!({"expression": "[location.search, document.cookie]"})),
                810..880 => ("browser_cdp", json!({"method": "Storage.getCookies"})),
                880..910 => login(memory.last_login + 1),
                910..985 => login(0),
                985..990 => ("browser_vision", json!({"question": "?"})),
                990..993 => navigate(hostile),
                _ => ("close", json!({})),
            };
            memory.last_login += u64::from((880..910).contains(&choice));
            memory.is_on_hostile_page |= (990..993).contains(&choice);
            let dies_after = random.random_bool(0.03).then(|| Duration::from_millis(random.random_range(0..200)));
            let result = self.call(&session, tool, arguments, dies_after, memory.is_on_hostile_page);
            self.check(&session, tool, &result, &mut memory);
            if tool == "close" && profile.is_none() {
                memory.acknowledged = 0;
            }
            if (990..993).contains(&choice) {
                self.count("hostile pages");
                memory.snapshot.clear();
                thread::sleep(Duration::from_secs(3));
            } else if tool == "browser_navigate" && result["success"] == true {
                memory.is_on_hostile_page = false;
            } else if result["code"] == "no_daemon" {
                thread::sleep(Duration::from_millis(200));
            }
        }
    }

    fn check(&self, session: &str, tool: &str, result: &Value, memory: &mut Memory) {
        (result["recovered"] == true).then(|| self.count("recoveries"));
        let remark = format!("{tool} {} {} {}", result["code"], result["result"], result["notes"]);
        // A reply that warns that it is not saved acknowledges nothing.
        let is_unsaved = remark.contains("been saved");
        is_unsaved.then(|| self.count("replies that warned of no saving"));
        memory.remarks.push(remark);
        memory.remarks.drain(..memory.remarks.len().saturating_sub(60));
        if let Some(snapshot) = result["snapshot"].as_str() {
            let refs = snapshot.split("[ref=e").skip(1).map(|rest| rest.split(']').next().unwrap().parse().unwrap());
            if tool == "browser_navigate" && refs.clone().any(|number: u64| number <= memory.last_ref) {
                self.fault(format!("{session} was given a ref again after e{}: {result}", memory.last_ref));
            }
            (memory.last_ref, memory.snapshot) = (refs.fold(memory.last_ref, u64::max), snapshot.into());
        } else if tool == "close" || result["code"] == "no_session" {
            memory.snapshot.clear();
        }
        if let Ok(held) = serde_json::from_value::<[u64; 3]>(result["result"].clone()) {
            self.count("logins checked");
            let lowest = held.into_iter().min().unwrap();
            if lowest < memory.acknowledged {
                self.fault(format!("{session} lost its login {}: {:#?}", memory.acknowledged, memory.remarks));
            }
            memory.acknowledged = if is_unsaved { memory.acknowledged.min(lowest) } else { lowest };
        }
        for path in result["downloads"].as_array().into_iter().flatten().map(|file| file["path"].as_str().unwrap()) {
            self.count("downloads");
            if std::fs::read_to_string(path).unwrap() != session {
                self.fault(format!("{session} was given another's file: {result}"));
            }
            std::fs::remove_file(path).unwrap();
        }
    }

    fn call(
        &self,
        session: &str,
        tool: &str,
        arguments: Value,
        dies_after: Option<Duration>,
        is_hostile: bool,
    ) -> Value {
        let (began, mut command) = (Instant::now(), self.daemon().home().command("hermesctl"));
        command.args(["--session", session, "--deadline", &DEADLINE.as_secs().to_string(), "call", tool]);
        let mut client = command.arg(arguments.to_string()).stdout(Stdio::piped()).spawn().unwrap();
        if let Some(pause) = dies_after {
            thread::sleep(pause);
            client.kill().unwrap();
        }
        let text = String::from_utf8_lossy(&client.wait_with_output().unwrap().stdout).into_owned();
        let result: Value = serde_json::from_str(&text).unwrap_or_default();
        let outcome = if dies_after.is_some() { "client killed" } else { result["code"].as_str().unwrap_or("success") };
        let is_expected = EXPECTED.contains(&outcome) || is_hostile && EXPECTED_OF_HOSTILE_PAGES.contains(&outcome);
        // A killed client may have typed only the start of its own name.
        let is_own =
            |rest: &str| !rest.bytes().take(3).all(|byte| byte.is_ascii_digit()) || session.ends_with(&rest[..3]);
        let is_crossed = !text.split("agent-").skip(1).filter(|rest| rest.len() >= 3).all(is_own);
        if !is_expected || is_crossed || began.elapsed() >= DEADLINE || dies_after.is_none() && !result.is_object() {
            self.fault(format!("{session} {tool}, after {:.1?}: {text}", began.elapsed()));
        }
        self.calls.lock().unwrap().entry(outcome.into()).or_default().push(began.elapsed());
        self.made.fetch_add(1, Ordering::Relaxed);
        result
    }

    /// Kills processes at random until the run ends. The last daemon lives through the last third of the run, so that a
    /// leak would show, and this returns samples of its footprint.
    fn wreak_havoc(&self, mut random: StdRng) -> Vec<Footprint> {
        let mut samples = Vec::new();
        for turn in 0.. {
            thread::sleep(Duration::from_millis(random.random_range(500..3000)));
            let (daemon, progress) = (self.daemon(), self.progress());
            if progress >= 1.0 && turn > 2 {
                break;
            }
            if turn % 100 == 99 {
                println!("At {:.0}%: {:?}", progress * 100.0, self.counts.lock().unwrap());
            }
            if progress > 0.7 + 0.05 * samples.len() as f64 {
                samples.push(self.footprint());
            }
            let (kind, signal, pids) = match (turn, random.random_range(0..100)) {
                (1, _) | (3.., 0..4) => ("browsers killed", Signal::KILL, daemon.browsers()),
                (3.., 4) => ("browsers frozen", Signal::STOP, daemon.browsers()),
                (_, chance) if turn == 2 || (5..8).contains(&chance) && progress < 0.66 => {
                    let is_killed = turn == 2 || chance < 7;
                    daemon.signal(if is_killed { Signal::KILL } else { Signal::TERM });
                    daemon.exit_status();
                    assert_lacks(daemon.log(), "panicked");
                    let next = daemon.home().start();
                    *self.daemon.lock().unwrap() = next;
                    self.count(if is_killed { "daemons killed" } else { "daemons restarted" });
                    continue;
                }
                _ => ("renderers killed", Signal::KILL, processes::renderers(daemon.home().root())),
            };
            if let Some(pid) = pids.choose(&mut random) {
                processes::signal_browser(*pid, signal);
                self.count(kind);
            }
        }
        samples
    }

    fn progress(&self) -> f64 {
        self.made.load(Ordering::Relaxed) as f64 / self.goal as f64
    }

    fn count(&self, what: &'static str) {
        *self.counts.lock().unwrap().entry(what).or_default() += 1;
    }

    /// It is printed at once, since a long run fails only at its end.
    fn fault(&self, fault: String) {
        println!("At {:.0}%: {fault}", self.progress() * 100.0);
        self.faults.lock().unwrap().push(fault);
    }

    fn daemon(&self) -> Daemon {
        self.daemon.lock().unwrap().clone()
    }

    /// Closes every session, waits until the daemon is the only process left, and measures its resource use.
    fn at_rest(&self) -> Footprint {
        self.daemon().home().ctl(&["close", "--all"]);
        let home = self.daemon().home().clone();
        eventually("the daemon is alone", || processes::under(home.root()) == [self.daemon().pid()]);
        eventually("no file is left", || {
            ["tmp", "hermesd/browsers", "hermesd/sessions"]
                .iter()
                .all(|folder| home.path(folder).read_dir().unwrap().count() == 0)
        });
        eventually("no browser is listed", || self.daemon().browsers().is_empty());
        // The last client's descriptor may not be closed yet.
        (0..20)
            .map(|_| (thread::sleep(Duration::from_millis(10)), self.footprint()).1)
            .min_by_key(|footprint| footprint.descriptors)
            .unwrap()
    }

    fn footprint(&self) -> Footprint {
        let pages: f64 = processes::read(self.daemon().pid(), "statm").split(' ').nth(1).unwrap().parse().unwrap();
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", self.daemon().pid())).unwrap().count();
        Footprint { megabytes: pages * rustix::param::page_size() as f64 / 1e6, descriptors }
    }

    fn agent(&self, number: u64) -> Agent {
        self.daemon().agent(&format!("agent-{number:03}"))
    }

    fn url_for(&self, session: &str) -> String {
        self.site.url(&format!("/?agent={session}"))
    }
}
