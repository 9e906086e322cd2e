//! What kind of browser the pages are in. Everything else in `page` is the same for all of them.

use crate::{config::Settings, policy::AddressPolicy};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Venue {
    /// A Chromium that we started.
    Headless,
    Headed,
    /// The user's own, on this machine.
    Personal,
    /// Someone's server, which others may be using.
    Fleet,
    /// A provider's, made for one session.
    Cloud,
}

impl Venue {
    pub fn is_ours(self) -> bool {
        matches!(self, Self::Headless | Self::Headed)
    }

    pub fn is_remote(self) -> bool {
        matches!(self, Self::Fleet | Self::Cloud)
    }

    /// The user's logins, and a provider's disguise, are in the default profile.
    pub fn uses_default_profile(self) -> bool {
        matches!(self, Self::Personal | Self::Cloud)
    }

    /// Whether a person can see it, and so answer its prompts.
    pub fn is_watched(self) -> bool {
        matches!(self, Self::Headed | Self::Personal)
    }

    /// Whether its window is left as a person or a provider made it.
    pub fn has_own_window(self) -> bool {
        !matches!(self, Self::Headless | Self::Fleet)
    }

    pub fn policy(self, settings: &Settings) -> &AddressPolicy {
        match self {
            Self::Cloud if settings.backends.auto_local => &settings.security.public_only,
            Self::Cloud | Self::Fleet => &settings.security.remote_browsing,
            _ => &settings.security.browsing,
        }
    }
}
