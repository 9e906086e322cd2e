//! Sending files' bytes to our script, which builds the files in the page. That is how a browser gets files that it
//! cannot read from disk: a remote browser this machine's, and any browser those of a person in the live view.

use std::{fs, path::PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, Failure, text::quoted};
use serde_json::json;
use tokio::task::block_in_place;

use crate::{
    cdp::Ignored,
    page::{call::FrameScript, context::Interrupt},
};

const MAX_TOTAL_BYTES: u64 = 100_000_000;
/// Hubs and proxies limit the size of a message, and a call's other commands should not wait long behind one.
const CHUNK_BYTES: usize = 1 << 20;
/// This many chunks are sent before we wait for their answers.
const CHUNKS_AT_ONCE: usize = 8;

pub struct LoadedFile {
    pub name: String,
    pub media_type: String,
    pub bytes: Vec<u8>,
}

pub fn load(paths: &[PathBuf]) -> Result<Vec<LoadedFile>, Failure> {
    if paths.iter().any(|path| path.is_dir()) {
        let error = "A remote browser cannot be given a folder, so nothing was uploaded. Pass its files, or use a local \
                     browser if the field takes only a folder.";
        return Err(Failure::new(Code::Unsupported, error));
    }
    if paths.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum::<u64>() > MAX_TOTAL_BYTES {
        let megabytes = MAX_TOTAL_BYTES / 1_000_000;
        let error =
            format!("A remote browser takes up to {megabytes} MB at a time, so nothing was uploaded. Pass less.");
        return Err(Failure::new(Code::TooLarge, error));
    }
    let load_one = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let unreadable = |error| Failure::new(Code::IoError, format!("{} cannot be read: {error}.", quoted(&name)));
        let bytes = fs::read(path).map_err(unreadable)?;
        Ok(LoadedFile { name, media_type: mime_guess::from_path(path).first_raw().unwrap_or_default().into(), bytes })
    };
    block_in_place(|| paths.iter().map(load_one).collect())
}

/// The script keeps the files until it is told to give or drop them.
pub async fn stage(script: &FrameScript<'_>, files: &[LoadedFile]) -> Result<(), Interrupt> {
    let names: Vec<_> = files.iter().map(|file| json!({"name": file.name, "type": file.media_type})).collect();
    script.call::<Ignored>("beginStaging", json!([names])).await?;
    let of_file = files.iter().enumerate();
    let chunks: Vec<_> =
        of_file.flat_map(|(index, file)| file.bytes.chunks(CHUNK_BYTES).map(move |it| (index, it))).collect();
    for batch in chunks.chunks(CHUNKS_AT_ONCE) {
        let mut sending = Vec::new();
        for (index, chunk) in batch {
            sending.push(script.call_slow::<Ignored>("stageChunk", json!([index, BASE64_STANDARD.encode(chunk)])));
        }
        futures::future::try_join_all(sending).await?;
    }
    Ok(())
}
