//! The requests behind `hermesctl profile`.

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use hermes_proto::{
    Code, Failure, Operation,
    admin::Done,
    profiles::{Export, Import, List, Login, ProfileList, Remove},
    wire::Attachment,
};
use tokio::{
    task::block_in_place,
    time::{Instant, sleep, timeout},
};

use super::{Answer, Pending, arguments};
use crate::{
    browsers::backends::local,
    config::{Config, Window},
    page::{
        Context, Page,
        navigation::{self, policy},
        persist::PersistedContext,
    },
    policy::PageUrl,
    profiles::{Profile, StorageState, Stored},
};

/// Profiles are normally saved after each call. A person who signs in makes no calls, so we save on a timer.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
const OPENING_DEADLINE: Duration = Duration::from_secs(60);

pub type OpenWindow = fn(Window) -> BoxFuture<'static, Result<Arc<Context>, Failure>>;

/// `None` if the request is not one of these.
pub fn begin(name: &str, payload: &str, config: &Config, open_window: OpenWindow) -> Option<Pending> {
    let on_disk: fn(&Config, &str) -> Result<Answer, Failure> = match name {
        List::NAME => |config, _| {
            Ok(Answer::success(ProfileList {
                profiles: Profile::all(config.home()).iter().map(Profile::info).collect(),
            }))
        },
        Remove::NAME => |config, payload| {
            Profile::named(config.home(), &arguments::<Remove>(payload)?.name)?
                .remove()
                .map(|()| Answer::success(Done {}))
        },
        Import::NAME => |config, payload| import(config, arguments(payload)?),
        Export::NAME => |config, payload| export(config, arguments(payload)?),
        Login::NAME => {
            let (given, config) = (arguments(payload), config.clone());
            return Some(async move { login(&config, given?, open_window).await }.boxed());
        }
        _ => return None,
    };
    let (config, payload) = (config.clone(), payload.to_owned());
    Some(async move { block_in_place(|| on_disk(&config, &payload)) }.boxed())
}

fn import(config: &Config, Import { name, state }: Import) -> Result<Answer, Failure> {
    let invalid = |why: String| {
        let error = format!(
            "That is not Playwright's storage state, {{\"cookies\": […], \"origins\": […]}}: {why}. Nothing was imported."
        );
        Failure::new(Code::InvalidArguments, error)
    };
    // The error names only the path in the JSON, since the parser's own message may quote a cookie.
    let state: StorageState = serde_path_to_error::deserialize(state)
        .map_err(|error| invalid(format!("something is wrong or missing at `{}`", error.path())))?;
    let profile = Profile::named(config.home(), &name)?;
    profile.update(&Stored::default(), &Stored::try_from(state).map_err(|why| invalid(why.into()))?)?;
    Ok(Answer::success(profile.info()))
}

fn export(config: &Config, Export { name }: Export) -> Result<Answer, Failure> {
    let profile = Profile::named(config.home(), &name)?;
    let bytes = format!("{}\n", serde_json::json!(profile.existing()?.into_file(None))).into();
    Ok(Answer {
        attachments: vec![Attachment { media_type: "application/json".into(), bytes }],
        ..Answer::success(profile.info())
    })
}

async fn login(
    config: &Config,
    Login { name, url, display }: Login,
    open_window: OpenWindow,
) -> Result<Answer, Failure> {
    let (settings, profile, url) =
        (config.settings(), Profile::named(config.home(), &name)?, PageUrl::parse(&url, false)?);
    let window = Window::on_display(|name| display.get(name).filter(|value| !value.is_empty()).cloned());
    if window == Window::NoDisplay {
        let error = "There is no display for the window. Run this from a desktop, or with no DISPLAY set, which uses the live view.";
        return Err(Failure::new(Code::NoDisplay, error));
    }
    policy::check_url(&settings, local::capabilities(&window), &url).await?;
    let context = open_window(window).await?;
    let persisted = PersistedContext::new(context.clone());
    let page = Page::new(context.clone(), settings, Instant::now() + OPENING_DEADLINE);
    let opening = async {
        persisted.load_profile(&page, profile.clone()).await?;
        navigation::open(&page, &url).await
    };
    match timeout(OPENING_DEADLINE, opening).await {
        // If the person closed the window before the page had loaded, that is not a failure.
        Ok(Err(failure)) if context.has_tabs() => return Err(failure),
        Ok(_) if persisted.profile().is_none() => {
            return Err(Failure::new(Code::Cancelled, "The window was closed before it was ready."));
        }
        _ => {}
    }
    loop {
        let is_open = context.has_tabs();
        persisted.save().await?;
        if !is_open {
            return Ok(Answer::success(block_in_place(|| profile.info())));
        }
        sleep(SAVE_INTERVAL).await;
    }
}
