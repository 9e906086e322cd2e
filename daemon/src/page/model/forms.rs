//! The URLs that forms were sent to by GET. Loading such a URL again would send its form again.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

use crate::policy::web_url;

/// More than the tabs' histories are likely to hold.
const MAX_KEPT: usize = 200;
const MAX_KEPT_BYTES: usize = 4 << 20;
/// A window that opens this soon after a form's data was gathered is that form's target.
const WINDOW_DELAY: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Forms {
    addresses: VecDeque<String>,
    last_gathered: Option<Instant>,
}

impl Forms {
    pub fn sent_to(&mut self, url: &str) {
        let url = without_fragment(url);
        self.addresses.retain(|known| known != url);
        self.addresses.push_back(url.into());
        while self.addresses.len() > MAX_KEPT || self.addresses.iter().map(String::len).sum::<usize>() > MAX_KEPT_BYTES
        {
            self.addresses.pop_front();
        }
    }

    pub fn data_gathered(&mut self) {
        self.last_gathered = Some(Instant::now());
    }

    pub fn was_gathered_since(&self, moment: Instant) -> bool {
        self.last_gathered >= Some(moment)
    }

    /// The browser does not say why a window opens, so one that opens just after a form's data was gathered counts as
    /// that form's submission.
    pub fn window_opened(&mut self, url: &str) {
        if self.last_gathered.take().is_some_and(|gathered| gathered.elapsed() < WINDOW_DELAY) {
            self.sent_to(url);
        }
    }

    /// Follows a redirect, or a script that rewrites the URL. The new URL still counts as the submission if it keeps
    /// all of the form's fields.
    pub fn moved(&mut self, from: &str, to: &str) {
        let Some((before, after)) = web_url(from).filter(|_| self.was_sent_to(from)).zip(web_url(to)) else { return };
        let mut fields = before.query_pairs().peekable();
        if fields.peek().is_some() && fields.all(|field| after.query_pairs().any(|kept| kept == field)) {
            self.sent_to(to);
        }
    }

    pub(super) fn was_sent_to(&self, url: &str) -> bool {
        self.addresses.iter().any(|known| known == without_fragment(url))
    }
}

pub(super) fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(before, _)| before)
}
