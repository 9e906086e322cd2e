//! Full-page screenshots, with the controls labelled if asked.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{
    Code, Failure,
    tools::{Annotation, Rect},
};
use serde::Deserialize;
use serde_json::json;

use super::{
    Interrupt, Page,
    aim::{Point, Points, lift},
    snapshot::{self, Line},
    world::{Attempt, World, script_bug},
};
use crate::cdp::{
    Ignored,
    events::lenient,
    protocol::page::{CaptureScreenshotParams, GetLayoutMetricsParams, Viewport},
};

/// Vision models refuse larger images, and some hosts then fail every later request.
const MAX_WIDTH: f64 = 2560.0;
const MAX_HEIGHT: f64 = 7680.0;
const MAX_ANNOTATIONS: usize = 500;

pub struct Screenshot {
    pub png: Vec<u8>,
    pub annotations: Option<Vec<Annotation>>,
}

/// What the last screenshot showed, so that its pixels can be clicked.
#[derive(Clone, Copy)]
pub struct View {
    pub document: u64,
    pub scroll: Point,
    area: Rect,
    /// Pixels of the picture for each of the page's.
    scale: f64,
}

impl View {
    /// The point of the page that a pixel showed.
    pub fn locate(&self, Point { x, y }: Point) -> Result<Point, Failure> {
        let (width, height) = (self.area.width * self.scale, self.area.height * self.scale);
        if !(0.0..width).contains(&x) || !(0.0..height).contains(&y) {
            let error = format!(
                "That is outside the last screenshot, which is {width:.0} by {height:.0} px. Nothing was clicked."
            );
            return Err(Failure::new(Code::InvalidArguments, error));
        }
        Ok(Point { x: self.area.x + x / self.scale, y: self.area.y + y / self.scale })
    }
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
    let (tab, session) = page.tab()?;
    let document = page.state().frames.get(&tab).map(|frame| frame.document.serial);
    let Metrics { css_content_size: content, css_layout_viewport: scroll } =
        page.ask(&session, GetLayoutMetricsParams {}).await?;
    let (width, pixels) = (content.width.min(MAX_WIDTH), page.settings.limits.screenshot_pixels as f64);
    // The page is cut to fit the limit, but not to less than the viewport, which is scaled instead.
    let height = content.height.min(MAX_HEIGHT).min((pixels / width).floor().max(scroll.client_height));
    // Of a page that is too tall, the part that starts at the viewport.
    let area = Rect { x: 0.0, y: scroll.page_y.min(content.height - height), width, height };
    if height < content.height || width < content.width {
        page.note(format!(
            "The page is {:.0} by {:.0} px; the screenshot shows {width:.0} by {height:.0} px from y = {:.0}. \
             Scroll to see more.",
            content.width, content.height, area.y
        ));
    }
    let annotations = if annotate { Some(annotations(page, &scroll, area).await?) } else { None };
    let _marks = match &annotations {
        Some(annotations) => Some(Marks::draw(page, &tab, annotations, area).await?),
        None => None,
    };
    let mut scale = if width * height > pixels { 0.99 * (pixels / (width * height)).sqrt() } else { 1.0 };
    loop {
        let command = CaptureScreenshotParams {
            clip: Some(Viewport { x: area.x, y: area.y, width, height, scale }),
            capture_beyond_viewport: Some(content.height > scroll.client_height),
            ..Default::default()
        };
        let captured: Captured = page.guard_slow(&session, page.send(&session, command)).await?;
        let png = BASE64_STANDARD.decode(captured.data).map_err(|error| script_bug(&error.to_string()))?;
        if png.len() <= max_bytes || scale < 0.1 {
            if scale < 1.0 {
                page.note(format!("The screenshot is scaled to {:.0}% to limit its size.", scale * 100.0));
            }
            // The screen's density counts too, so the picture is asked how wide it is.
            let pixels = png
                .get(16..)
                .and_then(<[u8]>::first_chunk)
                .map_or(width * scale, |bytes| u32::from_be_bytes(*bytes).into());
            let scroll = Point { x: scroll.page_x, y: scroll.page_y };
            page.state().last_view = document.map(|document| View { document, scroll, area, scale: pixels / width });
            return Ok(Screenshot { png, annotations });
        }
        scale *= 0.9 * (max_bytes as f64 / png.len() as f64).sqrt();
    }
}

async fn annotations(page: &Page, scroll: &Scroll, area: Rect) -> Result<Vec<Annotation>, Interrupt> {
    let lines = snapshot::lines(page, false).await?;
    let mut by_frame: BTreeMap<String, Vec<(&Line, u64, u64)>> = BTreeMap::new();
    for line in &lines {
        let Some(name) = line.reference else { continue };
        let state = page.state();
        let (frame, element) = state.refs.resolve(name)?;
        by_frame.entry(frame.into()).or_default().push((line, name.0, element.local));
    }
    let mut annotations = Vec::new();
    for (frame, controls) in by_frame {
        let ids: Vec<u64> = controls.iter().map(|(.., local)| *local).collect();
        let corners: Vec<Point> = World::of(page, &frame).await?.call(page, "cornersOf", json!([ids])).await?;
        let Attempt::Done(Points { points }) = lift(page, &frame, corners, "liftPoints").await? else { continue };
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

/// The labels on the page, which are erased however the call ends.
struct Marks<'a> {
    page: &'a Page,
    world: std::sync::Arc<World>,
}

impl<'a> Marks<'a> {
    async fn draw(page: &'a Page, tab: &str, annotations: &[Annotation], area: Rect) -> Result<Self, Interrupt> {
        let mark = |annotation: &Annotation| {
            let Rect { x, y, width, height } = annotation.r#box;
            json!({"number": annotation.number, "x": x + area.x, "y": y + area.y, "width": width, "height": height})
        };
        let marks = Self { page, world: World::of(page, tab).await? };
        marks
            .world
            .call::<Ignored>(page, "drawMarks", json!([annotations.iter().map(mark).collect::<Vec<_>>()]))
            .await?;
        Ok(marks)
    }
}

impl Drop for Marks<'_> {
    fn drop(&mut self) {
        self.page.context.cdp.post(&self.world.session, self.world.command("eraseMarks", json!([])));
    }
}
