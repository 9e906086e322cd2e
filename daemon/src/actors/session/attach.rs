//! Finding or opening the browser for a call.

use std::sync::Arc;

use hermes_proto::{Code, Failure};
use tokio::time::Instant;

use super::{SessionState, local_slot::LocalSlot, recovery, state::ATTACH_TIMEOUT};
use crate::{
    actors::router::{self, Route},
    browsers::{BrowserAttachment, grid},
    config::Settings,
    page::{Page, navigation::policy},
    policy::PageUrl,
    profiles::Profile,
};

pub struct Attached {
    pub browser: Arc<BrowserAttachment>,
    pub is_new: bool,
}

/// The browser in which to open `url`.
pub async fn for_navigation(
    session: &mut SessionState,
    url: &PageUrl,
    profile: Option<&Profile>,
    settings: &Arc<Settings>,
) -> Result<Attached, Failure> {
    recovery::resume(session, settings).await?;
    let mut route = router::route(&session.name, session.backend.clone(), url.url()).await?;
    let may_overflow =
        session.backend.is_none() && settings.backends.grid.overflow && route.for_url.name() == grid::NAME;
    // The slot is held from now, so that sessions which open at once do not all find room.
    let local_slot = may_overflow.then(|| LocalSlot::take_if_fewer_than(settings.limits.sessions)).flatten();
    if local_slot.is_some() {
        route = Route::local();
    } else if may_overflow {
        grid::check_proxy_for_overflow(settings)?;
    }
    let capabilities = route.for_url.capabilities(settings);
    policy::check_url(settings, capabilities, url).await?;
    if profile.is_some() && !capabilities.mirrors_storage {
        let error = format!(
            "This URL goes to the {} backend, whose browser keeps its own logins. Leave profile out.",
            route.for_url.name()
        );
        return Err(Failure::new(Code::Unsupported, error));
    }
    profile.map_or(Ok(()), |_| capabilities.check_trusted(settings, "the profile"))?;
    let failure = match reuse_or_open(session, &route, profile, settings).await {
        Ok(attached) => return Ok(attached),
        Err(failure) => failure,
    };
    let Some((fallback, mut note)) = route.fallback(&failure) else { return Err(failure) };
    let lost = session.browsers().of_backend(route.for_url.name()).filter(|known| known.is_lost());
    note.extend(lost.map(|_| " The local browser does not have those cookies, unless they are in a profile."));
    let profile = profile.or(lost.and_then(|lost| lost.profile())).cloned();
    match reuse_or_open(session, &fallback, profile.as_ref(), settings).await {
        Ok(attached) => {
            attached.browser.context().inspect(|context| context.note(note));
            Ok(attached)
        }
        Err(failure) => Err(Failure { error: format!("{note} {failure}"), ..failure }),
    }
}

/// The browser of the last navigation, recovered first if it has crashed or its Grid node is being drained.
pub async fn current(session: &mut SessionState, settings: &Arc<Settings>) -> Result<Arc<BrowserAttachment>, Failure> {
    recovery::resume(session, settings).await?;
    let browser = session.browsers().current()?.clone();
    recovery::replace_if_lost(session, browser, settings).await
}

/// Reuses the session's browser on this route if it is alive and has the right profile, and opens one otherwise.
async fn reuse_or_open(
    session: &mut SessionState,
    route: &Route,
    profile: Option<&Profile>,
    settings: &Arc<Settings>,
) -> Result<Attached, Failure> {
    let mut known = session.browsers().of_backend(route.for_url.name()).cloned();
    let other_profile = known.take_if(|known| profile.is_some() && known.profile() != profile);
    let mut why_new = match &other_profile {
        Some(_) => Some("to change its profile".to_owned()),
        None => session.browsers().why_predecessor_closed().map(String::from),
    };
    if let Some(known) = known {
        let browser = recovery::replace_if_lost(session, known, settings).await?;
        // This waits for a navigation, which would drop the page's refs and unsent input anyway.
        let browser = recovery::replace_if_unfiltered(session, browser, settings).await?;
        if !browser.is_lost() {
            session.backend = Some(route.for_session.clone());
            session.carry_on_in(&browser);
            return Ok(Attached { browser, is_new: false });
        }
        browser.close().await;
        why_new = Some("because its browser exited or expired".into());
    }
    let browser = session.open_browser(&*route.for_url, settings).await?;
    load_profile(session, &browser, profile, settings).await?;
    if let Some((context, why)) = browser.context().zip(why_new) {
        let cookies = if browser.profile().is_some() { "with the profile's" } else { "without the earlier" };
        context.note(format!("This is a new session, {cookies} cookies: the last one was closed {why}."));
    }
    session.backend = Some(route.for_session.clone());
    session.add_browser(browser.clone());
    session.change_browsers(|browsers| {
        if !browsers.current().is_ok_and(|current| !current.is_lost()) {
            browsers.make_current(browser.backend);
        }
    });
    if let Some(replaced) = other_profile {
        session.checkpoint.clear();
        replaced.close().await;
    }
    Ok(Attached { browser, is_new: true })
}

/// Loads the profile that the call named, or else the one in `browser.profile`, if this browser can have one.
async fn load_profile(
    session: &SessionState,
    browser: &BrowserAttachment,
    named: Option<&Profile>,
    settings: &Arc<Settings>,
) -> Result<(), Failure> {
    let Some(persisted) = browser.persisted().filter(|persisted| persisted.context().capabilities().mirrors_storage)
    else {
        return Ok(());
    };
    let configured = || settings.profile.as_ref().map(|name| Profile::named(session.deps.config.home(), name));
    let Some(profile) = named.cloned().map(Ok).or_else(configured).transpose()? else { return Ok(()) };
    if let Err(refusal) = persisted.context().capabilities().check_trusted(settings, "the profile") {
        persisted.context().note(format!("browser.profile was not used. {refusal}"));
        return Ok(());
    }
    let page = Page::new(persisted.context().clone(), settings.clone(), Instant::now() + ATTACH_TIMEOUT);
    persisted.load_profile(&page, profile).await
}
