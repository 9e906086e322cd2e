//! The drags and file choosers that the browser hands to us instead of showing them.

use serde_json::Value;

use crate::{
    cdp::{FrameId, events::lenient},
    page::{
        context::Context,
        model::{OpenedChooser, Prompt},
    },
};

lenient! {
    DragIntercepted { data: Option<Value> }
    ChooserOpened { frame_id: FrameId, backend_node_id: Option<i64>, mode: String }
}

pub fn drag_began(context: &Context, DragIntercepted { data }: DragIntercepted) {
    context.update(|state| state.input.drag_began(data));
}

pub fn chooser_opened(context: &Context, ChooserOpened { frame_id, backend_node_id, mode }: ChooserOpened) {
    let chooser = OpenedChooser { frame: frame_id, node: backend_node_id };
    context.update(|state| {
        if state.takeover.is_active() {
            state.takeover.open_prompt(Prompt::Files { chooser, takes_several: mode == "selectMultiple" });
        } else if !state.input.chooser_opened(chooser) {
            state.notices.add("The page asked for a file. To give it one, use browser_upload on that ref.");
        }
    });
}
