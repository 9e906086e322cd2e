//! The `Page` events about frames and their navigations.

use crate::{
    cdp::{
        Event, SessionId,
        events::{FrameChange, FrameNavigated},
    },
    page::{
        context::{Context, throttle},
        model::{Commit, State},
    },
};

/// A call waits for a `<meta>` or header refresh only if its delay is at most this many seconds.
const LONGEST_AWAITED_REFRESH_S: f64 = 0.5;

pub fn committed(context: &Context, session: &SessionId, FrameNavigated { frame, r#type }: FrameNavigated) {
    let commit = Commit {
        loader: frame.loader_id,
        shows_error_page: frame.unreachable_url.is_some(),
        url: frame.unreachable_url.unwrap_or(frame.url + &frame.url_fragment),
        origin: frame.security_origin,
        frame_name: frame.name.unwrap_or_default(),
        is_from_back_forward_cache: r#type == "BackForwardCacheRestore",
    };
    if frame.parent_id.is_none() {
        throttle::page_changed(context);
    }
    context.update(|state| state.commit_navigation(&frame.id, frame.parent_id, session, commit));
}

pub fn changed(context: &Context, event: &Event, change: FrameChange) -> Option<()> {
    context.update_if(|state| apply(state, event, change))
}

fn apply(state: &mut State, event: &Event, change: FrameChange) -> Option<()> {
    let id = &change.frame_id;
    if change.reason == "formSubmissionGet" {
        state.forms.sent_to(&change.url);
    }
    match event.method {
        "Page.frameAttached" => drop(state.frames.ensure(id, Some(change.parent_frame_id), event.session)),
        // The reason "swap" means that the frame moves to another process, and lives on under a session of its own.
        "Page.frameDetached" if change.reason != "swap" => state.frames.remove_subtree(id),
        "Page.windowOpen" => {
            state.tabs.expect_popup(true);
            state.forms.window_opened(&change.url);
        }
        "Page.frameRequestedNavigation" if change.disposition != "currentTab" => {
            state.tabs.expect_popup(matches!(change.disposition.as_str(), "newTab" | "newWindow"));
        }
        "Page.frameRequestedNavigation" => state.frames.get_mut(id)?.page_requested_navigation(),
        "Page.frameScheduledNavigation"
            if change.reason.ends_with("Refresh") && change.delay <= LONGEST_AWAITED_REFRESH_S =>
        {
            state.frames.get_mut(id)?.expect_navigation();
        }
        "Page.frameStartedNavigating" => state.frames.get_mut(id)?.start_navigation(),
        "Page.frameStoppedLoading" => state.frames.get_mut(id)?.stopped_loading(),
        "Page.navigatedWithinDocument" => {
            let frame = state.frames.get_mut(id)?;
            state.forms.moved(frame.document().url(), &change.url);
            frame.navigated_within_document(change.url);
        }
        "Page.lifecycleEvent" if change.name == "DOMContentLoaded" => state.frames.document_mut(id)?.mark_parsed(),
        "Page.lifecycleEvent" if change.name == "load" => state.frames.document_mut(id)?.mark_loaded(),
        _ => return None,
    }
    Some(())
}
