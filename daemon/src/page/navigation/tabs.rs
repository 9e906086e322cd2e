//! The tabs as the agent lists, opens, switches and closes them.

use futures::future::join_all;
use hermes_proto::{Failure, tools::TabInfo};

use super::{navigate, policy};
use crate::{
    cdp::protocol::page::BringToFrontParams,
    page::{
        call::{Page, cached_title},
        context::{Interrupt, tabs},
        model::{Document, Tab, shown_url},
    },
    policy::PageUrl,
};

pub async fn list(page: &Page) -> Vec<TabInfo> {
    let describe = async |tab: Tab| {
        let (number, id) = (tab.number(), tab.id());
        let (waiting, shown, current) = page.read(|state| {
            let shown = state.frames.document(tab.main_frame()).map(Document::shown_url);
            (state.recovery.page_to_reopen(number).cloned(), shown, state.tabs.is_current(id))
        });
        let (url, title) = match waiting {
            Some(bookmark) => (shown_url(bookmark.url()), bookmark.title().into()),
            None => (shown.unwrap_or_default(), cached_title(page, id).await),
        };
        TabInfo { tab: number, url, title, current }
    };
    join_all(page.read(|state| state.tabs.all().to_vec()).into_iter().map(describe)).await
}

/// If the URL cannot be loaded, or is a file to download, the new tab is closed again.
/// Returns the HTTP status of the page, if it has one.
pub async fn open(page: &Page, url: Option<PageUrl>) -> Result<Option<u16>, Failure> {
    if let Some(url) = &url {
        policy::check_url(&page.settings, page.capabilities(), url).await?;
    }
    tabs::check_room(&page.context)?;
    if page.context.has_pending_dialog() {
        return Err(Interrupt::Dialog.into());
    }
    tabs::open(&page.context).await?;
    let Some(url) = url else { return Ok(None) };
    let outcome = navigate::open(page, &url).await.map(|loaded| loaded.status);
    let is_file = page.read(|state| {
        state.document().is_some_and(Document::is_blank) && state.downloads.has_begun_since(page.started)
    });
    if outcome.is_err() || is_file {
        page.tab().into_iter().for_each(|tab| tabs::close(&page.context, tab.id()));
        page.update(|state| state.document().map(Document::id).map(|shown| state.downloads.attach_pdf_to(shown)));
    }
    outcome
}

pub fn switch(page: &Page, number: Option<u64>) -> Result<(), Failure> {
    let tab = find(page, number)?;
    page.post(tab.session(), BringToFrontParams {});
    page.update(|state| state.tabs.switch_to(tab.id().clone()));
    Ok(())
}

pub fn close(page: &Page, number: Option<u64>) -> Result<(), Failure> {
    tabs::close(&page.context, find(page, number)?.id());
    page.update(|state| state.tabs.mark_current_reported());
    Ok(())
}

fn find(page: &Page, number: Option<u64>) -> Result<Tab, Failure> {
    number.map_or_else(|| page.tab(), |number| page.read(|state| state.tabs.numbered(number).cloned()))
}
