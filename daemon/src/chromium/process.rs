use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use command_fds::{CommandFdExt, FdMapping};
use hermes_proto::{
    Code, Failure,
    admin::BrowserInfo,
    text::{clip, inert},
};
use tokio::{
    io::AsyncReadExt,
    net::unix::pipe,
    process::{Child, ChildStderr, Command},
    task::JoinHandle,
    time::timeout,
};

use super::{
    display::VirtualDisplay,
    flags,
    locate::locate,
    profile::Profile,
    proxy::{DialFailures, FilteringProxy, ProxyPorts},
};
use crate::{
    cdp::{self, BROWSER, Connection, events::lenient, protocol::browser::GetVersionParams},
    config::{Config, ConnectionFilter, LaunchSettings, Window},
    lifeline::Lifeline,
};

const LAUNCH_DEADLINE: Duration = Duration::from_secs(15);
const EXIT_DEADLINE: Duration = Duration::from_secs(2);
const KEPT_OUTPUT_BYTES: usize = 8192;

/// A running browser. Dropping it kills its processes and removes its profile.
pub struct Chromium {
    pub connection: Connection,
    pub info: BrowserInfo,
    child: Child,
    /// The task that reads the browser's stderr. It ends when every process that inherited the pipe has exited.
    output: JoinHandle<String>,
    lifeline: Lifeline,
    _display: Option<VirtualDisplay>,
    profile: Profile,
    proxy: Option<FilteringProxy>,
}

lenient! { Version { product: String } }

impl Chromium {
    /// Starts the process. Await `ready` to learn whether the launch succeeded.
    pub async fn spawn(config: &Config, settings: &LaunchSettings) -> Result<Self, Failure> {
        // Fail rather than connect directly, which would show sites the IP address that the user meant to hide.
        if let Some(name) = &settings.proxies.unusable {
            let form = "http://name:password@host:3128, with special characters percent-encoded, or socks5://host:1080";
            return Err(Failure::new(
                Code::Misconfigured,
                format!("{name} is not a proxy that Chromium can use. Write it as {form}."),
            ));
        }
        let executable = locate(settings)?;
        let explain = |error: io::Error| {
            let (executable, home) = (executable.display(), config.home().display());
            let (code, advice) = match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    (Code::IoError, format!("Free some space for {home} and the temporary folder"))
                }
                _ => (Code::LaunchFailed, format!("Check that it can be run and that {home} is writable")),
            };
            Failure::new(code, format!("Cannot start {executable}: {error}. {advice}."))
        };
        let profile = Profile::create(config.home(), &executable).map_err(explain)?;
        let display = match settings.window {
            Window::NoDisplay => Some(VirtualDisplay::start(profile.path()).await?),
            _ => None,
        };
        Self::spawn_at(&executable, profile, display, config, settings).map_err(explain)
    }

    fn spawn_at(
        executable: &Path,
        profile: Profile,
        display: Option<VirtualDisplay>,
        config: &Config,
        settings: &LaunchSettings,
    ) -> io::Result<Self> {
        let proxy =
            (settings.filter != ConnectionFilter::Off).then(|| ProxyPorts::bind(&settings.proxies)).transpose()?;
        let (their_input, commands) = io::pipe()?;
        let (messages, their_output) = io::pipe()?;
        let pipes = vec![
            FdMapping { parent_fd: their_input.into(), child_fd: 3 },
            FdMapping { parent_fd: their_output.into(), child_fd: 4 },
        ];
        let commands = pipe::Sender::from_owned_fd(commands.into())?;
        let messages = pipe::Receiver::from_owned_fd(messages.into())?;
        let mut profile_flag = OsString::from("--user-data-dir=");
        profile_flag.push(profile.path());
        let mut search_path = profile.stub_folder().into_os_string();
        search_path.extend([":".into(), std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into())]);
        let mut child = Command::new(executable)
            .arg(profile_flag)
            .args(flags::arguments(settings, proxy.as_ref().map(ProxyPorts::addresses)))
            .env_clear()
            .envs(flags::environment())
            .envs(if let Window::On(variables) = &settings.window { variables.clone() } else { Vec::new() })
            .envs(display.iter().flat_map(|display| display.variables.clone()))
            .env("PATH", search_path)
            .envs(profile.temporary().map(|folder| ("TMPDIR", folder)))
            // Crash reports would otherwise pile up beside the user's own profile.
            .env("CHROME_CONFIG_HOME", profile.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .process_group(0)
            .fd_mappings(pipes)
            .map_err(io::Error::other)?
            .spawn()?;
        let pid = child.id().unwrap_or_default();
        Ok(Self {
            proxy: proxy.map(|ports| ports.serve(pid, config, &settings.proxies)),
            lifeline: Lifeline::attach(&child, Some(profile.path()))?,
            connection: Connection::over_pipe(commands, messages),
            info: BrowserInfo {
                pid,
                executable: executable.display().to_string(),
                version: "starting".into(),
                sandboxed: flags::is_sandboxed(settings),
                ..BrowserInfo::default()
            },
            output: tokio::spawn(first_output(child.stderr.take().expect("it is piped"))),
            child,
            _display: display,
            profile,
        })
    }

    /// The folder for downloads in progress. It is deleted with the profile.
    pub fn download_folder(&self) -> PathBuf {
        self.profile.path().join("downloads")
    }

    pub fn dial_failures(&self) -> DialFailures {
        self.proxy.as_ref().map(|proxy| proxy.failures.clone()).unwrap_or_default()
    }

    /// Resolves to the browser's version once it answers.
    pub fn ready(&self) -> impl Future<Output = Result<String, cdp::Error>> + use<> {
        let version = self.connection.send::<Version>(&BROWSER, GetVersionParams {}).within(LAUNCH_DEADLINE);
        async { Ok(version.await?.product) }
    }

    /// Stops a browser that never became ready, and returns a failure that quotes its stderr.
    pub async fn failed(self, error: cdp::Error) -> Failure {
        let executable = self.info.executable.clone();
        let (status, output) = self.stop().await;
        let what = match (error, status) {
            (cdp::Error::Closed, Some(status)) => format!("exited at launch ({status})"),
            (cdp::Error::Timeout, _) => format!("did not answer within {} s", LAUNCH_DEADLINE.as_secs()),
            (error, _) => format!("did not start: {error}"),
        };
        if ["Missing X server", "Failed to connect to Wayland"].iter().any(|sign| output.contains(sign)) {
            let advice = "Check browser.display or DISPLAY, and XAUTHORITY, or turn browser.headed off.";
            return Failure::new(
                Code::NoDisplay,
                format!("The browser {executable} cannot open its display. {advice}"),
            );
        }
        let lines: Vec<&str> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let fatal = lines.iter().position(|line| line.contains("FATAL") || line.contains("sandbox"));
        let said = lines[fatal.unwrap_or(lines.len().saturating_sub(3))..].join(" ");
        let advice = if said.to_lowercase().contains("sandbox") {
            "Its sandbox cannot run here: install chromium-sandbox or allow unprivileged user namespaces, or set \
             browser.no_sandbox: true to run without that protection."
        } else {
            "Check that it runs with --headless and that a wrapper script passes on its arguments and file \
             descriptors 3 and 4, or set browser.executable_path to another browser."
        };
        let said = if said.is_empty() { said } else { format!(" It said: {}", inert(&clip(&said, 400))) };
        Failure::new(Code::LaunchFailed, format!("The browser {executable} {what}. {advice}{said}"))
    }

    /// Kills the browser and returns once its processes and profile are gone. There is no graceful shutdown, because
    /// the profile holds nothing worth saving.
    pub async fn stop(mut self) -> (Option<ExitStatus>, String) {
        self.kill();
        let ended = timeout(EXIT_DEADLINE, async { (self.child.wait().await.ok(), (&mut self.output).await) }).await;
        ended.map(|(status, output)| (status, output.unwrap_or_default())).unwrap_or_default()
    }

    fn kill(&self) {
        self.lifeline.kill_group();
        self.connection.close();
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Returns the start of stderr, which explains a failed launch. The rest may quote pages, and is discarded.
async fn first_output(mut stderr: ChildStderr) -> String {
    let mut kept = Vec::new();
    let _ = (&mut stderr).take(KEPT_OUTPUT_BYTES as u64).read_to_end(&mut kept).await;
    let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
    String::from_utf8_lossy(&kept).into_owned()
}
