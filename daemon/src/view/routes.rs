//! What the view serves. The page's own files need no token, and say nothing about any session.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{FromRequestParts, Path, Query, State, WebSocketUpgrade},
    http::{StatusCode, header, request::Parts},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use ractor::ActorRef;
use serde::Deserialize;
use tokio::{
    sync::{Semaphore, watch},
    time::timeout,
};

use super::{
    access::{self, Access},
    links::{Link, Links},
    session_list, session_socket,
    socket::{Ending, Socket},
};
use crate::{
    actors::{SessionHandle, supervisor},
    config::Config,
    page::inspect::screencast,
};

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("app/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "style.css",
    "icon.svg",
    "main.js",
    "dom.js",
    "connection.js",
    "list.js",
    "session.js",
    "toolbar.js",
    "timeline.js",
    "screen.js",
    "mouse.js",
    "touch.js",
    "keyboard.js",
    "prompts.js",
    "input.js",
];
const MAX_VIEWERS: usize = 64;
/// Has room for the 20 MB of files that `prompts.js` allows, in base64.
const MAX_MESSAGE_BYTES: usize = 28 << 20;
const THUMBNAIL_TIMEOUT: Duration = Duration::from_secs(2);
/// A page cannot set a WebSocket's headers, so it offers the token as a second subprotocol after this one.
const SUBPROTOCOL: &str = "hermesd-view";

#[derive(Clone)]
pub struct Shared {
    pub config: Config,
    pub supervisor: ActorRef<supervisor::Message>,
    links: Arc<Links>,
    viewers: Arc<Semaphore>,
}

/// The link whose token came with the request.
struct Authorised(Arc<Link>);

#[derive(Deserialize)]
struct Wanted {
    session: Option<u64>,
    #[serde(default)]
    viewer: String,
}

impl Shared {
    pub fn new(config: Config, supervisor: ActorRef<supervisor::Message>, links: Arc<Links>) -> Self {
        Self { config, supervisor, links, viewers: Arc::new(Semaphore::new(MAX_VIEWERS)) }
    }

    /// The session with this id, if it is open and the link covers it.
    async fn session(&self, link: &Link, id: u64) -> Option<SessionHandle> {
        let covered = match link.scope.session() {
            Some(only) => vec![only.clone()],
            None => supervisor::overview(&self.supervisor).await.ok()?.handles,
        };
        covered.into_iter().find(|session| session.id == id)
    }
}

pub fn router(access: Access, shared: Shared) -> Router {
    let routes = Router::new()
        .route("/", get(async || file("index.html")))
        .route("/{name}", get(async |Path(name): Path<String>| file(&name)))
        .route("/link", get(async |_: Authorised| StatusCode::NO_CONTENT))
        .route("/thumbnail/{session}", get(thumbnail))
        .route("/socket", get(socket))
        .with_state(shared);
    // The guard may change the path, so it must wrap the routing as a whole.
    Router::new().fallback_service(routes).layer(middleware::from_fn_with_state(Arc::new(access), access::guard))
}

impl FromRequestParts<Shared> for Authorised {
    type Rejection = (StatusCode, &'static str);

    async fn from_request_parts(request: &mut Parts, shared: &Shared) -> Result<Self, Self::Rejection> {
        let headers = ["sec-websocket-protocol", "x-view-token"];
        let token =
            headers.into_iter().find_map(|name| request.headers.get(name)?.to_str().ok()?.rsplit([' ', ',']).next());
        let link = token.and_then(|token| shared.links.find(token));
        link.map(Self).ok_or((StatusCode::UNAUTHORIZED, "This link has expired, or is not complete."))
    }
}

fn file(name: &str) -> Response {
    let Some((_, content)) = FILES.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type)], *content).into_response()
}

/// One picture of the screencast. A screenshot would resize the page for a moment, under the agent's hands.
async fn thumbnail(Authorised(link): Authorised, State(shared): State<Shared>, Path(id): Path<u64>) -> Response {
    let picture = async {
        let context = shared.session(&link, id).await?.context()?;
        let (latest, mut pictures) = watch::channel(Arc::from(""));
        tokio::select! {
            () = screencast::follow(&context, |picture| drop(latest.send_replace(picture.jpeg))) => {}
            _ = pictures.changed() => {}
        }
        BASE64_STANDARD.decode(&**pictures.borrow()).ok()
    };
    match timeout(THUMBNAIL_TIMEOUT, picture).await {
        Ok(Some(jpeg)) => ([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn socket(
    Authorised(link): Authorised,
    State(shared): State<Shared>,
    Query(Wanted { session, viewer }): Query<Wanted>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade =
        upgrade.protocols([SUBPROTOCOL]).max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.on_upgrade(async move |socket| {
        let mut socket = Socket::new(socket);
        let Ok(_seat) = shared.viewers.try_acquire() else { return socket.close(Ending::TooManyViewers).await };
        let serving = async {
            match session.or(link.scope.session().map(|only| only.id)) {
                None => session_list::serve(&mut socket, &shared).await,
                Some(id) => match shared.session(&link, id).await {
                    Some(session) => session_socket::serve(&mut socket, &shared, &link, session, viewer).await,
                    None => Ending::SessionEnded,
                },
            }
        };
        let ending = link.ended.run_until_cancelled(serving).await.unwrap_or_else(|| {
            let has_ended = link.scope.session().is_some_and(|session| session.ended.is_cancelled());
            if has_ended { Ending::SessionEnded } else { Ending::LinkEnded }
        });
        socket.close(ending).await;
    })
}
