//! Full-page screenshots, with the controls labelled if asked.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{
    Failure,
    tools::{Annotation, Rect},
};
use serde::Deserialize;
use serde_json::json;

use super::snapshot::{self, Line};
use crate::{
    cdp::{
        FrameId, Ignored,
        events::lenient,
        protocol::page::{CaptureScreenshotParams, GetLayoutMetricsParams, Viewport},
    },
    page::{
        call::{FrameScript, Page},
        context::Interrupt,
        input::frame_geometry::{Points, to_tab_points},
        js::{Attempt, script_bug},
        model::{Document, Point, ScreenshotView},
    },
};

/// Vision models refuse larger images, and some hosts then fail every later request.
const MAX_WIDTH: f64 = 2560.0;
const MAX_HEIGHT: f64 = 7680.0;
const MAX_ANNOTATIONS: usize = 500;

pub struct Screenshot {
    pub png: Vec<u8>,
    pub annotations: Option<Vec<Annotation>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metrics {
    css_content_size: Rect,
    css_layout_viewport: Scroll,
}

lenient! {
    Scroll { page_x: f64, page_y: f64, client_height: f64 }
    Captured { data: String }
}

/// Scales the picture down if that is what it takes to fit `max_bytes`.
pub async fn capture(page: &Page, annotate: bool, max_bytes: usize) -> Result<Screenshot, Failure> {
    let tab = page.tab()?;
    let document = page.read(|state| state.frames.document(tab.main_frame()).map(Document::id));
    let Metrics { css_content_size: content, css_layout_viewport: scroll } =
        page.ask(tab.session(), GetLayoutMetricsParams {}).await?;
    let (width, pixels) = (content.width.min(MAX_WIDTH), page.settings.limits.screenshot_pixels as f64);
    // The page is cut to fit the limit, but not to less than the viewport, which is scaled instead.
    let height = content.height.min(MAX_HEIGHT).min((pixels / width).floor().max(scroll.client_height));
    // If the page is too tall, we take the part that starts at the viewport.
    let area = Rect { x: 0.0, y: scroll.page_y.min(content.height - height), width, height };
    if height < content.height || width < content.width {
        page.note(format!(
            "The page is {:.0} by {:.0} px; the screenshot shows {width:.0} by {height:.0} px from y = {:.0}. \
             Scroll to see more.",
            content.width, content.height, area.y
        ));
    }
    let annotations = if annotate { Some(annotations(page, &scroll, area).await?) } else { None };
    let _labels = match &annotations {
        Some(annotations) => Some(Labels::draw(page, tab.main_frame(), annotations, area).await?),
        None => None,
    };
    let mut scale = if width * height > pixels { 0.99 * (pixels / (width * height)).sqrt() } else { 1.0 };
    loop {
        let command = CaptureScreenshotParams {
            clip: Some(Viewport { x: area.x, y: area.y, width, height, scale }),
            capture_beyond_viewport: Some(content.height > scroll.client_height),
            ..Default::default()
        };
        let captured: Captured = page.guard_slow(tab.session(), page.send(tab.session(), command)).await?;
        let png = BASE64_STANDARD.decode(captured.data).map_err(|error| script_bug(&error.to_string()))?;
        if png.len() <= max_bytes || scale < 0.1 {
            if scale < 1.0 {
                page.note(format!("The screenshot is scaled to {:.0}% to limit its size.", scale * 100.0));
            }
            // The screen's pixel density also scales the picture, so its real width is read from the PNG header.
            let pixels = png
                .get(16..)
                .and_then(<[u8]>::first_chunk)
                .map_or(width * scale, |bytes| u32::from_be_bytes(*bytes).into());
            let scroll = Point { x: scroll.page_x, y: scroll.page_y };
            let view = ScreenshotView { area, scroll, scale: pixels / width };
            page.update(|state| state.shown.remember_screenshot(document, view));
            return Ok(Screenshot { png, annotations });
        }
        scale *= 0.9 * (max_bytes as f64 / png.len() as f64).sqrt();
    }
}

async fn annotations(page: &Page, scroll: &Scroll, area: Rect) -> Result<Vec<Annotation>, Interrupt> {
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
            let (a, b) = (corners[0], corners[1]);
            let r#box = Rect {
                x: (a.x.min(b.x) + scroll.page_x - area.x).round(),
                y: (a.y.min(b.y) + scroll.page_y - area.y).round(),
                width: (a.x - b.x).abs().round(),
                height: (a.y - b.y).abs().round(),
            };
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
struct Labels<'a> {
    page: &'a Page,
    script: FrameScript<'a>,
}

impl<'a> Labels<'a> {
    async fn draw(page: &'a Page, frame: &FrameId, annotations: &[Annotation], area: Rect) -> Result<Self, Interrupt> {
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
