//! The drags and file choosers that the browser hands to us instead of showing them.

use serde_json::Value;

use crate::{
    cdp::{FrameId, events::lenient},
    page::{context::Context, model::OpenedChooser},
};

lenient! {
    DragIntercepted { data: Option<Value> }
    ChooserOpened { frame_id: FrameId, backend_node_id: Option<i64> }
}

pub fn drag_began(context: &Context, DragIntercepted { data }: DragIntercepted) {
    context.update(|state| state.input.drag_began(data));
}

pub fn chooser_opened(context: &Context, ChooserOpened { frame_id: frame, backend_node_id: node }: ChooserOpened) {
    context.update(|state| {
        if !state.input.chooser_opened(OpenedChooser { frame, node }) {
            state.notices.add("The page asked for a file. To give it one, use browser_upload on that ref.");
        }
    });
}
