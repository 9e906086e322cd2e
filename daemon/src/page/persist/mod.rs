//! What outlives a browser or the daemon: the copy of a context's cookies and storage, profiles, checkpoints, and
//! recovery from those.

pub mod checkpoint;
mod databases;
mod numbering;
mod persisted_context;
mod placeholder;
mod profile_link;
mod reading;
pub mod recovery;
mod seeding;

pub use numbering::NumberingFile;
pub use persisted_context::PersistedContext;
