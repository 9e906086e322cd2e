//! Showing one session to one viewer, and passing on the viewer's commands while it has control.

use std::{convert::Infallible, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::text::clip;
use serde_json::json;
use tokio::{
    sync::watch,
    time::{Instant, sleep_until, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    links::Link,
    messages::FromViewer,
    routes::Shared,
    socket::{Ending, Socket},
};
use crate::{
    actors::{Command, SessionHandle, Viewer, take_over},
    page::{
        Context,
        context::Picture,
        inspect::screencast,
        live::{
            Input,
            watching::{self, Details},
        },
    },
    tools::handoff,
};

/// A busy page changes the model far more often than a person can see.
const MIN_UPDATE_INTERVAL: Duration = Duration::from_millis(25);
/// A request for a person lapses with no event, so the state is looked at this often anyway.
const MAX_UPDATE_INTERVAL: Duration = Duration::from_secs(1);
const MAX_NOTE_CHARS: usize = 2000;

struct Connection<'a> {
    socket: &'a mut Socket,
    shared: &'a Shared,
    link: &'a Link,
    session: SessionHandle,
    viewer: Viewer,
    is_visible: bool,
    /// Only one picture is under way at a time, and the next is the newest. So a slow link never builds up a queue.
    awaits_drawing: bool,
    followed: Option<(Arc<Context>, AbortOnDropHandle<()>)>,
    picture: watch::Sender<Option<Picture>>,
    details: watch::Sender<Details>,
    timeline_revision: u64,
}

pub async fn serve(
    socket: &mut Socket,
    shared: &Shared,
    link: &Link,
    session: SessionHandle,
    page_id: String,
) -> Ending {
    let viewer = Viewer { page_id, connection_id: uuid::Uuid::new_v4(), link_ended: link.ended.clone() };
    session.control.resume(&viewer);
    // A session that an earlier daemon left gets its browser with its next call.
    if session.browsers().suspended().is_some() {
        tokio::spawn(session.call(handoff::upkeep(&shared.config)));
    }
    let (ended, (followed, picture, details, timeline_revision)) = (session.ended.clone(), Default::default());
    let mut connection = Connection {
        socket,
        shared,
        link,
        session,
        viewer,
        is_visible: true,
        awaits_drawing: false,
        followed,
        picture,
        details,
        timeline_revision,
    };
    // An earlier connection may have dropped with a key or the button down.
    connection.send_command(Command::Input(Input::Release));
    ended.run_until_cancelled(connection.run()).await.and_then(Result::err).unwrap_or(Ending::SessionEnded)
}

impl Connection<'_> {
    async fn run(&mut self) -> Result<Infallible, Ending> {
        let (mut pictures, mut details) = (self.picture.subscribe(), self.details.subscribe());
        let (mut control, mut notices) = (self.session.control.changes(), self.session.control.notices.subscribe());
        let (mut browsers, mut timeline) = (self.session.browser_changes(), self.session.timeline.changes());
        loop {
            self.follow_context();
            let mut page = self.followed.as_ref().map(|(context, _)| watching::changes(context));
            self.update().await?;
            let not_before = Instant::now() + MIN_UPDATE_INTERVAL;
            let mut changed = std::pin::pin!(async {
                sleep_until(not_before).await;
                let any = async {
                    tokio::select! {
                        Ok(()) = details.changed() => {}
                        Ok(()) = control.changed() => {}
                        Ok(()) = browsers.changed() => {}
                        Ok(()) = timeline.changed() => {}
                        Some(Ok(())) = async { Some(page.as_mut()?.changed().await) } => {}
                    }
                };
                let _ = timeout(MAX_UPDATE_INTERVAL, any).await;
            });
            loop {
                tokio::select! {
                    message = self.socket.receive() => self.handle(message?).await?,
                    Ok(()) = pictures.changed(), if !self.awaits_drawing => {
                        let picture = pictures.borrow_and_update().clone();
                        self.send_picture(picture).await?;
                    }
                    Ok(notice) = notices.recv() => self.tell(&notice).await?,
                    () = &mut changed => break,
                }
            }
        }
    }

    /// Runs the screencast of the session's context, for as long as the viewer's page is on a screen.
    fn follow_context(&mut self) {
        let wanted = self.session.context().filter(|_| self.is_visible);
        if wanted.as_ref().map(Arc::as_ptr) == self.followed.as_ref().map(|(context, _)| Arc::as_ptr(context)) {
            return;
        }
        self.followed = wanted.map(|context| {
            let (picture, details, followed) = (self.picture.clone(), self.details.clone(), context.clone());
            let following = async move {
                let pictures = screencast::follow(&followed, |new| drop(picture.send_replace(Some(new))));
                tokio::join!(pictures, watching::follow_details(&followed, &details));
            };
            (context, AbortOnDropHandle::new(tokio::spawn(following)))
        });
    }

    async fn update(&mut self) -> Result<(), Ending> {
        let (browsers, has_control) = (self.session.browsers(), self.has_control());
        let (has_person, reason) = self
            .session
            .control
            .read(|control| (control.person.is_some(), control.request().map(|request| request.reason.clone())));
        let summary = json!({
            "name": self.session.name,
            "backend": browsers.current().ok().map(|browser| browser.backend),
            "canBeShown": self.session.context().is_some(),
            "hasList": self.link.scope.session().is_none(),
            "controller": if has_control { "you" } else if has_person { "other" } else { "agent" },
            "reason": reason,
        });
        drop(browsers);
        self.socket.publish("session", summary).await?;
        let entries = self.session.timeline.changes().borrow().since(&mut self.timeline_revision);
        if !entries.is_empty() {
            self.socket.send("timeline", entries).await?;
        }
        let Some(context) = self.followed.as_ref().map(|(context, _)| context.clone()) else { return Ok(()) };
        let details = self.details.borrow().clone();
        let mut page = json!(watching::overview(&context, &details));
        self.shared.config.settings().redactor.json(&mut page);
        self.socket.publish("page", page).await?;
        self.socket.publish("prompt", watching::prompt(&context).filter(|_| has_control)).await?;
        if has_control {
            self.socket.publish("hover", watching::hover(&context)).await?;
            if let Some(text) = watching::take_copied(&context) {
                self.socket.send("copied", text).await?;
            }
            if let Some(refusal) = watching::take_refusal(&context) {
                self.tell(&refusal).await?;
            }
        }
        Ok(())
    }

    async fn handle(&mut self, message: FromViewer) -> Result<(), Ending> {
        let command = match message {
            FromViewer::Navigate { to } => Command::Navigate(to),
            FromViewer::HandBack { note } => {
                Command::HandBack(Some(clip(note.trim(), MAX_NOTE_CHARS).into_owned()).filter(|note| !note.is_empty()))
            }
            FromViewer::Input { input, acknowledge } => {
                if acknowledge {
                    self.socket.send("arrived", ()).await?;
                }
                Command::Input(input)
            }
            other => {
                self.apply(&other);
                return Ok(());
            }
        };
        if !self.send_command(command) {
            self.tell("The page is not keeping up, so some of your input was dropped.").await?;
        }
        Ok(())
    }

    fn apply(&mut self, message: &FromViewer) {
        match *message {
            FromViewer::Drawn => self.awaits_drawing = false,
            FromViewer::Visible { visible } => {
                self.is_visible = visible;
                self.follow_context();
            }
            FromViewer::TakeOver if self.session.context().is_some() => {
                take_over(&self.session, self.viewer.clone(), &self.shared.config);
            }
            _ => {}
        }
    }

    fn has_control(&self) -> bool {
        self.session.control.commands_of(&self.viewer).is_some()
    }

    /// Returns false if the queue is full. The commands of a viewer that does not have control are ignored.
    fn send_command(&self, command: Command) -> bool {
        let queue = self.session.control.commands_of(&self.viewer);
        queue.is_none_or(|queue| queue.try_send(command).is_ok() || queue.is_closed())
    }

    /// A failure is worded for an agent, so the sentences that name its tools are left out.
    async fn tell(&mut self, problem: &str) -> Result<(), Ending> {
        if !self.has_control() {
            return Ok(());
        }
        let masked = self.shared.config.settings().redactor.text(problem).into_owned();
        let mut sentences = masked.split_inclusive(". ");
        let cause = sentences.next().unwrap_or_default().to_owned();
        let text = sentences.filter(|sentence| !sentence.contains("browser_")).fold(cause, |text, more| text + more);
        self.socket.send("notice", text).await
    }

    /// The JPEG comes after its tab's number, its width and its height, each as a big-endian 32-bit float.
    async fn send_picture(&mut self, picture: Option<Picture>) -> Result<(), Ending> {
        let Some(Picture { jpeg, tab, width, height }) = picture else { return Ok(()) };
        let mut bytes = [tab as f32, width, height].map(f32::to_be_bytes).concat();
        self.awaits_drawing = BASE64_STANDARD.decode_vec(&*jpeg, &mut bytes).is_ok();
        if self.awaits_drawing { self.socket.send_bytes(bytes).await } else { Ok(()) }
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        self.send_command(Command::Input(Input::Release));
    }
}
