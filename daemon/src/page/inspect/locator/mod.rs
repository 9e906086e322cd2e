//! Locators such as `text=Ann >> button "Delete"`, which may stand wherever a ref does.

mod find;
mod parse;
mod portable;

pub use find::{act_on, all_matches};
pub use parse::Target;
pub use portable::{begin_recording, narrowed, portable, row_texts, want_row_texts};
