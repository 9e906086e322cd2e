//! Which raw DevTools commands a session may send to the browser that it shares with others.
//! Whatever is not listed is refused.

use hermes_proto::{Code, Failure, text::quoted};

/// How a command is confined to its session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// It acts on the tab or frame that it is sent to.
    Page,
    /// It goes to the browser and reveals nothing of any session.
    Browser,
    /// It goes to the browser, with `browserContextId` set to the session's own.
    Context,
    /// It goes to the browser, and its `targetId` must be the session's own.
    Target,
    /// It goes to the browser, and other sessions' targets are taken out of the answer.
    TargetList,
}

const PAGE_DOMAINS: &[&str] = &[
    "Accessibility",
    "Animation",
    "CacheStorage",
    "CSS",
    "DOM",
    "DOMDebugger",
    "DOMSnapshot",
    "DOMStorage",
    "Emulation",
    "IndexedDB",
    "Input",
    "Log",
    "Network",
    "Overlay",
    "Page",
    "Performance",
    "Runtime",
    "WebAuthn",
];

const REFUSED_IN_PAGE: &[&str] = &[
    // These read or write local files.
    "DOM.setFileInputFiles",
    "DOM.getFileInfo",
    "Input.dispatchDragEvent",
    "Network.loadNetworkResource",
    "Page.setDownloadBehavior",
    // These would blind or stall the daemon.
    "Page.crash",
    "Page.disable",
    "Page.setLifecycleEventsEnabled",
    "Page.startScreencast",
    "Page.stopScreencast",
    "Page.waitForDebugger",
    "Network.disable",
    "Network.setRequestInterception",
    "Runtime.disable",
];

/// In the user's own browser, these would sign them out of every site or change what sites may do.
const PROFILE_WIDE: &[&str] = &[
    "Browser.grantPermissions",
    "Browser.resetPermissions",
    "Browser.setPermission",
    "Network.clearBrowserCache",
    "Network.clearBrowserCookies",
    "Storage.clearCookies",
];

pub fn refuse_profile_wide(method: &str) -> Result<(), Failure> {
    if PROFILE_WIDE.contains(&method) {
        let error = format!(
            "Blocked: {method} would change the user's whole profile. Use Network.deleteCookies for one cookie."
        );
        return Err(Failure::new(Code::Blocked, error));
    }
    Ok(())
}

pub fn scope_of(method: &str) -> Result<Scope, Failure> {
    let Some((domain, _)) = method.split_once('.') else {
        let error = format!("{} is not a DevTools method. They look like Target.getTargets.", quoted(method));
        return Err(Failure::new(Code::InvalidArguments, error));
    };
    Ok(match method {
        "Browser.getVersion" => Scope::Browser,
        "Browser.grantPermissions" | "Browser.setPermission" | "Browser.resetPermissions" => Scope::Context,
        "Storage.getCookies" | "Storage.setCookies" | "Storage.clearCookies" | "Target.createTarget" => Scope::Context,
        "Target.getTargetInfo" | "Target.activateTarget" | "Target.closeTarget" => Scope::Target,
        "Target.getTargets" => Scope::TargetList,
        "Storage.clearDataForOrigin" | "Storage.getUsageAndQuota" => Scope::Page,
        _ if PAGE_DOMAINS.contains(&domain) && !REFUSED_IN_PAGE.contains(&method) => Scope::Page,
        _ => {
            let error = format!(
                "Blocked: {} is not among the commands that stay within one session of a shared browser. Use the \
                 Page, Runtime, DOM, Network, Emulation or Input domains, with target_id to pick a tab.",
                quoted(method)
            );
            return Err(Failure::new(Code::Blocked, error));
        }
    })
}
