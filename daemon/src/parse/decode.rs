//! Bytes to text, in a browser's order: the byte-order mark, the header, a `<meta>`, and then a guess.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use mime::Mime;
use scraper::{Html, Selector};
use url::Url;

/// In plain text a `<meta>` tag is only quoted, and declares nothing.
pub fn text<'a>(body: &'a [u8], content_type: &str, url: &Url, is_plain: bool) -> Cow<'a, str> {
    let is_json = content_type.split(';').next().is_some_and(|essence| essence.trim().ends_with("json"));
    let encoding = charset_of(content_type).or(is_json.then_some(UTF_8)).unwrap_or_else(|| {
        // The guess is slow on a large page, and it would only confirm UTF-8. ISO-2022-JP is ASCII with escapes.
        if str::from_utf8(body).is_ok_and(|text| !text.contains('\x1b')) {
            return UTF_8;
        }
        (!is_plain).then(|| declared(body)).flatten().unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
            // A body may have been cut in the middle of a character, so its end is not announced.
            detector.feed(body, false);
            detector
                .guess(url.domain().and_then(|name| name.rsplit('.').next()).map(str::as_bytes), Utf8Detection::Allow)
        })
    });
    encoding.decode(body).0
}

fn charset_of(content_type: &str) -> Option<&'static Encoding> {
    Encoding::for_label(content_type.parse::<Mime>().ok()?.get_param("charset")?.as_str().as_bytes())
}

/// Markup is ASCII in every encoding that a `<meta>` can declare, so any of them serves for finding it.
fn declared(body: &[u8]) -> Option<&'static Encoding> {
    let document = Html::parse_document(&WINDOWS_1252.decode_without_bom_handling(body).0);
    let metas = Selector::parse("meta[charset], meta[http-equiv=content-type i]").expect("it is valid");
    let encoding = document.select(&metas).find_map(|meta| match meta.attr("charset") {
        Some(label) => Encoding::for_label(label.as_bytes()),
        None => charset_of(meta.attr("content")?),
    });
    encoding.map(Encoding::output_encoding)
}
