//! One agent's session. The actor owns the session's browsers and recording, and runs its calls in order. A person
//! may take the session over, and the agent's calls are then refused.

mod actor;
mod attach;
mod browsers;
mod control;
mod handle;
mod history;
mod local_slot;
mod person;
mod recovery;
mod run;
mod state;
mod timeline;

pub use actor::{Job, Message, Session};
pub use browsers::{Ending, SessionBrowsers};
pub use control::{Command, Control, HandBack, Outcome, Request, Viewer};
pub use handle::SessionHandle;
pub use history::History;
pub use person::take_over;
pub use state::SessionState;
pub use timeline::Timeline;
