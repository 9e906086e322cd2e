//! Acting on a page: the pointer, the keyboard, files and dialogs.

pub mod click;
pub mod dialog;
pub mod drag;
pub mod element;
pub mod frame_geometry;
pub mod keys;
mod mouse;
pub mod press;
mod readback;
pub mod scroll;
pub mod typing;
pub mod upload;
