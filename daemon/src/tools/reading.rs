//! Going to pages and reading them.

use std::time::Duration;

use hermes_proto::{
    Failure,
    text::clip,
    tools::{Back, GetImages, Images, Navigate, Navigated, PageSnapshot, Snapshot, WentBack},
};
use tokio::time::timeout;

use super::{Answer, Call};
use crate::{
    config::{Config, Settings},
    files, model,
    page::{
        Interrupt, Page, images, navigate,
        snapshot::{self, condense},
    },
    policy::PageUrl,
    web::summary,
};

const NAVIGATION_ALLOWANCE: Duration = Duration::from_secs(60);
const BLOCKED_BY_DIALOG: &str = "[A dialog blocks the page, which cannot be read until it is answered.]";
const BOT_CHECK_TITLES: &[&str] = &[
    "access denied",
    "access to this page has been denied",
    "blocked",
    "bot detected",
    "verification required",
    "please verify",
    "are you a robot",
    "captcha",
    "cloudflare",
    "ddos protection",
    "checking your browser",
    "just a moment",
    "attention required",
];

pub fn navigate(arguments: Navigate, config: &Config) -> Result<Call, Failure> {
    let url = PageUrl::parse(&arguments.url, config.settings().allow_file_urls)?;
    let (shared, destination) = (config.clone(), Some(url.clone()));
    let call = Call::new(config, async move |page| {
        let navigate::Arrival { url, title, status } = navigate::open(&page, &url).await?;
        let read = read(&page, false, false, &shared)
            .await
            .inspect_err(|failure| page.note(format!("There is no snapshot. {failure}")));
        let (snapshot, element_count) = read.ok().unzip();
        if status == Some(401) {
            page.note("The site wants a login. If it shows no form, open it as https://name:password@host/.");
        }
        if status == Some(407) {
            page.note("This page is the proxy's, which wants a login. Give one in browser.proxy.");
        }
        let bot_detection_warning = bot_warning(&title);
        Ok(Answer::success(Navigated {
            url,
            title,
            status,
            snapshot,
            element_count,
            bot_detection_warning,
            ..Default::default()
        }))
    });
    let allowance = call.allowance.max(NAVIGATION_ALLOWANCE);
    Ok(Call { destination, allowance, ..call })
}

pub fn back(_: Back, config: &Config) -> Call {
    Call::new(config, async |page| {
        let navigate::Arrival { url, title, .. } = navigate::back(&page).await?;
        Ok(Answer::success(WentBack { url, title }))
    })
}

pub fn snapshot(arguments: Snapshot, config: &Config) -> Call {
    let shared = config.clone();
    let call = Call::new(config, async move |page| {
        let (snapshot, element_count) = read(&page, arguments.full, page.settings.summarize_snapshots, &shared).await?;
        let (url, recent_dialogs, frame_tree) = (page.url(), page.recent_dialogs(), page.frame_tree());
        Ok(Answer::success(PageSnapshot { url, snapshot, element_count, recent_dialogs, frame_tree }))
    });
    Call { allowance: call.allowance + summary_allowance(&call.settings), ..call }
}

pub fn images(_: GetImages, config: &Config) -> Call {
    Call::new(config, async |page| {
        let images = images::list(&page).await?;
        Ok(Answer::success(Images { count: images.len(), images }))
    })
}

/// The snapshot's text and its number of refs.
async fn read(page: &Page, full: bool, may_summarise: bool, config: &Config) -> Result<(String, usize), Failure> {
    let lines = match snapshot::lines(page, full).await {
        Err(Interrupt::Dialog) => return Ok((BLOCKED_BY_DIALOG.into(), 0)),
        lines => lines?,
    };
    if lines.is_empty() {
        page.note(if full {
            "The page shows nothing."
        } else {
            "The page has no controls; a full snapshot shows its text."
        });
    }
    let text = page.settings.redactor.text(&snapshot::render(&lines)).into_owned();
    let refs = lines.iter().filter(|line| line.reference.is_some()).count();
    if may_summarise && text.chars().count() > snapshot::MAX_CHARS {
        match summarise(page, &text, config).await {
            Ok(summary) => return Ok((summary, refs)),
            Err(why) => page.note(format!("The snapshot was cut, since no summary could be had from the model. {why}")),
        }
    }
    let text = snapshot::cut(text, |whole| {
        if whole.chars().count() > files::MAX_SAVED_CHARS {
            page.note(format!("The saved snapshot ends after {} characters.", files::MAX_SAVED_CHARS));
        }
        files::save_snapshot(config.home(), whole)
    });
    Ok((text, refs))
}

async fn summarise(page: &Page, whole: &str, config: &Config) -> Result<String, String> {
    let model = page.settings.summarizer.as_ref().ok_or("None is set up in auxiliary.web_extract.")?;
    let saved =
        files::save_snapshot(config.home(), whole).map_err(|error| format!("The whole was not saved: {error}."))?;
    let input = clip(whole, summary::LONGEST_INPUT);
    let asking = model::condense(&page.settings.http, model, condense::INSTRUCTIONS, &input);
    let summary = timeout(summary_allowance(&page.settings), asking).await.map_err(|_| "It did not answer in time.")?;
    Ok(condense::condensed(whole, &summary.map_err(|error| error.to_string())?, &saved))
}

/// One attempt's time, since the agent is waiting to act.
fn summary_allowance(settings: &Settings) -> Duration {
    settings.summarizer.as_ref().filter(|_| settings.summarize_snapshots).map_or(Duration::ZERO, |model| model.timeout)
}

pub(super) fn bot_warning(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let sign = BOT_CHECK_TITLES.iter().find(|sign| title.contains(*sign))?;
    Some(format!(
        "The title says \"{sign}\", so this may be a bot check instead of the page. Look at it before going on."
    ))
}
