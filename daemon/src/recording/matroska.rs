//! Just enough Matroska to hand ffmpeg pictures with their times, which a bare pipe of JPEGs cannot do.

use std::time::Duration;

const UNKNOWN_SIZE: [u8; 8] = [0x01, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];

/// Opens a stream of one MJPEG track, timed in milliseconds.
pub fn header((width, height): (i64, i64), frame_time: Duration) -> Vec<u8> {
    let video = [number(&[0xb0], width as u64), number(&[0xba], height as u64)].concat();
    let track = [
        number(&[0xd7], 1),
        number(&[0x73, 0xc5], 1),
        number(&[0x83], 1),
        element(&[0x86], b"V_MJPEG"),
        number(&[0x23, 0xe3, 0x83], frame_time.as_nanos() as u64),
        element(&[0xe0], &video),
    ];
    [
        element(&[0x1a, 0x45, 0xdf, 0xa3], &element(&[0x42, 0x82], b"matroska")),
        [&[0x18, 0x53, 0x80, 0x67], &UNKNOWN_SIZE[..]].concat(),
        element(&[0x15, 0x49, 0xa9, 0x66], &number(&[0x2a, 0xd7, 0xb1], 1_000_000)),
        element(&[0x16, 0x54, 0xae, 0x6b], &element(&[0xae], &track.concat())),
    ]
    .concat()
}

/// A cluster that holds one key frame of track 1.
pub fn frame(at: Duration, jpeg: &[u8]) -> Vec<u8> {
    let block = element(&[0xa3], &[&[0x81, 0, 0, 0x80], jpeg].concat());
    element(&[0x1f, 0x43, 0xb6, 0x75], &[number(&[0xe7], at.as_millis() as u64), block].concat())
}

fn element(id: &[u8], body: &[u8]) -> Vec<u8> {
    [id, &(1 << 56 | body.len() as u64).to_be_bytes(), body].concat()
}

fn number(id: &[u8], value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}
