//! A virtual display, for a headed browser on a machine that has none.

use std::{fs, io, path::Path, process::Stdio, time::Duration};

use hermes_proto::{Code, Failure};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{Child, Command},
    time::timeout,
};

use crate::lifeline::Lifeline;

const START_TIMEOUT: Duration = Duration::from_secs(5);
/// With no Unix socket file, a killed server leaves nothing behind. Clients reach it by its abstract socket.
const ARGUMENTS: &str = "-displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -nolisten unix -noreset";

/// An Xvfb of one browser's own. Dropping this kills it.
pub struct VirtualDisplay {
    /// The variables that lead a program to it.
    pub variables: Vec<(&'static str, String)>,
    _lifeline: Lifeline,
    _server: Child,
}

impl VirtualDisplay {
    /// `folder` must be private, since whoever reads the cookie in it can see and drive the browser.
    pub async fn start(folder: &Path) -> Result<Self, Failure> {
        let started = timeout(START_TIMEOUT, Self::try_start(folder)).await;
        started.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into())).map_err(|error| {
            let why =
                if error.kind() == io::ErrorKind::NotFound { "it is not installed".into() } else { error.to_string() };
            let advice = "Install it (Debian: apt install xvfb), set browser.display, or turn headed off";
            Failure::new(
                Code::NoDisplay,
                format!("browser.headed is on, there is no display, and Xvfb cannot start: {why}. {advice}."),
            )
        })
    }

    async fn try_start(folder: &Path) -> io::Result<Self> {
        let authority = folder.join("Xauthority");
        fs::write(&authority, authority_entry(uuid::Uuid::new_v4().as_bytes()))?;
        let mut command = Command::new(which::which("Xvfb").map_err(|_| io::ErrorKind::NotFound)?);
        command.args(ARGUMENTS.split(' ')).arg("-auth").arg(&authority).env_clear().process_group(0);
        let mut server = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (lifeline, mut number) = (Lifeline::attach(&server, None)?, String::new());
        BufReader::new(server.stdout.as_mut().expect("it is piped").take(16)).read_line(&mut number).await?;
        let number: u16 = number.trim().parse().map_err(|_| io::Error::other("it exited"))?;
        let variables = vec![("DISPLAY", format!(":{number}")), ("XAUTHORITY", authority.display().to_string())];
        Ok(Self { variables, _lifeline: lifeline, _server: server })
    }
}

/// An entry is a family, here "any", and then an address, a display, a scheme and its data, each after its length.
fn authority_entry(cookie: &[u8]) -> Vec<u8> {
    let fields: [&[u8]; 4] = [b"", b"", b"MIT-MAGIC-COOKIE-1", cookie];
    let counted = fields.map(|field| [&(field.len() as u16).to_be_bytes(), field].concat());
    [vec![0xff, 0xff], counted.concat()].concat()
}
