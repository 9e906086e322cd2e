//! What outlives a browser: the copy of a context's cookies and local storage, profiles, and recovery from a crash.

mod persisted_context;
mod placeholder;
mod profile_link;
pub mod recovery;
mod seeding;

pub use persisted_context::PersistedContext;
