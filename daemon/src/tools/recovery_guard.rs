//! Keeps a batch or script from sending input to a page that a recovery has opened afresh.
//!
//! A single call is refused until the agent has had a result that tells of the recovery. Nobody reads a step's result,
//! so a later step would send a form that has lost what was typed into it.

use hermes_proto::{
    Code, Failure, Operation,
    tools::{Click, Drag, Navigate, PageTool, Press, Type, Upload},
};
use serde_json::Value;

const SEND_INPUT: [&str; 6] = [Click::NAME, Drag::NAME, PageTool::NAME, Press::NAME, Type::NAME, Upload::NAME];

#[derive(Default)]
pub struct RecoveryGuard {
    is_page_unseen: bool,
}

impl RecoveryGuard {
    pub fn check(&self, tool: &str) -> Result<(), Failure> {
        if self.is_page_unseen && SEND_INPUT.contains(&tool) {
            let error = "The page was lost and opened afresh during an earlier step, without what had been entered, so \
                         no input was sent. Take a browser_snapshot, and begin again from there.";
            return Err(Failure::new(Code::PageChanged, error));
        }
        Ok(())
    }

    pub fn add(&mut self, tool: &str, result: &Value) {
        let has_left_page = tool == Navigate::NAME && result["success"] == true;
        self.is_page_unseen = !has_left_page && (self.is_page_unseen || result["recovered"] == true);
    }
}
