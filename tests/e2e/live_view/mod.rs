//! The live view. A session of a second daemon plays the person, with trusted input in real Chromium.

mod access;
mod control;
mod handoffs;
pub mod person;
mod privacy;
pub mod signing_in;
mod socket;
mod watching;

use person::Person;

use crate::support::*;

/// Puts each element of a test page at a known place: `at(x, y)` in a style attribute makes it 200 by 40 px there.
fn placed(html: &str) -> String {
    let mut page = String::from("<style>body { margin: 0 } [style] { box-sizing: border-box; margin: 0 }</style>");
    for (index, part) in html.split("at(").enumerate() {
        match part.split_once(')').and_then(|(place, rest)| Some((place.split_once(", ")?, rest))).filter(|_| index > 0)
        {
            Some(((x, y), rest)) => {
                page += &format!("position:absolute;left:{x}px;top:{y}px;width:200px;height:40px;{rest}")
            }
            None => page += part,
        }
    }
    page
}

fn ask(agent: &Agent) -> String {
    agent.ok("handoff", json!({"reason": "Please help"}))["url"].as_str().unwrap().into()
}

/// An agent on a page with this body, and a person at a desktop who has taken it over.
fn taken_over(html: &str) -> (Agent, Site, Person) {
    let (agent, site) = open(&placed(html));
    let person = Person::at_desktop(&ask(&agent));
    person.take_over();
    (agent, site, person)
}

#[track_caller]
fn await_report(site: &Site, wanted: &str) {
    let give_up = std::time::Instant::now() + WAIT_TIMEOUT;
    eventually(wanted, || {
        let reports = site.reports();
        assert!(std::time::Instant::now() < give_up, "no report {wanted:?} among {reports:?}");
        reports.iter().any(|report| report == wanted)
    });
}
