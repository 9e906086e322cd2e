//! What may be opened, sent to the browser and shown. Nothing here touches the network.

mod address;
mod blocklist;
mod clipping;
pub mod credentials;
mod hosts;
mod person_text;
pub mod raw_cdp;
mod redact;
mod script;
pub mod secrets;
pub mod totp;
mod uploads;
mod url;
mod url_secrets;
pub mod viewer;

pub use address::{AddressPolicy, METADATA_HOSTS};
pub use blocklist::Blocklist;
pub use hosts::{bare_host, is_loopback, web_url};
pub use person_text::{PersonText, TypedValue};
pub use redact::Redactor;
pub use script::refuse_sensitive_script;
pub use uploads::UploadPolicy;
pub use url::PageUrl;
pub use url_secrets::{refuse_credentials, refuse_tokens};
