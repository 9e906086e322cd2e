//! Going back and forward, and reloading.

use hermes_proto::{Code, Failure};

use super::navigate::{LoadedPage, is_responsive, wait_for_page};
use crate::{
    cdp::{
        Ignored,
        events::lenient,
        protocol::page::{GetNavigationHistoryParams, NavigateToHistoryEntryParams, ReloadParams},
    },
    page::{
        call::{Page, forget_earlier_work},
        context::{Interrupt, tabs},
        model::{Document, Frame},
    },
};

lenient! {
    History { current_index: usize, entries: Vec<Entry> }
    Entry { id: i64, url: String }
}

impl History {
    /// The index of the earlier page. Every tab starts on a blank page, which does not count as one.
    pub fn previous(&self) -> Option<usize> {
        self.current_index.checked_sub(1).filter(|index| *index > 0 || self.entries[0].url != "about:blank")
    }

    pub fn has_next(&self) -> bool {
        self.current_index + 1 < self.entries.len()
    }
}

pub async fn back(page: &Page) -> Result<LoadedPage, Failure> {
    let (tab, before) = (page.tab()?, history(page).await?);
    if let Some(index) = before.previous() {
        return go_to_entry(page, &before, index, "back").await;
    }
    // From a popup's first page, going back means returning to the tab that opened it.
    if page.read(|state| state.tabs.opener_of(tab.id()).is_none()) {
        return Err(Failure::new(
            Code::NoHistory,
            "There is no earlier page in this tab. Open one with browser_navigate.",
        ));
    }
    tabs::close(&page.context, tab.id());
    wait_for_page(page).await
}

pub async fn forward(page: &Page) -> Result<LoadedPage, Failure> {
    let before = history(page).await?;
    if !before.has_next() {
        return Err(Failure::new(
            Code::NoHistory,
            "There is no later page in this tab. Open one with browser_navigate.",
        ));
    }
    go_to_entry(page, &before, before.current_index + 1, "forward").await
}

pub async fn reload(page: &Page) -> Result<LoadedPage, Failure> {
    let tab = page.tab()?;
    if page.read(|state| state.frames.document(tab.main_frame()).and_then(Document::posted_to).is_some()) {
        let error = "This page was the answer to a form, and reloading would send that again. Open a URL with browser_navigate.";
        return Err(Failure::new(Code::NoHistory, error));
    }
    let document = || page.read(|state| state.frames.document(tab.main_frame()).map(Document::id));
    let before = document();
    prepare_to_leave(page, "reload").await?;
    page.guard_slow(tab.session(), page.send::<Ignored>(tab.session(), ReloadParams::default())).await.or_else(
        |interrupt| match interrupt {
            Interrupt::Failed(failure) => Err(failure),
            _ => Ok(Ignored::default()),
        },
    )?;
    let loaded = wait_for_page(page).await?;
    if document() == before {
        return Err(Failure::new(
            Code::NavigationFailed,
            "The page was not reloaded. Open its URL with browser_navigate.",
        ));
    }
    Ok(loaded)
}

async fn history(page: &Page) -> Result<History, Interrupt> {
    let tab = page.tab()?;
    page.check_usable(tab.session())?;
    Ok(page.send(tab.session(), GetNavigationHistoryParams {}).await?)
}

async fn go_to_entry(page: &Page, before: &History, index: usize, direction: &str) -> Result<LoadedPage, Failure> {
    let tab = page.tab()?;
    prepare_to_leave(page, &format!("go {direction}")).await?;
    page.send::<Ignored>(tab.session(), NavigateToHistoryEntryParams::new(before.entries[index].id))
        .await
        .map_err(Interrupt::from)?;
    let loaded = wait_for_page(page).await?;
    // A page that redirects, or pushes its entry again, leaves us where we were.
    let has_moved =
        |after: &History| after.current_index.cmp(&before.current_index) == index.cmp(&before.current_index);
    let url_at = |history: &History| history.entries.get(history.current_index).map(|entry| entry.url.clone());
    if history(page).await.is_ok_and(|after| !has_moved(&after) && url_at(&after) == url_at(before)) {
        let error = format!("The page did not let the browser go {direction}. Open the URL with browser_navigate.");
        return Err(Failure::new(Code::NavigationFailed, error));
    }
    Ok(loaded)
}

async fn prepare_to_leave(page: &Page, action: &str) -> Result<(), Failure> {
    let tab = page.tab()?;
    page.check_usable(tab.session())?;
    if !is_responsive(page, tab.session()).await {
        return Err(Failure::new(
            Code::Timeout,
            format!("The page is frozen and will not {action}. Leave it with browser_navigate."),
        ));
    }
    forget_earlier_work(page).await?;
    page.update(|state| state.frames.get_mut(tab.main_frame()).map(Frame::expect_navigation));
    Ok(())
}
