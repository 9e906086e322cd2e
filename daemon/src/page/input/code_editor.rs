//! Code editors, which keep their text in a model of their own and draw only a part of it.
//!
//! They indent and close brackets as one types, but take a paste as it is. And they answer a copy event from their
//! model. So we write by pasting, and read by selecting with keys and copying. Neither touches any clipboard.

use hermes_proto::{Code, Failure};
use serde_json::json;

use super::{
    element::Element,
    field::{Edit, FieldValue},
    keys::{Chord, send_chord},
};
use crate::{
    cdp::{Ignored, protocol::input::InsertTextParams},
    page::{
        call::{Page, settle},
        context::Interrupt,
        js::Obstacle,
        model::plain_text,
    },
};

/// The caret is moved one character at a time, so a phrase must be this close to either end of the text.
const MAX_CARET_MOVES: usize = 5000;

pub struct Editor<'a> {
    pub page: &'a Page,
    pub target: &'a Element<'a>,
}

pub struct Content {
    pub text: String,
    /// It came from the editor's model. Otherwise it is only what the editor has drawn.
    pub is_exact: bool,
}

impl Editor<'_> {
    /// The editor must have the focus. This leaves the caret at the end.
    pub async fn read(&self) -> Result<Content, Interrupt> {
        let content = self.select_all().await?;
        self.press("Control+End").await?;
        Ok(content)
    }

    /// Makes the edit, and checks that the editor holds the result.
    pub(super) async fn edit(&self, text: &str, edit: &Edit) -> Result<(), Failure> {
        let drawn_before = self.drawn().await?;
        let mut gives_text = true;
        let expected = match edit {
            Edit::Insert => return self.insert(text, &drawn_before).await,
            Edit::Append => {
                let before = self.read().await?.text;
                self.paste(text).await?;
                before + text
            }
            Edit::Replace => {
                gives_text = self.replace_all(text).await?;
                text.into()
            }
            Edit::Phrase(phrase) => {
                let (before, at) = self.find(phrase).await?;
                let changed = [&before[..at], text, &before[at + phrase.len()..]].concat();
                self.replace_all(&changed).await?;
                changed
            }
        };
        // An editor that answers no copy event may not select as others do, so it gets no more keys than it needs.
        if !gives_text && !drawn_before.is_empty() && self.drawn().await? == expected {
            return Ok(());
        }
        let held = self.read().await?;
        self.check(&held, held.text.trim_end() == expected.trim_end(), &expected, &drawn_before)
    }

    pub(super) async fn select(&self, phrase: &str) -> Result<(), Failure> {
        let (text, at) = self.find(phrase).await?;
        let [before, length, after] =
            [&text[..at], phrase, &text[at + phrase.len()..]].map(|part| part.chars().count());
        let (start, arrow, moves) =
            if before <= after { ("Control+Home", "ArrowRight", before) } else { ("Control+End", "ArrowLeft", after) };
        if moves + length > MAX_CARET_MOVES {
            let detail = format!("has that phrase over {MAX_CARET_MOVES} characters from either end");
            let advice = "Nothing was selected; to change the phrase, pass it as replace.";
            return Err(self.target.refusal(Obstacle { code: Code::LimitExceeded, detail }, advice));
        }
        self.press(start).await?;
        for (key, count) in [(arrow.to_owned(), moves), (format!("Shift+{arrow}"), length)] {
            key.parse::<Chord>()?.hold(self.page, self.target.tab.session(), count).await?;
        }
        match self.copy().await? {
            Some(selected) if selected == phrase => Ok(()),
            other => {
                let detail =
                    format!("has selected {} instead", self.page.settings.redactor.quoted(&other.unwrap_or_default()));
                Err(self.target.refusal(Obstacle { code: Code::Rejected, detail }, "Its text is unchanged."))
            }
        }
    }

    /// Returns the whole text, and where the phrase is in it.
    async fn find(&self, phrase: &str) -> Result<(String, usize), Failure> {
        let Content { text, is_exact } = self.read().await?;
        let places: Vec<usize> = text.match_indices(phrase).map(|(at, _)| at).collect();
        let (code, detail) = match places[..] {
            _ if !is_exact => {
                (Code::Unsupported, "does not give out its whole text, so only all of it can be replaced".into())
            }
            [at] => return Ok((text, at)),
            [] => (Code::NotFound, "does not hold that phrase".into()),
            _ => (Code::Ambiguous, format!("holds that phrase {} times", places.len())),
        };
        Err(self.target.refusal(Obstacle { code, detail }, "Nothing was changed."))
    }

    /// Returns whether the editor gave out its old text.
    async fn replace_all(&self, text: &str) -> Result<bool, Interrupt> {
        let Content { is_exact, .. } = self.select_all().await?;
        if !is_exact {
            self.target.script.call::<Ignored>("selectAllInEditContext", json!([])).await?;
        }
        if text.is_empty() { self.press("Delete").await } else { self.paste(text).await }.map(|()| is_exact)
    }

    /// Only the text before the caret is read back, since the caret can be put back after that.
    async fn insert(&self, text: &str, drawn_before: &str) -> Result<(), Failure> {
        if text.is_empty() {
            return Ok(());
        }
        self.paste(text).await?;
        self.press("Control+Shift+Home").await?;
        let held = self.selected().await?;
        self.press("ArrowRight").await?;
        let is_right = match held.is_exact {
            true => held.text.ends_with(text),
            false => held.text.matches(text).count() > drawn_before.matches(text).count(),
        };
        self.check(&held, is_right, text, drawn_before)
    }

    fn check(&self, held: &Content, is_right: bool, expected: &str, drawn_before: &str) -> Result<(), Failure> {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let (drawn, wanted) = (bare(&held.text), bare(expected));
        if is_right || !held.is_exact && drawn == wanted {
            return Ok(());
        }
        // An editor that answers no copy event may have drawn only a part of a long text, or none if it uses a canvas.
        let is_shorter = expected.lines().count() > held.text.lines().count();
        let may_be_part = drawn.is_empty() || is_shorter && wanted.contains(&drawn) && held.text != drawn_before;
        if !held.is_exact && may_be_part {
            self.page.note("The editor does not give out its whole text, so it could not be checked. Look at it.");
            return Ok(());
        }
        let shown = self.page.settings.redactor.text(&held.text);
        let detail = format!("did not keep that text, and now holds {}", self.page.settings.redactor.quoted(&shown));
        Err(self.target.refusal(Obstacle { code: Code::Rejected, detail }, "It may be read-only, or format its text."))
    }

    async fn select_all(&self) -> Result<Content, Interrupt> {
        self.press("Control+A").await?;
        let content = self.selected().await?;
        // With nothing to select, an editor copies the line that the caret is in, with a line break.
        Ok(if content.text == "\n" { Content { text: String::new(), ..content } } else { content })
    }

    async fn selected(&self) -> Result<Content, Interrupt> {
        if let Some(text) = self.copy().await? {
            return Ok(Content { text, is_exact: true });
        }
        Ok(Content { text: self.drawn().await?, is_exact: false })
    }

    async fn drawn(&self) -> Result<String, Interrupt> {
        let drawn = self.target.script.call::<Option<FieldValue>>("readField", json!([])).await?;
        Ok(drawn.ok_or(Interrupt::Gone)?.value)
    }

    async fn copy(&self) -> Result<Option<String>, Interrupt> {
        self.target.script.call::<Ignored>("nextFrame", json!([])).await?;
        self.target.script.call_slow("copyFromEditor", json!([])).await
    }

    async fn paste(&self, text: &str) -> Result<(), Interrupt> {
        let (page, session) = (self.page, self.target.tab.session());
        if self.target.script.call_slow::<Option<bool>>("pasteByEvent", json!([plain_text(text)])).await? != Some(true)
        {
            page.guard_slow(session, page.send::<Ignored>(session, InsertTextParams::new(text))).await?;
        }
        settle(page).await.map(drop)
    }

    async fn press(&self, chord: &str) -> Result<(), Interrupt> {
        send_chord(self.page, self.target.tab.session(), chord).await
    }
}
