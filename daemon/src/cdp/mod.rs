//! The Chrome DevTools Protocol: one connection with flat sessions and a deadline on every command.
//!
//! Commands are chromiumoxide's types. Replies and events are decoded into our own, which name
//! only the fields that we use, so that a newer browser cannot make them unreadable.

mod connection;
pub mod events;
mod ids;
mod pipe;
mod socket;

pub use chromiumoxide::cdp::{
    browser_protocol as protocol,
    js_protocol::{debugger, runtime},
};
pub use connection::{Connection, Error, Event, Listener, Reply};
pub use ids::{BROWSER, BrowserContextId, ExecutionContextId, FrameId, SessionId, TargetId};
pub use pipe::CloseOnDrop;

/// The reply of a command whose result we do not need.
pub type Ignored = serde::de::IgnoredAny;
