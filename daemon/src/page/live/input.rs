//! A person's input, as the viewer sends it.

use serde::Deserialize;

use crate::page::model::Point;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    /// `tab` is the number of the tab whose picture the person was looking at. Input never goes to another.
    Pointer {
        tab: u64,
        event: PointerEvent,
    },
    Keyboard {
        tab: u64,
        event: KeyboardEvent,
    },
    Paste {
        tab: u64,
        text: String,
    },
    /// The viewer has lost the focus or its connection, so whatever is held down will get no release.
    Release,
    AnswerDialog {
        id: String,
        accept: bool,
        text: String,
    },
    /// With no value, the picker was cancelled.
    Pick {
        id: u64,
        value: Option<String>,
    },
    /// With no files, the chooser was cancelled.
    ChooseFiles {
        id: u64,
        files: Vec<File>,
    },
}

#[derive(Clone, Copy, Deserialize)]
pub struct PointerEvent {
    pub action: PointerAction,
    pub at: Point,
    #[serde(default)]
    pub modifiers: u8,
}

/// There is no middle button, since on Linux it pastes what was last selected in any session.
#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum PointerAction {
    Move,
    Down { right: bool, count: u8 },
    Up { count: u8 },
    Wheel { dx: f64, dy: f64 },
}

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum KeyboardEvent {
    Down(Key),
    Up(Key),
    /// From a phone's keyboard, which sends no keys.
    Text {
        text: String,
    },
    /// An input method's unfinished text.
    Compose {
        text: String,
    },
    /// The text that an input method has settled on, which is empty if it was cancelled.
    Commit {
        text: String,
    },
}

/// The fields are those of a DOM keyboard event, except `modifiers`, which has the bits that DevTools uses.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u8,
    pub location: u8,
    pub modifiers: u8,
    pub repeat: bool,
}

#[derive(Deserialize)]
pub struct File {
    pub name: String,
    pub r#type: String,
    pub base64: String,
}

/// Of moves in a row only the last matters, and turns of the wheel in a row add up. So input that has queued up behind
/// a slow page or link is not replayed step by step.
pub(super) fn coalesce(mut inputs: Vec<Input>) -> Vec<Input> {
    inputs.dedup_by(|later, earlier| {
        let (Input::Pointer { tab, event: later }, Input::Pointer { tab: earlier_tab, event: earlier }) =
            (later, earlier)
        else {
            return false;
        };
        let action = match (earlier.action, later.action) {
            _ if tab != earlier_tab || earlier.modifiers != later.modifiers => return false,
            (PointerAction::Move, PointerAction::Move) => PointerAction::Move,
            (PointerAction::Wheel { dx, dy }, PointerAction::Wheel { dx: more_x, dy: more_y }) => {
                PointerAction::Wheel { dx: dx + more_x, dy: dy + more_y }
            }
            _ => return false,
        };
        *earlier = PointerEvent { action, ..*later };
        true
    });
    inputs
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn coalescing_keeps_every_press_all_scrolling_and_the_last_place(script in "[mdw]{1,30}") {
        let input = |(index, letter)| {
            let action = match letter {
                'm' => PointerAction::Move,
                'd' => PointerAction::Down { right: false, count: 1 },
                _ => PointerAction::Wheel { dx: 0.0, dy: 1.0 },
            };
            Input::Pointer { tab: 1, event: PointerEvent { action, at: Point { x: index as f64, y: 0.0 }, modifiers: 0 } }
        };
        let (mut replayed, mut last) = (String::new(), 0.0);
        for input in coalesce(script.char_indices().map(input).collect()) {
            let Input::Pointer { event, .. } = input else { unreachable!() };
            last = event.at.x;
            replayed += &match event.action {
                PointerAction::Move => "m".into(),
                PointerAction::Wheel { dy, .. } => "w".repeat(dy as usize),
                _ => "d".into(),
            };
        }
        proptest::prop_assert_eq!(replayed, regex::Regex::new("m+").unwrap().replace_all(&script, "m"));
        proptest::prop_assert_eq!(last as usize, script.len() - 1);
    }
}
