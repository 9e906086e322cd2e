//! One session's video: the browser's pictures, timed by the clock and encoded by ffmpeg.
//!
//! ffmpeg finishes the file when its input ends, however that happens, so the file plays even after `kill -9`.

mod feed;
mod matroska;

use std::{
    ffi::OsString,
    os::fd::AsFd,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
    time::Duration,
};

use tokio::{
    process::{Child, Command},
    sync::watch,
    time::timeout,
};

use self::feed::feed;
use crate::{
    config::Settings,
    files,
    lifeline::Lifeline,
    page::{Context, inspect::screencast},
};

/// How long the encoder has to catch up once the recording is over, and as long again to finish the file.
const ENCODER_TIMEOUT: Duration = Duration::from_secs(30);
const LAST_FRAMES_BYTES: usize = 1 << 20;
pub const RECORDER_STOPPED: &str = "The recorder stopped.";
const ENCODING: &str = "-loglevel error -probesize 32 -analyzeduration 0 -f matroska -i pipe:0 -an \
    -vf scale=1280:720:force_original_aspect_ratio=decrease,pad=1280:720:-1:-1,format=yuv420p \
    -c:v libvpx -deadline realtime -cpu-used 8 -lag-in-frames 0 -crf 10 -b:v 2M -threads 1 \
    -flush_packets 1 -cluster_time_limit 1000 -f webm -y";

/// The session's end of a recording. Dropping it ends the recording.
pub struct Recording {
    pub path: PathBuf,
    shown: watch::Sender<Arc<Context>>,
    outcome: watch::Receiver<Option<Result<(), String>>>,
}

/// The work of recording, for the recorder to run. Dropping it kills the encoder, whose file plays as far as it got.
pub struct RecordingJob {
    path: PathBuf,
    encoder: Child,
    _lifeline: Lifeline,
    shown: watch::Receiver<Arc<Context>>,
    outcome: watch::Sender<Option<Result<(), String>>>,
}

/// Returns the path of an ffmpeg that can encode WebM. The error says how to get one.
pub async fn check_encoder(settings: &Settings) -> Result<PathBuf, String> {
    let program = find_encoder(settings)?;
    let mut command = encoder_command(&program);
    let listing =
        timeout(ENCODER_TIMEOUT, command.args(["-hide_banner", "-encoders"]).kill_on_drop(true).output()).await;
    match listing {
        Ok(Ok(output)) if String::from_utf8_lossy(&output.stdout).contains(" libvpx ") => Ok(program),
        _ => Err(format!("{} does not list the libvpx encoder. Install an ffmpeg that has it.", program.display())),
    }
}

fn encoder_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

fn find_encoder(settings: &Settings) -> Result<PathBuf, String> {
    which::which(&settings.ffmpeg).map_err(|_| {
        format!(
            "{} was not found. Install it (Debian: apt install ffmpeg), or set browser.ffmpeg_path.",
            settings.ffmpeg
        )
    })
}

pub fn start(
    home: &Path,
    settings: &Settings,
    session: &str,
    context: Arc<Context>,
) -> Result<(Recording, RecordingJob), String> {
    let program = find_encoder(settings)?;
    let path = files::create_recording(home, session).map_err(|error| format!("Its file cannot be made: {error}."))?;
    let mut output = OsString::from("file:");
    output.push(&path);
    let mut command = encoder_command(&program);
    command.args(ENCODING.split_whitespace()).arg(output);
    // In a process group of its own, ffmpeg is not cut short by a terminal's Ctrl-C.
    let spawned = command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let tied = spawned.and_then(|encoder| Ok((Lifeline::attach(&encoder, None)?, encoder)));
    let (_lifeline, encoder) = tied.map_err(|error| {
        let _ = std::fs::remove_file(&path);
        format!("ffmpeg cannot be run: {error}.")
    })?;
    let ((shown, watched), (report, outcome)) = (watch::channel(context), watch::channel(None));
    Ok((
        Recording { path: path.clone(), shown, outcome },
        RecordingJob { path, encoder, _lifeline, shown: watched, outcome: report },
    ))
}

impl Recording {
    /// Records this context from now on. A session calls this when it moves between its browsers.
    pub fn show(&self, context: &Arc<Context>) {
        self.shown.send_if_modified(|shown| !Arc::ptr_eq(&std::mem::replace(shown, context.clone()), context));
    }

    /// Why it has stopped early, if it has.
    pub fn stopped_because(&self) -> Option<String> {
        let is_orphaned = self.outcome.has_changed().is_err();
        self.outcome.borrow().clone().map_or(is_orphaned.then(|| RECORDER_STOPPED.into()), Result::err)
    }

    /// Ends the recording at once. The future resolves when the file is whole.
    pub fn finish(self) -> impl Future<Output = Result<(), String>> {
        let Self { mut outcome, .. } = self;
        async move {
            outcome
                .wait_for(Option::is_some)
                .await
                .ok()
                .and_then(|outcome| outcome.clone())
                .unwrap_or(Err(RECORDER_STOPPED.into()))
        }
    }
}

impl RecordingJob {
    pub async fn run(mut self) {
        let input = self.encoder.stdin.take().expect("it is piped");
        let mut pipe = input.as_fd().try_clone_to_owned().ok();
        let (latest, pictures) = watch::channel(Arc::from(""));
        let shown = &mut self.shown;
        let capturing = async move {
            loop {
                let context = shown.borrow_and_update().clone();
                tokio::select! {
                    () = screencast::follow(&context, |picture| drop(latest.send_replace(picture.jpeg))) => {}
                    changed = shown.changed() => if changed.is_err() { return },
                }
            }
        };
        let mut feeding = Box::pin(feed(input, pictures));
        // When `capturing` ends it drops the pictures' sender, and that tells `feed` to write the last frame.
        let frames = tokio::select! {
            frames = &mut feeding => frames,
            () = capturing => {
                // The last frame sets the video's length. A larger pipe lets us write it even if the encoder is behind.
                pipe.take().inspect(|pipe| { let _ = rustix::pipe::fcntl_setpipe_size(pipe, LAST_FRAMES_BYTES); });
                timeout(ENCODER_TIMEOUT, feeding).await.unwrap_or_default()
            }
        };
        drop(pipe);
        let status = timeout(ENCODER_TIMEOUT, self.encoder.wait()).await.ok().and_then(Result::ok);
        if status.is_none() {
            let _ = self.encoder.kill().await;
        }
        let outcome = match (frames, status) {
            (Some(0), _) => Err("The session closed before the browser had shown anything.".into()),
            (Some(_), Some(status)) if status.success() => Ok(()),
            (_, Some(status)) => {
                Err(format!("ffmpeg stopped ({status}). Check that it has libvpx and that the disk has room."))
            }
            (_, None) => Err("ffmpeg hung and was ended.".into()),
        };
        if let Err(why) = &outcome {
            tracing::warn!("a recording failed: {why}");
            if frames == Some(0) || self.path.metadata().is_ok_and(|file| file.len() == 0) {
                let _ = std::fs::remove_file(&self.path);
            }
        }
        self.outcome.send_replace(Some(outcome));
    }
}
