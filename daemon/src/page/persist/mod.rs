//! What outlives a browser: the copy of a context's cookies and local storage, profiles, and recovery from a crash.

mod placeholder;
mod profile_link;
pub mod recovery;
mod saver;
mod seeding;

pub use saver::StorageSaver;
