//! The frame trees of all of a context's tabs.

use std::collections::HashMap;

use hermes_proto::tools::FrameTree;

use super::{Commit, Document, DocumentId, Frame};
use crate::cdp::{ExecutionContextId, FrameId, SessionId};

const MAX_LISTED_FRAMES: usize = 30;

#[derive(Default)]
pub struct Frames {
    by_id: HashMap<FrameId, Frame>,
    last_document: DocumentId,
    /// The agent has added a script that runs in every future document.
    has_new_document_script: bool,
}

impl Frames {
    pub fn get(&self, id: &FrameId) -> Option<&Frame> {
        self.by_id.get(id)
    }

    pub fn get_mut(&mut self, id: &FrameId) -> Option<&mut Frame> {
        self.by_id.get_mut(id)
    }

    pub fn document(&self, frame: &FrameId) -> Option<&Document> {
        self.get(frame).map(Frame::document)
    }

    pub fn document_mut(&mut self, frame: &FrameId) -> Option<&mut Document> {
        self.get_mut(frame).map(Frame::document_mut)
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.by_id.values().map(Frame::document)
    }

    pub fn holds_document(&self, frame: &FrameId, id: DocumentId) -> bool {
        self.document(frame).is_some_and(|document| document.id == id)
    }

    /// The frame whose navigation made this request.
    pub fn navigating_by(&mut self, request: &str) -> Option<&mut Frame> {
        self.by_id.values_mut().find(|frame| frame.has_request(request))
    }

    /// The document whose own scripts run in this execution context.
    pub fn document_running(&mut self, session: &SessionId, context: ExecutionContextId) -> Option<&mut Document> {
        let in_session = self.by_id.values_mut().filter(|frame| frame.session() == session);
        in_session.map(Frame::document_mut).find(|document| document.main_context() == Some(context))
    }

    /// A frame and all below it, each after its parent.
    pub fn subtree(&self, id: &FrameId) -> Vec<&Frame> {
        let mut children: HashMap<Option<&FrameId>, Vec<&Frame>> = HashMap::new();
        for frame in self.by_id.values() {
            children.entry(frame.parent()).or_default().push(frame);
        }
        let mut found: Vec<&Frame> = self.get(id).into_iter().collect();
        let mut next = 0;
        while let Some(frame) = found.get(next) {
            let mut below = children.remove(&Some(frame.id())).unwrap_or_default();
            below.sort_by_key(|frame| frame.first_document());
            found.extend(below);
            next += 1;
        }
        found
    }

    pub fn subtree_ids(&self, id: &FrameId) -> Vec<FrameId> {
        self.subtree(id).iter().map(|frame| frame.id().clone()).collect()
    }

    pub fn children(&self, id: &FrameId) -> Vec<FrameId> {
        self.by_id.values().filter(|frame| frame.parent() == Some(id)).map(|frame| frame.id().clone()).collect()
    }

    /// A frame and then its ancestors, the tab's main frame last.
    pub fn ancestry(&self, id: &FrameId) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.get(id), |frame| self.get(frame.parent()?))
    }

    /// `None` for a page with no child frames.
    pub fn describe(&self, main_frame: &FrameId) -> Option<FrameTree> {
        let frames = self.subtree(main_frame);
        let [top, children @ ..] = frames.as_slice() else { return None };
        let info = |frame: &&Frame| frame.info(frame.parent().and_then(|parent| self.get(parent)));
        (!children.is_empty()).then(|| FrameTree {
            top: info(top),
            children: children.iter().take(MAX_LISTED_FRAMES).map(info).collect(),
            truncated: children.len() > MAX_LISTED_FRAMES,
        })
    }

    /// Adds a frame with its initial empty document, unless the frame is already known.
    pub fn ensure(&mut self, id: &FrameId, parent: Option<FrameId>, session: &SessionId) -> &mut Frame {
        let document = self.last_document.next();
        self.by_id.entry(id.clone()).or_insert_with(|| Frame::new(id.clone(), parent, session.clone(), document))
    }

    pub fn remove_subtree(&mut self, id: &FrameId) {
        self.remove_children(id);
        self.by_id.remove(id);
    }

    fn remove_children(&mut self, id: &FrameId) {
        self.subtree_ids(id).iter().skip(1).for_each(|id| drop(self.by_id.remove(id)));
    }

    pub(super) fn commit(&mut self, id: &FrameId, parent: Option<FrameId>, session: &SessionId, commit: Commit) {
        let document = self.last_document.next();
        self.remove_children(id);
        self.ensure(id, parent, session).commit(document, session.clone(), commit);
    }

    pub(super) fn replace_main_context(&mut self, id: &FrameId, session: &SessionId, context: ExecutionContextId) {
        let Some(frame) = self.by_id.get_mut(id) else { return };
        let is_own_session = frame.session() == session;
        if frame.document_mut().replace_main_context(context, is_own_session) {
            frame.document_mut().id = self.last_document.next();
        }
    }

    /// For a frame whose own session has ended: it is either being removed or returning to its parent's process.
    pub(super) fn return_to_parent_session(&mut self, id: &FrameId) -> Option<()> {
        let parent_session = self.ancestry(id).nth(1)?.session().clone();
        self.remove_children(id);
        let frame = self.by_id.get_mut(id)?;
        frame.move_to_session(parent_session);
        *frame.document_mut() = Document::blank(self.last_document.next());
        Some(())
    }

    /// Returns whether a document was waiting for this script or style sheet.
    pub fn finish_request(&mut self, id: &str) -> bool {
        self.by_id.values_mut().any(|frame| frame.document_mut().finish_request(id))
    }

    /// Stops waiting for the work under way in a tab. Returns the frames whose work trackers must forget theirs too.
    pub fn forget_work(&mut self, main_frame: &FrameId) -> Vec<FrameId> {
        let mut frames = self.subtree_ids(main_frame);
        frames.retain(|id| self.document_mut(id).is_some_and(Document::forget_work));
        frames
    }

    /// Records that the agent's script may have touched every open document and, if `is_for_new_documents`, every
    /// future one.
    pub fn mark_scripted(&mut self, is_for_new_documents: bool) {
        self.by_id.values_mut().for_each(|frame| frame.document_mut().mark_scripted());
        self.has_new_document_script |= is_for_new_documents;
    }

    pub fn has_new_document_script(&self) -> bool {
        self.has_new_document_script
    }
}
