//! The protocol on the Unix socket.
//!
//! Each side opens with a [`greeting`], without waiting for the other's. Frames follow: a
//! big-endian `u32` length, then that many bytes of bincode (standard configuration). bincode
//! cannot skip or add fields, so the envelopes here are frozen, and whatever may grow travels as
//! JSON inside them. Responses may come in any order.

use bincode::{Decode, Encode};

pub const VERSION: u32 = 1;
pub const GREETING_LEN: usize = 12;
pub const HEADER_LEN: usize = 4;
/// The largest frame body, in bytes.
pub const MAX_FRAME: usize = 32 << 20;

const MAGIC: &[u8; 8] = b"hermesd\0";

#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Request {
    /// Chosen by the client and echoed in the response.
    pub id: u64,
    pub session: String,
    /// An [`Operation::NAME`](crate::Operation::NAME).
    pub tool: String,
    /// How long the client will wait, time in the session's queue included.
    pub deadline_ms: u64,
    /// The arguments, as a JSON object.
    pub payload: String,
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Response {
    pub id: u64,
    /// The result, as a JSON object.
    pub payload: String,
    pub attachments: Vec<Attachment>,
}

/// Bytes that would be wasteful as JSON, such as a screenshot.
#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub struct Attachment {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    #[error("the other end of the socket does not speak hermesd's protocol")]
    Stranger,
    #[error("the other end speaks protocol version {0} and this one speaks {VERSION}; upgrade the older program")]
    Version(u32),
    #[error("a message of {0} bytes is over the limit of {MAX_FRAME}")]
    TooLarge(usize),
    #[error("a message is malformed: {0}")]
    Malformed(String),
}

pub fn greeting() -> [u8; GREETING_LEN] {
    let mut bytes = [0; GREETING_LEN];
    bytes[..8].copy_from_slice(MAGIC);
    bytes[8..].copy_from_slice(&VERSION.to_be_bytes());
    bytes
}

pub fn check_greeting(bytes: [u8; GREETING_LEN]) -> Result<(), WireError> {
    let [magic @ .., a, b, c, d] = bytes;
    match u32::from_be_bytes([a, b, c, d]) {
        _ if &magic != MAGIC => Err(WireError::Stranger),
        VERSION => Ok(()),
        other => Err(WireError::Version(other)),
    }
}

/// A whole frame, header included.
pub fn encode(message: &impl Encode) -> Result<Vec<u8>, WireError> {
    let mut frame = vec![0; HEADER_LEN];
    let len = bincode::encode_into_std_write(message, &mut frame, config())
        .map_err(|error| WireError::Malformed(error.to_string()))?;
    if len > MAX_FRAME {
        return Err(WireError::TooLarge(len));
    }
    frame[..HEADER_LEN].copy_from_slice(&(len as u32).to_be_bytes());
    Ok(frame)
}

/// The length of the body that follows a header.
pub fn body_len(header: [u8; HEADER_LEN]) -> Result<usize, WireError> {
    match u32::from_be_bytes(header) as usize {
        len if len > MAX_FRAME => Err(WireError::TooLarge(len)),
        len => Ok(len),
    }
}

pub fn decode<T: Decode<()>>(body: &[u8]) -> Result<T, WireError> {
    match bincode::decode_from_slice(body, config()) {
        Ok((message, used)) if used == body.len() => Ok(message),
        Ok(_) => Err(WireError::Malformed("bytes are left over".into())),
        Err(error) => Err(WireError::Malformed(error.to_string())),
    }
}

/// Reads the id at the start of a frame's body, even if the body is truncated.
pub fn id_of(body: &[u8]) -> Result<u64, WireError> {
    bincode::decode_from_slice(body, config())
        .map(|(id, _)| id)
        .map_err(|error| WireError::Malformed(error.to_string()))
}

fn config() -> impl bincode::config::Config {
    // The limit needs some slack because it counts decoded sizes, and integers are larger decoded than encoded.
    bincode::config::standard().with_limit::<{ MAX_FRAME + 1024 }>()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn version_1_is_frozen() {
        let attachments = vec![Attachment { media_type: "m".into(), bytes: vec![9] }];
        let request = Request {
            id: 7,
            session: "s".into(),
            tool: "t".into(),
            deadline_ms: 1000,
            payload: "{}".into(),
            attachments: attachments.clone(),
        };
        let response = Response { id: 7, payload: "{}".into(), attachments };
        assert_eq!(&greeting(), b"hermesd\0\0\0\0\x01");
        assert_eq!(encode(&request).unwrap(), b"\0\0\0\x10\x07\x01s\x01t\xfb\xe8\x03\x02{}\x01\x01m\x01\x09");
        assert_eq!(encode(&response).unwrap(), b"\0\0\0\x09\x07\x02{}\x01\x01m\x01\x09");
    }

    #[test]
    fn strangers_other_versions_and_huge_frames_are_refused() {
        assert_eq!(check_greeting(*b"GET / HTTP/1"), Err(WireError::Stranger));
        assert_eq!(check_greeting(*b"hermesd\0\0\0\0\x02"), Err(WireError::Version(2)));
        assert_eq!(body_len([255; 4]), Err(WireError::TooLarge(u32::MAX as usize)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn requests_round_trip_and_cut_ones_fail(id: u64, session: String, payload: String, cut in 1..5usize) {
            let request = Request { id, session, payload, ..Default::default() };
            let frame = encode(&request).unwrap();
            let (header, body) = frame.split_first_chunk().unwrap();
            prop_assert_eq!(body_len(*header), Ok(body.len()));
            prop_assert_eq!(id_of(&body[..body.len() - cut]), Ok(id));
            prop_assert_eq!(decode(body), Ok(request));
            prop_assert!(decode::<Request>(&body[..body.len() - cut]).is_err());
        }

        #[test]
        fn garbage_never_decodes_to_more_than_it_held(body: Vec<u8>) {
            if let Ok(request) = decode::<Request>(&body) {
                prop_assert!(encode(&request).unwrap().len() <= HEADER_LEN + body.len());
            }
        }
    }
}
