//! MCP on stdin and stdout, for one host.

use std::error::Error;

use hermes_proto::{json::repair_surrogates, wire};
use rmcp::ServiceExt;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::{Options, bridge::Bridge, handler::Handler};

pub async fn serve(session: Option<String>, options: Options) -> Result<(), Box<dyn Error>> {
    let bridge = Bridge::new(session, options.deadline);
    let (requests, repaired) = tokio::io::duplex(1 << 16);
    tokio::spawn(repair_stdin(repaired));
    Handler::new(bridge.clone(), options).serve((requests, tokio::io::stdout())).await?.waiting().await?;
    bridge.close_orphaned_session().await;
    Ok(())
}

/// Copies stdin, replacing unpaired surrogates. JavaScript hosts produce them when they truncate text in the middle of
/// an emoji, and rmcp would drop such a request without answering.
async fn repair_stdin(mut repaired: DuplexStream) -> std::io::Result<()> {
    let mut stdin = BufReader::new(tokio::io::stdin());
    loop {
        let mut line = Vec::new();
        let length = (&mut stdin).take(wire::MAX_FRAME as u64).read_until(b'\n', &mut line).await?;
        if length == 0 {
            return Ok(());
        }
        repaired.write_all(repair_surrogates(&String::from_utf8_lossy(&line)).as_bytes()).await?;
    }
}
