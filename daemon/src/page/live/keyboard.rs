//! The person's keys, and the text from their input method or their phone's keyboard.

use serde_json::{Value, json};

use super::input::{Key, KeyboardEvent};
use crate::{
    cdp::{
        Ignored, Reply, SessionId,
        protocol::input::{ImeSetCompositionParams, InsertTextParams},
    },
    page::{context::Context, input::keys::Chord},
    policy::raw_cdp::is_paste_key,
};

const SHIFT: u8 = 8;
const MAX_HELD_KEYS: usize = 16;
/// A text of up to this length is typed key by key, which a row of boxes for a code needs.
const MAX_KEYED_CHARS: usize = 32;

#[derive(Default)]
pub struct Keyboard {
    held: Vec<(SessionId, Key)>,
}

impl Keyboard {
    pub fn send(&mut self, context: &Context, session: &SessionId, event: KeyboardEvent) -> Vec<Reply<Ignored>> {
        let cdp = context.cdp();
        match event {
            KeyboardEvent::Down(key) => {
                self.held.retain(|(_, held)| held.code != key.code);
                self.held.truncate(MAX_HELD_KEYS);
                self.held.push((session.clone(), key.clone()));
                send_key(context, session, &key, true).into_iter().collect()
            }
            KeyboardEvent::Up(key) => {
                self.held.retain(|(_, held)| held.code != key.code);
                send_key(context, session, &key, false).into_iter().collect()
            }
            KeyboardEvent::Text { text } if text.len() <= MAX_KEYED_CHARS && text.chars().all(is_on_keyboard) => {
                let events = text.chars().flat_map(|character| Chord::typing(character).events());
                events.map(|event| cdp.send(session, event)).collect()
            }
            KeyboardEvent::Compose { text } | KeyboardEvent::Commit { text } if text.is_empty() => {
                vec![cdp.send(session, ImeSetCompositionParams::new("", 0, 0))]
            }
            KeyboardEvent::Compose { text } => {
                let end = text.encode_utf16().count() as i64;
                vec![cdp.send(session, ImeSetCompositionParams::new(text, end, end))]
            }
            KeyboardEvent::Text { text } | KeyboardEvent::Commit { text } => {
                vec![cdp.send(session, InsertTextParams::new(text))]
            }
        }
    }

    pub fn release(&mut self, context: &Context) {
        for (session, key) in self.held.drain(..).rev() {
            send_key(context, &session, &Key { modifiers: 0, repeat: false, ..key }, false);
        }
    }
}

fn is_on_keyboard(character: char) -> bool {
    character == ' ' || character.is_ascii_graphic()
}

/// A key that would paste is not sent, since the browser's clipboard holds what other sessions have copied. The viewer
/// sends the person's own clipboard instead.
fn send_key(context: &Context, session: &SessionId, key: &Key, is_down: bool) -> Option<Reply<Ignored>> {
    let character = if key.key == "Enter" { Some('\r') } else { key.key.parse::<char>().ok() };
    let text = character.filter(|_| is_down && key.modifiers & !SHIFT == 0).map(String::from).unwrap_or_default();
    let kind = match (is_down, text.is_empty()) {
        (true, false) => "keyDown",
        (true, true) => "rawKeyDown",
        (false, _) => "keyUp",
    };
    let params: Value = json!({
        "type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.key_code, "text": text,
        "unmodifiedText": text, "modifiers": key.modifiers, "autoRepeat": key.repeat,
        "isKeypad": key.location == 3, "location": key.location % 3,
    });
    let is_paste = params.as_object().is_some_and(is_paste_key);
    (!is_paste).then(|| context.cdp().send_raw(session, "Input.dispatchKeyEvent", &params))
}
