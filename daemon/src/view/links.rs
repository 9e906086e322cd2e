//! The links that open the view. Each has a token, a scope and a time limit.

use std::{collections::HashMap, sync::Arc, time::Duration};

use hermes_proto::{Code, Failure};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::{actors::SessionHandle, lock::LeafMutex};

const MAX_LINKS: usize = 2000;

/// By their tokens' hashes, so that the time which a look-up takes says nothing about any token.
pub struct Links {
    base: Url,
    by_hash: LeafMutex<HashMap<[u8; 32], Arc<Link>>>,
    /// Cancelled when the last link ends. No link can be added after that.
    pub closed: CancellationToken,
}

pub struct Link {
    /// The token is its fragment, which a browser sends to no server and puts in no `Referer`.
    pub url: String,
    pub scope: Scope,
    pub expires: Instant,
    pub ended: CancellationToken,
}

#[derive(Clone)]
pub enum Scope {
    All,
    Session(SessionHandle),
    /// A session, for its agent to pass on. An agent that asks again gets the same link while it is fresh.
    Handoff(SessionHandle),
}

impl Scope {
    pub fn session(&self) -> Option<&SessionHandle> {
        match self {
            Self::All => None,
            Self::Session(session) | Self::Handoff(session) => Some(session),
        }
    }
}

impl Link {
    pub fn time_left(&self) -> Duration {
        self.expires.saturating_duration_since(Instant::now())
    }
}

impl Links {
    pub fn new(base: Url) -> Arc<Self> {
        Arc::new(Self { base, by_hash: LeafMutex::default(), closed: CancellationToken::new() })
    }

    /// `None` if the last link has ended already.
    pub fn add(self: &Arc<Self>, scope: Scope, lifetime: Duration) -> Option<Result<Arc<Link>, Failure>> {
        let ended = scope.session().map_or_else(CancellationToken::new, |session| session.ended.child_token());
        let token = uuid::Uuid::new_v4().simple().to_string();
        let link =
            Arc::new(Link { url: format!("{}#{token}", self.base), scope, expires: Instant::now() + lifetime, ended });
        let can_stand_in = |other: &&Arc<Link>| {
            matches!((&link.scope, &other.scope), (Scope::Handoff(one), Scope::Handoff(two)) if one.id == two.id)
                && other.time_left() > lifetime * 9 / 10
                && !other.ended.is_cancelled()
        };
        self.by_hash.with(|links| {
            (!self.is_closed()).then_some(())?;
            if let Some(earlier) = links.values().find(can_stand_in) {
                return Some(Ok(earlier.clone()));
            }
            if links.len() >= MAX_LINKS {
                let error = format!("The live view has {MAX_LINKS} links. End them with `hermesctl view --revoke`.");
                return Some(Err(Failure::new(Code::LimitExceeded, error)));
            }
            links.insert(hash(&token), link.clone());
            let (all, expiring) = (self.clone(), link.clone());
            tokio::spawn(async move {
                let _ = timeout_at(expiring.expires, expiring.ended.cancelled()).await;
                all.end_where(|other| std::ptr::eq(other, &*expiring));
            });
            Some(Ok(link.clone()))
        })
    }

    pub fn find(&self, token: &str) -> Option<Arc<Link>> {
        self.by_hash.with(|links| links.get(&hash(token)).cloned()).filter(|link| !link.ended.is_cancelled())
    }

    /// Ends the links to the session of this name, or with no name all links. Returns their number.
    pub fn revoke(&self, name: Option<&str>) -> usize {
        self.end_where(|link| name.is_none() || link.scope.session().map(|session| session.name.as_str()) == name)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.is_cancelled()
    }

    fn end_where(&self, ends: impl Fn(&Link) -> bool) -> usize {
        // A link may hold the last handle on a session's browser, whose cleanup takes locks. So it is dropped outside.
        let ended: Vec<_> = self.by_hash.with(|links| {
            let ended = links.extract_if(|_, link| ends(link)).collect();
            if links.is_empty() {
                self.closed.cancel();
            }
            ended
        });
        ended.iter().for_each(|(_, link)| link.ended.cancel());
        ended.len()
    }
}

fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}
