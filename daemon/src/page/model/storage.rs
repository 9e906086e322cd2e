//! A copy of a context's cookies and storage, kept in the daemon so that it outlives the browser.

use super::{databases::DatabaseMirror, storage_areas::StorageAreas};
use crate::profiles::{Cookie, Stored};

#[derive(Default)]
pub struct StorageMirror {
    cookies: Vec<Cookie>,
    /// Counts the changes to the cookies.
    cookie_version: u64,
    /// By origin.
    pub local: StorageAreas<String>,
    /// By the tab's number and the origin.
    pub session: StorageAreas<(u64, String)>,
    pub databases: DatabaseMirror,
}

impl StorageMirror {
    /// Everything but the session storage, which is no part of a profile.
    pub fn stored(&self) -> Stored {
        let (local, databases) = (self.local.all().clone(), self.databases.all().clone());
        Stored { cookies: self.cookies.clone(), local, databases }
    }

    /// Compares `stored()` with `other`, without making the copy.
    pub fn differs_from(&self, other: &Stored) -> bool {
        self.cookies != other.cookies || *self.local.all() != other.local || *self.databases.all() != other.databases
    }

    pub fn set_stored(&mut self, Stored { cookies, local, databases }: Stored) {
        self.set_cookies(cookies);
        self.local.set_all(local);
        self.databases.set_all(databases);
    }

    /// A number that grows with every change to the copy.
    pub fn version(&self) -> u64 {
        self.cookie_version + self.local.version() + self.session.version() + self.databases.version()
    }

    pub fn set_cookies(&mut self, cookies: Vec<Cookie>) {
        self.cookie_version += u64::from(self.cookies != cookies);
        self.cookies = cookies;
    }

    /// For a raw command that clears these `kinds` of an origin's storage. No event reports that unless a page of the
    /// origin is open.
    pub fn cleared(&mut self, origin: &str, kinds: &str) {
        let origin = origin.trim_end_matches('/');
        if kinds.contains("all") || kinds.contains("local_storage") {
            self.local.retain(|known| known != origin);
        }
        self.databases.may_have_been_cleared(origin);
    }
}
