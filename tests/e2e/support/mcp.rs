//! A blocking wrapper around the official MCP SDK's client.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
};

use rmcp::{
    ClientHandler, RoleClient,
    model::{CallToolRequestParams, CallToolResult, ProgressNotificationParam, ProtocolVersion},
    service::{ClientLifecycleMode, ClientServiceExt, NotificationContext, RunningService},
    transport::{StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig},
};
use tokio::{process::Child, runtime::Runtime};

use super::{Home, Value, processes::Server};

pub struct Client {
    pub service: RunningService<RoleClient, Heard>,
    /// `None` over HTTP.
    pub server: Option<Child>,
    pub runtime: Runtime,
}

/// Revisions before 2026-07-28 begin with a handshake, and later ones keep no state.
#[derive(Clone, Copy)]
pub enum Revision {
    Handshake,
    Stateless,
}

/// The progress that the server has reported.
#[derive(Default)]
pub struct Heard(pub Arc<Mutex<Vec<f64>>>);

/// `hermesctl mcp --listen`.
pub struct HttpServer {
    pub url: String,
    pub token: String,
    _process: Server,
}

impl ClientHandler for Heard {
    async fn on_progress(&self, reported: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        self.0.lock().unwrap().push(reported.progress);
    }
}

impl Revision {
    pub const BOTH: [Self; 2] = [Self::Handshake, Self::Stateless];

    fn lifecycle(self) -> ClientLifecycleMode {
        match self {
            Self::Handshake => ClientLifecycleMode::Initialize,
            Self::Stateless => {
                ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
            }
        }
    }
}

impl HttpServer {
    pub fn start(home: &Home) -> Self {
        let mut command = home.command("hermesctl");
        let mut process = Server(command.args(["mcp", "--listen", "0"]).stderr(Stdio::piped()).spawn().unwrap());
        let said = BufReader::new(process.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let url = said.split(' ').find(|word| word.starts_with("http://127.0.0.1:")).expect(&said).into();
        let token = std::fs::read_to_string(home.path("hermesd/mcp-tokens")).unwrap().trim().to_owned();
        assert!(!said.contains(&token));
        Self { url, token, _process: process }
    }

    pub fn client(&self, revision: Revision) -> Client {
        Client::over_http(&self.url, &self.token, revision)
    }
}

impl Client {
    pub fn connect(home: &Home, words: &[&str]) -> Self {
        Self::connect_as(home, words, Revision::Handshake)
    }

    pub fn connect_as(home: &Home, words: &[&str], revision: Revision) -> Self {
        let mut command = home.command("hermesctl");
        command.args(words);
        Self::spawn(command, revision)
    }

    pub fn spawn(command: Command, revision: Revision) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (service, server) = runtime.block_on(async {
            let mut command = tokio::process::Command::from(command);
            let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
            let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
            (Heard::default().serve_with_lifecycle(pipes, revision.lifecycle()).await.unwrap(), server)
        });
        Self { service, server: Some(server), runtime }
    }

    pub fn over_http(url: &str, token: &str, revision: Revision) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let service = runtime.block_on(async {
            let config = StreamableHttpClientTransportConfig::with_uri(url).auth_header(token);
            let transport = StreamableHttpClientTransport::from_config(config);
            Heard::default().serve_with_lifecycle(transport, revision.lifecycle()).await.unwrap()
        });
        Self { service, server: None, runtime }
    }

    /// The error with which the server refuses a call at the protocol's level.
    pub fn refusal(&self, tool: &str) -> String {
        let call = self.service.call_tool(request(tool, serde_json::json!({})));
        format!("{:?}", self.runtime.block_on(call).unwrap_err())
    }

    pub fn call(&self, tool: &str, arguments: Value) -> CallToolResult {
        self.runtime.block_on(self.service.call_tool(request(tool, arguments))).unwrap()
    }

    pub fn hang_up(self) {
        self.runtime.block_on(async {
            self.service.cancel().await.unwrap();
            if let Some(mut server) = self.server {
                assert!(server.wait().await.unwrap().success());
            }
        });
    }
}

pub fn request(tool: &str, arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.as_object().unwrap().clone())
}

pub fn text(result: &CallToolResult) -> String {
    result.content[0].as_text().unwrap().text.clone()
}
