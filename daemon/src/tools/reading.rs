//! Going to pages and reading them.

use std::{sync::Arc, time::Duration};

use hermes_proto::{
    Code, Failure,
    tools::{
        Back, Forward, GetImages, Images, Navigate, Navigated, PageText, Read, Reload, Snapshot, TabAction, TabList,
        Tabs, Wait, WentBack,
    },
};

use super::{Answer, Call, snapshots};
use crate::{
    config::Config,
    page::{
        history, images, navigate, read, tab_list,
        wait::{self, Condition},
    },
    parse::{Parsed, Parsers},
    policy::PageUrl,
    profiles::Profile,
    web::sizing,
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

pub fn wait(Wait { text, gone, url, timeout, snapshot }: Wait, config: &Config) -> Call {
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let named = [given(text).map(Condition::Text), given(gone).map(Condition::Gone), given(url).map(Condition::Url)];
    let mut conditions: Vec<Condition> = named.into_iter().flatten().collect();
    conditions.extend(conditions.is_empty().then_some(Condition::Downloads));
    let patience = Duration::from_secs_f64(timeout.unwrap_or(30.0).clamp(0.1, 300.0));
    let call =
        Call::new(config, async move |page| wait::until(&page, &conditions, patience).await.map(Answer::success));
    Call { allowance: call.allowance + patience, ..call }.then_diff(snapshot, config)
}

pub fn read(Read { offset }: Read, config: &Config, parsers: Arc<Parsers>) -> Call {
    Call::new(config, async move |page| {
        let (url, Parsed { title, text, notes, .. }) = read::read(&page, &parsers).await?;
        notes.into_iter().for_each(|note| page.note(note));
        let text = page.settings.redactor.text(&text).replace("[ref=", "[ref\\=");
        let (total_chars, offset) = (text.chars().count(), offset.unwrap_or_default() as usize);
        let Some((start, _)) = text.char_indices().nth(offset) else {
            let error = format!(
                "The page's content has {total_chars} characters. Pass a smaller offset, or take a full browser_snapshot."
            );
            return Err(Failure::new(Code::NoContent, error));
        };
        let content =
            sizing::start_of(&text[start..], page.settings.web.char_limit.clamp(2000, 500_000) as usize).to_owned();
        let next_offset = Some(offset + content.chars().count()).filter(|next| *next < total_chars);
        Ok(Answer::success(PageText { url, title, content, total_chars, next_offset }))
    })
}

pub fn images(_: GetImages, config: &Config) -> Call {
    Call::new(config, async |page| {
        let images = images::list(&page).await?;
        Ok(Answer::success(Images { count: images.len(), images }))
    })
}

pub(super) fn bot_warning(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let sign = BOT_CHECK_TITLES.iter().find(|sign| title.contains(*sign))?;
    Some(format!(
        "The title says \"{sign}\", so this may be a bot check instead of the page. Look at it before going on."
    ))
}
