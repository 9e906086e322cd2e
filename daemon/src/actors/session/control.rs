//! Who controls a session: its agent, or a person in the live view.
//!
//! A hand-off has three stages. The agent makes a request, a person takes over, and the person hands back. A person may
//! also take over unasked. In each stage the session is kept open, until `view.handoff_timeout` passes.

use std::sync::Arc;

use hermes_proto::{Code, Failure};
use tokio::{
    sync::{broadcast, mpsc, watch},
    time::Instant,
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::{
    page::live::Input,
    policy::{PersonText, Redactor},
    tools::{Baseline, handoff::Navigation},
};

const MAX_WAITING_NOTICES: usize = 8;

#[derive(Clone)]
pub struct Control {
    state: watch::Sender<ControlState>,
    /// What the person should hear, such as why an address was not opened.
    pub notices: broadcast::Sender<String>,
}

#[derive(Default)]
pub struct ControlState {
    request: Option<Request>,
    pub person: Option<Person>,
    last_hand_back: Option<Instant>,
    hand_back: Option<HandBack>,
    typed: PersonText,
    redactor: Option<Arc<Redactor>>,
}

#[derive(Clone)]
pub struct Request {
    pub reason: String,
    pub url: String,
    pub baseline: Baseline,
    pub until: Instant,
    pub link_ended: CancellationToken,
}

#[derive(Clone)]
pub struct Person {
    pub viewer: Viewer,
    pub commands: mpsc::Sender<Command>,
}

/// One connection of a viewer's page.
#[derive(Clone)]
pub struct Viewer {
    /// It stays the same when the page reconnects.
    pub page_id: String,
    pub connection_id: Uuid,
    pub link_ended: CancellationToken,
}

pub enum Command {
    Input(Input),
    Navigate(Navigation),
    HandBack(Option<String>),
}

#[derive(Clone)]
pub struct HandBack {
    pub outcome: Outcome,
    /// The request that the person answered, if there was one.
    pub request: Option<Request>,
    until: Instant,
    was_told: bool,
}

#[derive(Clone)]
pub enum Outcome {
    HandedBack {
        note: Option<String>,
    },
    /// The person's time or link ran out.
    Lapsed,
}

impl Default for Control {
    fn default() -> Self {
        Self { state: watch::Sender::default(), notices: broadcast::Sender::new(MAX_WAITING_NOTICES) }
    }
}

impl ControlState {
    pub fn request(&self) -> Option<&Request> {
        let is_open = |request: &&Request| Instant::now() < request.until && !request.link_ended.is_cancelled();
        self.request.as_ref().filter(|request| self.person.is_some() || is_open(request))
    }

    pub fn hand_back(&self) -> Option<&HandBack> {
        self.hand_back.as_ref()
    }

    /// The hand-back of which the agent has heard nothing yet.
    pub fn untold_hand_back(&self) -> Option<&HandBack> {
        self.hand_back().filter(|hand_back| !hand_back.was_told)
    }

    pub fn keeps_session(&self) -> bool {
        let awaits_agent = self.untold_hand_back().is_some_and(|hand_back| Instant::now() < hand_back.until);
        self.person.is_some() || self.request().is_some() || awaits_agent
    }
}

impl Control {
    pub fn read<T>(&self, look: impl FnOnce(&ControlState) -> T) -> T {
        look(&self.state.borrow())
    }

    pub fn changes(&self) -> watch::Receiver<ControlState> {
        self.state.subscribe()
    }

    pub fn has_person(&self) -> bool {
        self.read(|state| state.person.is_some())
    }

    pub(super) fn was_handed_back_since(&self, time: Instant) -> bool {
        self.read(|state| state.last_hand_back > Some(time))
    }

    pub(super) async fn taken_over(&self) {
        let _ = self.changes().wait_for(|state| state.person.is_some()).await;
    }

    /// Returns the news of an earlier hand-back that this request replaces.
    pub fn ask(&self, request: Request) -> Option<String> {
        let news = self.take_news();
        self.state.send_modify(|state| (state.request, state.hand_back) = (Some(request), None));
        news
    }

    /// If another viewer has control, this one replaces it and gets its queue of commands. Returns whether the agent
    /// had control until now, in which case the caller must serve the queue that it gave.
    pub(super) fn take_over(&self, mut person: Person) -> bool {
        let mut is_first = false;
        self.state.send_modify(|state| {
            state.request = state.request().cloned();
            is_first = state.person.take().map(|earlier| person.commands = earlier.commands).is_none();
            // The person may take over again before the agent has looked, and then still answers the same request.
            let untold = state.hand_back.take().filter(|hand_back| !hand_back.was_told);
            state.request = state.request.take().or(untold.and_then(|hand_back| hand_back.request));
            state.person = Some(person);
        });
        is_first
    }

    /// Moves control to this connection, if an earlier one of the same page has it. That one may be dead without our
    /// knowing yet.
    pub fn resume(&self, viewer: &Viewer) {
        self.state.send_if_modified(|state| {
            let same = state.person.as_mut().filter(|person| person.viewer.page_id == viewer.page_id);
            same.map(|person| person.viewer = viewer.clone()).is_some()
        });
    }

    /// Where this connection's commands go, if it has control.
    pub fn commands_of(&self, viewer: &Viewer) -> Option<mpsc::Sender<Command>> {
        let person = self.read(|state| state.person.clone())?;
        (person.viewer.connection_id == viewer.connection_id).then_some(person.commands)
    }

    /// The session is kept for its agent `until` then.
    pub(super) fn give_back(&self, outcome: Outcome, typed: PersonText, until: Instant) {
        let mut all_typed = self.read(|state| state.typed.clone());
        all_typed.extend(typed);
        let redactor = all_typed.redactor().map(Arc::new);
        self.state.send_modify(|state| {
            state.hand_back = Some(HandBack { outcome, request: state.request.take(), until, was_told: false });
            (state.person, state.typed, state.redactor) = (None, all_typed, redactor);
            state.last_hand_back = Some(Instant::now());
        });
    }

    /// Masks what people have typed in this session, if they have typed anything.
    pub fn redactor(&self) -> Option<Arc<Redactor>> {
        self.read(|state| state.redactor.clone())
    }

    /// A form may have put a person's text into the address. What they type is known only once they have handed back.
    pub fn mask_url(&self, url: &str) -> String {
        let url = if self.has_person() { url.split(['?', '#']).next().unwrap_or_default() } else { url };
        self.redactor().map_or(url.into(), |redactor| redactor.text(url)).into_owned()
    }

    /// What to tell an agent that goes on without having waited for the person. It is given only once.
    pub(super) fn take_news(&self) -> Option<String> {
        let news = match self.read(|state| Some(state.untold_hand_back()?.outcome.clone()))? {
            Outcome::HandedBack { note: Some(note) } => {
                format!("A person had control, and handed back with this note: {note}")
            }
            Outcome::HandedBack { note: None } => {
                "A person had control and has handed back, so the page may have changed.".into()
            }
            Outcome::Lapsed => {
                "A person had control and left without handing back, so the page may have changed.".into()
            }
        };
        self.state.send_modify(|state| state.hand_back.iter_mut().for_each(|hand_back| hand_back.was_told = true));
        Some(news)
    }

    /// For an agent that has been given the hand-back as the result of its wait.
    pub fn forget_hand_back(&self) {
        self.state.send_modify(|state| state.hand_back = None);
    }
}

/// `was_running` says whether the call had begun.
pub(super) fn human_in_control(was_running: bool) -> Failure {
    let outcome =
        if was_running { "was stopped, and an action may have been carried out in part" } else { "was not run" };
    let error = format!(
        "A person has taken over this session, so the call {outcome}. Call browser_handoff with wait, which returns \
         when they hand back, or try again later."
    );
    Failure::new(Code::HumanInControl, error)
}
