//! Passing pictures to the encoder, each with the time at which it is sent.

use std::{sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::watch,
    time::{Instant, sleep, timeout},
};

use super::matroska;

const SIZE: (i64, i64) = (1280, 720);
const FRAME_TIME: Duration = Duration::from_millis(100);
/// A still page's picture is repeated this often, which is the most that a crash can cut off.
const STILL_FRAME_TIME: Duration = Duration::from_millis(500);

/// Writes the latest picture whenever the encoder is ready for one. Returns the number of frames, or `None` if the
/// encoder stopped reading.
pub async fn feed(mut input: impl AsyncWrite + Unpin, mut pictures: watch::Receiver<Arc<str>>) -> Option<u64> {
    let began = Instant::now();
    if pictures.changed().await.is_err() {
        return Some(0);
    }
    let (mut bytes, mut frames, mut is_last) = (matroska::header(SIZE, FRAME_TIME), 0, false);
    loop {
        let picture = pictures.borrow_and_update().clone();
        let at = if frames == 0 { Duration::ZERO } else { began.elapsed() };
        bytes.extend(matroska::frame(at, &BASE64_STANDARD.decode(&*picture).unwrap_or_default()));
        input.write_all(&std::mem::take(&mut bytes)).await.ok()?;
        frames += 1;
        if is_last {
            return Some(frames);
        }
        sleep(FRAME_TIME).await;
        is_last = matches!(timeout(STILL_FRAME_TIME - FRAME_TIME, pictures.changed()).await, Ok(Err(_)));
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, duplex};

    use super::*;

    /// Records one still picture for 1.25 s on a paused clock. The encoder starts to read after `stall`.
    async fn assert_frames_at(stall: Duration, milliseconds: &[u64]) {
        let ((input, mut encoder), (latest, pictures)) = (duplex(1), watch::channel(Arc::from("")));
        latest.send_replace(BASE64_STANDARD.encode("picture").into());
        let mut written = Vec::new();
        let read = async {
            sleep(stall).await;
            encoder.read_to_end(&mut written).await.unwrap()
        };
        let close = async move {
            sleep(Duration::from_millis(1250)).await;
            drop(latest);
        };
        tokio::join!(feed(input, pictures), read, close);
        let frames = milliseconds.iter().flat_map(|at| matroska::frame(Duration::from_millis(*at), b"picture"));
        assert_eq!(written, matroska::header(SIZE, FRAME_TIME).into_iter().chain(frames).collect::<Vec<_>>());
    }

    #[tokio::test(start_paused = true)]
    async fn a_still_page_runs_by_the_clock() {
        assert_frames_at(Duration::ZERO, &[0, 500, 1000, 1250]).await;
    }

    #[tokio::test(start_paused = true)]
    async fn a_stalled_encoder_costs_frames_and_not_length() {
        assert_frames_at(Duration::from_millis(1100), &[0, 1250]).await;
    }
}
