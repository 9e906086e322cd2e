//! The protocol's ids. Each has its own type, so that one cannot be passed in place of another.

use std::sync::LazyLock;

pub use chromiumoxide::cdp::{
    browser_protocol::{
        browser::BrowserContextId,
        page::FrameId,
        target::{SessionId, TargetId},
    },
    js_protocol::runtime::ExecutionContextId,
};

/// The session of commands and events that concern the browser itself, and no tab or frame. Its id is empty.
pub static BROWSER: LazyLock<SessionId> = LazyLock::new(SessionId::default);
