use std::path::{Path, PathBuf};

use chromiumoxide::detection::{DetectionOptions, default_executable};
use hermes_proto::{Code, Failure};

use crate::config::{LaunchSettings, Window};

/// These are preferred, because sites block a full browser less often than the headless shell.
const FULL_BROWSERS: &[&str] = &[
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "brave-browser",
    "brave",
    "microsoft-edge",
];
const HEADLESS_SHELLS: &[&str] = &["chromium-headless-shell", "chrome-headless-shell"];

/// The browser that these settings would start.
pub fn locate(settings: &LaunchSettings) -> Result<PathBuf, Failure> {
    match settings.window {
        Window::Headless => locate_any(settings),
        Window::On(_) | Window::NoDisplay => locate_visible(settings),
    }
}

pub fn locate_visible(settings: &LaunchSettings) -> Result<PathBuf, Failure> {
    let found = locate_any(settings)?;
    if HEADLESS_SHELLS.iter().any(|name| found.ends_with(name)) {
        let error = format!("{} cannot show a window. Install Chrome, Chromium, Brave or Edge.", found.display());
        return Err(Failure::new(Code::NoBrowser, error));
    }
    Ok(found)
}

fn locate_any(settings: &LaunchSettings) -> Result<PathBuf, Failure> {
    if let Some(configured) = &settings.executable {
        return which::which(configured).map_err(|_| {
            let error = format!(
                "The configured browser {} is missing or not executable. Correct browser.executable_path in \
                 config.yaml, or remove it to search PATH.",
                configured.display()
            );
            Failure::new(Code::NoBrowser, error)
        });
    }
    let on_path = |names: &'static [&str]| names.iter().filter_map(|name| which::which(name).ok());
    let mut found = on_path(FULL_BROWSERS)
        .chain(default_executable(DetectionOptions::default()).ok().filter(|path| path.is_file()))
        .chain(on_path(HEADLESS_SHELLS))
        .chain(settings.playwright_cache.as_deref().and_then(newest_from_playwright))
        .peekable();
    let first = found.peek().cloned();
    // A snap starts slowly and is confined, so it is the last resort.
    found.find(|path| !is_snap(path)).or(first).ok_or_else(|| {
        Failure::new(
            Code::NoBrowser,
            "No Chrome, Chromium, Brave or Edge was found. Install one (Debian: apt install chromium), or set \
             browser.executable_path in config.yaml.",
        )
    })
}

/// Whether this is a snap, or Ubuntu's small script that runs one.
pub fn is_snap(executable: &Path) -> bool {
    let is_small = executable.metadata().is_ok_and(|file| file.len() < 16_384);
    executable.starts_with("/snap")
        || is_small && std::fs::read_to_string(executable).is_ok_and(|script| script.contains("/snap/bin/"))
}

fn newest_from_playwright(cache: &Path) -> Option<PathBuf> {
    let builds = cache.read_dir().ok()?.flatten().filter_map(|entry| {
        let revision: u32 = entry.file_name().to_str()?.strip_prefix("chromium-")?.parse().ok()?;
        let binaries = ["chrome-linux64/chrome", "chrome-linux/chrome"].map(|binary| entry.path().join(binary));
        Some((revision, binaries.into_iter().find(|binary| binary.is_file())?))
    });
    builds.max().map(|(_, binary)| binary)
}
