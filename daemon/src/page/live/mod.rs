//! A context as a person sees and drives it through the live view.

mod input;
mod keyboard;
mod pointer;
mod prompts;
mod scripts;
mod takeover;
pub mod watching;

pub use input::Input;
pub use takeover::Takeover;
