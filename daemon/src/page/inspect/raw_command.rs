//! Sending the agent's own DevTools command, confined to its context.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    text::{inert, quoted},
    tools::{Cdp, CdpReply},
};
use serde_json::Value;

use crate::{
    cdp::{
        self, BROWSER, FrameId, Ignored, SessionId, TargetId,
        protocol::{dom, page::NavigateParams},
    },
    page::{
        call::Page,
        context::{Interrupt, Isolation, tabs},
        model::TabId,
        navigation::policy,
    },
    policy::{
        PageUrl,
        raw_cdp::{self, Scope},
    },
};

const DOCS: &str = "https://chromedevtools.github.io/devtools-protocol/";
/// These are handled by the browser process, so they work while a dialog blocks the page.
const WORKS_WHEN_BLOCKED: &[&str] = &["Page.handleJavaScriptDialog", "Network.getAllCookies", "Network.getCookies"];
const SCRIPT_FIELDS: &[&str] = &["expression", "functionDeclaration", "source"];

pub async fn send(page: &Page, call: Cdp, scope: Scope, limit: Duration) -> Result<CdpReply, Failure> {
    let Cdp { method, mut params, target_id, frame_id, .. } = call;
    if page.capabilities().isolation == Isolation::UsersProfile {
        raw_cdp::refuse_profile_wide(&method)?;
    }
    if method.starts_with("Input.") && target_id.is_none() && frame_id.is_none() {
        page.read(|state| state.check_page_was_seen())?;
    }
    let addressed = session_for(page, target_id.as_deref(), frame_id.as_deref())?;
    match scope {
        Scope::Context => {
            let own = page.context.id().map(AsRef::<str>::as_ref);
            if params.get("browserContextId").is_some_and(|id| id.as_str() != own) {
                return Err(Failure::new(
                    Code::UnknownTarget,
                    "This session has no such browserContextId. Leave it out.",
                ));
            }
            params.extend(own.map(|id| ("browserContextId".into(), id.into())));
        }
        Scope::Target => {
            let id = params.get("targetId").and_then(Value::as_str).or(target_id.as_deref()).map(String::from);
            let id = id.map_or_else(|| page.tab().map(|tab| tab.id().target().into()), Ok)?;
            session_for(page, Some(&id), None)?;
            params.insert("targetId".into(), id.into());
        }
        _ => {}
    }
    if let Some(Value::String(url)) =
        params.get_mut("url").filter(|_| matches!(method.as_str(), "Page.navigate" | "Target.createTarget"))
    {
        let parsed = PageUrl::parse(if url.is_empty() { "about:blank" } else { url }, page.settings.allow_file_urls)?;
        policy::check_url(&page.settings, page.capabilities(), &parsed).await?;
        *url = parsed.as_str().into();
    }

    let scripts = SCRIPT_FIELDS.iter().filter_map(|field| params.get(*field)?.as_str());
    scripts.into_iter().try_for_each(|script| policy::check_script(&page.settings, page.capabilities(), script))?;

    if method == "Target.createTarget" {
        tabs::check_room(&page.context)?;
    }
    // A tab that is created with a URL loads it before we can follow its events, so it is created blank and then sent
    // on.
    let first_url =
        (method == "Target.createTarget").then(|| params.insert("url".into(), "about:blank".into())).flatten();

    let session = match (scope, &addressed) {
        (Scope::Page, Some(session)) => session.clone(),
        (Scope::Page, None) => page.tab()?.session().clone(),
        _ => BROWSER.clone(),
    };
    let needs_renderer = scope == Scope::Page && !WORKS_WHEN_BLOCKED.contains(&method.as_str());
    if needs_renderer {
        page.check_usable(&session)?;
    }
    let send = || page.context.cdp().send_raw::<Value>(&session, &method, &params).within(limit);
    let answer = match &first_url {
        Some(_) if page.context.id().is_none() => {
            Ok(serde_json::json!({"targetId": tabs::create(&page.context).await?.target()}))
        }
        _ if needs_renderer => page.guard_slow(&session, async { Ok(send().await) }).await?,
        _ => send().await,
    };
    // Snapshots need the DOM domain.
    if method == "DOM.disable" {
        page.post(&session, dom::EnableParams::default());
    }
    let mut result = answer.map_err(|error| explain(error, limit))?;
    if let (Some(Value::String(url)), Ok(Some(tab))) = (first_url, session_for(page, result["targetId"].as_str(), None))
    {
        // Navigating before the tab has answered anything crashes its renderer.
        page.guard(&tab, page.ping(&tab, limit)).await?;
        page.send::<Ignored>(&tab, NavigateParams::new(url)).await.map_err(|error| explain(error, limit))?;
    }
    if method.starts_with("Storage.clearDataFor") {
        let text = |name: &str| params.get(name).and_then(Value::as_str);
        if let Some((origin, kinds)) = text("origin").or(text("storageKey")).zip(text("storageTypes")) {
            page.update(|state| state.storage.cleared(origin, kinds));
        }
    }
    if method == "Target.activateTarget" {
        page.update(|state| {
            let tab = state.tabs.get(&TabId::from(TargetId::new(params["targetId"].as_str()?)))?.id().clone();
            state.tabs.switch_to(tab);
            Some(())
        });
    }
    if let Some(Value::Array(targets)) = result.get_mut("targetInfos").filter(|_| scope == Scope::TargetList) {
        targets.retain(|info| info["targetId"].as_str().is_some_and(|id| session_of(page, id).is_some()));
    }
    Ok(CdpReply {
        method,
        result,
        target_id,
        session_id: addressed.filter(|_| frame_id.is_some()).map(Into::into),
        frame_id,
    })
}

fn session_of(page: &Page, id: &str) -> Option<SessionId> {
    page.read(|state| state.targets.session_of(&TargetId::new(id)).cloned())
}

/// The CDP session for the frame or target that the agent named. Other agents' ids are reported as unknown.
fn session_for(page: &Page, target: Option<&str>, frame: Option<&str>) -> Result<Option<SessionId>, Failure> {
    let Some(id) = frame.or(target) else { return Ok(None) };
    match session_of(page, id) {
        Some(session) => Ok(Some(session)),
        None if page.context.has_frame(&FrameId::new(id)) => Err(Failure::new(
            Code::UnknownTarget,
            "That frame runs in its parent's process and has no DevTools session of its own. Address the parent, and \
             reach the frame through its contentWindow or Page.createIsolatedWorld.",
        )),
        None => Err(Failure::new(
            Code::UnknownTarget,
            format!("This session has no target or frame {}. Target.getTargets lists those it has.", quoted(id)),
        )),
    }
}

fn explain(error: cdp::Error, limit: Duration) -> Failure {
    match error {
        cdp::Error::Refused(words) => {
            let error =
                format!("The browser refused the command: {}. Check its name and parameters at {DOCS}", inert(&words));
            Failure::new(Code::CdpError, error).with("cdp_docs", DOCS)
        }
        cdp::Error::Timeout => Failure::new(
            Code::Timeout,
            format!(
                "The command had no answer in {:.0} s, and may still be running. Pass a longer timeout.",
                limit.as_secs_f64()
            ),
        ),
        other => Interrupt::from(other).into(),
    }
}
