//! Finding or opening the browser for a navigation.
//!
//! A session has at most two: its backend's, and beside a cloud backend a local one for private addresses.

use std::sync::Arc;

use futures::future::OptionFuture;
use hermes_proto::{Code, Failure};
use tokio::time::Instant;

use super::{Browsing, Dispatcher, FIRST_NAVIGATION_ALLOWANCE, Route};
use crate::{
    browsers::{Backend, Seat},
    config::Settings,
    page::{Page, guard, logins, recovery},
    policy::PageUrl,
    profiles::Profile,
};

impl Browsing {
    /// The flag says whether the seat is new.
    pub(super) async fn seat_for(
        &self,
        url: &PageUrl,
        profile: Option<&Profile>,
        settings: &Arc<Settings>,
        dispatcher: &dyn Dispatcher,
    ) -> Result<(&'static str, Arc<Seat>, bool), Failure> {
        let kept = self.state.lock().unwrap().backend.clone();
        let mut route = dispatcher.route(&self.name, kept, false).await?;
        // The look-up is spared where it cannot matter.
        if matches!(route.for_url, Backend::Cloud(_))
            && settings.http.is_private(url.url(), &settings.security.public_only).await
        {
            route = dispatcher.route(&self.name, Some(route.for_session), true).await?;
        }
        let Route { mut for_session, mut for_url } = route;
        guard::admit(settings, for_url.venue(settings), url).await?;
        let mut note = None;
        loop {
            let seats = self.state.lock().unwrap().seats.clone();
            let mut known = seats.into_iter().find(|(name, _)| *name == for_url.name()).map(|(_, seat)| seat);
            if profile.is_some() && !matches!(for_url, Backend::Local) {
                let error = format!(
                    "Profiles work only in hermesd's own browser, and this URL goes to {}. Leave profile out.",
                    for_url.name()
                );
                return Err(Failure::new(Code::Unsupported, error));
            }
            let has_other_profile = |seat: &mut Arc<Seat>| {
                profile.is_some() && seat.context().and_then(|context| context.profile()).as_ref() != profile
            };
            let replaced = known.take_if(has_other_profile);
            if let Some(seat) = known.take() {
                known = Some(self.revive(for_url.name(), seat, settings).await?);
            }
            // A dead cloud session may still hold the account's last place.
            OptionFuture::from(known.take_if(|seat| seat.is_lost()).map(async |lost| lost.close().await)).await;
            let (seat, is_new) = match (known, &for_url) {
                (Some(seat), _) => (seat, false),
                (None, backend) => match (backend.open(&self.means, settings, &self.name).await, backend) {
                    (Ok(seat), _) => (Arc::new(seat), true),
                    (Err(failure), Backend::Cloud(provider)) => {
                        note = Some(format!(
                            "This session falls back to local Chromium, since {} gave no browser. {failure}",
                            provider.title()
                        ));
                        (for_session, for_url) = (Backend::Local, Backend::Local);
                        continue;
                    }
                    (Err(failure), _) => {
                        return Err(Failure {
                            error: note.into_iter().chain([failure.error]).collect::<Vec<_>>().join(" "),
                            ..failure
                        });
                    }
                },
            };
            if is_new && matches!(for_url, Backend::Local) {
                self.load_profile(&seat, profile, settings).await?;
            }
            self.take_seat(for_session, for_url.name(), &seat, is_new, replaced.is_some());
            OptionFuture::from(replaced.map(async |replaced| replaced.close().await)).await;
            seat.context().zip(note).inspect(|(context, note)| context.note(note));
            return Ok((for_url.name(), seat, is_new));
        }
    }

    /// The seat itself or, if a Chromium of ours has taken it down, its successor. Until that is whole the old one is
    /// kept, so a recovery that fails or is cancelled loses nothing.
    pub(super) async fn revive(
        &self,
        name: &'static str,
        seat: Arc<Seat>,
        settings: &Arc<Settings>,
    ) -> Result<Arc<Seat>, Failure> {
        let Some(lost) = seat.context().filter(|context| context.is_lost() && context.venue().is_ours()) else {
            return Ok(seat);
        };
        let not_yet = |failure: Failure| {
            let why = if failure.code == Code::Crashed { "It crashed again. Try once more." } else { &failure.error };
            let error =
                format!("The browser {}, and the session is not back yet; its cookies are kept. {why}", lost.fate());
            Failure { error, ..failure }
        };
        let successor = Arc::new(Backend::Local.open(&self.means, settings, &self.name).await.map_err(not_yet)?);
        let context = successor.context().expect("a local browser speaks DevTools");
        context.continue_from(self.ending(None).numbering);
        let page = Page::new(context.clone(), settings.clone(), Instant::now() + FIRST_NAVIGATION_ALLOWANCE);
        recovery::inherit(&page, lost).await.map_err(|interrupt| not_yet(interrupt.into()))?;
        let state = &mut *self.state.lock().unwrap();
        if state.current.as_ref().is_some_and(|(current, _)| *current == name) {
            state.recording.iter().for_each(|recording| recording.show(context));
        }
        for (_, seat) in state.seats.iter_mut().chain(&mut state.current).filter(|(own, _)| *own == name) {
            *seat = successor.clone();
        }
        Ok(successor)
    }

    async fn load_profile(
        &self,
        seat: &Seat,
        named: Option<&Profile>,
        settings: &Arc<Settings>,
    ) -> Result<(), Failure> {
        let usual = || settings.profile.as_ref().map(|name| Profile::named(self.means.config.home(), name));
        let (Some(profile), Some(context)) = (named.cloned().map(Ok).or_else(usual).transpose()?, seat.context())
        else {
            return Ok(());
        };
        logins::attach(
            &Page::new(context.clone(), settings.clone(), Instant::now() + FIRST_NAVIGATION_ALLOWANCE),
            profile,
        )
        .await
    }

    fn take_seat(
        &self,
        backend: Backend,
        name: &'static str,
        seat: &Arc<Seat>,
        is_new: bool,
        is_for_other_profile: bool,
    ) {
        let numbering = self.ending(None).numbering;
        let mut state = self.state.lock().unwrap();
        state.backend = Some(backend);
        seat.context().inspect(|context| context.continue_from(numbering));
        if !is_new {
            return;
        }
        let lost = state.seats.extract_if(.., |(old, _)| *old == name).count() > 0;
        let why = if is_for_other_profile {
            Some("to change its profile")
        } else if lost {
            Some("because its browser exited or expired")
        } else {
            self.predecessor.why.as_deref().filter(|_| state.seats.is_empty())
        };
        if let (Some(context), Some(why)) = (seat.context(), why) {
            let cookies = if context.profile().is_some() { "with the profile's" } else { "without the earlier" };
            context.note(format!("This is a new session, {cookies} cookies: the last one was closed {why}."));
        }
        state.seats.push((name, seat.clone()));
        if state.current.as_ref().is_none_or(|(old, current)| *old == name || current.is_lost()) {
            state.current = Some((name, seat.clone()));
        }
    }
}
