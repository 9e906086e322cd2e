//! Going to pages, and between tabs.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    tools::{Back, Forward, Navigate, Navigated, Reload, TabAction, TabList, Tabs, WentBack},
};

use super::{Answer, call::PageTask, snapshots};
use crate::{
    config::Config,
    page::{
        inspect::snapshot::lines_after,
        navigation::{self, history, tabs},
        persist::recovery,
    },
    policy::PageUrl,
    profiles::Profile,
};

const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(60);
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

pub fn navigate(arguments: Navigate, config: &Config) -> Result<PageTask, Failure> {
    let url = PageUrl::parse(&arguments.url, config.settings().allow_file_urls)?;
    let profile = arguments
        .profile
        .filter(|name| !name.is_empty())
        .map(|name| Profile::named(config.home(), &name))
        .transpose()?;
    let (shared, destination) = (config.clone(), Some(url.clone()));
    let task = PageTask::new(config, async move |page| {
        let (navigation::LoadedPage { url, title, status }, lines) =
            lines_after(&page, navigation::open(&page, &url)).await?;
        let (snapshot, element_count) = snapshots::beside_result(&page, lines, &shared).await.unzip();
        if status == Some(401) {
            page.note(
                "The site wants a login. If it shows no form, put name:password@ before the host in its address, or \
                 have the user store a secret with a username for it.",
            );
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
    let timeout = task.timeout.max(NAVIGATION_TIMEOUT);
    Ok(PageTask { destination, profile, timeout, ..task })
}

pub fn back(arguments: Back, config: &Config) -> PageTask {
    PageTask::new(config, async |page| history::back(&page).await.map(history_answer))
        .reporting_changes(arguments.snapshot)
}

pub fn forward(arguments: Forward, config: &Config) -> PageTask {
    PageTask::new(config, async |page| history::forward(&page).await.map(history_answer))
        .reporting_changes(arguments.snapshot)
}

pub fn reload(arguments: Reload, config: &Config) -> PageTask {
    PageTask::new(config, async |page| history::reload(&page).await.map(history_answer))
        .reporting_changes(arguments.snapshot)
}

fn history_answer(navigation::LoadedPage { url, title, .. }: navigation::LoadedPage) -> Answer {
    Answer::success(WentBack { url, title, snapshot: None })
}

pub fn tabs(Tabs { action, tab, url }: Tabs, config: &Config) -> Result<PageTask, Failure> {
    let url = url
        .filter(|url| !url.is_empty())
        .map(|url| PageUrl::parse(&url, config.settings().allow_file_urls))
        .transpose()?;
    let mistake = match action {
        TabAction::Switch if tab.is_none() => Some("switch needs a tab's number, which list gives."),
        TabAction::Open => None,
        _ => url.as_ref().map(|_| "Only open takes a url."),
    };
    mistake.map_or(Ok(()), |error| Err(Failure::new(Code::InvalidArguments, error)))?;
    let shared = config.clone();
    let task = PageTask::new(config, async move |page| {
        let mut status = None;
        match action {
            TabAction::List => {}
            TabAction::Open => status = tabs::open(&page, url).await?,
            TabAction::Switch => tabs::switch(&page, tab)?,
            TabAction::Close => tabs::close(&page, tab)?,
        }
        // A crash may have taken this tab's page away while it was in the background.
        match action {
            TabAction::Switch => recovery::reopen(&page, false).await?,
            // The other tab is closed whatever becomes of this one.
            TabAction::Close => recovery::reopen(&page, false).await.unwrap_or_else(|failure| page.note(failure.error)),
            _ => {}
        }
        let snapshot = match action {
            TabAction::Open | TabAction::Switch => snapshots::beside_result(&page, None, &shared).await,
            _ => None,
        };
        if let Some(status @ 400..) = status {
            page.note(format!("The site answered with HTTP {status}."));
        }
        let answer =
            Answer::success(TabList { tabs: tabs::list(&page).await, snapshot: snapshot.map(|(text, _)| text) });
        Ok(status.into_iter().fold(answer, |answer, status| answer.with("status", status)))
    });
    Ok(PageTask { timeout: task.timeout.max(NAVIGATION_TIMEOUT), ..task })
}

pub(super) fn bot_warning(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let sign = BOT_CHECK_TITLES.iter().find(|sign| title.contains(*sign))?;
    Some(format!(
        "The title says \"{sign}\", so this may be a bot check instead of the page. Look at it before going on. If it is \
         one, browser_handoff lets your user pass it."
    ))
}
