//! The numbered boxes around the controls in an annotated screenshot.

use std::collections::HashMap;

use hermes_proto::tools::{Annotation, Rect};
use serde_json::json;

use super::snapshot::{self, Line};
use crate::{
    cdp::{FrameId, Ignored},
    page::{
        call::{FrameScript, Page},
        context::Interrupt,
        input::frame_geometry::{Points, between, to_tab_points},
        js::Attempt,
        model::Point,
    },
};

const MAX_ANNOTATIONS: usize = 500;

/// `scroll` is where the layout viewport starts, counted as `area` is.
pub(super) async fn annotations(page: &Page, scroll: Point, area: Rect) -> Result<Vec<Annotation>, Interrupt> {
    let lines = snapshot::lines(page, false).await?;
    let mut by_frame: HashMap<FrameId, Vec<(&Line, u64, u64)>> = HashMap::new();
    for line in &lines {
        let Some(name) = line.reference.filter(|_| line.role != "iframe") else { continue };
        let (frame, element) = page.read(|state| state.refs.resolve(name).map(|(frame, id)| (frame.clone(), id)))?;
        by_frame.entry(frame).or_default().push((line, name.0, element.number_in_frame));
    }
    let mut annotations = Vec::new();
    for (frame, controls) in by_frame {
        let ids: Vec<u64> = controls.iter().map(|(.., number_in_frame)| *number_in_frame).collect();
        let corners: Vec<Point> = FrameScript::of(page, &frame).await?.call("cornersOf", json!([ids])).await?;
        let Attempt::Done(Points { points }) = to_tab_points(page, &frame, corners).await? else { continue };
        for ((line, number, _), corners) in controls.into_iter().zip(points.chunks_exact(2)) {
            let Rect { x, y, width, height } = between(corners[0], corners[1]);
            let (x, y) = ((x + scroll.x - area.x).round(), (y + scroll.y - area.y).round());
            let r#box = Rect { x, y, width: width.round(), height: height.round() };
            let Rect { x, y, width, height } = r#box;
            if width > 0.0 && x + width > 0.0 && y + height > 0.0 && x < area.width && y < area.height {
                annotations.push(Annotation {
                    r#ref: format!("e{number}"),
                    number,
                    role: line.role.clone(),
                    name: line.name.clone(),
                    r#box,
                });
            }
        }
    }
    annotations.sort_by_key(|annotation| annotation.number);
    if annotations.len() > MAX_ANNOTATIONS {
        annotations.truncate(MAX_ANNOTATIONS);
        page.note(format!("Only the first {MAX_ANNOTATIONS} controls are labelled."));
    }
    Ok(annotations)
}

/// The labels that are drawn on the page. Dropping this removes them, however the call ends.
pub(super) struct Labels<'a> {
    page: &'a Page,
    script: FrameScript<'a>,
}

impl<'a> Labels<'a> {
    pub(super) async fn draw(
        page: &'a Page,
        frame: &FrameId,
        annotations: &[Annotation],
        area: Rect,
    ) -> Result<Self, Interrupt> {
        let mark = |annotation: &Annotation| {
            let Rect { x, y, width, height } = annotation.r#box;
            json!({"number": annotation.number, "x": x + area.x, "y": y + area.y, "width": width, "height": height})
        };
        let labels = Self { page, script: FrameScript::of(page, frame).await? };
        labels
            .script
            .call::<Ignored>("drawAnnotations", json!([annotations.iter().map(mark).collect::<Vec<_>>()]))
            .await?;
        Ok(labels)
    }
}

impl Drop for Labels<'_> {
    fn drop(&mut self) {
        self.page.post(&self.script.session, self.script.world.call_command("removeAnnotations", json!([])));
    }
}
