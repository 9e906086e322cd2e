//! Settings from `config.yaml`, `.env` and the environment. Both files belong to Hermes: they are
//! read and watched, never written, and keys that we do not know are ignored.

mod dotenv;
mod settings;
mod variables;
mod vision;
mod watch;
mod yaml;

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, RwLock},
};

use hermes_proto::admin::ConfigProblem;

pub use settings::{DialogPolicy, LaunchSettings, NetworkSettings, Settings};
pub use vision::ModelSettings;
pub use watch::watch;

use variables::Variables;
use yaml::Document;

const CONFIG_FILE: &str = "config.yaml";
const ENV_FILE: &str = ".env";
const MAX_FILE_BYTES: u64 = 4 << 20;

/// The current settings, shared by everything in the daemon.
#[derive(Clone)]
pub struct Config {
    home: Arc<Path>,
    last_good: Arc<Mutex<Sources>>,
    current: Arc<RwLock<Arc<Settings>>>,
    report: tokio::sync::watch::Sender<Report>,
}

/// How the latest reading went.
#[derive(Clone, Default)]
pub struct Report {
    pub loads: u64,
    pub problems: Vec<ConfigProblem>,
}

/// Each file's last good contents, so that one broken file does not hold back the other.
struct Sources {
    variables: Variables,
    document: Document,
}

/// A fault in a file. The message never quotes the file, which may hold secrets.
#[derive(Debug, PartialEq)]
struct Fault {
    line: Option<u64>,
    message: String,
}

impl Config {
    /// The defaults, until the first `reload`.
    pub fn new(home: &Path) -> Self {
        let sources = Sources { variables: Variables::of_process(), document: Document::default() };
        let (defaults, _) = Settings::read(home, &sources.document, &sources.variables).expect("no key, so no fault");
        Self {
            home: home.into(),
            last_good: Arc::new(Mutex::new(sources)),
            current: Arc::new(RwLock::new(Arc::new(defaults))),
            report: tokio::sync::watch::Sender::default(),
        }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.current.read().unwrap().clone()
    }

    /// The latest report, which also announces each reload.
    pub fn reports(&self) -> tokio::sync::watch::Receiver<Report> {
        self.report.subscribe()
    }

    pub fn reload(&self) {
        let mut sources = self.last_good.lock().unwrap();
        let mut problems = Vec::new();
        match self.read(ENV_FILE).and_then(|text| dotenv::parse(&text, Variables::of_process())) {
            Ok(variables) => sources.variables = variables,
            Err(fault) => problems.push(self.broken(ENV_FILE, fault)),
        }
        let fresh = self.read(CONFIG_FILE).and_then(|text| {
            let document = Document::parse(&text)?;
            Ok((Settings::read(&self.home, &document, &sources.variables)?, document))
        });
        let outcome = match fresh {
            Ok((outcome, document)) => {
                sources.document = document;
                Some(outcome)
            }
            Err(fault) => {
                problems.push(self.broken(CONFIG_FILE, fault));
                Settings::read(&self.home, &sources.document, &sources.variables).ok()
            }
        };
        if let Some((settings, warnings)) = outcome {
            problems.extend(warnings.into_iter().map(|warning| self.problem(CONFIG_FILE, warning)));
            *self.current.write().unwrap() = Arc::new(settings);
        }
        problems.iter().for_each(|problem| tracing::warn!("{problem}"));
        self.report.send_modify(|report| *report = Report { loads: report.loads + 1, problems });
    }

    fn files(&self) -> [PathBuf; 2] {
        [CONFIG_FILE, ENV_FILE].map(|name| self.home.join(name))
    }

    fn read(&self, name: &str) -> Result<String, Fault> {
        let mut text = String::new();
        let read = fs::File::open(self.home.join(name))
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text));
        let message = match read {
            Ok(len) if len as u64 > MAX_FILE_BYTES => format!("it is over {MAX_FILE_BYTES} bytes"),
            Err(error) if error.kind() != io::ErrorKind::NotFound => format!("it cannot be read: {error}"),
            _ => return Ok(text.trim_start_matches('\u{feff}').to_owned()),
        };
        Err(Fault { line: None, message })
    }

    fn broken(&self, name: &str, fault: Fault) -> ConfigProblem {
        let message = format!("{}; the last good settings stay in use until the file is fixed", fault.message);
        self.problem(name, Fault { message, ..fault })
    }

    fn problem(&self, name: &str, Fault { line, message }: Fault) -> ConfigProblem {
        ConfigProblem { file: self.home.join(name).display().to_string(), line, message }
    }
}
