//! Extracts a PDF's text page by page, so that one unreadable page does not lose the rest.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hermes_proto::{Code, Failure};
use pdf_extract::{Document, PlainTextOutput, decode_text_string, output_doc_page};

use super::Parsed;

const MAX_NAMED_PAGES: usize = 20;
/// Ligatures are expanded, because a search of the saved text would miss words that contain them.
const LIGATURES: [(char, &str); 5] = [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];

pub fn read(bytes: &[u8]) -> Result<Parsed, Failure> {
    let unreadable =
        |why: &str| Failure::new(Code::ParseFailed, format!("The PDF cannot be read: {why}. Look for another copy."));
    let mut document = Document::load_mem(bytes).map_err(|error| unreadable(&error.to_string()))?;
    // Many PDFs are encrypted with an empty password, only to forbid printing.
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| unreadable("it needs a password"))?;
    }
    let (mut pages, mut failed) = (Vec::new(), Vec::new());
    for number in document.get_pages().into_keys() {
        let mut text = String::new();
        match catch_unwind(AssertUnwindSafe(|| {
            output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number)
        })) {
            Ok(Ok(())) => pages.push(
                LIGATURES.iter().fold(text.trim().into(), |text: String, (sign, letters)| text.replace(*sign, letters)),
            ),
            _ => failed.push(number.to_string()),
        }
    }
    if pages.is_empty() {
        return Err(unreadable("none of its pages could be decoded"));
    }
    pages.retain(|page| !page.is_empty());
    if pages.is_empty() {
        return Err(Failure::new(Code::NoContent, "The PDF has no text, and may be a scan. It needs a tool with OCR."));
    }
    let count = failed.len();
    failed.truncate(MAX_NAMED_PAGES);
    let note = (count > 0)
        .then(|| format!("{count} of the PDF's pages could not be read and are missing: {}.", failed.join(", ")));
    let title = title(&document).unwrap_or_default();
    Ok(Parsed { title, text: pages.join("\n\n"), notes: note.into_iter().collect(), ..Parsed::default() })
}

fn title(document: &Document) -> Option<String> {
    let info = document.trailer.get_deref(b"Info", document).ok()?.as_dict().ok()?;
    decode_text_string(info.get_deref(b"Title", document).ok()?).ok()
}
