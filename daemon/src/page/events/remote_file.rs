//! Copying a finished download from a remote browser's disk.
//!
//! DevTools cannot read a file, but it can give one to a file field and then read that. Unlike fetching the URL again,
//! this also serves a form's answer, a link that works once, and a file that a script made.

use std::{fs::File, io::Write, path::Path, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, Failure};
use serde_json::json;
use tokio::{task::block_in_place, time::sleep};

use super::hidden_tab::HiddenTab;
use crate::{
    cdp::{
        self, Ignored,
        events::{Evaluation, lenient},
    },
    page::context::Context,
};

/// No request is made to it. The hidden tab only needs some origin.
const ORIGIN: &str = "http://download.invalid";
const CHUNK_BYTES: usize = 2 << 20;
const CHUNK_TIMEOUT: Duration = Duration::from_secs(60);
/// A context creates one hidden tab at a time, so ours may have to wait for others.
const TAB_ATTEMPTS: usize = 100;
const RETRY_PAUSE: Duration = Duration::from_millis(100);

lenient! {
    Blob { uuid: String }
    Chunk { data: String, base64_encoded: bool, eof: bool }
}

/// Writes the file at `path`, which must have exactly `bytes`, to `copy`. `progressed` is told how much has come.
pub async fn copy(
    context: &Arc<Context>,
    path: &Path,
    bytes: u64,
    copy: &mut File,
    progressed: impl Fn(u64),
) -> Result<(), Failure> {
    let tab = open_tab(context).await.ok_or_else(|| not_copied("it opened no tab for that"))?;
    let (cdp, session) = (context.cdp(), &tab.session);
    let object = async |method: &str, params| {
        let evaluation: Evaluation = cdp.send_raw(session, method, &params).await.map_err(broke_off)?;
        evaluation.result.object_id.ok_or_else(|| not_copied("the file is not there"))
    };
    let make_field = "Object.assign(document.createElement('input'), { type: 'file' })";
    let field = object("Runtime.evaluate", json!({"expression": make_field})).await?;
    let files = json!({"objectId": field, "files": [path]});
    cdp.send_raw::<Ignored>(session, "DOM.setFileInputFiles", &files).await.map_err(broke_off)?;
    let first_file = json!({"objectId": field, "functionDeclaration": "function () { return this.files[0]; }"});
    let file = json!({"objectId": object("Runtime.callFunctionOn", first_file).await?});
    let Blob { uuid } = cdp.send_raw(session, "IO.resolveBlob", &file).await.map_err(broke_off)?;
    let (read, mut copied) = (json!({"handle": format!("blob:{uuid}"), "size": CHUNK_BYTES}), 0);
    while copied < bytes {
        let Chunk { data, base64_encoded, eof } =
            cdp.send_raw(session, "IO.read", &read).within(CHUNK_TIMEOUT).await.map_err(broke_off)?;
        let data = if base64_encoded { BASE64_STANDARD.decode(data).unwrap_or_default() } else { data.into_bytes() };
        block_in_place(|| copy.write_all(&data)).map_err(|error| Failure::new(Code::IoError, format!("{error}.")))?;
        copied += data.len() as u64;
        progressed(copied);
        if eof || data.is_empty() {
            break;
        }
    }
    if copied == bytes { Ok(()) } else { Err(not_copied(&format!("{copied} of its {bytes} bytes came"))) }
}

async fn open_tab(context: &Arc<Context>) -> Option<Arc<HiddenTab>> {
    for _ in 0..TAB_ATTEMPTS {
        match HiddenTab::open(context, ORIGIN).await {
            None if !context.is_lost() => sleep(RETRY_PAUSE).await,
            tab => return tab,
        }
    }
    None
}

fn broke_off(error: cdp::Error) -> Failure {
    not_copied(&error.to_string())
}

fn not_copied(why: &str) -> Failure {
    let error =
        format!("The remote browser has it, but did not hand it over: {why}. Try again, or use a local browser.");
    Failure::new(Code::FetchFailed, error)
}
