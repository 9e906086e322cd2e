//! A blocking wrapper around the official MCP SDK's client.

use std::process::{Command, Stdio};

use rmcp::{
    RoleClient, ServiceExt,
    model::{CallToolRequestParams, CallToolResult},
    service::RunningService,
};
use tokio::{process::Child, runtime::Runtime};

use super::{Home, Value};

pub struct Client {
    pub service: RunningService<RoleClient, ()>,
    pub server: Child,
    pub runtime: Runtime,
}

impl Client {
    pub fn connect(home: &Home, words: &[&str]) -> Self {
        let mut command = home.command("hermesctl");
        command.args(words);
        Self::spawn(command)
    }

    pub fn spawn(command: Command) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (service, server) = runtime.block_on(async {
            let mut command = tokio::process::Command::from(command);
            let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
            (().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap(), server)
        });
        Self { service, server, runtime }
    }

    pub fn call(&self, tool: &str, arguments: Value) -> CallToolResult {
        self.runtime.block_on(self.service.call_tool(request(tool, arguments))).unwrap()
    }

    pub fn hang_up(mut self) {
        self.runtime.block_on(async {
            self.service.cancel().await.unwrap();
            assert!(self.server.wait().await.unwrap().success());
        });
    }
}

pub fn request(tool: &str, arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.as_object().unwrap().clone())
}

pub fn text(result: &CallToolResult) -> String {
    result.content[0].as_text().unwrap().text.clone()
}
