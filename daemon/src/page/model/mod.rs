//! What we know of one browser context. Each part keeps its fields private and enforces its own rules; rules that span
//! parts are methods of [`State`]. Nothing here sends a command, starts a task or touches a file.

mod clipboard;
mod console;
mod databases;
mod dialogs;
mod document;
mod downloads;
mod emulation;
mod forms;
mod frame;
mod frames;
mod input;
mod load;
mod logins;
mod notices;
mod page_tools;
mod recovery;
mod refs;
mod shown;
mod state;
mod storage;
mod storage_areas;
mod tabs;
mod takeover;
mod targets;
mod traffic;

pub use clipboard::{Formats, MAX_CLIPBOARD_CHARS, PLAIN_TEXT, plain_text};
pub use databases::DatabaseReading;
pub use document::{Document, DocumentId, PageActivity, shown_url};
pub use downloads::{ANNOUNCEMENT_TIMEOUT, LINK_TIMEOUT, OpenedPdf};
pub use emulation::{Emulation, Handheld};
pub use frame::{Commit, Frame};
pub use input::OpenedChooser;
pub use load::Restraint;
pub use page_tools::DeclaredTool;
pub use recovery::{Bookmark, Inheritance, Places};
pub use refs::{ElementId, stale};
pub use shown::{Point, ScreenshotView};
pub use state::{Numbering, State, browser_lost};
pub use storage_areas::{ItemChange, StorageAreas};
pub use tabs::{Tab, TabId};
pub use takeover::Prompt;
pub use traffic::{MAX_KEPT_REQUESTS, MAX_SENT_BYTES, RequestRecord};
