//! The commands that give every tab, frame and worker the session's viewport and whatever else it emulates.

use hermes_proto::tools::Emulated;
use serde_json::{Value, json};

use super::{Context, Isolation};
use crate::{
    cdp::{BROWSER, Ignored, SessionId},
    page::model::Emulation,
};

pub const VIEWPORT: (u32, u32) = (1280, 720);
const MAX_SERVICE_WORKERS: usize = 32;
const DEFAULT_ACCURACY_M: f64 = 10.0;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum TargetKind {
    Worker,
    Frame,
    Tab,
}

type Command = (&'static str, Value);

/// For a target that has just been attached.
pub fn set_up(context: &Context, session: &SessionId, kind: TargetKind) {
    let wanted = commands(context, &context.read(|state| state.emulation.clone()), kind);
    send_changes(context, session, &commands_with(&Emulation::default(), None, "", kind), &wanted);
}

pub fn set_up_service_worker(context: &Context, session: &SessionId, parent: &SessionId) {
    context.subscriptions(|subscriptions| {
        subscriptions.service_workers.push_front((session.clone(), parent.clone()));
        subscriptions.service_workers.truncate(MAX_SERVICE_WORKERS);
    });
    set_up(context, session, TargetKind::Worker);
}

/// For a session that moves from one browser to another.
pub fn copy(from: &Context, to: &Context) {
    set(to, from.read(|state| state.emulation.clone()));
}

/// Replaces what the context emulates. The commands are only sent, and a page obeys them before any later one.
pub fn set(context: &Context, emulation: Emulation) {
    let earlier = context.update(|state| std::mem::replace(&mut state.emulation, emulation.clone()));
    if earlier == emulation {
        return;
    }
    let is_located = emulation.chosen.geolocation.is_some();
    if is_located != earlier.chosen.geolocation.is_some() && context.capabilities().isolation != Isolation::UsersProfile
    {
        let setting = if is_located { "granted" } else { "denied" };
        let mut params = json!({"permission": {"name": "geolocation"}, "setting": setting});
        context.id().inspect(|id| params["browserContextId"] = json!(id));
        drop(context.cdp().send_raw::<Ignored>(&BROWSER, "Browser.setPermission", &params));
    }
    for (session, kind) in targets(context) {
        send_changes(context, &session, &commands(context, &earlier, kind), &commands(context, &emulation, kind));
    }
    // In other browsers we stay attached, to apply the address policy.
    if !emulation.chosen.offline && context.capabilities().intercepts_browser_wide {
        context.release_service_workers();
    }
}

/// Tabs that share a process share one locale and time zone, which end with the tab that set them first. So each call
/// sets them again.
pub fn renew_region(context: &Context) {
    let region = context.read(|state| {
        let Emulated { locale, timezone, .. } = &state.emulation.chosen;
        (locale.is_some() || timezone.is_some()).then(|| region_commands(&state.emulation.chosen))
    });
    if let Some(region) = region.filter(|_| !context.has_pending_dialog()) {
        let sessions = context.read(|state| state.targets.sessions());
        sessions.iter().for_each(|session| send_changes(context, session, &[], &region));
    }
}

fn targets(context: &Context) -> Vec<(SessionId, TargetKind)> {
    let service_workers = context.subscriptions(|subscriptions| subscriptions.service_workers.clone());
    context.read(|state| {
        let kind_of = |session: &SessionId| match state.targets.contains(session) {
            true if state.tabs.all().iter().any(|tab| tab.session() == session) => TargetKind::Tab,
            true => TargetKind::Frame,
            false => TargetKind::Worker,
        };
        let all = state
            .targets
            .sessions_and_workers()
            .into_iter()
            .chain(service_workers.into_iter().map(|(session, _)| session));
        all.map(|session| (session.clone(), kind_of(&session))).collect()
    })
}

fn send_changes(context: &Context, session: &SessionId, earlier: &[Command], wanted: &[Command]) {
    for (method, params) in wanted.iter().filter(|command| !earlier.contains(command)) {
        drop(context.cdp().send_raw::<Ignored>(session, method, params));
    }
}

fn commands(context: &Context, emulation: &Emulation, kind: TargetKind) -> Vec<Command> {
    let (settings, capabilities) = (context.settings(), context.capabilities());
    // Our own browser has the user agent on its command line.
    let user_agent = settings.launch.user_agent.as_deref().filter(|_| !capabilities.uses_launch_settings);
    commands_with(emulation, (!capabilities.keeps_window_size).then_some(VIEWPORT), user_agent.unwrap_or(""), kind)
}

/// `viewport` and `user_agent` apply unless the agent has chosen others. An empty text clears an override.
fn commands_with(
    emulation: &Emulation,
    viewport: Option<(u32, u32)>,
    user_agent: &str,
    kind: TargetKind,
) -> Vec<Command> {
    let Emulation { chosen, handheld } = emulation;
    let network = json!({"offline": chosen.offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
    let mut identity = json!({"userAgent": handheld.as_ref().map_or(user_agent, |handheld| &handheld.user_agent)});
    if let Some(locale) = &chosen.locale {
        identity["acceptLanguage"] = locale.as_str().into();
    }
    let mut all = vec![("Network.emulateNetworkConditions", network), ("Network.setUserAgentOverride", identity)];
    if kind >= TargetKind::Frame {
        let scheme =
            json!({"name": "prefers-color-scheme", "value": chosen.color_scheme.map_or(json!(""), |it| json!(it))});
        all.push(("Emulation.setEmulatedMedia", json!({"features": [scheme]})));
        all.push(("Emulation.setTouchEmulationEnabled", json!({"enabled": handheld.is_some(), "maxTouchPoints": 5})));
        all.extend(region_commands(chosen));
    }
    if kind == TargetKind::Tab {
        all.push(match chosen.geolocation {
            Some(at) => {
                let accuracy = at.accuracy.unwrap_or(DEFAULT_ACCURACY_M);
                let position = json!({"latitude": at.latitude, "longitude": at.longitude, "accuracy": accuracy});
                ("Emulation.setGeolocationOverride", position)
            }
            None => ("Emulation.clearGeolocationOverride", json!({})),
        });
        all.push(match chosen.width.zip(chosen.height).or(viewport) {
            Some((width, height)) => {
                let (ratio, is_mobile) = (emulation.pixel_ratio(), handheld.is_some());
                let metrics =
                    json!({"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": is_mobile});
                ("Emulation.setDeviceMetricsOverride", metrics)
            }
            None => ("Emulation.clearDeviceMetricsOverride", json!({})),
        });
    }
    all
}

fn region_commands(Emulated { locale, timezone, .. }: &Emulated) -> [Command; 2] {
    [
        ("Emulation.setLocaleOverride", json!({"locale": locale.as_deref().unwrap_or("")})),
        ("Emulation.setTimezoneOverride", json!({"timezoneId": timezone.as_deref().unwrap_or("")})),
    ]
}
