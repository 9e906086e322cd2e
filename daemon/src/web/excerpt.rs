//! The part of a long text that a call asks for, by an offset or a query.

use super::{passages, sizing::start_of};
use crate::config::Settings;

#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// Where to read on, if there is more.
    pub next_offset: Option<usize>,
    pub note: Option<String>,
}

impl Excerpt {
    /// `None` if the text ends before `offset`. A query is looked for from there on.
    pub fn of(
        settings: &Settings,
        text: &str,
        query: Option<&str>,
        offset: Option<u64>,
        char_limit: Option<i64>,
    ) -> Option<Self> {
        let (offset, mut limit) = (offset.unwrap_or_default() as usize, settings.web.chars_per_page(char_limit));
        let (start, _) = text.char_indices().nth(offset)?;
        if query.is_some() && char_limit.is_none() {
            limit = limit.min(passages::USUAL_CHARS);
        }
        let select = |query| tokio::task::block_in_place(|| passages::select(text, query, start, limit));
        let found = query.map(select).filter(|found| !found.text.is_empty() || found.next_offset.is_some());
        if let Some(passages::Selection { text, left_out, next_offset }) = found {
            let note = match next_offset {
                Some(next) => Some(format!("The page is so long that it was searched only up to offset {next}.")),
                None => (left_out > 0).then(|| format!("{left_out} more passages match less well. Narrow the query.")),
            };
            return Some(Self { text, next_offset, note });
        }
        let shown = start_of(&text[start..], limit);
        Some(Self {
            text: shown.into(),
            next_offset: (start + shown.len() < text.len()).then(|| offset + shown.chars().count()),
            note: query.map(|_| "No passage has the query's words, so the text is given in order. Try others.".into()),
        })
    }
}
