//! Fitting a page into a result: whole, summarised, cut, excerpted or refused. Its full text is saved.

use hermes_proto::{Code, text::inert, tools::Entry};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{Scope, excerpt::Excerpt, extract::Document, summary};
use crate::{files, parse::Part};

const MIN_SUMMARISED_CHARS: usize = 5000;
const MAX_PAGE_CHARS: usize = 2_000_000;

pub struct Request {
    /// The caller's size limit. Setting it also turns off summarising, since the caller then wants the
    /// page's own words.
    pub char_limit: Option<i64>,
    pub query: Option<String>,
    pub offset: Option<u64>,
    /// When to stop waiting for the model, so that the cut page still arrives in time.
    pub summary_deadline: Instant,
}

pub async fn fit(scope: &Scope, url: &Url, document: Document, request: &Request) -> Entry {
    let Document { title, text, final_url, backend, mut notes, cached } = document;
    let variant = if scope.part == Part::default() { String::new() } else { serde_json::json!(scope.part).to_string() };
    let (chars, saved) = (text.chars().count(), files::save_page(scope.home(), url, &variant, &text));
    notes.extend(saved.as_ref().err().map(|error| format!("The full text could not be saved: {error}.")));
    let path = saved.ok().map(|path| path.display().to_string());
    let mut entry = Entry {
        title,
        backend: Some(backend.into()),
        final_url: final_url.map(String::from),
        path: path.clone(),
        total_chars: Some(chars),
        cached,
        notes,
        ..Entry::default()
    };
    if request.query.is_some() || request.offset.is_some() {
        let Request { char_limit, query, offset, .. } = request;
        let Some(excerpt) = Excerpt::of(&scope.settings, &text, query.as_deref(), *offset, *char_limit) else {
            let error = format!("The page's content has {chars} characters. Pass a smaller offset.");
            return Entry { error: Some(error), code: Some(Code::NoContent), ..entry };
        };
        entry.notes.extend(excerpt.note);
        return Entry {
            truncated: excerpt.text != *text,
            content: excerpt.text,
            next_offset: excerpt.next_offset,
            ..entry
        };
    }
    if chars > MAX_PAGE_CHARS {
        let or_search = path.map_or(String::new(), |path| format!(", or search its saved text in {path}"));
        let advice = format!("Pass query, offset or a PDF's pages, or use a more specific URL{or_search}.");
        entry.error = Some(format!("The page has {chars} characters, over the limit of {MAX_PAGE_CHARS}. {advice}"));
        entry.code = Some(Code::TooLarge);
        return entry;
    }
    let limit = scope.settings.web.chars_per_page(request.char_limit);
    let outcome = if chars > limit { "cut" } else { "given whole" };
    if request.char_limit.is_none() && chars >= MIN_SUMMARISED_CHARS {
        let late = |_| Err("It did not finish within the call's deadline.".into());
        match &scope.settings.summarizer {
            Ok(_) => match timeout_at(request.summary_deadline, summary::of_page(scope, text.clone()))
                .await
                .unwrap_or_else(late)
            {
                Ok(summary) => {
                    let footer =
                        format!("[A model's summary of {chars} characters.{}]", read_more_hint(path.as_deref(), 1));
                    return Entry { content: format!("{summary}\n\n{footer}"), summarized: true, ..entry };
                }
                Err(why) => {
                    entry.notes.push(format!("The summarising model failed, so the page is {outcome}. {}", inert(&why)))
                }
            },
            Err(why) if chars > limit => {
                entry
                    .notes
                    .push(format!("No summarising model is set up (auxiliary.web_extract), so the page is cut.{why}"));
            }
            Err(_) => {}
        }
    }
    if chars <= limit {
        return Entry { content: text.to_string(), ..entry };
    }
    let (content, head_chars) = cut(&text, limit, path.as_deref());
    Entry { content, truncated: true, next_offset: Some(head_chars), ..entry }
}

/// Keeps the start and the end of the text in a ratio of three to one, and adds a footer, all within `limit`. Also
/// returns the length of that start.
fn cut(text: &str, limit: usize, path: Option<&str>) -> (String, usize) {
    const GAP: &str = "\n\n[…]\n\n";
    let total = text.chars().count();
    let footer = |head: usize, tail: usize, line: usize| {
        format!("\n\n[Cut to the first {head} and last {tail} of {total} characters.{}]", read_more_hint(path, line))
    };
    let room = limit.saturating_sub(footer(total, total, total).chars().count() + GAP.chars().count());
    let head = start_of(text, room * 3 / 4);
    let tail = &text[text.char_indices().rev().take(room / 4).last().map_or(text.len(), |(at, _)| at)..];
    let tail = tail.split_once('\n').map(|(_, rest)| rest).filter(|rest| rest.len() >= tail.len() / 2).unwrap_or(tail);
    let gap_line = head.matches('\n').count() + 1;
    let head_chars = head.chars().count();
    let footer = footer(head_chars, tail.chars().count(), gap_line);
    (format!("{}{GAP}{tail}{footer}", head.trim_end_matches('\n')), head_chars)
}

/// The first `chars` characters at most, cut at the end of a line unless that would lose over half of them.
pub fn start_of(text: &str, chars: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(chars) else { return text };
    &text[..text[..end].rfind('\n').filter(|at| *at >= end / 2).map_or(end, |at| at + 1)]
}

fn read_more_hint(path: Option<&str>, line: usize) -> String {
    path.map_or(String::new(), |path| format!(" For the rest: {}", files::read_file_hint(path.as_ref(), line)))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn a_cut_fits_and_points_at_its_gap(lengths in prop::collection::vec(1..3000usize, 1..20)) {
            let text = lengths.iter().map(|length| "浏".repeat(*length)).collect::<Vec<_>>().join("\n") + &"é".repeat(2001);
            let (shown, _) = cut(&text, 2000, Some("/saved"));
            let (head, rest) = shown.split_once("\n\n[…]\n\n").unwrap();
            let (tail, footer) = rest.rsplit_once("\n\n").unwrap();
            prop_assert!((900..=2000).contains(&shown.chars().count()));
            prop_assert!(text.starts_with(head) && text.ends_with(tail));
            let line = head.lines().count() + usize::from(text[head.len()..].starts_with('\n'));
            let offset = format!("offset={line} ");
            prop_assert!(footer.contains(&offset), "{}", footer);
        }
    }
}
