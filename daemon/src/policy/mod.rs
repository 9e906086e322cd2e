//! What may be opened, sent to the browser and shown. Nothing here does I/O.

pub mod raw_cdp;
mod redact;
mod url;

pub use redact::Redactor;
pub use url::PageUrl;
