//! Where a session's browser comes from. Each [`Backend`] opens a [`Seat`], and all but Camofox's hold a page context.

pub mod camofox;
pub mod choice;
pub mod cloud;
mod endpoint;
pub mod personal;

use std::{sync::Arc, time::Duration};

use futures::future::OptionFuture;
use hermes_proto::{Code, Failure};
use tokio::time::timeout;

pub use endpoint::Endpoint;

use crate::{
    cdp::Connection,
    config::{Config, Settings, Window},
    page::{Context, Contexts, Launch, Reach, Venue, dialogs::DialogSink},
};
use cloud::{Lease, Ledger, Provider};

const DISPOSE_DEADLINE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub enum Backend {
    Cdp(Arc<Endpoint>),
    Camofox,
    Cloud(&'static dyn Provider),
    Local,
}

/// One session's place in one browser. Dropping it gives that up too, but without waiting.
pub struct Seat {
    pub driver: Driver,
    /// The parts of a cloud browser's disguise that are on.
    pub stealth: Option<Vec<String>>,
    _link: Option<Link>,
    lease: Option<Lease>,
}

pub enum Driver {
    Cdp(Arc<Context>),
    Camofox(Box<camofox::Tab>),
}

/// What opening a seat needs of the daemon.
#[derive(Clone)]
pub struct Means {
    pub config: Config,
    pub ledger: Arc<Ledger>,
    pub on_dialog: DialogSink,
    pub open_local: crate::page::OpenContext,
}

/// A connection that one session has to itself.
struct Link {
    connection: Connection,
    _contexts: Arc<Contexts>,
}

impl Backend {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cdp(_) => "cdp",
            Self::Camofox => "camofox",
            Self::Cloud(provider) => provider.name(),
            Self::Local => "local",
        }
    }

    /// Camofox is the user's own server, and has a local browser's rules.
    pub fn venue(&self, settings: &Settings) -> Venue {
        match self {
            Self::Cdp(endpoint) if endpoint.is_on_this_machine() => Venue::Personal,
            Self::Cdp(_) => Venue::Fleet,
            Self::Cloud(_) => Venue::Cloud,
            Self::Local if settings.launch.window != Window::Headless => Venue::Headed,
            Self::Local | Self::Camofox => Venue::Headless,
        }
    }

    pub async fn open(&self, means: &Means, settings: &Arc<Settings>, session: &str) -> Result<Seat, Failure> {
        let plain = |driver| Seat { driver, stealth: None, _link: None, lease: None };
        match self {
            Self::Local => Ok(plain(Driver::Cdp((means.open_local)().await?))),
            Self::Camofox => {
                Ok(plain(Driver::Camofox(camofox::Tab::new(means.config.home(), settings, session)?.into())))
            }
            Self::Cdp(endpoint) => attach(means, settings, endpoint, self.venue(settings)).await,
            Self::Cloud(provider) => {
                let (lease, created) = means.ledger.lease(*provider, settings.clone()).await?;
                let attached = async {
                    let endpoint = Endpoint::parse(&created.address, Default::default(), provider.title())?;
                    attach(means, settings, &endpoint, Venue::Cloud).await
                };
                let seat = match attached.await {
                    Ok(seat) => seat,
                    Err(mut failure) => {
                        failure.error.extend(lease.release().await.err().map(|why| format!(" {why}")));
                        return Err(failure);
                    }
                };
                seat.context().inspect(|context| created.notes.iter().for_each(|note| context.note(note)));
                Ok(Seat { stealth: Some(created.stealth), lease: Some(lease), ..seat })
            }
        }
    }
}

async fn attach(means: &Means, settings: &Settings, endpoint: &Endpoint, venue: Venue) -> Result<Seat, Failure> {
    let connection = endpoint.connect(&settings.http).await?;
    let contexts = Contexts::new(connection.clone(), means.on_dialog, means.config.clone(), venue, Launch::default());
    let link = Link { connection, _contexts: contexts.clone() };
    let context = contexts.open(Reach::Direct).await.map_err(|failure| {
        Failure::new(Code::LaunchFailed, format!("The browser at {endpoint} would not open a tab. {failure}"))
    })?;
    Ok(Seat { driver: Driver::Cdp(context), stealth: None, _link: Some(link), lease: None })
}

impl Seat {
    pub fn context(&self) -> Option<&Arc<Context>> {
        let Driver::Cdp(context) = &self.driver else { return None };
        Some(context)
    }

    pub fn is_lost(&self) -> bool {
        self.context().is_some_and(|context| context.is_lost())
    }

    /// Returns what could not be cleaned up.
    pub async fn close(&self) -> Option<String> {
        match (&self.driver, &self.lease) {
            // The whole browser is about to go.
            (_, Some(lease)) => lease.release().await.err(),
            (Driver::Cdp(context), None) => {
                let saving = OptionFuture::from(context.profile().map(|_| timeout(DISPOSE_DEADLINE, context.save())));
                let unsaved = saving.await.and_then(Result::ok).and_then(Result::err);
                let _ = timeout(DISPOSE_DEADLINE, context.dispose()).await;
                unsaved.map(|failure| format!("The latest logins were not saved. {failure}"))
            }
            (Driver::Camofox(tab), None) => tab.close().await.err().map(|failure| failure.error),
        }
    }
}

impl Drop for Link {
    /// The context's own last commands, which close its tabs, get a moment to be written.
    fn drop(&mut self) {
        let connection = self.connection.clone();
        tokio::spawn(async move {
            let _ = timeout(Duration::from_millis(500), connection.closed()).await;
            connection.close();
        });
    }
}
