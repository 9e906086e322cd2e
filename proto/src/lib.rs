//! What `hermesd` and its clients agree on: tools, failures and the wire format.
//!
//! This crate knows nothing of Chromium or HTTP and does no I/O. Arguments and results gain
//! optional fields over time, so build them with `..Default::default()`.

pub mod admin;
pub mod auth;
pub mod browser;
mod element_ref;
mod failure;
pub mod json;
pub mod paths;
pub mod profiles;
pub mod text;
pub mod tools;
pub mod view;
pub mod wire;

pub use element_ref::ElementRef;
pub use failure::{Code, Failure};

use serde::{Serialize, de::DeserializeOwned};

/// The arguments of a request, tied to its name on the wire and to its result.
pub trait Operation: Serialize + DeserializeOwned {
    const NAME: &'static str;
    /// Sent as JSON beside `success: true`. `Display` gives the readable form.
    type Output: Serialize + DeserializeOwned + std::fmt::Display;
}
