//! `browser_emulate`: changing what a session emulates. `context::overrides` sends it to each tab, frame and worker.

mod devices;

use hermes_proto::{
    Code, Failure,
    text::quoted,
    tools::{Emulate, Emulated},
};
use serde_json::json;

pub use devices::Device;

use crate::{
    cdp::{
        BROWSER, Ignored,
        events::{TargetInfo, lenient},
        protocol::{browser::GetVersionParams, target::AttachToTargetParams},
    },
    page::{
        call::{FrameScript, Page, settle},
        context::{
            Interrupt, Isolation, after_input,
            overrides::{self, VIEWPORT},
        },
        model::Emulation,
    },
};

/// A large page on a busy machine takes long to draw at a new size.
const MAX_DRAW_MS: u64 = 1000;

lenient! {
    Version { product: String }
    Targets { target_infos: Vec<TargetInfo> }
}

/// Nothing changes unless all of `wanted` is valid.
pub async fn change(page: &Page, wanted: Emulate, device: Option<Device>) -> Result<Emulated, Failure> {
    if wanted.geolocation.is_some() && page.capabilities().isolation == Isolation::UsersProfile {
        let error = "In the user's own browser, that would let their other tabs read their real position. Use the local \
                     browser, or leave geolocation out.";
        return Err(Failure::new(Code::Unsupported, error));
    }
    let script = FrameScript::of_main_frame(page).await?;
    let earlier = page.read(|state| state.emulation.clone());
    let Emulation { mut chosen, mut handheld } = if wanted.reset { Emulation::default() } else { earlier.clone() };
    if let Some(device) = device {
        let Version { product } = page.send(&BROWSER, GetVersionParams {}).await.map_err(Interrupt::from)?;
        handheld = device.handheld(product.split(['/', '.']).nth(1).unwrap_or_default());
        (chosen.device, chosen.width, chosen.height) = (Some(device.name), Some(device.size.0), Some(device.size.1));
    }
    if wanted.width.or(wanted.height).is_some() {
        chosen.width = wanted.width.or(chosen.width).or(Some(VIEWPORT.0));
        chosen.height = wanted.height.or(chosen.height).or(Some(VIEWPORT.1));
    }
    chosen.locale =
        canonical(&script, "canonicalLocale", wanted.locale, "a locale such as de-DE").await?.or(chosen.locale);
    let zone = canonical(&script, "canonicalTimeZone", wanted.timezone, "a time zone such as Europe/Berlin").await?;
    chosen.timezone = zone.or(chosen.timezone);
    chosen.color_scheme = wanted.color_scheme.or(chosen.color_scheme);
    chosen.geolocation = wanted.geolocation.or(chosen.geolocation);
    chosen.offline = wanted.offline.unwrap_or(chosen.offline);

    let needs_reload = handheld != earlier.handheld || chosen.locale != earlier.chosen.locale;
    overrides::set(&page.context, Emulation { chosen: chosen.clone(), handheld });
    if chosen.offline && !earlier.chosen.offline {
        attach_service_workers(page).await?;
    }
    // A page hears of a new size or colour scheme when it next draws.
    after_input(script.call::<Ignored>("nextFrame", json!([MAX_DRAW_MS])).await)?;
    after_input(settle(page).await)?;
    if needs_reload && page.url() != "about:blank" {
        page.note("The site sees the new device or language from the next load on, so you may want browser_reload.");
    }
    Ok(chosen)
}

/// The browser's own spelling of a name, which it must know.
async fn canonical(
    script: &FrameScript<'_>,
    function: &str,
    given: Option<String>,
    kind: &str,
) -> Result<Option<String>, Failure> {
    let Some(given) = given else { return Ok(None) };
    let unknown =
        || Failure::new(Code::InvalidArguments, format!("{} is not {kind}. Nothing was changed.", quoted(&given)));
    script.call::<Option<String>>(function, json!([given])).await?.ok_or_else(unknown).map(Some)
}

/// In our own browser we have let the running service workers go. Attaching again takes them offline.
async fn attach_service_workers(page: &Page) -> Result<(), Interrupt> {
    if !page.capabilities().intercepts_browser_wide {
        page.note("In this browser, a page's web workers may still reach the network.");
        return Ok(());
    }
    let wanted = json!({"filter": [{"type": "service_worker"}]});
    let Targets { target_infos } = page.context.cdp().send_raw(&BROWSER, "Target.getTargets", &wanted).await?;
    for worker in target_infos.into_iter().filter(|worker| Some(&worker.browser_context_id) == page.context.id()) {
        let attach = AttachToTargetParams { flatten: Some(true), ..AttachToTargetParams::new(worker.target_id) };
        // A worker that has just ended needs nothing.
        let _ = page.send::<Ignored>(&BROWSER, attach).await;
    }
    Ok(())
}
