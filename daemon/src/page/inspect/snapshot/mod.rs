//! Snapshots: collecting a page's lines, writing them as text, and cutting, searching and comparing that.

mod collect;
pub mod condense;
mod devtools;
pub mod diff;
mod early;
pub mod excerpt;
mod guess;
mod line;
mod render;
mod survey;

pub use collect::lines;
pub use early::lines_after;
pub use line::Line;
pub use render::{MAX_CHARS, cut, render, shorten};
pub(in crate::page) use survey::{Surveys, survey};
