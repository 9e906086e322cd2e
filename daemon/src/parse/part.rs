//! Which part of a document a call asks for.

use std::ops::RangeInclusive;

use hermes_proto::{Code, Failure, text::quoted};
use serde::{Deserialize, Serialize};

pub const NO_PDF_NOTE: &str = "This is no PDF, so pages was ignored.";
const MAX_RANGES: usize = 100;

/// By default, a page's main content or all of a PDF.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub is_whole_page: bool,
    /// Empty for all of a PDF's pages.
    pub pages: Vec<RangeInclusive<u32>>,
}

impl Part {
    /// `pages` is written as in a print dialog: `3`, `3-7`, `10-` or `1,4-5`.
    pub fn new(is_whole_page: bool, pages: Option<&str>) -> Result<Self, Failure> {
        let given = pages.unwrap_or_default().trim();
        let range = |text: &str| {
            let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
            let last = if last.trim().is_empty() { u32::MAX } else { last.trim().parse().ok()? };
            Some(first.trim().parse().ok()?..=last).filter(|range| *range.start() > 0 && !range.is_empty())
        };
        let pages: Option<Vec<_>> = given.split_terminator(',').take(MAX_RANGES + 1).map(range).collect();
        let pages = pages.filter(|pages| pages.len() <= MAX_RANGES).ok_or_else(|| {
            let advice = format!("Pass up to {MAX_RANGES} numbers from 1 on, or ranges, such as 3-7 or 1,4,10-.");
            Failure::new(Code::InvalidArguments, format!("pages is {}. {advice}", quoted(given)))
        })?;
        Ok(Self { is_whole_page, pages })
    }

    pub fn has_page(&self, number: u32) -> bool {
        self.pages.is_empty() || self.pages.iter().any(|range| range.contains(&number))
    }
}

#[test]
fn pages_are_written_as_in_a_print_dialog() {
    let pages = |text| Part::new(false, Some(text)).ok().map(|part| part.pages);
    assert_eq!(pages(" 1, 4 – 5,10-"), Some(vec![1..=1, 4..=5, 10..=u32::MAX]));
    assert_eq!(pages(""), Some(Vec::new()));
    for bad in ["0", "5-3", "-2", "two", "1,,2", "1-2-3", "99999999999"] {
        assert_eq!(pages(bad), None, "{bad}");
    }
}
