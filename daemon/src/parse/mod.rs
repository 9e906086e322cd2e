//! Turning fetched bytes into text. The parsers do no I/O and run in worker processes, since their input is hostile.

pub mod duckduckgo;
mod html;
mod pdf;
mod pool;
pub mod worker;

use fhp_encoding::Encoding;
use hermes_proto::{Code, Failure};
use mime::Mime;
use serde::{Deserialize, Serialize};
use url::Url;

pub use pool::Parsers;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Html,
    Text,
    Pdf,
    /// The server gives no specific content type, as is common for downloads.
    Unlabelled,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Parsed {
    pub title: String,
    pub text: String,
    /// The page has almost no text of its own, and has scripts that may add some.
    pub is_shell: bool,
    /// The page has no text, or says only that it is loading or needs scripts.
    pub is_placeholder: bool,
    /// The page still shows a loading message or an empty element for its scripts to fill.
    pub is_unfinished: bool,
    pub is_challenge: bool,
    /// The target of the `<meta>` refresh, for a page that only redirects.
    pub refresh: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Job {
    Document { url: String, content_type: String },
    DuckDuckGo,
}

impl Format {
    /// `None` for a content type that holds no text, such as an image.
    pub fn of(content_type: &str) -> Option<Self> {
        let essence = content_type.split([';', ',']).next().unwrap_or_default().trim().to_lowercase();
        let (kind, subtype) = essence.split_once('/').unwrap_or_default();
        match (kind, subtype.trim_start_matches("x-").rsplit('+').next().unwrap_or_default()) {
            _ if subtype == "html" || subtype == "xhtml+xml" => Some(Self::Html),
            (_, "pdf") => Some(Self::Pdf),
            ("", _) | (_, "octet-stream" | "download" | "force-download" | "unknown") => Some(Self::Unlabelled),
            ("text", _)
            | ("application", "json" | "ndjson" | "xml" | "javascript" | "yaml" | "toml" | "sh" | "sql") => {
                Some(Self::Text)
            }
            _ => None,
        }
    }
}

fn document(url: &Url, content_type: &str, body: &[u8]) -> Result<Parsed, Failure> {
    let format = Format::of(content_type);
    if format == Some(Format::Pdf) && !body.trim_ascii_start().starts_with(b"<") || body.starts_with(b"%PDF-") {
        return pdf::read(body);
    }
    let labelled = content_type
        .parse::<Mime>()
        .ok()
        .and_then(|mime| Encoding::for_label(mime.get_param("charset")?.as_str().as_bytes()));
    // Do not detect the encoding from plain text, where a `<meta>` tag is only quoted and declares nothing.
    let markup = if format == Some(Format::Text) { &[] } else { body };
    let (text, ..) = labelled.unwrap_or_else(|| fhp_encoding::detect(markup)).decode(body);
    let is_garbled = text.matches('\u{fffd}').count() * 20 > text.chars().count();
    let mut parsed = match format {
        Some(Format::Html) => html::read(&text, url),
        Some(Format::Text) => Parsed { text: text.into(), ..Parsed::default() },
        _ if is_garbled || text.contains('\0') => {
            let error = "The file is binary. Only HTML, text, JSON and PDF can be extracted.";
            return Err(Failure::new(Code::Unsupported, error));
        }
        _ if text.trim_start().starts_with('<') && !url.path().ends_with(".md") => html::read(&text, url),
        _ => Parsed { text: text.into(), ..Parsed::default() },
    };
    if parsed.text.matches('\u{fffd}').count() * 500 > parsed.text.chars().count() {
        parsed.notes.push(
            "Some of the text is garbled, since the page does not declare its true encoding. Try browser_navigate."
                .into(),
        );
    }
    Ok(parsed)
}
