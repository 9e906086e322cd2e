//! The address policy, applied to every request that a browser's pages make. It also answers a proxy's login challenge.
//!
//! Any interception slows every request, and pausing one costs a round trip. So there is none where the browser's own
//! resolver does the job, and otherwise only requests that could be refused are paused.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, Weak},
};

use serde_json::{Value, json};

use super::{Contexts, Venue, tabs};
use crate::{
    cdp::{
        Connection, Event, Ignored,
        events::{Sent, lenient},
    },
    config::{Config, Settings},
    net::Proxies,
    policy::web_url,
};

const MAX_REMEMBERED: usize = 1024;

/// How the browser was started, if we started it.
#[derive(Default)]
pub struct Launch {
    pub proxies: Proxies,
    pub bars_metadata: bool,
    pub pid: Option<u32>,
    pub downloads: Option<std::path::PathBuf>,
}

pub struct Warden {
    pub venue: Venue,
    cdp: Connection,
    pub config: Config,
    pub launch: Launch,
    contexts: Weak<Contexts>,
    /// The parameters of `Fetch.enable` that are in force; null for none.
    orders: Mutex<Value>,
    /// The requests that have been given the proxy's login.
    logged_in: Mutex<VecDeque<String>>,
}

lenient! {
    Paused { request_id: String, frame_id: String, resource_type: String, request: Sent, auth_challenge: Challenge }
    Challenge { source: String, origin: String }
}

impl Warden {
    pub fn new(cdp: Connection, config: Config, venue: Venue, launch: Launch, contexts: Weak<Contexts>) -> Arc<Self> {
        let (orders, logged_in) = Default::default();
        let warden = Self { venue, cdp, config, launch, contexts, orders, logged_in };
        warden.refresh(&warden.config.settings(), &[]);
        Arc::new(warden)
    }

    /// Starts on a new tab, frame or worker. In a browser of our own, one order covers them all.
    pub(super) fn watch(&self, session: &str) {
        if !self.venue.is_ours() {
            self.post(session, "Fetch.enable", &self.orders.lock().unwrap());
        }
    }

    /// Follows a change of the settings. `sessions` are those that it was told to watch.
    pub(super) fn refresh(&self, settings: &Settings, sessions: &[String]) {
        let (wanted, mut orders) = (self.orders_for(settings), self.orders.lock().unwrap());
        if *orders != wanted {
            let sessions = if self.venue.is_ours() { &[String::new()] } else { sessions };
            let (method, params) =
                if wanted.is_null() { ("Fetch.disable", &json!({})) } else { ("Fetch.enable", &wanted) };
            sessions.iter().for_each(|session| self.post(session, method, params));
            *orders = wanted;
        }
    }

    fn orders_for(&self, settings: &Settings) -> Value {
        let (policy, has_login) =
            (self.venue.policy(settings), self.launch.proxies.all().any(|proxy| proxy.login().is_some()));
        if self.launch.bars_metadata && policy.refuses_only_metadata(&settings.launch.network.hosts) {
            return Value::Null;
        }
        // On this machine any name may resolve to a private address. A remote browser's names mean nothing here.
        let needs_all = has_login || !policy.allows_private && !self.venue.is_remote();
        let hosts = policy.suspect_hosts(&settings.launch.network.hosts).filter(|_| !needs_all);
        let by_url = hosts.map_or(vec!["*".into()], |hosts| hosts.iter().map(|host| format!("*://{host}*")).collect());
        let kinds: &[&str] = if self.venue.is_remote() { &["Document"] } else { &["Document", "XHR", "Fetch"] };
        let patterns = by_url.iter().map(|url: &String| json!({"urlPattern": url}));
        let patterns: Vec<Value> = patterns.chain(kinds.iter().map(|kind| json!({"resourceType": kind}))).collect();
        json!({"patterns": patterns, "handleAuthRequests": has_login})
    }

    /// Takes the `Fetch` events.
    pub(super) fn on_event(self: &Arc<Self>, event: &Event) {
        let Some(paused) = event.params::<Paused>() else { return };
        let (warden, session) = (self.clone(), event.session.to_owned());
        match event.method {
            "Fetch.authRequired" => self.log_in(&session, paused),
            _ => drop(tokio::spawn(async move { warden.rule_on(&session, paused).await })),
        }
    }

    async fn rule_on(&self, session: &str, paused: Paused) {
        let settings = self.config.settings();
        let verdict = match web_url(&paused.request.url) {
            Some(url) => settings.http.vet(&url, self.venue.policy(&settings)).await,
            None => Ok(()),
        };
        let Err(refusal) = verdict else {
            return self.post(session, "Fetch.continueRequest", &json!({"requestId": paused.request_id}));
        };
        // Aborting a navigation leaves the page that was there, where any other failure shows an error page.
        let is_document = paused.resource_type == "Document";
        let reason = if is_document { "Aborted" } else { "BlockedByClient" };
        let owner = self.contexts.upgrade().and_then(|contexts| contexts.holding(&paused.frame_id));
        let is_empty_popup = owner.as_ref().is_some_and(|owner| {
            owner.update(|state| {
                let Some(tab) = state.tab(&paused.frame_id).filter(|_| is_document) else {
                    state.note(format!("A request of the page's was refused. {refusal}"));
                    return false;
                };
                let is_blank = state.frames.get(&tab.id).is_some_and(|frame| web_url(&frame.document.url).is_none());
                let is_popup = tab.opener.is_some() && state.reported.as_ref() != Some(&tab.id);
                state.refusal = Some(refusal);
                is_blank && is_popup
            })
        });
        self.post(session, "Fetch.failRequest", &json!({"requestId": paused.request_id, "errorReason": reason}));
        owner.filter(|_| is_empty_popup).inspect(|owner| tabs::close(owner, &paused.frame_id));
    }

    fn log_in(
        &self,
        session: &str,
        Paused { request_id, frame_id, auth_challenge: Challenge { source, origin }, .. }: Paused,
    ) {
        let login = self
            .launch
            .proxies
            .all()
            .filter(|proxy| source == "Proxy" && proxy.server() == origin)
            .find_map(|proxy| proxy.login());
        let mut logged_in = self.logged_in.lock().unwrap();
        let answer = match login {
            Some(_) if logged_in.contains(&request_id) => {
                let owner = self.contexts.upgrade().and_then(|contexts| contexts.holding(&frame_id));
                owner.inspect(|owner| {
                    owner.note("The proxy refused its login. Check browser.proxy, or the proxy variables.")
                });
                json!({"response": "CancelAuth"})
            }
            Some((username, password)) => {
                json!({"response": "ProvideCredentials", "username": username, "password": password})
            }
            None => json!({"response": "Default"}),
        };
        logged_in.push_front(request_id.clone());
        logged_in.truncate(MAX_REMEMBERED);
        self.post(
            session,
            "Fetch.continueWithAuth",
            &json!({"requestId": request_id, "authChallengeResponse": answer}),
        );
    }

    fn post(&self, session: &str, method: &str, params: &Value) {
        drop(self.cdp.send_raw::<Ignored>(session, method, params));
    }
}
