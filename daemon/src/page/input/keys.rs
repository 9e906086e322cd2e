//! Key names and chords, and their events.

use std::str::FromStr;

use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT};
use futures::future::try_join_all;
use hermes_proto::{Code, Failure, text::quoted};

use crate::{
    cdp::{
        Ignored, SessionId,
        protocol::input::{DispatchKeyEventParams, DispatchKeyEventType},
    },
    page::{call::Page, context::Interrupt},
};

const ALT: i64 = 1;
const CONTROL: i64 = 2;
const META: i64 = 4;
const SHIFT: i64 = 8;
const MODIFIERS: [(&str, i64); 4] = [("Control", CONTROL), ("Alt", ALT), ("Meta", META), ("Shift", SHIFT)];
/// A held key is let go after this many presses, which is all that can still arrive after a call is cancelled.
const MAX_HELD_PRESSES: usize = 128;
const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";

const ALIASES: &[(&str, &str)] = &[
    ("ctrl", "Control"),
    ("controlormeta", "Control"),
    ("option", "Alt"),
    ("cmd", "Meta"),
    ("command", "Meta"),
    ("super", "Meta"),
    ("win", "Meta"),
    ("return", "Enter"),
    ("esc", "Escape"),
    ("del", "Delete"),
    ("ins", "Insert"),
    ("spacebar", "Space"),
    ("up", "ArrowUp"),
    ("down", "ArrowDown"),
    ("left", "ArrowLeft"),
    ("right", "ArrowRight"),
    ("uparrow", "ArrowUp"),
    ("downarrow", "ArrowDown"),
    ("leftarrow", "ArrowLeft"),
    ("rightarrow", "ArrowRight"),
    ("pgup", "PageUp"),
    ("pgdn", "PageDown"),
    ("pgdown", "PageDown"),
    ("numpadenter", "Enter"),
    ("plus", "+"),
];

/// A key with the modifiers that are held for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Chord {
    modifiers: i64,
    key: Key,
}

#[derive(Debug, Clone, PartialEq)]
struct Key {
    name: String,
    code: &'static str,
    key_code: i64,
}

impl FromStr for Chord {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        let (mut modifiers, mut rest) = (0, if text.trim().is_empty() { text } else { text.trim() });
        while let Some((first, after)) = rest.split_once(['+', '-']).filter(|(_, after)| !after.trim().is_empty())
            && let Some(modifier) = Key::named(first.trim()).map(|key| key.modifier()).filter(|modifier| *modifier != 0)
        {
            (modifiers, rest) = (modifiers | modifier, after.trim());
        }
        let key = Key::named(rest).ok_or_else(|| {
            let advice = "Use a name such as Enter, Tab, Escape, ArrowDown or F2, one character, or a chord such as \
                          Control+A. To enter text, use browser_type.";
            Failure::new(Code::InvalidKey, format!("{} is not a key. {advice}", quoted(text)))
        })?;
        Ok(match key.character() {
            Some(character) if modifiers & SHIFT != 0 => Self { modifiers, key: Key::of(shifted(character)) },
            // Control+A is the usual spelling for Control and the A key, so a capital letter does not add Shift.
            Some(character) if modifiers != 0 => Self { modifiers, key: Key::of(character.to_ascii_lowercase()) },
            Some(character) => Self::typing(character),
            None => Self { modifiers, key },
        })
    }
}

impl Chord {
    /// The keystroke that enters a character.
    pub(in crate::page) fn typing(character: char) -> Self {
        let needs_shift = character.is_ascii_uppercase() || SHIFTED.contains(character);
        Self { modifiers: if needs_shift { SHIFT } else { 0 }, key: Key::of(character) }
    }

    pub(super) fn copies(&self) -> bool {
        matches!((self.modifiers, self.key.name.as_str()), (CONTROL, "c" | "x" | "Insert") | (SHIFT, "Delete"))
    }

    /// Whether a person would expect the browser, not the page, to act on it.
    pub(super) fn is_browser_shortcut(&self) -> bool {
        let key = (self.modifiers, self.key.name.as_str());
        matches!(key, (_, "F5") | (ALT, "ArrowLeft" | "ArrowRight") | (CONTROL, "r" | "t" | "w" | "l" | "f" | "Tab"))
    }

    pub(super) fn pastes(&self) -> bool {
        matches!((self.modifiers, self.key.name.as_str()), (CONTROL, "v") | (SHIFT, "Insert"))
            || self.modifiers == CONTROL | SHIFT && self.key.name == "V"
    }

    /// Sends the whole keystroke at once, and waits until the page has handled it.
    pub(super) async fn send(&self, page: &Page, session: &SessionId) -> Result<(), Interrupt> {
        let replies = self.events().into_iter().map(|event| page.send::<Ignored>(session, event).into_future());
        page.guard(session, try_join_all(replies)).await.map(drop)
    }

    /// Holds the keys down until the last has been pressed `count` times. No press waits for the page to handle the one
    /// before, so this is only for keys that do no harm in the wrong place.
    pub(super) async fn hold(&self, page: &Page, session: &SessionId, count: usize) -> Result<(), Interrupt> {
        for done in (0..count).step_by(MAX_HELD_PRESSES) {
            page.check_usable(session)?;
            let events = self.held_events((count - done).min(MAX_HELD_PRESSES));
            let replies: Vec<_> = events.map(|event| page.send::<Ignored>(session, event)).collect();
            // Each answer is awaited by itself, so that the time for them all is not taken for a freeze.
            for reply in replies {
                page.guard(session, reply).await?;
            }
        }
        Ok(())
    }

    fn held_events(&self, count: usize) -> impl Iterator<Item = DispatchKeyEventParams> {
        let mut downs = self.events();
        let ups = downs.split_off(downs.len() / 2);
        let repeat = DispatchKeyEventParams { auto_repeat: Some(true), ..self.key.event(true, self.modifiers) };
        downs.into_iter().chain((1..count).map(move |_| repeat.clone())).chain(ups)
    }

    /// Each key going down, and then each coming up.
    pub(in crate::page) fn events(&self) -> Vec<DispatchKeyEventParams> {
        let held = MODIFIERS.iter().filter(|(_, modifier)| self.modifiers & modifier != 0);
        let keys: Vec<Key> = held.filter_map(|(name, _)| Key::named(name)).chain([self.key.clone()]).collect();
        let mut modifiers = 0;
        let event = |(key, is_down): (&Key, bool)| {
            modifiers = if is_down { modifiers | key.modifier() } else { modifiers & !key.modifier() };
            key.event(is_down, modifiers)
        };
        keys.iter().map(|key| (key, true)).chain(keys.iter().rev().map(|key| (key, false))).map(event).collect()
    }
}

/// The modifier keys that are held for a click.
#[derive(Debug, Clone, Copy, Default)]
pub struct Modifiers(i64);

impl Modifiers {
    pub(super) const NONE: Self = Self(0);
    pub(super) const SHIFT: Self = Self(SHIFT);

    pub fn named(names: &[String]) -> Result<Self, Failure> {
        let bit = |name: &String| {
            Key::named(name.trim()).map(|key| key.modifier()).filter(|bit| *bit != 0).ok_or_else(|| {
                let error = format!("{} is not a modifier. Use Shift, Control, Alt or Meta.", quoted(name));
                Failure::new(Code::InvalidKey, error)
            })
        };
        names.iter().try_fold(0, |all, name| Ok(all | bit(name)?)).map(Self)
    }

    pub(super) fn bits(self) -> i64 {
        self.0
    }

    /// Presses the keys themselves, since some pages follow key events and ignore a click's own flags.
    pub(super) fn hold<'a>(self, page: &'a Page, session: &'a SessionId) -> HeldKeys<'a> {
        Self(page.update(|state| state.input.replace_keys_left_down(0))).post(page, session, false);
        self.post(page, session, true);
        HeldKeys { page, session, modifiers: self }
    }

    fn post(self, page: &Page, session: &SessionId, is_down: bool) {
        let keys = MODIFIERS.iter().filter(|(_, bit)| self.0 & bit != 0).filter_map(|(name, _)| Key::named(name));
        keys.for_each(|key| page.post(session, key.event(is_down, if is_down { self.0 } else { 0 })));
    }
}

/// Dropping this releases the keys, however the call ends. A dialog would swallow the release, so then it is left
/// to the next click.
pub(super) struct HeldKeys<'a> {
    page: &'a Page,
    session: &'a SessionId,
    modifiers: Modifiers,
}

impl Drop for HeldKeys<'_> {
    fn drop(&mut self) {
        match self.page.check_usable(self.session) {
            Ok(()) => self.modifiers.post(self.page, self.session, false),
            Err(_) => drop(self.page.update(|state| state.input.replace_keys_left_down(self.modifiers.0))),
        }
    }
}

/// Presses one of our own chords, such as `Control+A`, in the tab's focused element.
pub(super) async fn send_chord(page: &Page, session: &SessionId, chord: &str) -> Result<(), Interrupt> {
    page.check_usable(session)?;
    chord.parse::<Chord>()?.send(page, session).await
}

impl Key {
    fn named(name: &str) -> Option<Self> {
        let mut characters = name.chars();
        if let (Some(character), None) = (characters.next(), characters.next()) {
            return match character {
                '\n' | '\r' => Self::named("Enter"),
                '\t' => Self::named("Tab"),
                _ => (!character.is_control()).then(|| Self::of(character)),
            };
        }
        let plain = name.replace(['_', '-', ' '], "").to_lowercase();
        let wanted = ALIASES.iter().find(|(alias, _)| *alias == plain).map_or(plain.as_str(), |(_, name)| name);
        if wanted == "+" {
            return Some(Self::of('+'));
        }
        let is_named = |key: &&KeyDefinition| key.key.len() > 1 && key.key.eq_ignore_ascii_case(wanted);
        let has_code = |key: &&KeyDefinition| key.code != "undefined" && key.code.eq_ignore_ascii_case(wanted);
        let found = main_keys().find(is_named).or_else(|| main_keys().find(has_code))?;
        Some(Self { name: found.key.into(), code: found.code, key_code: found.key_code })
    }

    /// The key for a character. One that is not on a US keyboard gets an empty key code.
    fn of(character: char) -> Self {
        let base = SHIFTED.find(character).map_or(character, |index| UNSHIFTED.as_bytes()[index] as char);
        let found = main_keys().find(|key| key.key.chars().eq([base]));
        Self {
            name: character.into(),
            code: found.map_or("", |key| key.code),
            key_code: found.map_or(0, |key| key.key_code),
        }
    }

    fn character(&self) -> Option<char> {
        self.name.parse().ok()
    }

    fn modifier(&self) -> i64 {
        MODIFIERS.iter().find(|(name, _)| *name == self.name).map_or(0, |(_, modifier)| *modifier)
    }

    fn event(&self, is_down: bool, modifiers: i64) -> DispatchKeyEventParams {
        let text = if self.name == "Enter" { Some('\r') } else { self.character() };
        let text = text.filter(|_| is_down && modifiers & !SHIFT == 0).map(String::from);
        let kind = match (is_down, &text) {
            (true, Some(_)) => DispatchKeyEventType::KeyDown,
            (true, None) => DispatchKeyEventType::RawKeyDown,
            (false, _) => DispatchKeyEventType::KeyUp,
        };
        DispatchKeyEventParams {
            modifiers: Some(modifiers),
            key: Some(self.name.clone()),
            code: Some(self.code.into()),
            windows_virtual_key_code: Some(self.key_code),
            location: (self.modifier() != 0).then_some(1),
            unmodified_text: text.clone(),
            text,
            ..DispatchKeyEventParams::new(kind)
        }
    }
}

/// Leaves out the keypad, whose keys the table lists before the main keys of the same name.
fn main_keys() -> impl Iterator<Item = &'static KeyDefinition> {
    USKEYBOARD_LAYOUT.iter().filter(|key| !key.code.starts_with("Numpad"))
}

fn shifted(character: char) -> char {
    UNSHIFTED.find(character).map_or(character.to_ascii_uppercase(), |index| SHIFTED.as_bytes()[index] as char)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn common_spellings_and_chords_are_read() {
        for (text, modifiers, name, code) in [
            ("Enter", 0, "Enter", "Enter"),
            ("return", 0, "Enter", "Enter"),
            ("page_down", 0, "PageDown", "PageDown"),
            ("Up", 0, "ArrowUp", "ArrowUp"),
            ("Space", 0, " ", "Space"),
            (" ", 0, " ", "Space"),
            ("Ctrl + A", CONTROL, "a", "KeyA"),
            ("ctrl-shift-z", CONTROL | SHIFT, "Z", "KeyZ"),
            ("Shift+Tab", SHIFT, "Tab", "Tab"),
            ("Shift+1", SHIFT, "!", "Digit1"),
            ("Control++", CONTROL, "+", "Equal"),
            ("-", 0, "-", "Minus"),
            ("\\", 0, "\\", "Backslash"),
            ("?", SHIFT, "?", "Slash"),
            ("KeyQ", 0, "q", "KeyQ"),
            ("Shift", 0, "Shift", "ShiftLeft"),
            ("é", 0, "é", ""),
        ] {
            let chord: Chord = text.parse().unwrap();
            assert_eq!((chord.modifiers, chord.key.name.as_str(), chord.key.code), (modifiers, name, code), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "Entr", "hello", "Control+", "a+b", "Control+Nope", "undefined", "\u{1b}"] {
            assert_eq!(text.parse::<Chord>().unwrap_err().code, Code::InvalidKey, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn modifiers_combine_in_any_order(held in prop::collection::vec(0..4usize, 1..5), key in "[!-~é]|F5|Tab") {
            let prefix: String = held.iter().map(|index| format!("{}+", MODIFIERS[*index].0)).collect();
            let chord: Chord = format!("{prefix}{key}").parse().unwrap();
            prop_assert_eq!(chord.modifiers, held.iter().fold(0, |all, index| all | MODIFIERS[*index].1));
            prop_assert_eq!(chord.key.code, key.parse::<Chord>().unwrap().key.code);
        }
    }
}
