//! Printing the page to a PDF.

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{Code, Failure};

use crate::{
    cdp::{
        SessionId,
        events::lenient,
        protocol::{
            io::{CloseParams, ReadParams, StreamHandle},
            page::{PrintToPdfParams, PrintToPdfTransferMode},
        },
    },
    page::{call::Page, js::script_bug},
};

const MAX_BYTES: usize = 100_000_000;
const CHUNK_BYTES: i64 = 2 << 20;

lenient! {
    Printed { stream: String }
    Chunk { data: String, base64_encoded: bool, eof: bool }
}

pub async fn print(page: &Page) -> Result<Vec<u8>, Failure> {
    let tab = page.tab()?;
    page.check_usable(tab.session())?;
    let command = PrintToPdfParams {
        print_background: Some(true),
        prefer_css_page_size: Some(true),
        // The tags could hold the value of a field that shows a secret as dots.
        generate_tagged_pdf: Some(false),
        transfer_mode: Some(PrintToPdfTransferMode::ReturnAsStream),
        ..Default::default()
    };
    let Printed { stream } = page.guard_slow(tab.session(), page.send(tab.session(), command)).await?;
    let (stream, mut pdf) = (Stream { page, session: tab.session(), handle: StreamHandle::new(stream) }, Vec::new());
    while pdf.len() <= MAX_BYTES {
        let read = ReadParams { size: Some(CHUNK_BYTES), ..ReadParams::new(stream.handle.clone()) };
        let Chunk { data, base64_encoded, eof } =
            page.guard_slow(tab.session(), page.send(tab.session(), read)).await?;
        match base64_encoded {
            true => BASE64_STANDARD.decode_vec(data, &mut pdf).map_err(|error| script_bug(&error.to_string()))?,
            false => pdf.extend(data.bytes()),
        }
        if eof {
            return Ok(pdf);
        }
    }
    Err(Failure::new(
        Code::TooLarge,
        format!("The PDF is over {} MB. Take a screenshot instead.", MAX_BYTES / 1_000_000),
    ))
}

/// The browser keeps the PDF until its stream is closed.
struct Stream<'a> {
    page: &'a Page,
    session: &'a SessionId,
    handle: StreamHandle,
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        self.page.post(self.session, CloseParams::new(self.handle.clone()));
    }
}
