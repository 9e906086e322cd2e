//! Snapshots as the agent asks for them: whole, in part or as a difference, and within the size limit.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use futures::FutureExt;
use hermes_proto::{
    Code, ElementRef, Failure,
    text::{clip, quoted},
    tools::{PageSnapshot, Snapshot},
};
use tokio::time::timeout;

use super::{Answer, call::PageTask};
use crate::{
    config::{Config, Settings},
    files, model,
    page::{
        Interrupt, Page,
        inspect::{
            locator::{self, Target},
            page_tools,
            snapshot::{self, Line, condense, diff, excerpt},
        },
        model::DocumentId,
        secrets,
    },
    web::summary,
};

/// A field with one of these in its name may be asking for a one-time code.
const CODE_FIELD_WORDS: &[&str] = &["code", "otp", "token", "digit", "2fa"];
pub(super) const NO_EARLIER_SNAPSHOT: &str =
    "There is no earlier snapshot of this page in this form, so this is the whole.";
const BLOCKED_BY_DIALOG: &str = "[A dialog blocks the page, which cannot be read until it is answered.]";

pub fn snapshot(mut wanted: Snapshot, config: &Config) -> Result<PageTask, Failure> {
    wanted.r#ref.take_if(|name| name.is_empty());
    wanted.find.take_if(|text| text.trim().is_empty());
    if wanted.diff && (wanted.r#ref.is_some() || wanted.find.is_some() || wanted.offset > Some(1)) {
        return Err(Failure::new(Code::InvalidArguments, "diff is of the whole page. Leave out ref, find and offset."));
    }
    let (shared, target) = (config.clone(), wanted.r#ref.as_deref().map(str::parse::<Target>).transpose()?);
    let task = PageTask::new(config, async move |page| {
        let take = |root| take(&page, wanted.clone(), root, page.settings.summarize_snapshots, &shared);
        let (snapshot, element_count) = match &target {
            Some(target) => locator::act_on(&page, target, |root| take(Some(root))).await?,
            None => take(None).await?,
        };
        let (url, recent_dialogs, frame_tree) = (page.url(), page.recent_dialogs(), page.frame_tree());
        Ok(Answer::success(PageSnapshot { url, snapshot, element_count, recent_dialogs, frame_tree }))
    });
    Ok(PageTask { timeout: task.timeout + summary_timeout(&task.settings), ..task })
}

/// The page just before an action or a batch, so that what is reported afterwards is that action's doing.
#[derive(Clone, Default)]
pub struct Baseline(Arc<OnceLock<(DocumentId, String)>>);

impl PageTask {
    /// If `is_wanted`, a success also says what has changed on the page.
    pub(super) fn reporting_changes(self, is_wanted: bool) -> Self {
        let baseline = Baseline::default();
        if is_wanted { self.recording(&baseline).comparing_with(baseline) } else { self }
    }

    /// Looks at the page before it runs. If the page cannot be read then, the last snapshot serves instead.
    pub(super) fn recording(self, baseline: &Baseline) -> Self {
        let (act, baseline) = (self.run, baseline.clone());
        let run = async move |page: Arc<Page>| {
            if let Ok((document, text)) = whole_page(&page).await {
                baseline.0.get_or_init(|| (document, text));
            }
            act(page).await
        };
        Self { run: Box::new(|page| run(page).boxed()), ..self }
    }

    pub(super) fn comparing_with(self, baseline: Baseline) -> Self {
        let act = self.run;
        let run = async move |page: Arc<Page>| {
            let answer = act(page.clone()).await?;
            Ok(match changes(&page, &baseline).await {
                Ok(text) => answer.with("snapshot", text),
                Err(Interrupt::Dialog) => answer.with("snapshot", BLOCKED_BY_DIALOG),
                Err(interrupt) => {
                    page.note(format!("There is no snapshot. {}", Failure::from(interrupt)));
                    answer
                }
            })
        };
        Self { run: Box::new(|page| run(page).boxed()), ..self }
    }
}

/// A short snapshot to go with another tool's result, of `lines` if those have been read. That tool's work is done, so
/// a failure here is only a note.
pub async fn beside_result(page: &Page, lines: Option<Vec<Line>>, config: &Config) -> Option<(String, usize)> {
    let taken = match lines {
        Some(lines) => write(page, lines, Snapshot::default(), None, false, config).await,
        None => take(page, Snapshot::default(), None, false, config).await,
    };
    taken.inspect_err(|failure| page.note(format!("There is no snapshot. {failure}"))).ok()
}

/// The page in the form of the last snapshot: short or full.
async fn whole_page(page: &Page) -> Result<(DocumentId, String), Interrupt> {
    let mut lines = snapshot::lines(page, diff::last_was_full(page)).await?;
    page_tools::list_in(page, &mut lines);
    announce_secrets(page, &lines);
    let text = page.mask(&snapshot::render(&lines));
    Ok((diff::current_document(page).ok_or(Interrupt::Gone)?, text))
}

async fn changes(page: &Page, baseline: &Baseline) -> Result<String, Interrupt> {
    let (full, (document, now)) = (diff::last_was_full(page), whole_page(page).await?);
    let last_shown = diff::remember(page, &now, full);
    let before = baseline.0.get().filter(|(earlier, _)| *earlier == document).map(|(_, text)| text);
    // Changes from before the action are not shown here, so a later `diff` must still find them.
    if let Some((_, shown)) = before.zip(last_shown.as_ref()).filter(|(before, shown)| before != shown) {
        diff::remember(page, shown, full);
    }
    let (text, rest) = match before.or(last_shown.as_ref()) {
        Some(before) => (diff::between(before, &now, true).unwrap_or(unchanged(full).into()), "of changes "),
        // An action that led to another page says so itself.
        None if baseline.0.get().is_some() => (now, ""),
        None => {
            page.note("There is no earlier snapshot of this page, so this is the whole.");
            (now, "")
        }
    };
    Ok(snapshot::shorten(text, diff::BRIEF_CHARS, |count| {
        format!("[{count} more lines {rest}were cut. browser_snapshot shows the whole page.]")
    }))
}

fn unchanged(full: bool) -> &'static str {
    if full { "[No change.]" } else { "[No change among the controls. A full snapshot has the text too.]" }
}

fn announce_secrets(page: &Page, lines: &[Line]) {
    let takes_code = |line: &Line| {
        line.reference.is_some()
            && ["textbox", "spinbutton"].contains(&line.role.as_str())
            && CODE_FIELD_WORDS.iter().any(|word| line.name.to_lowercase().contains(word))
    };
    let takes_password = |line: &Line| line.states.iter().any(|state| state == "type=password");
    let has_codes = page.settings.secrets.has_one_time_codes();
    if lines.iter().any(|line| line.text.is_empty() && (takes_password(line) || has_codes && takes_code(line))) {
        secrets::announce(page);
    }
}

/// The snapshot's text and its number of refs.
async fn take(
    page: &Page,
    wanted: Snapshot,
    root: Option<ElementRef>,
    may_summarise: bool,
    config: &Config,
) -> Result<(String, usize), Failure> {
    root.map_or(Ok(()), |root| excerpt::include(page, root))?;
    match snapshot::lines(page, is_full(&wanted)).await {
        Err(Interrupt::Dialog) => Ok((BLOCKED_BY_DIALOG.into(), 0)),
        lines => write(page, lines?, wanted, root, may_summarise, config).await,
    }
}

fn is_full(wanted: &Snapshot) -> bool {
    wanted.full || wanted.find.is_some()
}

async fn write(
    page: &Page,
    mut lines: Vec<Line>,
    wanted: Snapshot,
    root: Option<ElementRef>,
    may_summarise: bool,
    config: &Config,
) -> Result<(String, usize), Failure> {
    let full = is_full(&wanted);
    page_tools::list_in(page, &mut lines);
    if lines.is_empty() {
        page.note(if full {
            "The page shows nothing."
        } else {
            "The page has no controls; a full snapshot shows its text."
        });
    }
    announce_secrets(page, &lines);
    if let Some(root) = root {
        lines = excerpt::subtree(lines, root)?;
    }
    if let Some(text) = &wanted.find {
        let matches;
        (lines, matches) = excerpt::find(&lines, text, &page.settings.redactor);
        page.note(format!("Lines that contain {}: {matches}.", quoted(text)));
    }
    let mut text = page.mask(&snapshot::render(&lines));
    let refs = lines.iter().filter(|line| line.reference.is_some()).count();
    let skipped = wanted.offset.unwrap_or_default().saturating_sub(1) as usize;
    if skipped > 0 && skipped >= lines.len() {
        return Err(Failure::new(
            Code::InvalidArguments,
            format!("The snapshot has {} lines. Pass a smaller offset.", lines.len()),
        ));
    }
    // A partial snapshot is not remembered, so that a later diff still shows the changes to the rest of the page.
    let is_whole = root.is_none() && wanted.find.is_none() && skipped == 0;
    match is_whole.then(|| diff::remember(page, &text, full)).flatten() {
        Some(before) if wanted.diff => text = diff::between(&before, &text, false).unwrap_or(unchanged(full).into()),
        None if wanted.diff => page.note(NO_EARLIER_SNAPSHOT),
        _ if may_summarise && is_whole && text.chars().count() > snapshot::MAX_CHARS => {
            match summarise(page, &text, config).await {
                Ok(summary) => return Ok((summary, refs)),
                Err(why) => {
                    page.note(format!("The snapshot was cut, since no summary could be had from the model. {why}"))
                }
            }
        }
        _ => {}
    }
    let text = snapshot::cut(text, skipped, |whole| {
        if whole.chars().count() > files::MAX_SAVED_CHARS {
            page.note(format!("The saved snapshot ends after {} characters.", files::MAX_SAVED_CHARS));
        }
        files::save_snapshot(config.home(), whole)
    });
    Ok((text, refs))
}

async fn summarise(page: &Page, whole: &str, config: &Config) -> Result<String, String> {
    let model =
        page.settings.summarizer.as_ref().map_err(|why| format!("None is set up in auxiliary.web_extract.{why}"))?;
    let saved =
        files::save_snapshot(config.home(), whole).map_err(|error| format!("The whole was not saved: {error}."))?;
    let input = clip(whole, summary::MAX_INPUT_CHARS);
    let asking = model::summarize(&page.settings.http, model, condense::INSTRUCTIONS, &input);
    let summary = timeout(summary_timeout(&page.settings), asking).await.map_err(|_| "It did not answer in time.")?;
    Ok(condense::condensed(whole, &summary.map_err(|error| error.to_string())?, &saved))
}

/// The model gets the time for one attempt only, since the agent is waiting to act.
fn summary_timeout(settings: &Settings) -> Duration {
    settings
        .summarizer
        .as_ref()
        .ok()
        .filter(|_| settings.summarize_snapshots)
        .map_or(Duration::ZERO, |model| model.timeout)
}
