//! A browser context: the model joined to the connection that it mirrors, and the commands that need no call.

mod browser;
mod browser_context;
mod capabilities;
pub mod dialogs;
mod interrupt;
pub mod overrides;
mod request_filter;
mod subscriptions;
pub mod tabs;
pub mod throttle;

pub use browser::{BrowserHandle, LaunchInfo};
pub use browser_context::{Context, DialogSink, NetworkMode, OpenContext};
pub use capabilities::{Capabilities, DownloadHandling, Isolation};
pub use interrupt::{Interrupt, after_input, interruption};
pub use subscriptions::{Picture, Subscriptions};
