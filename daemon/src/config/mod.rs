//! Settings from `config.yaml`, `.env` and the environment. Both files belong to Hermes: they are
//! read and watched, never written, and keys that we do not know are ignored.
//!
//! To add a setting, give its section's struct a field, and read it there with its default and its meaning.

mod browsers;
mod dotenv;
mod grid;
mod hermes;
mod limits;
mod lookup;
mod models;
mod proxies;
mod reader;
#[cfg(test)]
mod reference;
mod safety;
mod secrets;
mod settings;
mod variables;
mod view;
mod watch;
mod web;
mod yaml;

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use hermes_proto::admin::ConfigProblem;

#[cfg(test)]
pub use browsers::CLOUD_PROVIDERS;
pub use browsers::Window;
pub use limits::{Limits, PoolSettings};
pub use models::ModelSettings;
pub use settings::{ConnectionFilter, DEFAULT_COMMAND_TIMEOUT, DialogPolicy, LaunchSettings, Settings};
pub use view::ViewAddress;
pub use watch::watch;
#[cfg(test)]
pub use web::WEB_BACKENDS;
pub use web::{Preference, XAI_SEARCH_TIMEOUT};

use crate::lock::LeafMutex;
use reader::Findings;
use safety::{BrokenSettings, is_safety_setting};
use variables::Variables;
use yaml::Document;

const CONFIG_FILE: &str = "config.yaml";
pub const ENV_FILE: &str = ".env";
/// Holds Hermes's logins. It is read afresh for each call, so a change needs no reload and is only announced.
pub const AUTH_FILE: &str = "auth.json";
const MAX_FILE_BYTES: u64 = 4 << 20;
const KEPT: &str = "the last good settings stay in use until the file is fixed";
const IGNORED: &str = "the file is ignored until it is fixed";
const REFUSED: &str = "the calls that depend on it fail until it is fixed";

/// The current settings, shared by everything in the daemon.
#[derive(Clone)]
pub struct Config {
    home: Arc<Path>,
    last_good: Arc<Mutex<Sources>>,
    current: Arc<LeafMutex<Arc<Settings>>>,
    report: tokio::sync::watch::Sender<Report>,
}

/// How the latest reading went.
#[derive(Clone, Default)]
pub struct Report {
    pub loads: u64,
    pub problems: Vec<ConfigProblem>,
}

/// Each file's last good contents, so that one broken file does not hold back the other.
#[derive(Default)]
struct Sources {
    variables: Option<Variables>,
    document: Option<Document>,
}

/// A fault in a file. The message never quotes the file, which may hold secrets.
#[derive(Debug, Clone, Default, PartialEq)]
struct Fault {
    /// The dotted key or section. Empty if the whole file is at fault.
    key: String,
    line: Option<u64>,
    message: String,
}

impl Fault {
    fn with_outcome(self, outcome: &str) -> Self {
        Self { message: format!("{}; {outcome}", self.message), ..self }
    }
}

impl Config {
    /// The defaults, until the first `reload`.
    pub fn new(home: &Path) -> Self {
        let (defaults, _) = Settings::read(home, &Document::default(), &Variables::default());
        Self {
            home: home.into(),
            last_good: Arc::default(),
            current: Arc::new(LeafMutex::new(Arc::new(defaults))),
            report: tokio::sync::watch::Sender::default(),
        }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.current.with(|current| current.clone())
    }

    /// The latest report, which also announces each reload and each change to the logins.
    pub fn reports(&self) -> tokio::sync::watch::Receiver<Report> {
        self.report.subscribe()
    }

    pub fn reload(&self) {
        let mut last_good = self.last_good.lock().unwrap();
        let (variables, env_fault) = self.read_variables(&mut last_good.variables);
        let (mut settings, faults) = self.read_settings(&mut last_good.document, &variables);
        let env_fault = env_fault.map(|fault| match last_good.variables {
            Some(_) => fault.with_outcome(KEPT),
            None if settings.broken.add_ignored_env(self.read(ENV_FILE).ok().as_deref(), &fault) => {
                fault.with_outcome(REFUSED)
            }
            None => fault.with_outcome(IGNORED),
        });
        drop(self.current.with(|current| std::mem::replace(current, Arc::new(settings))));
        let faults = env_fault
            .map(|fault| (ENV_FILE, fault))
            .into_iter()
            .chain(faults.into_iter().map(|fault| (CONFIG_FILE, fault)));
        let problem = |(name, Fault { line, message, .. })| ConfigProblem {
            file: self.home.join::<&str>(name).display().to_string(),
            line,
            message,
        };
        let problems: Vec<ConfigProblem> = faults.map(problem).collect();
        problems.iter().for_each(|problem| tracing::warn!("{problem}"));
        self.report.send_modify(|report| *report = Report { loads: report.loads + 1, problems });
    }

    fn read_variables(&self, last_good: &mut Option<Variables>) -> (Variables, Option<Fault>) {
        match (self.read(ENV_FILE).and_then(|text| dotenv::parse(&text, Variables::of_process())), &*last_good) {
            (Ok(variables), _) => (last_good.insert(variables).clone(), None),
            (Err(fault), earlier) => (earlier.clone().unwrap_or_else(Variables::of_process), Some(fault)),
        }
    }

    fn read_settings(&self, last_good: &mut Option<Document>, variables: &Variables) -> (Settings, Vec<Fault>) {
        let read = |document: &Document| Settings::read(&self.home, document, variables);
        let (fallback, faults) = match self.read(CONFIG_FILE).and_then(|text| Document::parse(&text)) {
            Ok(document) => match read(&document) {
                (settings, Findings { faults, warnings, .. }) if faults.is_empty() => {
                    *last_good = Some(document);
                    return (settings, warnings);
                }
                (partial, Findings { faults, .. }) => (partial, faults),
            },
            // The unreadable file may name a model of the user's choice, so we send nothing to the default model.
            Err(fault) => {
                let broken = BrokenSettings::in_config(std::slice::from_ref(&fault));
                (
                    Settings {
                        vision: Err(Default::default()),
                        summarizer: Err(Default::default()),
                        broken,
                        ..read(&Document::default()).0
                    },
                    vec![fault],
                )
            }
        };
        let with_outcome = |fault: Fault| match (last_good.is_some(), is_safety_setting(&fault.key)) {
            (true, _) => fault.with_outcome(KEPT),
            (false, true) => fault.with_outcome(REFUSED),
            (false, false) => fault.with_outcome("the default is in use"),
        };
        let faults = faults.into_iter().map(with_outcome).collect();
        (last_good.as_ref().map_or(fallback, |document| read(document).0), faults)
    }

    fn files(&self) -> [PathBuf; 2] {
        [CONFIG_FILE, ENV_FILE].map(|name| self.home.join(name))
    }

    fn read(&self, name: &str) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        let read =
            fs::File::open(self.home.join(name)).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        let message = match read {
            Ok(len) if len as u64 > MAX_FILE_BYTES => format!("it is over {MAX_FILE_BYTES} bytes"),
            Err(error) if error.kind() != io::ErrorKind::NotFound => format!("it cannot be read: {error}"),
            _ => return Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()),
        };
        Err(Fault { message, ..Fault::default() })
    }
}
