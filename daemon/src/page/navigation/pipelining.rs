//! The questions that go with a navigation of a distant browser, and not before or after it.

use std::{convert::Infallible, future::pending, time::Duration};

use tokio::time::sleep;

use crate::{
    cdp::{
        self, Reply,
        events::Evaluation,
        runtime::{EvaluateParams, SerializationOptions, SerializationOptionsSerialization},
    },
    page::{
        call::{FrameScript, Page, forget_earlier_work},
        model::{Frame, State, Tab},
    },
};

#[derive(Default)]
pub struct Questions {
    /// The handle on the new page's `document`, which its snapshot needs.
    document: Option<Reply<Evaluation>>,
}

impl Questions {
    /// It must be polled before the navigation is sent, and for as long as that is under way.
    pub async fn ask(&mut self, page: &Page, tab: &Tab, patience: Duration) -> Infallible {
        let (session, ping) = (tab.session(), page.ping(tab.session(), patience));
        let awaits_response = |state: &State| state.frames.get(tab.main_frame()).is_some_and(Frame::awaits_response);
        // A frozen page holds up only a new page that needs its process, and the new page's script must not be the one
        // that is stopped. A page that freezes again after this is found out when the navigation stalls.
        let unfreeze = async {
            if matches!(ping.await, Err(cdp::Error::Timeout)) {
                page.context.until(|state| (!awaits_response(state)).then_some(())).await;
                sleep(patience).await;
                page.stop_script(session);
            }
        };
        // Once a navigation has begun, the browser holds commands back for the new page.
        let ask_for_document = async {
            page.context.until(|state| awaits_response(state).then_some(())).await;
            let options = SerializationOptions {
                max_depth: Some(0),
                ..SerializationOptions::new(SerializationOptionsSerialization::Deep)
            };
            let command = EvaluateParams { serialization_options: Some(options), ..EvaluateParams::new("document") };
            self.document = Some(page.send(session, command));
        };
        let _ = tokio::join!(unfreeze, forget_earlier_work(page), ask_for_document);
        pending().await
    }

    /// Keeps the handle, unless it came from another page than the one that is open now.
    pub async fn keep_answers(self, page: &Page) -> Infallible {
        let keep = async {
            let reply = self.document?;
            page.context.until(|state| state.document()?.isolated_context().map(drop)).await;
            let script = FrameScript::of_main_frame(page).await.ok()?;
            let receive = async || {
                let document = reply.await.ok()?.result;
                let loader = document.deep_serialized_value["value"]["loaderId"].as_str()?;
                let is_its_page =
                    |frame: &Frame| frame.document().id() == script.document && frame.was_loaded_by(loader);
                page.read(|state| state.main_frame().is_some_and(is_its_page)).then_some(document.object_id?)
            };
            // The answer may come just after the page has loaded. The snapshot then waits for it, and does not ask again.
            script.world.page_document().get_or_try_init(async || receive().await.ok_or(())).await.ok().map(drop)
        };
        keep.await;
        pending().await
    }
}
