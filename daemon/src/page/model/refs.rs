//! Refs: session-wide numbers for the elements that snapshots have shown.

use std::collections::{BTreeMap, HashMap};

use hermes_proto::{Code, ElementRef, Failure};

use super::DocumentId;
use crate::cdp::FrameId;

/// Past this number the oldest refs go stale. Only a page that never navigates can reach it.
const MAX_REFS: usize = 500_000;

/// An element, as its own document numbers it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ElementId {
    pub document: DocumentId,
    pub number_in_frame: u64,
}

#[derive(Default)]
pub struct Refs {
    /// This counter only grows, so no ref is ever reused.
    last: u64,
    elements: BTreeMap<ElementRef, ElementId>,
    refs: HashMap<ElementId, ElementRef>,
    /// The frame of each document that has refs.
    frames: HashMap<DocumentId, FrameId>,
}

impl Refs {
    /// The element's ref: the same one as before, if it has had one.
    pub fn assign(&mut self, frame: &FrameId, element: ElementId) -> ElementRef {
        if let Some(known) = self.refs.get(&element) {
            return *known;
        }
        if self.elements.len() >= MAX_REFS
            && let Some((_, oldest)) = self.elements.pop_first()
        {
            self.refs.remove(&oldest);
        }
        self.last += 1;
        self.frames.entry(element.document).or_insert_with(|| frame.clone());
        self.elements.insert(ElementRef(self.last), element);
        self.refs.insert(element, ElementRef(self.last));
        ElementRef(self.last)
    }

    /// The frame and the element. The caller checks that the frame still holds that document.
    pub fn resolve(&self, wanted: ElementRef) -> Result<(&FrameId, ElementId), Failure> {
        match self.elements.get(&wanted) {
            Some(element) => Ok((&self.frames[&element.document], *element)),
            None if (1..=self.last).contains(&wanted.0) => Err(stale(wanted)),
            None => Err(Failure::new(
                Code::UnknownRef,
                format!(
                    "No snapshot of this session has shown {wanted}. Take a browser_snapshot and use a ref from it."
                ),
            )),
        }
    }

    pub(super) fn last_number(&self) -> u64 {
        self.last
    }

    pub(super) fn continue_after(&mut self, number: u64) {
        self.last = number;
    }

    /// Frees the refs of the documents that are gone.
    pub(super) fn retain_documents(&mut self, is_alive: impl Fn(&FrameId, DocumentId) -> bool) {
        let before = self.frames.len();
        self.frames.retain(|document, frame| is_alive(frame, *document));
        if self.frames.len() < before {
            self.elements.retain(|_, element| self.frames.contains_key(&element.document));
            self.refs.retain(|element, _| self.frames.contains_key(&element.document));
        }
    }
}

pub fn stale(wanted: ElementRef) -> Failure {
    Failure::new(
        Code::StaleRef,
        format!(
            "{wanted} is from a page that was left or reloaded. Take a new browser_snapshot and use a ref from it."
        ),
    )
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_ref_names_one_element_until_its_document_goes(steps in prop::collection::vec(0..6u64, 0..60)) {
            let (mut refs, mut document, mut issued) = (Refs::default(), DocumentId::default(), HashMap::new());
            for number_in_frame in steps {
                if number_in_frame == 0 {
                    document.next();
                    refs.retain_documents(|_, id| id == document);
                } else {
                    let element = ElementId { document, number_in_frame };
                    prop_assert_eq!(*issued.entry(refs.assign(&FrameId::new("frame"), element)).or_insert(element), element);
                }
            }
            for (issued, element) in issued {
                let expected = if element.document == document { Ok(element) } else { Err(Code::StaleRef) };
                prop_assert_eq!(refs.resolve(issued).map(|found| found.1).map_err(|failure| failure.code), expected);
            }
        }
    }
}
