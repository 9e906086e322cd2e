//! The session's page, one of its elements, or a PDF that it has opened or embeds, as text.

use std::{io::Read, path::Path, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, ElementRef, Failure, text::quoted};
use serde_json::json;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::{
    read_element::{self, ElementContent},
    render,
};
use crate::{
    page::{
        call::{FrameScript, Page, title},
        model::OpenedPdf,
    },
    parse::{NO_PDF_NOTE, Parsed, Part, Reader},
    policy::web_url,
};

const MAX_PDF_BYTES: u64 = 24 << 20;
/// A slow PDF must not keep the agent from the text of the page that embeds it.
const PDF_BESIDE_PAGE_TIMEOUT: Duration = Duration::from_secs(5);

/// Returns the URL and the content.
pub async fn read(page: &Page, reader: &Reader) -> Result<(String, Parsed), Failure> {
    page.tab()?;
    let pdf = page.read(|state| state.downloads.pdf_for_document(state.document()?.id()).cloned());
    if let Some((path, url)) = pdf.and_then(|OpenedPdf { path, url }| Some((path, web_url(&url)?))) {
        return Ok((url.to_string(), parse_pdf(page, reader, &url, &downloaded(&path)?).await?));
    }
    if web_url(&page.url()).is_none() {
        return Err(Failure::new(
            Code::NoContent,
            "The tab shows no web page. Open one, or take a full browser_snapshot.",
        ));
    }
    // A range of pages can only mean those of a PDF that the page embeds.
    let of_page = Reader { part: Part { pages: Vec::new(), ..reader.part.clone() }, ..reader.clone() };
    let mut parsed = render::read(page, &of_page, true).await?.parsed;
    let script = FrameScript::of_main_frame(page).await?;
    let mut pdfs: Vec<String> = script.call("embeddedPdfs", json!([])).await?;
    let frames = page.read(|state| state.frames.children(&script.frame));
    if pdfs.is_empty() {
        let url_of = |frame| page.read(|state| state.frames.get(frame)?.pdf_url().map(String::from));
        pdfs = frames.iter().filter_map(url_of).collect();
    }
    if frames.len() > pdfs.len() || pdfs.len() > 1 {
        page.note("The page's frames are left out. To read one, pass its ref.");
    }
    if pdfs.len() != 1 && !reader.part.pages.is_empty() {
        page.note(NO_PDF_NOTE);
    }
    if let [address] = pdfs.as_slice() {
        let give_up = (Instant::now() + PDF_BESIDE_PAGE_TIMEOUT).min(page.deadline - Duration::from_secs(1));
        match timeout_at(give_up, embedded_pdf(page, reader, &script, address)).await {
            Ok(Ok(pdf)) => {
                page.note(format!("The page embeds the PDF {}, whose text follows the page's own.", quoted(address)));
                parsed.text = [parsed.text, pdf.text].join("\n\n").trim_start().into();
                parsed.notes.extend(pdf.notes);
            }
            Ok(Err(failure)) => page.note(format!("The page embeds a PDF. {failure}")),
            Err(_) => page.note("The page embeds a PDF, which is slow to come. To read it, pass its ref."),
        }
    }
    Ok((page.url(), parsed))
}

/// With `is_continued`, the last reading of a list or PDF is used again, so that its pages fit together.
pub async fn read_element(
    page: &Page,
    reader: &Reader,
    name: ElementRef,
    is_continued: bool,
) -> Result<(String, Parsed), Failure> {
    let is_whole = reader.part.pages.is_empty();
    let earlier = page.read(|state| {
        let (frame, element) = state.refs.resolve(name).ok()?;
        let is_usable = is_continued && is_whole && state.frames.holds_document(frame, element.document);
        state.shown.element_text(name).filter(|_| is_usable).map(String::from)
    });
    let plain = |text| Parsed { text, ..Parsed::default() };
    let keep = |parsed: Parsed| {
        is_whole.then(|| page.update(|state| state.shown.remember_element_text(name, &parsed.text)));
        parsed
    };
    let parsed = match earlier {
        Some(text) => plain(text),
        None => match read_element::read(page, name).await? {
            ElementContent::Text(text) => plain(text),
            ElementContent::Swept(text) => keep(plain(text)),
            ElementContent::Pdf(address, script) => keep(embedded_pdf(page, reader, &script, &address).await?),
        },
    };
    Ok((page.url(), Parsed { title: title(page, None).await, ..parsed }))
}

/// The page fetches the file, so that its login counts. If the file's site does not let it, we fetch it ourselves.
async fn embedded_pdf(
    page: &Page,
    reader: &Reader,
    script: &FrameScript<'_>,
    address: &str,
) -> Result<Parsed, Failure> {
    let unreadable = |why: &str| {
        let error =
            format!("{} could not be fetched{why}. Open it with browser_navigate, then read it.", quoted(address));
        Failure::new(Code::FetchFailed, error)
    };
    let url = Url::parse(address).map_err(|_| unreadable(""))?;
    let fetched = script.call_slow::<Option<String>>("fetchFile", json!([address, MAX_PDF_BYTES])).await?;
    if let Some(bytes) = fetched.and_then(|encoded| BASE64_STANDARD.decode(encoded).ok()) {
        return parse_pdf(page, reader, &url, &bytes).await;
    }
    let url = web_url(address).ok_or_else(|| unreadable(""))?;
    let fetch = page.settings.http.get_page(&url, false, |reply| reply.status.is_success());
    match fetch.await {
        Ok(reply) if reply.status.is_success() => parse_pdf(page, reader, &url, &reply.body).await,
        Ok(reply) => Err(unreadable(&format!(" (HTTP {})", reply.status.as_u16()))),
        Err(failure) => Err(unreadable(&format!(" ({})", failure.code))),
    }
}

async fn parse_pdf(page: &Page, reader: &Reader, url: &Url, bytes: &[u8]) -> Result<Parsed, Failure> {
    reader.document(url, "application/pdf", bytes, page.settings.web.parse_timeout).await
}

fn downloaded(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    tokio::task::block_in_place(|| std::fs::File::open(path)?.take(MAX_PDF_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            Failure::new(Code::IoError, format!("{} cannot be read: {error}. Open its URL again.", path.display()))
        })?;
    if bytes.len() as u64 > MAX_PDF_BYTES {
        return Err(Failure::new(
            Code::TooLarge,
            format!("{} is over 24 MiB. Read it with another tool.", path.display()),
        ));
    }
    Ok(bytes)
}
