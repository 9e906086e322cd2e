//! The session's page, or the PDF that it has just opened, as text.

use std::io::Read;

use hermes_proto::{Code, Failure};

use super::render;
use crate::{
    page::{call::Page, model::OpenedPdf},
    parse::{Parsed, Parsers},
    policy::web_url,
};

const MAX_PDF_BYTES: u64 = 24 << 20;

/// Returns the URL and the content.
pub async fn read(page: &Page, parsers: &Parsers) -> Result<(String, Parsed), Failure> {
    page.tab()?;
    let pdf = page.read(|state| state.downloads.pdf_for_document(state.document()?.id()).cloned());
    let Some((path, url)) = pdf.and_then(|OpenedPdf { path, url }| Some((path, web_url(&url)?))) else {
        if web_url(&page.url()).is_none() {
            return Err(Failure::new(
                Code::NoContent,
                "The tab shows no web page. Open one, or take a full browser_snapshot.",
            ));
        }
        if page.frame_tree().is_some() {
            page.note("The page's frames are left out; a full browser_snapshot has them.");
        }
        return Ok((page.url(), render::read(page, parsers).await?.parsed));
    };
    let mut bytes = Vec::new();
    tokio::task::block_in_place(|| std::fs::File::open(&path)?.take(MAX_PDF_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            Failure::new(Code::IoError, format!("{} cannot be read: {error}. Open its URL again.", path.display()))
        })?;
    if bytes.len() as u64 > MAX_PDF_BYTES {
        return Err(Failure::new(
            Code::TooLarge,
            format!("{} is over 24 MiB. Read it with another tool.", path.display()),
        ));
    }
    Ok((url.to_string(), parsers.document(&url, "application/pdf", &bytes, page.settings.web.parse_timeout).await?))
}
