//! Extracts a PDF's text page by page, so that one unreadable page does not lose the rest.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hermes_proto::{Code, Failure};
use pdf_extract::{Dictionary, Document, Object, ObjectId, PlainTextOutput, decode_text_string, output_doc_page};

use super::{Parsed, Part};

/// Each page of a PDF that has several begins with a line of this, its number and `]`.
pub const PAGE_MARK: &str = "[Page ";
const MAX_NAMED_PAGES: usize = 20;
/// Ligatures are expanded, because a search of the saved text would miss words that contain them.
const LIGATURES: [(char, &str); 5] = [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];

pub fn read(bytes: &[u8], part: &Part) -> Result<Parsed, Failure> {
    let unreadable =
        |why: &str| Failure::new(Code::ParseFailed, format!("The PDF cannot be read: {why}. Look for another copy."));
    let mut document = Document::load_mem(bytes).map_err(|error| unreadable(&error.to_string()))?;
    // Many PDFs are encrypted with an empty password, only to forbid printing.
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| unreadable("it needs a password"))?;
    }
    let (title, mut pages) = (title(&document).unwrap_or_default(), document.get_pages());
    let count = pages.len();
    pages.retain(|number, _| part.has_page(*number));
    if pages.is_empty() && count > 0 {
        return Err(Failure::new(Code::InvalidArguments, format!("The PDF has {count} pages. Pass pages up to that.")));
    }
    let (mut texts, mut failed, mut blank) = (Vec::new(), Vec::new(), Vec::new());
    for (number, page) in pages {
        match page_text(&mut document, page) {
            None => failed.push(number),
            Some(text) if text.is_empty() => blank.push(number),
            Some(text) if count == 1 => texts.push(text),
            Some(text) => texts.push(format!("{PAGE_MARK}{number}]\n\n{text}")),
        }
    }
    if texts.is_empty() && blank.is_empty() {
        return Err(unreadable("none of its pages could be decoded"));
    }
    if texts.is_empty() {
        let what = if part.pages.is_empty() { "The PDF" } else { "That part of the PDF" };
        let error = format!("{what} has no text, and may be a scan. It needs a tool with OCR.");
        return Err(Failure::new(Code::NoContent, error));
    }
    let notes = [
        (!part.pages.is_empty()).then(|| format!("The PDF has {count} pages.")),
        describe(&failed, "could not be read and are missing"),
        describe(&blank, "have no text, and may be scans"),
    ];
    Ok(Parsed { title, text: texts.join("\n\n"), notes: notes.into_iter().flatten().collect(), ..Parsed::default() })
}

/// The library lists all the pages each time that it is asked for one, which takes quadratic time. So the document's
/// list is replaced with this page alone. The page still names its real parent, from which it inherits its fonts.
fn page_text(document: &mut Document, page: ObjectId) -> Option<String> {
    let list = document.add_object(Dictionary::from_iter([("Kids", Object::Array(vec![page.into()]))]));
    document.catalog_mut().ok()?.set("Pages", list);
    let mut text = String::new();
    catch_unwind(AssertUnwindSafe(|| output_doc_page(document, &mut PlainTextOutput::new(&mut text), 1))).ok()?.ok()?;
    Some(LIGATURES.iter().fold(text.trim().into(), |text: String, (sign, letters)| text.replace(*sign, letters)))
}

fn describe(pages: &[u32], what: &str) -> Option<String> {
    let named: Vec<String> = pages.iter().take(MAX_NAMED_PAGES).map(u32::to_string).collect();
    (!pages.is_empty()).then(|| format!("{} of the PDF's pages {what}: {}.", pages.len(), named.join(", ")))
}

fn title(document: &Document) -> Option<String> {
    let info = document.trailer.get_deref(b"Info", document).ok()?.as_dict().ok()?;
    decode_text_string(info.get_deref(b"Title", document).ok()?).ok()
}
