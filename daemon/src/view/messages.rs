//! What the viewer sends over its WebSocket, as JSON. `app/types.d.ts` describes the messages of both directions. The
//! viewer is served by the daemon that it talks to, so the format needs no version.

use serde::Deserialize;

use crate::{page::live::Input, tools::handoff::Navigation};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromViewer {
    /// The answer to a heartbeat.
    Alive,
    /// The last picture has been drawn, so the next may be sent.
    Drawn,
    /// Whether the viewer's page is on a screen. It gets no pictures while it is not.
    Visible {
        visible: bool,
    },
    TakeOver,
    HandBack {
        note: String,
    },
    Navigate {
        to: Navigation,
    },
    /// If `acknowledge` is set, the viewer is told when this has arrived, so that it never has many under way.
    Input {
        input: Input,
        #[serde(default)]
        acknowledge: bool,
    },
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn only_the_left_and_right_buttons_and_finite_places_are_read(
        name in "down|up|move|middle|", x in r#"-?[0-9]{1,3}(\.5)?(e999)?|null|"1""#,
    ) {
        let event = format!(r#"{{"action": {{"name": "{name}", "right": false, "count": 1}}, "at": {{"x": {x}, "y": 0}}}}"#);
        let message = format!(r#"{{"type": "input", "input": {{"kind": "pointer", "tab": 1, "event": {event}}}}}"#);
        let is_valid = ["down", "up", "move"].contains(&&*name) && x.parse::<serde_json::Number>().is_ok();
        proptest::prop_assert_eq!(hermes_proto::json::decode::<FromViewer>(&message).is_ok(), is_valid);
    }
}
