//! The answers to one client's MCP requests, on either transport.

use std::{
    convert::Infallible,
    future::pending,
    sync::{Arc, Mutex},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, Failure, text::quoted, tools::Tool};
use hyper::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
        PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, SubscriptionFilter,
    },
    service::{NotificationContext, RequestContext, SubscriptionContext},
};
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep},
};

use super::{Options, bridge::Bridge, listing};
use crate::connection::Reply;

/// A host that hears progress keeps waiting past its own time limit.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

pub struct Handler {
    /// An HTTP request that belongs to no MCP session brings a bridge of its own, which is used instead.
    bridge: Arc<Bridge>,
    options: Options,
    /// The names of the tools that the host was last given.
    listed: watch::Sender<Vec<String>>,
    /// Dropping this ends the task that tells the host of changes.
    announcer: Mutex<JoinSet<()>>,
}

impl Handler {
    pub fn new(bridge: Arc<Bridge>, options: Options) -> Self {
        Self { bridge, options, listed: watch::Sender::default(), announcer: Mutex::default() }
    }

    fn present(&self, tool: &Tool, Reply { result, attachments }: Reply) -> CallToolResult {
        let text = if self.options.json { result.to_string() } else { tool.readable(&result) };
        let images = attachments
            .into_iter()
            .map(|image| ContentBlock::image(BASE64_STANDARD.encode(image.bytes), image.media_type));
        let content = [ContentBlock::text(text)].into_iter().chain(images).collect();
        // JSON mode, which Hermes uses, never sets `isError`: Hermes locks a server out after three
        // such results in a row.
        if result["success"] == false && !self.options.json {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build())
            .with_server_info(Implementation::new("hermesd", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.options.tools.instructions())
    }

    /// A host of a revision before 2026-07-28 hears of changes without subscribing.
    async fn on_initialized(&self, NotificationContext { peer, .. }: NotificationContext<RoleServer>) {
        let (listed, mut announcer) = (self.listed.subscribe(), JoinSet::new());
        announcer.spawn(async move { listing::watch_changes(listed, || peer.notify_tool_list_changed()).await });
        *self.announcer.lock().unwrap() = announcer;
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let announcing = async {
            // Over HTTP another handler gave the list, and may have given only the tools that are always offered.
            if self.listed.borrow().is_empty() {
                self.listed.send_replace(listing::always_offered());
            }
            listing::watch_changes(self.listed.subscribe(), || subscription.sink().notify_tool_list_changed()).await;
        };
        tokio::select! {
            () = announcing, if subscription.accepted().tools_list_changed == Some(true) => {}
            () = subscription.cancelled() => {}
        }
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let names = listing::current().await;
        let tools = self.options.tools.describe(&names);
        self.listed.send_replace(names);
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.options.tools.tool(&request.name).ok_or_else(|| {
            let error = format!("There is no tool {}. Use one from tools/list.", quoted(&request.name));
            ErrorData::invalid_params(error, Some(json!({"code": Code::UnknownTool})))
        })?;
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let brought = context.extensions.get::<Parts>().and_then(|request| request.extensions.get::<Arc<Bridge>>());
        let reply = tokio::select! {
            reply = brought.unwrap_or(&self.bridge).forward(tool, &arguments) => reply,
            () = context.ct.cancelled() => Err(Failure::new(Code::Cancelled, "The call was cancelled.")),
            never = report_progress(&context) => match never {},
        };
        let reply = reply.unwrap_or_else(|failure| Reply { result: failure.into_json(), attachments: Vec::new() });
        Ok(self.present(tool, reply).into())
    }
}

/// The progress is the number of seconds so far, since no call knows how much is left.
async fn report_progress(context: &RequestContext<RoleServer>) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return pending().await };
    let began = Instant::now();
    loop {
        sleep(PROGRESS_INTERVAL.max(began.elapsed() / 10).min(10 * PROGRESS_INTERVAL)).await;
        let seconds = began.elapsed().as_secs();
        let progress = ProgressNotificationParam::new(token.clone(), seconds as f64);
        let _ = context.peer.notify_progress(progress.with_message(format!("Still working after {seconds} s"))).await;
    }
}
