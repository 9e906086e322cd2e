//! Reading a page: snapshots, text, screenshots, the console, requests, and the agent's own scripts and commands.

mod annotations;
pub mod console;
pub mod evaluate;
pub mod heap;
pub mod images;
pub mod locator;
pub mod page_tools;
pub mod printing;
pub mod raw_command;
pub mod read;
mod read_element;
mod relay;
pub mod render;
pub mod requests;
pub mod screencast;
pub mod screenshot;
pub mod snapshot;
pub mod table;
pub mod wait;
