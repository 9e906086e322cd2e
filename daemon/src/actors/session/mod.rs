//! One agent's session. The actor owns the session's browsers and recording, and runs its calls in order.

mod actor;
mod attach;
mod browsers;
mod recovery;
mod run;
mod state;

pub use actor::{Job, Message, Session};
pub use browsers::{Ending, SessionBrowsers};
pub use state::SessionState;
