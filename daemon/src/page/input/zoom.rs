//! Reaching all of a page that is wider than an emulated phone's screen.

use serde_json::json;

use crate::{
    cdp::{
        Ignored,
        events::lenient,
        protocol::{emulation::SetPageScaleFactorParams, page::GetLayoutMetricsParams},
    },
    page::{
        call::{FrameScript, Page},
        context::Interrupt,
        model::Tab,
    },
};

/// The browser raises this to the page's smallest scale.
const FAR_OUT: f64 = 0.01;

lenient! {
    Metrics { css_layout_viewport: Viewport, css_visual_viewport: Viewport }
    Viewport { client_width: f64 }
}

/// A phone's screen pans over such a page, and input is then measured from the screen and not from the page's viewport.
/// Zooming out, as a person might, makes the two the same.
pub async fn fit_page_to_screen(page: &Page, tab: &Tab) -> Result<(), Interrupt> {
    if page.read(|state| state.emulation.handheld.is_none()) {
        return Ok(());
    }
    let Metrics { css_layout_viewport: whole, css_visual_viewport: shown } =
        page.ask(tab.session(), GetLayoutMetricsParams {}).await?;
    if shown.client_width + 1.0 < whole.client_width {
        page.ask::<Ignored>(tab.session(), SetPageScaleFactorParams::new(FAR_OUT)).await?;
        // The browser learns the new scale from the frame after the next.
        let script = FrameScript::of(page, tab.main_frame()).await?;
        for _ in 0..2 {
            script.call::<Ignored>("nextFrame", json!([])).await?;
        }
        page.note("The page is wider than the device's screen, so it has been zoomed out.");
    }
    Ok(())
}
