//! Listing the images of every frame.

use futures::future::join_all;
use hermes_proto::{Failure, tools::Image};
use serde_json::json;
use tokio::time::timeout;

use crate::{
    cdp::FrameId,
    page::call::{FRAME_TIMEOUT, FrameScript, Page},
};

const MAX_IMAGES: usize = 1000;

pub async fn list(page: &Page) -> Result<Vec<Image>, Failure> {
    let tab = page.tab()?;
    let frames = page.read(|state| state.frames.subtree_ids(tab.main_frame()));
    let images_in = async |frame: &FrameId| {
        FrameScript::of(page, frame).await?.call::<Vec<Image>>("listImages", json!([MAX_IMAGES + 1])).await
    };
    let mut images = images_in(tab.main_frame()).await?;
    for found in join_all(frames.iter().skip(1).map(|frame| timeout(FRAME_TIMEOUT, images_in(frame)))).await {
        match found {
            Ok(Ok(found)) => images.extend(found),
            _ => page.note("A frame did not answer, so its images are missing."),
        }
    }
    if images.len() > MAX_IMAGES {
        images.truncate(MAX_IMAGES);
        page.note(format!("Only the first {MAX_IMAGES} images are listed."));
    }
    Ok(images)
}
