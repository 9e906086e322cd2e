//! Snapshots: collecting a page's lines, writing them as text, and cutting, searching and comparing that.

mod collect;
pub mod condense;
mod devtools;
pub mod diff;
pub mod excerpt;
mod line;
mod render;
mod survey;

pub use collect::lines;
pub use line::Line;
pub use render::{MAX_CHARS, cut, render, shorten};
pub(super) use survey::{Surveys, survey};
