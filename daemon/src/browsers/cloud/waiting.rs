//! The callers that wait for a Grid session. A request cannot be withdrawn from every Grid, so one whose caller has gone
//! serves the next caller. Otherwise retries on a full Grid would queue up ahead of those who still wait.

use std::collections::VecDeque;

use tokio::sync::oneshot;

pub struct Waiting<T> {
    callers: VecDeque<oneshot::Sender<T>>,
    requests: usize,
}

impl<T> Default for Waiting<T> {
    fn default() -> Self {
        Self { callers: VecDeque::new(), requests: 0 }
    }
}

impl<T> Waiting<T> {
    /// Returns whether a request must be made for this caller.
    pub fn join(&mut self, caller: oneshot::Sender<T>) -> bool {
        self.callers.retain(|caller| !caller.is_closed());
        self.callers.push_back(caller);
        let needs_request = self.requests < self.callers.len();
        self.requests += usize::from(needs_request);
        needs_request
    }

    /// Gives a request's answer to the caller that has waited longest, or back if there is none.
    pub fn answer(&mut self, mut answer: T) -> Option<T> {
        self.requests -= 1;
        while let Some(caller) = self.callers.pop_front() {
            answer = caller.send(answer).err()?;
        }
        Some(answer)
    }
}
