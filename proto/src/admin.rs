//! Requests about the daemon and its sessions. None of them waits for a page.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Operation, text::inert};

/// The exit code of `hermesd` when another daemon already has its socket.
pub const ALREADY_RUNNING_EXIT_CODE: u8 = 4;

macro_rules! operations {
    ($($arguments:ty = $name:literal -> $output:ty;)*) => {$(
        impl Operation for $arguments {
            const NAME: &'static str = $name;
            type Output = $output;
        }
    )*};
}
pub(crate) use operations;

operations! {
    Status = "status" -> StatusReport;
    Sessions = "sessions" -> SessionList;
    Metrics = "metrics" -> MetricsText;
    Close = "close" -> Closed;
    EndTurn = "end_turn" -> Closed;
    Stop = "stop" -> Done;
    OwnSession = "own_session" -> Done;
    Cancel = "cancel" -> Done;
    Offered = "offered" -> ToolList;
    History = "history" -> RecordedActions;
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Status {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sessions {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Metrics {}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MetricsText {
    /// In the OpenMetrics format.
    pub text: String,
}

/// Closes the request's session, cancelling its calls. Answers once cleanup is done.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Close {
    /// Close every session instead.
    pub all: bool,
}

/// Reports that the agent's turn is over, which closes its session unless it is headed or has been handed off.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EndTurn {}

/// Stops the daemon. Answers once the browsers are gone and the socket is free.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Stop {}

/// Closes the request's session when this connection ends, however it ends.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct OwnSession {}

/// Cancels an earlier request on this connection.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cancel {
    pub id: u64,
}

/// Lists the tools to offer a model.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Offered {
    /// The daemon delays its answer until the tool list differs from this one.
    pub unless: Vec<String>,
}

/// Lists the successful actions of the request's session, which may have closed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Write them as a script for `browser_script`.
    pub script: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecordedActions {
    /// Each like a step of a batch.
    pub actions: Vec<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
}

impl fmt::Display for RecordedActions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = || self.actions.iter().map(crate::text::inert_json).collect::<Vec<_>>().join("\n");
        write!(f, "{}", self.script.clone().unwrap_or_else(listed))
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolList {
    pub tools: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StatusReport {
    pub version: String,
    pub pid: u32,
    pub uptime_s: u64,
    pub home: String,
    pub socket: String,
    pub session_count: usize,
    /// The daemon's own resident size.
    pub memory_bytes: u64,
    /// The backend that the request's session would start with, and why.
    pub browser_backend: String,
    /// The Selenium Grid, if one is configured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<GridReport>,
    pub browsers: Vec<BrowserInfo>,
    /// Where `browser_vision` sends screenshots, if anywhere.
    pub vision_model: Option<String>,
    /// Where long pages are summarised, if anywhere.
    pub summary_model: Option<String>,
    pub search: BackendChoice,
    pub extract: BackendChoice,
    /// Whether `x_search` is offered, with the credential that it uses or the reason why not.
    pub x_search: String,
    /// How many times the settings have been loaded, including at startup.
    pub config_loads: u64,
    pub config_problems: Vec<ConfigProblem>,
}

/// The backend that serves search or extraction.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BackendChoice {
    pub backend: String,
    pub why: String,
    pub fallbacks: Vec<String>,
    /// Settings that were ignored, missing keys, and backends that are cooling down.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BrowserInfo {
    pub pid: u32,
    pub executable: String,
    pub version: String,
    pub sandboxed: bool,
    pub sessions: usize,
    /// The memory of all the browser's processes together.
    pub memory_bytes: u64,
}

/// Only the nodes that take sessions are counted.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GridReport {
    pub address: String,
    pub nodes: usize,
    pub slots: usize,
    pub free_slots: usize,
    /// Why the Grid could not be asked, if it could not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// Something wrong in `config.yaml` or `.env`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConfigProblem {
    pub file: String,
    pub line: Option<u64>,
    pub message: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionList {
    pub sessions: Vec<SessionInfo>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionInfo {
    pub name: String,
    pub backend: Option<String>,
    pub url: Option<String>,
    /// Calls running or queued.
    pub calls: usize,
    pub idle_s: u64,
    pub dialog_pending: bool,
    /// Its agent has asked for a person, who has not taken over yet.
    pub awaits_person: bool,
    pub human_in_control: bool,
    /// The pid of the session's Chromium, if the daemon launched it.
    pub browser_pid: Option<u32>,
    /// The heap size of the session's pages, if they respond.
    pub memory_bytes: Option<u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Closed {
    pub closed: Vec<String>,
    /// The finished videos of the closed sessions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recordings: Vec<String>,
    /// What was left open, or could not be cleaned up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Done {}

impl fmt::Display for StatusReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "hermesd {}, pid {}, up {} s, {}",
            self.version,
            self.pid,
            self.uptime_s,
            megabytes(self.memory_bytes)
        )?;
        writeln!(f, "home:     {}", self.home)?;
        writeln!(f, "socket:   {}", self.socket)?;
        writeln!(f, "sessions: {}", self.session_count)?;
        writeln!(f, "backend:  {}", self.browser_backend)?;
        self.grid.iter().try_for_each(|grid| writeln!(f, "grid:     {grid}"))?;
        for BrowserInfo { pid, executable, version, sandboxed, sessions, memory_bytes } in &self.browsers {
            let sandbox = if *sandboxed { "on" } else { "off" };
            writeln!(
                f,
                "browser:  {version}, {executable}, pid {pid}, sandbox {sandbox}, {}, sessions: {sessions}",
                megabytes(*memory_bytes)
            )?;
        }
        writeln!(f, "search:   {}", self.search)?;
        writeln!(f, "extract:  {}", self.extract)?;
        writeln!(f, "x_search: {}", self.x_search)?;
        writeln!(f, "summary:  {}", self.summary_model.as_deref().unwrap_or("no model; long pages are cut and saved"))?;
        write!(f, "vision:   {}", self.vision_model.as_deref().unwrap_or("no model; screenshots go to the caller"))?;
        if self.config_problems.is_empty() {
            write!(f, "\nconfig:   ok")?;
        }
        self.config_problems.iter().try_for_each(|problem| write!(f, "\nconfig:   {problem}"))
    }
}

impl fmt::Display for GridReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, nodes, slots, free_slots, problem } = self;
        match problem {
            Some(problem) => write!(f, "{address}: {}", inert(problem)),
            None => write!(f, "{address}, nodes: {nodes}, free slots: {free_slots} of {slots}"),
        }
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1_000_000))
}

impl fmt::Display for MetricsText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.text.trim_end())
    }
}

impl fmt::Display for BackendChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.backend, self.why)?;
        self.fallbacks.iter().try_for_each(|fallback| write!(f, ", then {fallback}"))?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\n          {warning}"))
    }
}

impl fmt::Display for ToolList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.tools.join("\n"))
    }
}

impl fmt::Display for ConfigProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl fmt::Display for SessionList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sessions.is_empty() {
            return write!(f, "No sessions are open.");
        }
        let width = self.sessions.iter().map(|session| session.name.chars().count()).fold(7, usize::max);
        write!(f, "{:width$}  {:11}  {:12}  {:>7}  PAGE", "SESSION", "BACKEND", "STATE", "MEMORY")?;
        for session in &self.sessions {
            let state = match session {
                SessionInfo { human_in_control: true, .. } => "taken over".into(),
                SessionInfo { awaits_person: true, .. } => "needs you".into(),
                SessionInfo { calls: 1.., .. } => "busy".into(),
                SessionInfo { dialog_pending: true, .. } => "dialog open".into(),
                _ => format!("idle {} s", session.idle_s),
            };
            let [backend, url] = [&session.backend, &session.url].map(|text| inert(text.as_deref().unwrap_or("-")));
            let memory = session.memory_bytes.map_or("-".into(), megabytes);
            write!(f, "\n{:width$}  {backend:11}  {state:12}  {memory:>7}  {url}", session.name)?;
        }
        Ok(())
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.closed.as_slice() {
            [] if self.notes.is_empty() => write!(f, "Nothing was open.")?,
            [] => write!(f, "Nothing was closed.")?,
            names => write!(f, "Closed {}.", names.join(", "))?,
        }
        self.recordings.iter().try_for_each(|path| write!(f, "\nRecording: {path}"))
    }
}

impl fmt::Display for Done {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Done.")
    }
}
