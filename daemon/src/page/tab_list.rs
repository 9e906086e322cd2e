//! The tabs as the agent sees and manages them.

use futures::future::join_all;
use hermes_proto::{Code, Failure, tools::TabInfo};

use super::{Page, guard, navigate, recovery, tabs, title::remembered_title};
use crate::{cdp::protocol::page::BringToFrontParams, policy::PageUrl};

pub async fn list(page: &Page) -> Vec<TabInfo> {
    let tabs: Vec<(String, TabInfo)> = {
        let state = page.state();
        let url = |id: &str| state.frames.get(id).map(|frame| frame.document.shown_url()).unwrap_or_default();
        let info = |id: &String, tab| TabInfo {
            tab,
            url: url(id),
            title: String::new(),
            current: state.current.as_ref() == Some(id),
        };
        state.tabs.iter().map(|tab| (tab.id.clone(), info(&tab.id, tab.number))).collect()
    };
    let titled = async |(id, info): (String, TabInfo)| TabInfo { title: remembered_title(page, &id).await, ..info };
    join_all(tabs.into_iter().map(titled)).await
}

/// If the URL cannot be loaded, or is a file to download, the tab is closed again.
pub async fn open(page: &Page, url: Option<PageUrl>) -> Result<(), Failure> {
    if let Some(url) = &url {
        guard::admit(&page.settings, page.venue(), url).await?;
    }
    tabs::check_room(&page.context)?;
    if page.context.has_pending_dialog() {
        return Err(super::Interrupt::Dialog.into());
    }
    tabs::open(&page.context).await?;
    let Some(url) = url else { return Ok(()) };
    let outcome = navigate::open(page, &url).await.map(drop);
    let is_file = page.url() == "about:blank" && page.state().downloads.has_begun_since(page.started);
    if outcome.is_err() || is_file {
        page.tab().into_iter().for_each(|(tab, _)| tabs::close(&page.context, &tab));
        let mut state = page.state();
        let shown = state.current.as_deref().and_then(|tab| state.frames.get(tab)).map(|frame| frame.document.serial);
        state.downloads.opened_pdf.iter_mut().zip(shown).for_each(|((document, ..), shown)| *document = shown);
    }
    outcome
}

pub async fn switch(page: &Page, number: Option<u64>) -> Result<(), Failure> {
    let (tab, session) = find(page, number)?;
    page.context.cdp.post(&session, BringToFrontParams {});
    page.context.update(|state| state.switch_to(tab));
    recovery::reopen(page, false).await
}

pub fn close(page: &Page, number: Option<u64>) -> Result<(), Failure> {
    tabs::close(&page.context, &find(page, number)?.0);
    page.context.update(|state| state.reported = state.current.clone());
    Ok(())
}

/// The tab's id and session.
fn find(page: &Page, number: Option<u64>) -> Result<(String, String), Failure> {
    let Some(number) = number else { return page.tab() };
    let state = page.state();
    let tab = state.tabs.iter().find(|tab| tab.number == number).ok_or_else(|| {
        let numbers: Vec<String> = state.tabs.iter().map(|tab| tab.number.to_string()).collect();
        Failure::new(
            Code::UnknownTarget,
            format!("There is no tab {number}. The open ones are: {}.", numbers.join(", ")),
        )
    })?;
    Ok((tab.id.clone(), tab.session.clone()))
}
