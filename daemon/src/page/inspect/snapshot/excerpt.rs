//! Parts of a snapshot: one element's subtree, and the lines that match with their context.

use std::collections::BTreeSet;

use hermes_proto::{Code, ElementRef, Failure};
use serde_json::json;

use super::{Line, render};
use crate::{
    page::call::{FrameScript, Page},
    policy::Redactor,
};

/// How many lines are shown before a match, and after it.
const NEIGHBOURS: usize = 2;

/// Makes the next snapshot list this element even if it is no control, as one that a locator found may not be.
pub fn include(page: &Page, root: ElementRef) -> Result<(), Failure> {
    let wanted = page.read(|state| {
        let (frame, element) = state.refs.resolve(root)?;
        let frame = state.frames.get(frame).filter(|frame| frame.document().id() == element.document);
        Ok::<_, Failure>(frame.and_then(|frame| FrameScript::if_ready(page, frame)).zip(Some(element.number_in_frame)))
    })?;
    if let Some((script, element)) = wanted.filter(|(script, _)| page.check_usable(&script.session).is_ok()) {
        script.post("includeInSnapshot", json!([element]));
    }
    Ok(())
}

pub fn subtree(lines: Vec<Line>, root: ElementRef) -> Result<Vec<Line>, Failure> {
    let mut from_root = lines.into_iter().skip_while(|line| line.reference != Some(root)).peekable();
    let depth = from_root.peek().map(|line| line.depth).ok_or_else(|| {
        Failure::new(
            Code::StaleRef,
            format!("{root} is hidden, removed or in another tab. Take a browser_snapshot without ref."),
        )
    })?;
    let inside = from_root.enumerate().take_while(|(index, line)| *index == 0 || line.depth > depth);
    Ok(inside.map(|(_, line)| Line { depth: line.depth - depth, ..line }).collect())
}

/// Returns each matching line with its neighbours and ancestors, and the number of matches. Lines are masked before
/// they are searched. Otherwise an agent could guess a secret letter by letter.
pub fn find(lines: &[Line], wanted: &str, redactor: &Redactor) -> (Vec<Line>, usize) {
    let (wanted, mut matches) = (wanted.trim().to_lowercase(), 0);
    let (mut kept, mut ancestors) = (BTreeSet::new(), Vec::<usize>::new());
    for (index, line) in lines.iter().enumerate() {
        ancestors.retain(|ancestor| lines[*ancestor].depth < line.depth);
        let forms = [&line.name, line.whole_text(), &render(std::slice::from_ref(line))];
        if forms.iter().any(|form| redactor.text(form).to_lowercase().contains(&wanted)) {
            matches += 1;
            kept.extend(
                ancestors
                    .iter()
                    .copied()
                    .chain(index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS + 1)),
            );
        }
        ancestors.push(index);
    }
    let mut shown = Vec::new();
    for index in &kept {
        // Without this marker for skipped lines, a line would seem to be a child of whichever is shown above it.
        if !shown.is_empty() && !kept.contains(&(index - 1)) {
            shown.push(Line { depth: lines[*index].depth, role: "…".into(), ..Line::default() });
        }
        shown.push(lines[*index].clone());
    }
    (shown, matches)
}
