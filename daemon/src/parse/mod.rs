//! Turning fetched bytes into text. The parsers do no I/O and run in worker processes, since their input is hostile.

mod decode;
pub mod duckduckgo;
mod html;
mod markdown;
mod part;
mod pdf;
mod pool;
pub mod worker;

use hermes_proto::{Code, Failure};
use serde::{Deserialize, Serialize};
use url::Url;

pub use html::training_examples;
pub use part::{NO_PDF_NOTE, Part};
pub use pdf::PAGE_MARK;
pub use pool::{Parsers, Reader};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Html,
    Markdown,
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
    Document { url: String, content_type: String, part: Part },
    DuckDuckGo,
}

impl Format {
    /// `None` for a content type that holds no text, such as an image.
    pub fn of(content_type: &str) -> Option<Self> {
        let essence = content_type.split([';', ',']).next().unwrap_or_default().trim().to_lowercase();
        let (kind, subtype) = essence.split_once('/').unwrap_or_default();
        match (kind, subtype.trim_start_matches("x-").rsplit('+').next().unwrap_or_default()) {
            _ if subtype == "html" || subtype == "xhtml+xml" => Some(Self::Html),
            ("text", "markdown") => Some(Self::Markdown),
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

fn document(url: &Url, content_type: &str, body: &[u8], part: &Part) -> Result<Parsed, Failure> {
    let format = Format::of(content_type);
    if format == Some(Format::Pdf) && !body.trim_ascii_start().starts_with(b"<") || body.starts_with(b"%PDF-") {
        return pdf::read(body, part);
    }
    let text = decode::text(body, content_type, url, matches!(format, Some(Format::Text | Format::Markdown)));
    let is_garbled = || {
        let is_no_text =
            |character: char| character == '\u{fffd}' || character.is_control() && !character.is_whitespace();
        text.matches(is_no_text).count() * 20 > text.chars().count()
    };
    let mut parsed = match format {
        Some(Format::Html) => html::read(&text, url, part.is_whole_page),
        Some(Format::Text) => Parsed { text: text.into(), ..Parsed::default() },
        Some(Format::Markdown) => markdown::read(&text, url),
        _ if is_garbled() || text.contains('\0') => {
            let error = "The file is binary. Only HTML, text, JSON and PDF can be extracted.";
            return Err(Failure::new(Code::Unsupported, error));
        }
        _ if text.trim_start().starts_with('<') && !url.path().ends_with(".md") => {
            html::read(&text, url, part.is_whole_page)
        }
        _ => Parsed { text: text.into(), ..Parsed::default() },
    };
    if parsed.text.matches('\u{fffd}').count() * 500 > parsed.text.chars().count() {
        parsed.notes.push(
            "Some of the text is garbled, since the page does not declare its true encoding. Try browser_navigate."
                .into(),
        );
    }
    if !part.pages.is_empty() {
        parsed.notes.push(NO_PDF_NOTE.into());
    }
    Ok(parsed)
}
