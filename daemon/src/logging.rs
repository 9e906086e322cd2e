//! Logging to stderr, which may be a terminal, the journal or a file of our own.

use std::{
    fmt,
    fs::OpenOptions,
    io::{self, IsTerminal},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use tracing::{Event, Level, Subscriber};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer},
    prelude::*,
    registry::LookupSpan,
};

use crate::files::create_private_folder;

const MAX_LOG_BYTES: u64 = 4 << 20;
/// Lines beyond this are dropped, so that a stalled log reader cannot stall the daemon.
const MAX_WAITING_LINES: usize = 2048;

/// Sets up logging. Dropping the returned guard flushes the remaining lines.
pub fn init() -> WorkerGuard {
    let level = std::env::var("HERMESD_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::INFO);
    // Libraries log only warnings and errors, because their debug output may hold URLs and headers.
    let filter = Targets::new().with_target("hermesd", level).with_default(level.min(LevelFilter::WARN));
    let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING_LINES).finish(io::stderr());
    let layer = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .with_ansi(io::stderr().is_terminal())
        .log_internal_errors(false);
    let format = tracing_subscriber::fmt::format().with_target(false);
    let layer = match is_journal() {
        true => layer.event_format(WithPriority(format.without_time().with_level(false))).boxed(),
        false => layer.event_format(format).boxed(),
    };
    tracing_subscriber::registry().with(layer).with(filter).init();
    guard
}

/// Whether stderr is the journal. `JOURNAL_STREAM` being set is not enough, because a service's children inherit it.
fn is_journal() -> bool {
    let stream = rustix::fs::fstat(io::stderr()).map(|file| format!("{}:{}", file.st_dev, file.st_ino));
    stream.is_ok_and(|stream| std::env::var("JOURNAL_STREAM") == Ok(stream))
}

/// Prefixes each line with `<priority>`, from which the journal takes the level. The journal adds its own timestamp.
struct WithPriority<F>(F);

impl<S, N, F> FormatEvent<S, N> for WithPriority<F>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
    F: FormatEvent<S, N>,
{
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut line: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let priority = match *event.metadata().level() {
            Level::ERROR => 3,
            Level::WARN => 4,
            Level::INFO => 6,
            _ => 7,
        };
        write!(line, "<{priority}>")?;
        self.0.format_event(context, line, event)
    }
}

/// Points stderr at the log file. This closes the pipe that `hermesctl` is reading, which is how it
/// learns that the daemon is listening.
pub fn redirect_to_file(home: &Path) -> io::Result<()> {
    create_private_folder(&home.join("hermesd"))?;
    let log = OpenOptions::new().append(true).create(true).mode(0o600).open(file(home))?;
    Ok(rustix::stdio::dup2_stderr(log)?)
}

/// Starts a new log file if the current one has grown large, keeping the old one as `hermesd.log.1`.
pub fn rotate(home: &Path) -> io::Result<()> {
    if file(home).metadata()?.len() > MAX_LOG_BYTES {
        std::fs::rename(file(home), file(home).with_added_extension("1"))?;
        redirect_to_file(home)?;
    }
    Ok(())
}

fn file(home: &Path) -> PathBuf {
    home.join("hermesd/hermesd.log")
}
