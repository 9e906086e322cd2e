//! What the agent must be told with the next result.

use hermes_proto::Failure;

const MAX_NOTES: usize = 10;
const KEPT_FIRST_NOTES: usize = 3;

#[derive(Default)]
pub struct Notices {
    notes: Vec<String>,
    messages: Vec<String>,
    blocked_navigation: Option<Failure>,
}

impl Notices {
    /// Of too many notes, the first and the last are kept. The first say what happened before the call, such as a
    /// crash, and the last are about the call itself.
    pub fn add(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
        if self.notes.len() > MAX_NOTES {
            self.notes.remove(KEPT_FIRST_NOTES);
        }
    }

    /// Records what the page said in answer to an action.
    pub fn add_message(&mut self, message: String) {
        if self.messages.len() < MAX_NOTES && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    pub(super) fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    pub(super) fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    pub(super) fn navigation_blocked(&mut self, why: Failure) {
        self.blocked_navigation = Some(why);
    }

    /// For a call that may have caused the navigation, and so must fail.
    pub fn take_blocked_navigation(&mut self) -> Option<Failure> {
        self.blocked_navigation.take()
    }

    /// For a navigation that the page began by itself, which is no call's failure.
    pub fn turn_blocked_navigation_into_note(&mut self) {
        if let Some(why) = self.blocked_navigation.take() {
            self.add(format!("The page tried to leave, and was kept from it. {why}"));
        }
    }
}

#[test]
fn the_first_and_the_last_notes_are_kept() {
    let mut notices = Notices::default();
    (1..=20).for_each(|number| notices.add(number.to_string()));
    assert_eq!(notices.take_notes().join(" "), "1 2 3 14 15 16 17 18 19 20");
}
