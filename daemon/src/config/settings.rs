//! All the settings together, and the keys of the `browser` and `network` sections that have no file of their own.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use hermes_proto::paths::expand_tilde;
use secrecy::ExposeSecret;
use serde_json::Value;

use super::{
    BrokenSettings, Limits, ModelSettings, PoolSettings, Variables,
    browsers::{BackendSettings, Window},
    hermes::HermesSettings,
    lookup::ShowDefault,
    models::{NoModel, SUMMARY, VISION},
    proxies::{browser_proxies, usual_proxies},
    reader::{Findings, Reader},
    view::ViewSettings,
    web::{Security, WebSettings, XSearchSettings},
    yaml::Document,
};
use crate::{
    net::{Http, NetworkSettings, Proxies},
    policy::{AddressPolicy, Redactor, UploadPolicy, secrets::Secrets},
};

pub const DEFAULT_COMMAND_TIMEOUT: Duration = Duration::from_secs(30);

static READINGS: AtomicU64 = AtomicU64::new(0);

pub struct Settings {
    /// Differs for each reading, so that nothing remembered under old settings is used under new ones.
    pub serial: u64,
    pub broken: BrokenSettings,
    pub launch: LaunchSettings,
    pub pool: PoolSettings,
    pub limits: Limits,
    pub backends: BackendSettings,
    pub restore_sessions: bool,
    pub record_sessions: bool,
    pub ffmpeg: String,
    pub restrict_evaluate: bool,
    pub inactivity_timeout: Duration,
    pub reap_interval: Duration,
    pub command_timeout: Duration,
    pub settle_timeout: Duration,
    /// `None` leaves it to the browser's distance.
    pub pipelining: Option<bool>,
    pub dialog_policy: DialogPolicy,
    pub dialog_timeout: Duration,
    pub allow_file_urls: bool,
    pub uploads: UploadPolicy,
    pub secrets: Secrets,
    pub profile: Option<String>,
    pub summarize_snapshots: bool,
    pub vision: Result<ModelSettings, NoModel>,
    pub summarizer: Result<ModelSettings, NoModel>,
    pub hermes: HermesSettings,
    pub view: ViewSettings,
    pub web: WebSettings,
    pub x_search: XSearchSettings,
    pub security: Security,
    /// Each backend reads its own key and address from these.
    pub variables: Variables,
    pub http: Http,
    pub redactor: Redactor,
}

/// What a Chromium is started with. Sessions share a process only if all of this is equal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LaunchSettings {
    pub executable: Option<PathBuf>,
    pub playwright_cache: Option<PathBuf>,
    pub no_sandbox: bool,
    pub user_agent: Option<String>,
    pub extra_args: Vec<String>,
    pub network: NetworkSettings,
    pub proxies: Proxies,
    pub window: Window,
    pub filter: ConnectionFilter,
}

/// What the address policy needs the browser's connections to be checked for, by a proxy of ours. Each level includes
/// the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConnectionFilter {
    #[default]
    Off,
    Blocklist,
    PrivateAddresses,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DialogPolicy {
    MustRespond,
    AutoDismiss,
    AutoAccept,
}

impl Settings {
    /// A key with a bad value gets its default.
    pub(super) fn read(home: &Path, document: &Document, variables: &Variables) -> (Self, Findings) {
        let file = Reader::new(document, variables);
        let secs = Duration::from_secs;
        let [vision, summarizer] = [VISION, SUMMARY].map(|task| ModelSettings::choose(&file, &task));
        let model_keys = vision.iter().chain(&summarizer).filter_map(|model| model.api_key.as_ref());
        let security = Security::read(home, &file);
        let launch = LaunchSettings::read(home, &file, &security.browsing);
        let backends = BackendSettings::read(&file);
        let grid_password = backends.grid.password();
        let policies = "must_respond, auto_dismiss or auto_accept";
        let secrets = super::secrets::read(&file);
        let allowed = file
            .list("browser.upload_allow")
            .or_empty(
                "Files and folders that may be [uploaded](actions.md#files) whatever the other rules say. Paths are \
                 relative to the home.",
            )
            .into_iter()
            .filter_map(|path| Some(home.join(expand_tilde(path.into()).ok()?)));
        let settings = Self {
            serial: READINGS.fetch_add(1, Ordering::Relaxed),
            broken: BrokenSettings::default(),
            inactivity_timeout: file
                .seconds("browser.inactivity_timeout")
                .or_variable("BROWSER_INACTIVITY_TIMEOUT")
                .or(secs(120), "How long a session may be idle before it is closed."),
            reap_interval: file
                .seconds("browser.reap_interval")
                .or(secs(30), "How often idle sessions are looked for."),
            command_timeout: file.seconds("browser.command_timeout").or(
                DEFAULT_COMMAND_TIMEOUT,
                "The time limit for one call. A navigation gets at least 60, and a session's first 120.",
            ),
            settle_timeout: file.seconds("browser.settle_timeout").or(
                secs(3),
                "How long a call waits for the page's own timers and requests, once the document is there.",
            ),
            pipelining: file.flag("browser.pipelining").or_described(
                "automatic",
                "Sends commands [ahead of their answers](performance.md#a-remote-browser). It is on for a browser \
                 that is more than 20 ms away.",
            ),
            dialog_policy: file
                .faults_as_warnings(|| file.parsed("browser.dialog_policy", policies, DialogPolicy::named))
                .or(DialogPolicy::MustRespond, "What becomes of a dialog. A bad value means the default."),
            dialog_timeout: file
                .faults_as_warnings(|| file.seconds("browser.dialog_timeout_s"))
                .or(secs(300), "When an unanswered dialog is dismissed. A bad value means the default."),
            allow_file_urls: file
                .flag("browser.allow_file_urls")
                .or(false, "Lets sessions open `file:` URLs, and so read any file that the user can."),
            pool: PoolSettings::read(&file),
            limits: Limits::read(&file),
            restore_sessions: file.flag("browser.restore_sessions").or(
                true,
                "Keeps each local session's cookies, storage and tabs in a private file, so that it \
                 [outlives the daemon](operations.md#restarts).",
            ),
            record_sessions: file.flag("browser.record_sessions").or(false, "Records each session as a video."),
            ffmpeg: file
                .text("browser.ffmpeg_path")
                .or("ffmpeg".into(), "The encoder for recordings: a path, or a name on `PATH`."),
            restrict_evaluate: file.flag("browser.restrict_evaluate").or(
                false,
                "Refuses scripts that mention cookies, storage, the clipboard, the network or a field's `value`. It \
                 checks only the script's text, and is not a sandbox.",
            ) && !file
                .flag("browser.allow_unsafe_evaluate")
                .or(false, "Turns `browser.restrict_evaluate` off again."),
            summarize_snapshots: file
                .flag("browser.summarize_snapshots")
                .or(false, "Has the summarising model [shorten](browsing.md#snapshots) an oversized snapshot."),
            hermes: HermesSettings::read(&file),
            view: ViewSettings::read(&file),
            web: WebSettings::read(&file),
            x_search: XSearchSettings::read(&file),
            variables: variables.clone(),
            http: Http::new(launch.network.clone(), security.extraction.clone(), usual_proxies(&file)),
            redactor: Redactor::new(
                variables
                    .credentials()
                    .chain(model_keys.map(ExposeSecret::expose_secret))
                    .chain(grid_password.as_deref()),
            )
            .with_typed(secrets.to_mask().iter().map(String::as_str)),
            uploads: UploadPolicy {
                home: home.into(),
                allowed: allowed.collect(),
                is_agent_confined: security.is_agent_confined,
            },
            profile: file
                .text("browser.profile")
                .or_none("The [profile](logins.md#profiles) of local sessions that name none."),
            backends,
            secrets,
            launch,
            security,
            vision,
            summarizer,
        };
        let findings = file.into_findings();
        (Self { broken: BrokenSettings::in_config(&findings.faults), ..settings }, findings)
    }
}

impl LaunchSettings {
    /// Whether the user's own flags tell Chromium where to connect, in place of ours.
    pub fn is_routed_by_user(&self) -> bool {
        let starts = ["--host-resolver-rules", "--proxy", "--no-proxy-server"];
        self.extra_args.iter().any(|flag| starts.iter().any(|start| flag.starts_with(start)))
    }

    fn read(home: &Path, file: &Reader, policy: &AddressPolicy) -> Self {
        let variable = |name| file.variables.get(name).map(String::from);
        let executable = file
            .text("browser.executable_path")
            .or_variable("AGENT_BROWSER_EXECUTABLE_PATH")
            .or_described("searched for", "The browser: a path, a name on `PATH` or a wrapper script.");
        let playwright_cache = variable("PLAYWRIGHT_BROWSERS_PATH").unwrap_or("~/.cache/ms-playwright".into());
        let path = |text: String| expand_tilde(text.into()).ok().map(|path| home.join(path));
        let hosts = "a map from host names to IP addresses";
        let mut launch = Self {
            filter: match (policy.allows_private, policy.blocklist.is_configured()) {
                (false, _) => ConnectionFilter::PrivateAddresses,
                (true, true) => ConnectionFilter::Blocklist,
                (true, false) => ConnectionFilter::Off,
            },
            // A bare name is looked up on PATH.
            executable: executable.and_then(|text| if text.contains('/') { path(text) } else { Some(text.into()) }),
            playwright_cache: path(playwright_cache),
            no_sandbox: file
                .flag("browser.no_sandbox")
                .or(false, "Runs Chromium without its sandbox. As root it always runs without, since it must."),
            user_agent: file
                .parsed("browser.user_agent", "one line of ASCII text", |text| {
                    text.bytes().all(|byte| (b' '..=b'~').contains(&byte)).then(|| text.to_owned())
                })
                .or_described("the browser's own", "The user agent of sessions, except on Camofox."),
            extra_args: split_flags(&variable("AGENT_BROWSER_ARGS").unwrap_or_default()),
            proxies: browser_proxies(file),
            window: Window::read(file),
            network: NetworkSettings {
                hosts: file
                    .value("network.hosts", hosts, host_map)
                    .or_empty("Fixed addresses for these names, in the daemon and in its Chromium."),
                resolve_others: file
                    .flag("network.resolve_others")
                    .or(true, "If false, only loopback and the names in `network.hosts` can be reached."),
            },
        };
        if launch.filter != ConnectionFilter::Off && launch.is_routed_by_user() {
            launch.filter = ConnectionFilter::Off;
            let message = "cannot be enforced for WebSockets, since AGENT_BROWSER_ARGS has a proxy or resolver flag; \
                           use browser.proxy or network.hosts instead";
            file.warn("security", message);
        }
        launch
    }
}

/// A comma separates flags, unless it is inside a value such as `--window-size=800,600`.
fn split_flags(text: &str) -> Vec<String> {
    let mut flags: Vec<String> = Vec::new();
    for piece in text.split([',', '\n']).map(str::trim).filter(|piece| !piece.is_empty()) {
        match flags.last_mut() {
            Some(flag) if !piece.starts_with('-') => *flag = format!("{flag},{piece}"),
            _ => flags.push(piece.into()),
        }
    }
    flags
}

fn host_map(value: Value) -> Option<BTreeMap<String, IpAddr>> {
    // The names go into a Chromium flag, where a space or a comma would start another rule.
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
    let entry = |(name, address): (&String, &Value)| {
        Some((Some(name.to_lowercase()).filter(|name| is_name(name))?, address.as_str()?.parse().ok()?))
    };
    value.as_object()?.iter().map(entry).collect()
}

impl DialogPolicy {
    fn named(name: &str) -> Option<Self> {
        [Self::MustRespond, Self::AutoDismiss, Self::AutoAccept]
            .into_iter()
            .find(|policy| policy.name() == name.to_lowercase())
    }

    fn name(self) -> &'static str {
        match self {
            Self::MustRespond => "must_respond",
            Self::AutoDismiss => "auto_dismiss",
            Self::AutoAccept => "auto_accept",
        }
    }
}

impl ShowDefault for DialogPolicy {
    fn show(&self) -> String {
        format!("`{}`", self.name())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{
        super::{Fault, dotenv},
        *,
    };

    fn read(yaml: &str, env: &str) -> Result<(Settings, Vec<Fault>), Fault> {
        let (document, variables) = (Document::parse(yaml)?, dotenv::parse(env, Variables::default())?);
        let (settings, mut findings) = Settings::read(Path::new("/home"), &document, &variables);
        findings.faults.pop().map_or(Ok((settings, findings.warnings)), Err)
    }

    #[test]
    fn an_empty_file_or_null_section_means_defaults() {
        for yaml in ["", "# nothing\n", "---\n", "browser:\nnetwork: ~\nmodel: ''\n", "browser: {dialog_policy: ''}"] {
            let (settings, warnings) = read(yaml, "").unwrap();
            assert_eq!(settings.inactivity_timeout.as_secs(), 120, "{yaml}");
            assert_eq!(settings.reap_interval.as_secs(), 30);
            assert_eq!(settings.dialog_timeout.as_secs(), 300);
            assert_eq!(settings.dialog_policy, DialogPolicy::MustRespond);
            assert_eq!(warnings, []);
        }
    }

    #[test]
    fn yaml_1_1_spellings_anchors_repeats_and_variables_are_read() {
        let yaml = "base: &base {allow_file_urls: yes}\nchats: {-100123: x, 5: [a, .inf, 99999999999999999999999], ~: 1}\n\
            browser: {no_sandbox: 1}\n\
            browser:\n  <<: *base\n  command_timeout: '${WAIT}'\n  executable_path: bin/${UNSET}\n\
            network: {resolve_others: 'off', hosts: {Shop.test: 127.0.0.1}}";
        let (settings, _) = read(yaml, "WAIT=0.5\nAGENT_BROWSER_ARGS=--a=1,2, --b").unwrap();
        assert!(settings.allow_file_urls && !settings.launch.no_sandbox && !settings.launch.network.resolve_others);
        assert_eq!(settings.command_timeout.as_millis(), 500);
        assert_eq!(settings.launch.executable, Some("/home/bin/${UNSET}".into()));
        assert_eq!(settings.launch.extra_args, ["--a=1,2", "--b"]);
        assert!(settings.launch.network.hosts["shop.test"].is_loopback());
    }

    #[test]
    fn an_unset_variable_and_a_grid_address_that_is_none_get_a_warning() {
        let warned = |url: &str, env| {
            let (_, warnings) = read(&format!("browser:\n  grid_url: {url}"), env).unwrap();
            warnings.into_iter().map(|Fault { line, message, .. }| format!("{line:?} {message}")).collect::<String>()
        };
        let with_login = "http://ann:${GRID_LOGIN}@grid.example";
        assert!(warned(with_login, "").starts_with("Some(2) browser.grid_url has a ${VARIABLE} that is not set"));
        assert!(warned("ftp://grid.example", "").starts_with("Some(2) browser.grid_url must be an address"));
        assert_eq!(warned(with_login, "GRID_LOGIN=x") + &warned("${GRID_HOST:-grid.example}:4444", ""), "");
    }

    #[test]
    fn the_idle_variable_applies_only_without_the_key() {
        let idle = |yaml| read(yaml, "BROWSER_INACTIVITY_TIMEOUT=7").unwrap().0.inactivity_timeout.as_secs();
        assert_eq!((idle(""), idle("browser: {inactivity_timeout: 9}")), (7, 9));
    }

    #[test]
    fn faults_name_the_line_and_never_the_value() {
        for yaml in [
            "a: 1\nbrowser:\n  command_timeout: hunter2\n",
            "a: 1\nb: 2\nbrowser: hunter2\n",
            "a: 1\nnetwork:\n  hosts: {'hunter2, MAP *': 127.0.0.1}\n",
            "a: 1\nb: 2\nkey: hunter2: x\n",
        ] {
            let fault = read(yaml, "").err().unwrap();
            assert_eq!(fault.line, Some(3), "{yaml}");
            assert!(!fault.message.contains("hunter2"), "{}", fault.message);
        }
    }

    #[test]
    fn a_no_break_space_is_named() {
        let fault = read("browser:\n  headed:\u{a0}true\n  no_sandbox: true\n", "").err().unwrap();
        assert!(fault.message.ends_with("line 2 has a no-break space where a space belongs"), "{}", fault.message);
    }

    #[test]
    fn bad_dialog_settings_mean_the_default_with_a_warning() {
        let (settings, warnings) = read("browser:\n  dialog_policy: shrug\n  dialog_timeout_s: 0\n", "").unwrap();
        assert_eq!((settings.dialog_policy, settings.dialog_timeout.as_secs()), (DialogPolicy::MustRespond, 300));
        assert_eq!(warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [Some(2), Some(3)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_timeout_is_sane_or_refused(value in r"-?[0-9]{1,25}(\.[0-9]{1,12})?(e-?[0-9]{1,3})?|\.inf|nan") {
            match read(&format!("browser:\n  reap_interval: {value}\n"), "") {
                Ok((settings, _)) => prop_assert!((1..1 << 36).contains(&settings.reap_interval.as_millis())),
                Err(fault) => prop_assert_eq!(fault.line, Some(2)),
            }
        }
    }
}
