//! Cloud sessions cost money and a Grid's take a slot, so each has a record on disk from its creation to its release.
//!
//! A record is locked while its session is in use, so an unlocked record was left by a crash or a failed release.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures::future::join_all;
use hermes_proto::{Code, Failure};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tokio::{
    sync::{Semaphore, oneshot},
    task::JoinHandle,
};
use tokio_util::task::TaskTracker;

use super::{Created, Service, waiting::Waiting};
use crate::{
    browsers::grid::Grid,
    config::{Config, Settings},
    files,
    lock::LeafMutex,
    net::{Reply, Retry},
};

const FORMAT_VERSION: u32 = 1;
const RELEASE_DEADLINE: Duration = Duration::from_secs(10);
/// Older records are deleted without a release, because no provider lets a session live this long. A Grid does,
/// so there a release is tried once.
const RECORD_LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// A request may wait in a Grid's queue for minutes, and be granted after we have been killed. So it has a record from
/// the start, whose id is this and the rest of the name that the session will have.
const REQUEST_PREFIX: &str = "hermesd-request-";
/// For how long, and how often, we look for the session of a request whose answer we have missed.
const REQUEST_LIFETIME: Duration = Duration::from_secs(900);
const REQUEST_POLL: Duration = Duration::from_secs(2);
const MAX_CREATIONS: usize = 2000;

pub struct Ledger {
    config: Config,
    /// The tasks that create and release sessions, which keep running if their callers are cancelled.
    tasks: TaskTracker,
    creations: Arc<Semaphore>,
    /// Who waits for a Grid session under the settings with this serial number.
    waiting: LeafMutex<(u64, SharedWaiting)>,
}

type Leased = Result<(Lease, Created), Failure>;
/// When a request was made, and its outcome.
type Answer = (Instant, Leased);
type SharedWaiting = Arc<LeafMutex<Waiting<Answer>>>;

/// A cloud session in use. Dropping the lease releases the session.
pub struct Lease {
    ledger: Arc<Ledger>,
    session: Mutex<Option<ActiveSession>>,
}

struct ActiveSession {
    record: Record,
    /// The record's file, with its lock.
    file: Option<(PathBuf, File)>,
    settings: Arc<Settings>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    provider: String,
    origin: String,
    id: String,
}

impl Ledger {
    pub fn new(config: Config) -> Arc<Self> {
        let creations = Arc::new(Semaphore::new(MAX_CREATIONS));
        Arc::new(Self { config, tasks: TaskTracker::new(), creations, waiting: LeafMutex::default() })
    }

    pub async fn lease(
        self: &Arc<Self>,
        service: Service,
        settings: Arc<Settings>,
    ) -> Result<(Lease, Created), Failure> {
        let started = Instant::now();
        loop {
            // An earlier caller's request may expire in the Grid's queue just after this one has taken it over.
            match self.next_answer(service, settings.clone()).await? {
                (asked_at, Err(_)) if asked_at < started => {}
                (_, leased) => return leased,
            }
        }
    }

    async fn next_answer(self: &Arc<Self>, service: Service, settings: Arc<Settings>) -> Result<Answer, Failure> {
        let (ledger, (reply, answer)) = (self.clone(), oneshot::channel());
        let place = self.creations.clone().try_acquire_owned().map_err(|_| {
            Failure::new(
                Code::LimitExceeded,
                format!("{MAX_CREATIONS} browsers have been asked for already. Try again later."),
            )
        })?;
        let waiting = match service {
            Service::Grid => self.waiting.with(|current| {
                if current.0 != settings.serial {
                    *current = (settings.serial, Arc::default());
                }
                current.1.clone()
            }),
            Service::Cloud(_) => Arc::default(),
        };
        if waiting.with(|waiting| waiting.join(reply)) {
            self.tasks.spawn(async move {
                let answer = (Instant::now(), ledger.create(service, settings).await);
                // If nobody waits, the lease is dropped here, which starts its release before this task ends.
                drop((waiting.with(|waiting| waiting.answer(answer)), place));
            });
        } else {
            drop(place);
        }
        answer.await.map_err(|_| Failure::new(Code::Internal, "Creating a session hit a bug in hermesd. Try again."))
    }

    async fn create(self: Arc<Self>, service: Service, settings: Arc<Settings>) -> Result<(Lease, Created), Failure> {
        let (origin, folder) = (service.origin(&settings)?, self.folder());
        let unwritable = |error: io::Error| {
            Failure::new(Code::IoError, format!("A remote session cannot be noted in {}: {error}.", folder.display()))
        };
        files::create_private_folder(&folder).map_err(unwritable)?;
        let record_of = |id: &str| Record {
            version: FORMAT_VERSION,
            provider: service.name().into(),
            origin: origin.clone(),
            id: id.into(),
        };
        let tag = format!("{REQUEST_PREFIX}{}", uuid::Uuid::new_v4().simple());
        let request = matches!(service, Service::Grid).then(|| write(&folder, &record_of(&tag)));
        let request = request.transpose().map_err(unwritable)?;
        let created = service.create(&settings, &tag).await;
        let written = created.as_ref().ok().map(|created| write(&folder, &record_of(&created.id)));
        // If the answer broke off, never came or came from a proxy, the Grid may still grant the request, so its record stays.
        let is_unanswered = created.as_ref().is_err_and(|failure| {
            matches!(failure.code, Code::Timeout | Code::Unavailable) || failure.error.contains("broke off")
        });
        request.filter(|_| !is_unanswered).map(|(path, _lock)| fs::remove_file(path));
        let created = created?;
        let (file, write_error) = written.transpose().map_or_else(|error| (None, Some(error)), |file| (file, None));
        tracing::info!("created a session at {}", service.title());
        let session = ActiveSession { record: record_of(&created.id), file, settings };
        let lease = Lease { ledger: self, session: Mutex::new(Some(session)) };
        write_error.map_or(Ok((lease, created)), |error| Err(unwritable(error)))
    }

    pub async fn release_leftovers(&self) {
        let entries = self.folder().read_dir().into_iter().flatten().flatten();
        let leftovers = entries.filter_map(|entry| {
            let (path, file) = (entry.path(), File::open(entry.path()).ok()?);
            file.try_lock().ok()?;
            let is_expired = age(&file) > RECORD_LIFETIME && fs::remove_file(&path).is_ok();
            let record =
                serde_json::from_reader::<_, Record>(&file).ok().filter(|record| record.version == FORMAT_VERSION)?;
            (!is_expired || record.provider == Service::Grid.name()).then_some(())?;
            Some(ActiveSession { record, file: Some((path, file)), settings: self.config.settings() })
        });
        let (requests, sessions): (Vec<_>, Vec<_>) = leftovers.partition(|it| it.record.id.starts_with(REQUEST_PREFIX));
        tokio::spawn(release_when_granted(requests));
        join_all(sessions.into_iter().map(ActiveSession::release)).await;
    }

    /// Resolves once nothing is being created or released.
    pub async fn wait_idle(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    fn folder(&self) -> PathBuf {
        self.config.home().join("hermesd/cloud")
    }
}

async fn release_when_granted(mut requests: Vec<ActiveSession>) {
    while let Some(settings) = requests.first().map(|request| request.settings.clone()) {
        let status = async { Grid::new(&settings)?.status().await }.await.ok();
        for mut request in std::mem::take(&mut requests) {
            match (status.as_ref().and_then(|status| status.session_named(&request.record.id)), &request.file) {
                (Some(id), _) => {
                    request.record.id = id.into();
                    tokio::spawn(request.release());
                }
                (None, Some((path, file))) if age(file) > REQUEST_LIFETIME => drop(fs::remove_file(path)),
                (None, _) => requests.push(request),
            }
        }
        tokio::time::sleep(REQUEST_POLL).await;
    }
}

fn age(file: &File) -> Duration {
    file.metadata().and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok()).unwrap_or_default()
}

/// Whether a failed release means that the session had already ended. No provider documents that reply, so a 400 or 409
/// counts only if its message says so.
fn has_ended(reply: &Reply) -> bool {
    let status = reply.status.as_u16();
    matches!(status, 404 | 410) || matches!(status, 400 | 409) && says_ended(&reply.error_summary())
}

fn says_ended(message: &str) -> bool {
    let words = format!(" {} ", message.to_lowercase().replace(|character: char| !character.is_alphabetic(), " "));
    let signs = ["already", "completed", "ended", "expired", "not running", "stopped", "timed"];
    signs.iter().any(|sign| words.contains(&format!(" {sign} ")))
}

fn write(folder: &Path, record: &Record) -> io::Result<(PathBuf, File)> {
    let mut temp_file = NamedTempFile::new_in(folder)?;
    temp_file.as_file().try_lock()?;
    temp_file.write_all(serde_json::json!(record).to_string().as_bytes())?;
    let path = folder.join(format!("{}.json", uuid::Uuid::new_v4().simple()));
    let file = temp_file.persist(&path)?;
    tokio::task::block_in_place(|| file.sync_all())?;
    Ok((path, file))
}

impl Lease {
    /// Releases the session. The error is a complete sentence that can be shown to the caller.
    pub async fn release(&self) -> Result<(), String> {
        let Some(task) = self.begin_release() else { return Ok(()) };
        task.await.unwrap_or_else(|error| Err(error.to_string()))
    }

    fn begin_release(&self) -> Option<JoinHandle<Result<(), String>>> {
        Some(self.ledger.tasks.spawn(self.session.lock().unwrap().take()?.release()))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.begin_release();
    }
}

impl ActiveSession {
    async fn release(self) -> Result<(), String> {
        let Some(service) = Service::named(&self.record.provider) else { return Ok(()) };
        let check_reply = |reply: &Reply| match reply.default_code().filter(|_| !has_ended(reply)) {
            Some(code) => Err(reply.to_failure(code, service.title(), service.credential())),
            None => Ok(()),
        };
        let outcome = async {
            // The base URL has changed since the session was created. The new server would answer "no such session",
            // which would look like a successful release.
            if service.origin(&self.settings)? != self.record.origin {
                return Err(Failure::new(Code::Misconfigured, format!("It was made at {}.", self.record.origin)));
            }
            let request = service.release(&self.settings, &self.record.id)?;
            Retry::within(RELEASE_DEADLINE).send(request, service.title(), check_reply).await
        };
        if let Err(failure) = outcome.await {
            tracing::warn!("a remote session was not released: {}", self.settings.redactor.text(&failure.error));
            return Err(format!("{}; hermesd will try again to release it. {failure}", service.risk()));
        }
        tracing::info!("released a session at {}", service.title());
        self.file.map(|(path, _lock)| fs::remove_file(path));
        Ok(())
    }
}

#[test]
fn only_whole_words_say_that_a_session_has_ended() {
    assert!(["Session has ended.", "status: TIMED_OUT", "It is not running"].into_iter().all(says_ended));
    assert!(!says_ended("Account suspended"));
}
