//! Showing a page of our own at a site's URL, without any request reaching that site.

use crate::{
    cdp::{
        Ignored, SessionId,
        events::lenient,
        protocol::{fetch, page::NavigateParams},
        runtime::EvaluateParams,
    },
    page::{call::Page, context::Interrupt},
};

lenient! { Navigated { loader_id: String, error_text: Option<String> } }

/// Takes the tab to `url` and shows `html` there. Returns false if the browser will not go to that address.
pub async fn show(page: &Page, url: &str, html: &'static str) -> Result<bool, Interrupt> {
    let tab = page.tab()?;
    page.context.subscriptions(|subscriptions| subscriptions.placeholder = Some((tab.session().clone(), html)));
    let _stops = StopsAnswering { page, session: tab.session() };
    page.ask::<Ignored>(tab.session(), fetch::EnableParams::default()).await?;
    go(page, url).await
}

/// Navigates, and waits only until the document has committed. Returns false if the browser will not go there.
pub async fn go(page: &Page, url: &str) -> Result<bool, Interrupt> {
    let tab = page.tab()?;
    let Navigated { loader_id, error_text } =
        page.guard_slow(tab.session(), page.send(tab.session(), NavigateParams::new(url))).await?;
    if error_text.is_some() {
        return Ok(false);
    }
    let committed = page.context.until(|state| {
        let frame = state.frames.get(tab.main_frame());
        frame.is_none_or(|frame| frame.page_navigations_at_commit(&loader_id).is_some()).then_some(Ok(()))
    });
    page.guard_slow(tab.session(), committed).await?;
    // The renderer tells us of the commit before it tells the browser process. That process holds this command back
    // until it has heard too.
    page.ask::<Ignored>(tab.session(), EvaluateParams::new("0")).await.map(|_| true)
}

struct StopsAnswering<'a> {
    page: &'a Page,
    session: &'a SessionId,
}

impl Drop for StopsAnswering<'_> {
    fn drop(&mut self) {
        self.page.context.subscriptions(|subscriptions| subscriptions.placeholder = None);
        self.page.context.browser().request_filter.restore(self.session);
    }
}
