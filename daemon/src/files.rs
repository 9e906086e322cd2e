//! The files that we write under the home. All are private to the user.

use std::{
    fs::DirBuilder,
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use hermes_proto::text::clip;
use sha2::{Digest, Sha256};
use url::Url;

pub const MAX_SAVED_CHARS: usize = 2_000_000;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Named after its contents, as Hermes names them.
pub fn save_snapshot(home: &Path, text: &str) -> io::Result<PathBuf> {
    let text = clip(text, MAX_SAVED_CHARS - 1);
    save(&home.join("cache/web"), &format!("browser-snapshot-{}.txt", &digest(&text)[..10]), text.as_bytes())
}

/// Named after its URL, as Hermes names them.
pub fn save_page(home: &Path, url: &Url, text: &str) -> io::Result<PathBuf> {
    let safe = |character: char| if character.is_ascii_alphanumeric() || character == '.' { character } else { '-' };
    let host: String = url.host_str().unwrap_or_default().chars().map(safe).take(60).collect();
    let name = format!("{}-{}.md", host.trim_matches(['.', '-']), &digest(url.as_str())[..10]);
    save(&home.join("cache/web"), &name, text.as_bytes())
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

pub fn save_screenshot(home: &Path, png: &[u8]) -> io::Result<PathBuf> {
    save(&home.join("cache/screenshots"), &format!("browser_screenshot_{}.png", uuid::Uuid::new_v4().simple()), png)
}

/// A reader sees the whole file or none, even when two sessions save the same one.
fn save(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    tokio::task::block_in_place(|| {
        create_private_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        let path = folder.join(name);
        file.persist(&path)?;
        Ok(path)
    })
}
