//! Where a session's browser comes from. A [`Backend`] says what its browsers can do, and opens a
//! [`BrowserAttachment`].
//!
//! The backends are in `backends/`. The other modules are the clients that they use.

mod attachment;
mod backend;
pub mod backends;
pub mod camofox;
pub mod cloud;
mod endpoint;
pub mod grid;
pub mod personal;

pub use attachment::{BrowserAttachment, Driver};
pub use backend::{Backend, Choice, SessionDeps};
pub use endpoint::Endpoint;
