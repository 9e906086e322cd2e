//! Screenshots of the viewport, the page or an element, with the controls labelled if asked.

use base64::{Engine, prelude::BASE64_STANDARD};
use hermes_proto::{
    Code, ElementRef, Failure,
    text::inert,
    tools::{Annotation, Rect},
};
use serde::Deserialize;
use serde_json::json;

use super::annotations::{Labels, annotations};
use crate::{
    cdp::{
        events::lenient,
        protocol::page::{CaptureScreenshotParams, GetLayoutMetricsParams, Viewport},
    },
    page::{
        call::{FrameScript, Page},
        context::Interrupt,
        input::{
            element::Element,
            frame_geometry::{Points, between, to_tab_points},
        },
        js::{Attempt, Obstacle, script_bug},
        model::{Document, Point, ScreenshotView},
    },
};

#[derive(Clone, Copy)]
pub enum Subject {
    Viewport,
    Page,
    Element(ElementRef),
}

/// A larger area is cut, and a larger file is scaled down.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub width: f64,
    pub height: f64,
    pub bytes: usize,
}

impl Bounds {
    /// Some model refuses a larger image, and some hosts then fail every later request. The bytes are 5 MB in base64.
    pub const ANY_MODEL: Self = Self { width: 2560.0, height: 7680.0, bytes: 3_700_000 };
    pub const FILE: Self = Self { width: 16_384.0, height: 65_000.0, bytes: 20_000_000 };

    pub fn admits(self, png: &[u8]) -> bool {
        let (width, height) = size_of(png).unwrap_or_default();
        png.len() <= self.bytes && f64::from(width) <= self.width && f64::from(height) <= self.height
    }
}

/// The part of the page that is to be captured.
pub struct Framing {
    area: Rect,
    /// Where the layout viewport starts.
    scroll: Point,
    /// The point that the page's scripts count from. It is not the top left corner of a right-to-left page.
    origin: Point,
    viewport: Rect,
}

pub struct Screenshot {
    pub png: Vec<u8>,
    pub annotations: Option<Vec<Annotation>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metrics {
    css_content_size: Rect,
    css_layout_viewport: Scroll,
    /// On a phone the screen may show only a part of the layout viewport.
    css_visual_viewport: Scroll,
}

lenient! {
    Scroll { page_x: f64, page_y: f64, offset_x: f64, offset_y: f64, client_width: f64, client_height: f64 }
    Gaps { lacks_images: bool, lacks_frames: bool, scrolls_in_pane: bool }
    Captured { data: String }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Revealed {
    points: Vec<Point>,
    is_cut: bool,
    cover: Option<String>,
}

pub async fn frame(page: &Page, subject: Subject, bounds: Bounds) -> Result<Framing, Failure> {
    let in_viewport = match subject {
        Subject::Element(name) => Some(reveal(page, name).await?),
        _ => None,
    };
    let Metrics { css_content_size: content, css_layout_viewport: layout, css_visual_viewport: screen } =
        page.ask(page.tab()?.session(), GetLayoutMetricsParams {}).await?;
    // The layout viewport's position counts from the top left, as a screenshot's does. The screen's counts as scripts do.
    let scroll = Point { x: layout.page_x, y: layout.page_y };
    let (x, y) = (scroll.x + screen.offset_x, scroll.y + screen.offset_y);
    let origin = Point { x: (x - screen.page_x).trunc(), y: (y - screen.page_y).trunc() };
    let (x, y) = (origin.x + screen.page_x, origin.y + screen.page_y);
    let viewport = Rect { x, y, width: screen.client_width, height: screen.client_height };
    let whole = match (subject, in_viewport) {
        (_, Some(Rect { x, y, width, height })) => {
            let (left, top) = ((x + scroll.x).floor().max(0.0), (y + scroll.y).floor().max(0.0));
            let (right, bottom) = ((x + width + scroll.x).ceil().min(content.width), (y + height + scroll.y).ceil());
            if right <= left || bottom <= top {
                let error = "The element is outside the page. Nothing was captured. Take a screenshot with no ref.";
                return Err(Failure::new(Code::NotVisible, error));
            }
            Rect { x: left, y: top, width: right - left, height: bottom - top }
        }
        (Subject::Page, _) => Rect { x: 0.0, y: 0.0, ..content },
        _ => viewport,
    };
    let (width, pixels) = (whole.width.min(bounds.width), page.settings.limits.screenshot_pixels as f64);
    // The area is cut to fit the limit, but not to less than the viewport, which is scaled instead.
    let height = whole.height.min(bounds.height).min((pixels / width).floor().max(layout.client_height));
    // If it is too large, we take the part that starts at the viewport.
    let x = viewport.x.min(whole.x + whole.width - width).max(whole.x);
    let area = Rect { x, y: scroll.y.min(whole.y + whole.height - height).max(whole.y), width, height };
    if height < whole.height || width < whole.width {
        page.note(format!(
            "The {} is {:.0} by {:.0} px; the screenshot shows {width:.0} by {height:.0} px from y = {:.0}. \
             Scroll to see more.",
            if in_viewport.is_some() { "element" } else { "page" },
            whole.width,
            whole.height,
            area.y - whole.y
        ));
    }
    let framing = Framing { area, scroll, origin, viewport };
    // A page whose scripts do not answer can still be captured.
    if !matches!(subject, Subject::Viewport) {
        let _ = prepare(page, &framing, subject).await;
    }
    Ok(framing)
}

/// Has the page load what it would show only after scrolling, and notes what the picture may still lack.
async fn prepare(page: &Page, framing: &Framing, subject: Subject) -> Result<(), Interrupt> {
    let script = FrameScript::of(page, page.tab()?.main_frame()).await?;
    let gaps: Gaps = script.call("prepareCapture", json!([framing.area_for_scripts()])).await?;
    if gaps.lacks_images {
        page.note("Some images had not loaded yet.");
    }
    if gaps.lacks_frames {
        page.note("Another site's frame may be blank where it is outside the viewport. Scroll to it to see it.");
    }
    if gaps.scrolls_in_pane && matches!(subject, Subject::Page) {
        page.note("The content scrolls in a pane, so this shows only a part of it. Scroll to see more.");
    }
    Ok(())
}

/// Scrolls to the element, and returns where it then is in the tab's viewport.
async fn reveal(page: &Page, name: ElementRef) -> Result<Rect, Failure> {
    let element = Element::resolve(page, name).await?;
    let consequence = "Nothing was captured.";
    let Revealed { points, is_cut, cover } =
        element.attempt("reveal", json!([element.number_in_frame]), consequence).await?;
    if let Some(cover) = cover {
        page.note(format!("The element is at least partly covered by {}.", inert(&cover)));
    }
    if is_cut {
        page.note("A pane or frame around the element hides part of it.");
    }
    match to_tab_points(page, &element.script.frame, points).await? {
        Attempt::Done(Points { points }) if points.len() == 2 => Ok(between(points[0], points[1])),
        _ => {
            Err(element
                .refusal(Obstacle { code: Code::NotVisible, detail: "is in a hidden frame".into() }, consequence))
        }
    }
}

impl Framing {
    fn area_for_scripts(&self) -> Rect {
        Rect { x: self.area.x - self.origin.x, y: self.area.y - self.origin.y, ..self.area }
    }
}

/// A PNG's width and height.
pub fn size_of(png: &[u8]) -> Option<(u32, u32)> {
    let number_at = |offset| png.get(offset..)?.first_chunk().copied().map(u32::from_be_bytes);
    number_at(16).zip(number_at(20))
}

/// The picture has a pixel for each CSS pixel, unless it must be scaled down to fit the bounds.
pub async fn capture(page: &Page, framing: &Framing, annotate: bool, bounds: Bounds) -> Result<Screenshot, Failure> {
    let (tab, &Framing { area, scroll, origin, viewport }) = (page.tab()?, framing);
    let Rect { width, height, .. } = area;
    let (pixels, max_bytes) = (page.settings.limits.screenshot_pixels as f64, bounds.bytes);
    let (document, pixel_ratio) =
        page.read(|state| (state.frames.document(tab.main_frame()).map(Document::id), state.emulation.pixel_ratio()));
    let is_beyond_viewport = area.x < viewport.x.floor()
        || area.y < viewport.y.floor()
        || area.x + width > (viewport.x + viewport.width).ceil()
        || area.y + height > (viewport.y + viewport.height).ceil();
    let annotations = if annotate { Some(annotations(page, scroll, area).await?) } else { None };
    let _labels = match &annotations {
        Some(annotations) => Some(Labels::draw(page, tab.main_frame(), annotations, framing.area_for_scripts()).await?),
        None => None,
    };
    let mut scale = if width * height > pixels { 0.99 * (pixels / (width * height)).sqrt() } else { 1.0 };
    scale = scale.min(bounds.width / width).min(bounds.height / height);
    loop {
        let command = CaptureScreenshotParams {
            clip: Some(Viewport { x: area.x, y: area.y, width, height, scale: scale / pixel_ratio }),
            capture_beyond_viewport: Some(is_beyond_viewport),
            ..Default::default()
        };
        let captured: Captured = page.guard_slow(tab.session(), page.send(tab.session(), command)).await?;
        let png = BASE64_STANDARD.decode(captured.data).map_err(|error| script_bug(&error.to_string()))?;
        if png.len() <= max_bytes || scale < 0.1 {
            if scale < 1.0 {
                page.note(format!("The screenshot is scaled to {:.0}% to limit its size.", scale * 100.0));
            }
            // The screen's pixel density also scales the picture, so its real width is read from the PNG header.
            let pixels = size_of(&png).map_or(width * scale, |(pixels, _)| pixels.into());
            let scroll = Point { x: scroll.x - origin.x, y: scroll.y - origin.y };
            let view = ScreenshotView { area: framing.area_for_scripts(), scroll, scale: pixels / width };
            page.update(|state| state.shown.remember_screenshot(document, view));
            return Ok(Screenshot { png, annotations });
        }
        scale *= 0.9 * (max_bytes as f64 / png.len() as f64).sqrt();
    }
}
