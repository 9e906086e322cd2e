//! Locators such as `text=Ann >> button "Delete"`, which may stand wherever a ref does.

mod find;
mod parse;

pub use find::act_on;
pub use parse::Target;
