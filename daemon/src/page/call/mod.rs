//! One call on a page: its deadline, its guard against dialogs, crashes and freezes, and waiting for the page to
//! settle.

mod action_start;
mod early_outcome;
mod frame_script;
pub mod messages;
mod page;
mod settle;
mod title;

pub use action_start::ActionStart;
pub use early_outcome::{ActionKind, EarlyOutcome};
pub use frame_script::{FRAME_TIMEOUT, FrameScript};
pub use page::Page;
pub use settle::{forget_earlier_work, settle, wait_until_drawn};
pub use title::{cached_title, title, title_in_browser};
