//! Deleting our old files. Hermes shares these folders, so only names that we could have made are touched.

use std::{fs, path::Path, time::Duration};

use regex::Regex;

const HOUR: Duration = Duration::from_secs(3600);
/// Each rule is a folder under the home, a pattern for our file names, and the hours to keep a file
/// after its last change.
const RULES: &[(&str, &str, u32)] = &[
    ("browser_recordings", r"^session_\d{8}_\d{6}_.{1,16}\.webm$", 72),
    ("cache/screenshots", r"^browser_screenshot_[0-9a-f]{32}\.(png|pdf)$", 24),
    ("cache/web", r"^(browser-snapshot-[0-9a-f]{10}\.txt|[A-Za-z0-9._-]{0,60}-[0-9a-f]{10}\.md)$", 24),
    ("cache/web", r"^browser-script-[0-9a-f]{10}\.json$", 24),
    ("hermesd/refs", r"^[0-9a-f]{64}\.json$", 14 * 24),
];

pub fn prune(home: &Path) {
    for (folder, pattern, hours) in RULES {
        let Ok(entries) = home.join(folder).read_dir() else { continue };
        let pattern = Regex::new(pattern).expect("the patterns are valid");
        for entry in entries.flatten().filter(|entry| pattern.is_match(&entry.file_name().to_string_lossy())) {
            let age = entry
                .metadata()
                .ok()
                .filter(fs::Metadata::is_file)
                .and_then(|file| file.modified().ok()?.elapsed().ok());
            if age > Some(HOUR * *hours)
                && let Err(error) = fs::remove_file(entry.path())
            {
                tracing::warn!("cannot remove {}: {error}", entry.path().display());
            }
        }
    }
}
