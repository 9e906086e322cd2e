//! Going to pages, and between tabs.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    tools::{Back, Forward, Navigate, Navigated, Reload, Snapshot, TabAction, TabList, Tabs, WentBack},
};

use super::{Answer, Call, snapshots};
use crate::{
    config::Config,
    page::{history, navigate, tab_list},
    policy::PageUrl,
    profiles::Profile,
};

const NAVIGATION_ALLOWANCE: Duration = Duration::from_secs(60);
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
    let profile = arguments
        .profile
        .filter(|name| !name.is_empty())
        .map(|name| Profile::named(config.home(), &name))
        .transpose()?;
    let (shared, destination) = (config.clone(), Some(url.clone()));
    let call = Call::new(config, async move |page| {
        let navigate::Arrival { url, title, status } = navigate::open(&page, &url).await?;
        let (snapshot, element_count) = snapshots::beside_result(&page, Snapshot::default(), &shared).await.unzip();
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
    Ok(Call { destination, profile, allowance, ..call })
}

pub fn back(arguments: Back, config: &Config) -> Call {
    Call::new(config, async |page| history::back(&page).await.map(arrived)).then_diff(arguments.snapshot, config)
}

pub fn forward(arguments: Forward, config: &Config) -> Call {
    Call::new(config, async |page| history::forward(&page).await.map(arrived)).then_diff(arguments.snapshot, config)
}

pub fn reload(arguments: Reload, config: &Config) -> Call {
    Call::new(config, async |page| history::reload(&page).await.map(arrived)).then_diff(arguments.snapshot, config)
}

fn arrived(navigate::Arrival { url, title, .. }: navigate::Arrival) -> Answer {
    Answer::success(WentBack { url, title, snapshot: None })
}

pub fn tabs(Tabs { action, tab, url }: Tabs, config: &Config) -> Result<Call, Failure> {
    let url = url
        .filter(|url| !url.is_empty())
        .map(|url| PageUrl::parse(&url, config.settings().allow_file_urls))
        .transpose()?;
    let misfit = match action {
        TabAction::Switch if tab.is_none() => Some("switch needs a tab's number, which list gives."),
        TabAction::Open => None,
        _ => url.as_ref().map(|_| "Only open takes a url."),
    };
    misfit.map_or(Ok(()), |error| Err(Failure::new(Code::InvalidArguments, error)))?;
    let shared = config.clone();
    let call = Call::new(config, async move |page| {
        match action {
            TabAction::List => {}
            TabAction::Open => tab_list::open(&page, url).await?,
            TabAction::Switch => tab_list::switch(&page, tab).await?,
            TabAction::Close => tab_list::close(&page, tab)?,
        }
        let snapshot = match action {
            TabAction::Open | TabAction::Switch => snapshots::beside_result(&page, Snapshot::default(), &shared).await,
            _ => None,
        };
        Ok(Answer::success(TabList { tabs: tab_list::list(&page).await, snapshot: snapshot.map(|(text, _)| text) }))
    });
    Ok(Call { allowance: call.allowance.max(NAVIGATION_ALLOWANCE), ..call })
}

pub(super) fn bot_warning(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let sign = BOT_CHECK_TITLES.iter().find(|sign| title.contains(*sign))?;
    Some(format!(
        "The title says \"{sign}\", so this may be a bot check instead of the page. Look at it before going on."
    ))
}
