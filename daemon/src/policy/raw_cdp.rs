//! Which raw DevTools commands a session may send to the browser that it shares with others.
//! Whatever is not listed is refused.

use hermes_proto::{Code, Failure, text::quoted};
use serde_json::{Map, Value};

/// How a command is confined to its session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The command acts only on the tab or frame that it is sent to.
    Page,
    /// The command goes to the browser and reveals nothing about any session.
    Browser,
    /// The command goes to the browser, with `browserContextId` set to the session's own.
    Context,
    /// The command goes to the browser, and its `targetId` must belong to the session.
    Target,
    /// The command goes to the browser, and other sessions' targets are removed from the answer.
    TargetList,
}

/// Each domain's methods that act only on one page or its context. Methods are left out if they read or write local
/// files, change the whole browser (its screens, for example), or would stall the daemon or stop its events.
const IN_PAGE: &[(&str, &str)] = &[
    (
        "Accessibility",
        "disable enable getAXNodeAndAncestors getChildAXNodes getFullAXTree getPartialAXTree getRootAXNode queryAXTree",
    ),
    ("Animation", "disable enable getCurrentTime getPlaybackRate seekAnimations setPaused setPlaybackRate setTiming"),
    ("CacheStorage", "deleteCache deleteEntry requestCacheNames requestCachedResponse requestEntries"),
    (
        "CSS",
        "addRule collectClassNames createStyleSheet disable enable forcePseudoState getBackgroundColors \
         getComputedStyleForNode getInlineStylesForNode getMatchedStylesForNode getMediaQueries getPlatformFontsForNode \
         getStyleSheetText setStyleSheetText setStyleTexts startRuleUsageTracking stopRuleUsageTracking takeCoverageDelta",
    ),
    (
        "DOM",
        "collectClassNamesFromSubtree copyTo describeNode disable discardSearchResults enable focus getAttributes \
         getBoxModel getContentQuads getDocument getFlattenedDocument getFrameOwner getNodeForLocation getOuterHTML \
         getSearchResults getTopLayerElements moveTo performSearch pushNodesByBackendIdsToFrontend querySelector \
         querySelectorAll removeAttribute removeNode requestChildNodes requestNode resolveNode scrollIntoViewIfNeeded \
         setAttributeValue setAttributesAsText setNodeName setNodeValue setOuterHTML",
    ),
    ("DOMDebugger", "getEventListeners"),
    ("DOMSnapshot", "captureSnapshot disable enable getSnapshot"),
    ("DOMStorage", "clear enable getDOMStorageItems removeDOMStorageItem setDOMStorageItem"),
    (
        "Emulation",
        "clearDeviceMetricsOverride clearGeolocationOverride clearIdleOverride resetPageScaleFactor setAutoDarkModeOverride \
         setAutomationOverride setCPUThrottlingRate setDefaultBackgroundColorOverride setDeviceMetricsOverride \
         setDisabledImageTypes setDocumentCookieDisabled setEmitTouchEventsForMouse setEmulatedMedia \
         setEmulatedVisionDeficiency setFocusEmulationEnabled setGeolocationOverride setHardwareConcurrencyOverride \
         setIdleOverride setLocaleOverride setNavigatorOverrides setPageScaleFactor setScriptExecutionDisabled \
         setScrollbarsHidden setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride",
    ),
    (
        "IndexedDB",
        "clearObjectStore deleteDatabase deleteObjectStoreEntries disable enable getMetadata requestData requestDatabase \
         requestDatabaseNames",
    ),
    (
        "Input",
        "dispatchKeyEvent dispatchMouseEvent dispatchTouchEvent imeSetComposition insertText setIgnoreInputEvents \
         synthesizePinchGesture synthesizeScrollGesture synthesizeTapGesture",
    ),
    ("IO", "close read"),
    ("Log", "clear enable"),
    (
        "Network",
        "clearBrowserCache clearBrowserCookies deleteCookies emulateNetworkConditions emulateNetworkConditionsByRule enable \
         getAllCookies getCertificate getCookies getRequestPostData getResponseBody overrideNetworkState setBlockedURLs \
         setBypassServiceWorker setCacheDisabled setCookie setCookies setExtraHTTPHeaders setUserAgentOverride",
    ),
    ("Overlay", "disable enable hideHighlight highlightNode highlightQuad highlightRect"),
    (
        "Page",
        "addScriptToEvaluateOnNewDocument bringToFront captureScreenshot captureSnapshot close createIsolatedWorld enable \
         getAppManifest getFrameTree getLayoutMetrics getNavigationHistory getResourceContent getResourceTree \
         handleJavaScriptDialog navigate navigateToHistoryEntry printToPDF reload removeScriptToEvaluateOnNewDocument \
         resetNavigationHistory searchInResource setBypassCSP setDocumentContent setFontFamilies setFontSizes stopLoading",
    ),
    ("Performance", "disable enable getMetrics"),
    (
        "Runtime",
        "awaitPromise callFunctionOn compileScript discardConsoleEntries enable evaluate getExceptionDetails getHeapUsage \
         getProperties globalLexicalScopeNames queryObjects releaseObject releaseObjectGroup runScript terminateExecution",
    ),
    ("Storage", "clearDataForOrigin clearDataForStorageKey getStorageKey getStorageKeyForFrame getUsageAndQuota"),
    (
        "WebAuthn",
        "addCredential addVirtualAuthenticator clearCredentials enable getCredential getCredentials removeCredential \
         removeVirtualAuthenticator setAutomaticPresenceSimulation setUserVerified",
    ),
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
    let Some((domain, name)) = method.split_once('.') else {
        let error = format!("{} is not a DevTools method. They look like Target.getTargets.", quoted(method));
        return Err(Failure::new(Code::InvalidArguments, error));
    };
    Ok(match method {
        "Browser.getVersion" => Scope::Browser,
        "Browser.grantPermissions" | "Browser.setPermission" | "Browser.resetPermissions" => Scope::Context,
        "Storage.getCookies" | "Storage.setCookies" | "Storage.clearCookies" | "Target.createTarget" => Scope::Context,
        "Target.getTargetInfo" | "Target.activateTarget" | "Target.closeTarget" => Scope::Target,
        "Target.getTargets" => Scope::TargetList,
        _ if IN_PAGE
            .iter()
            .any(|(listed, names)| *listed == domain && names.split(' ').any(|listed| listed == name)) =>
        {
            Scope::Page
        }
        _ => {
            let error = format!(
                "Blocked: {} is not among the commands that stay within one session of a shared browser. Check its \
                 spelling; most of Page, Runtime, DOM, Network, Emulation and Input is allowed.",
                quoted(method)
            );
            return Err(Failure::new(Code::Blocked, error));
        }
    })
}

/// Refuses the parameters with which an allowed method would still reach other sessions.
pub fn check_parameters(method: &str, params: &Map<String, Value>, max_pixels: usize) -> Result<(), Failure> {
    let given = |name: &str| params.get(name).unwrap_or(&Value::Null);
    let names =
        |value: &Value, words: &[&str]| words.iter().any(|word| value.to_string().to_lowercase().contains(word));
    let reads_clipboard = match method {
        "Browser.grantPermissions" => names(given("permissions"), &["clipboardreadwrite"]),
        "Browser.setPermission" => {
            let permission = given("permission");
            given("setting") == "granted"
                && (names(permission, &["clipboard-read"]) || permission["allowWithoutSanitization"] == true)
        }
        "Input.dispatchKeyEvent" => names(given("commands"), &["paste", "yank"]) || is_paste_key(params),
        "Input.dispatchMouseEvent" => given("button") == "middle",
        _ => false,
    };
    if reads_clipboard {
        let error = "Blocked: that could read the clipboard, which all sessions share. Use browser_clipboard.";
        return Err(Failure::new(Code::Blocked, error));
    }
    if method == "Page.captureScreenshot" && given("captureBeyondViewport") == true && !given("clip").is_object() {
        let error =
            "captureBeyondViewport needs a clip, so that limits.screenshot_pixels holds. Or use browser_vision.";
        return Err(Failure::new(Code::LimitExceeded, error));
    }
    let number = |value: &Value| value.as_f64().filter(|number| *number > 0.0).unwrap_or(1.0);
    let area = |of: &Value, scale: &str| number(&of["width"]) * number(&of["height"]) * number(&of[scale]).powi(2);
    let pixels = match method {
        "Page.captureScreenshot" => area(given("clip"), "scale"),
        "Emulation.setDeviceMetricsOverride" | "Target.createTarget" => {
            area(&params.clone().into(), "deviceScaleFactor").max(area(given("viewport"), "scale"))
        }
        _ => 0.0,
    };
    if pixels > max_pixels as f64 {
        let error = format!(
            "That is {pixels:.0} pixels, and the limit is {max_pixels} (limits.screenshot_pixels). Ask for fewer."
        );
        return Err(Failure::new(Code::LimitExceeded, error));
    }
    if method == "Page.reload" && params.contains_key("scriptToEvaluateOnLoad") {
        return Err(Failure::new(Code::Blocked, "Blocked: use Page.addScriptToEvaluateOnNewDocument for that."));
    }
    // These parameters create a kind of target that we do not attach to, so it would be neither counted nor watched.
    if method == "Target.createTarget" && ["forTab", "hidden", "targetId"].iter().any(|name| params.contains_key(*name))
    {
        return Err(Failure::new(Code::Blocked, "Blocked: only ordinary tabs can be opened. Pass just a url."));
    }
    Ok(())
}

/// Whether the event is Control+V, Meta+V, Shift+Insert or the Paste key, however the key is identified.
pub fn is_paste_key(params: &Map<String, Value>) -> bool {
    let modifiers = params.get("modifiers").and_then(Value::as_f64).unwrap_or_default() as u64;
    let is = |code: f64, names: &[&str]| {
        params.get("windowsVirtualKeyCode").and_then(Value::as_f64) == Some(code)
            || ["key", "code"].iter().filter_map(|field| params.get(*field)?.as_str()).any(|name| names.contains(&name))
    };
    modifiers & 0b0110 != 0 && is(86.0, &["v", "V", "KeyV"])
        || modifiers & 0b1000 != 0 && is(45.0, &["Insert"])
        || is(f64::NAN, &["Paste"])
}
