//! Acting on a page: the pointer, the keyboard, files and dialogs.

pub mod click;
pub mod clipboard;
pub mod code_editor;
mod combobox;
pub mod dialog;
pub mod drag;
pub mod element;
mod field;
pub mod frame_geometry;
mod held_button;
mod key_burst;
pub mod keys;
mod keystrokes;
mod mouse;
pub mod press;
mod readback;
pub mod scroll;
mod slider;
pub mod staged_files;
pub mod terminal;
pub mod typing;
pub mod upload;
mod zoom;
