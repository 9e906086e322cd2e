//! The files that we write under the home. All are private to the user.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use hermes_proto::text::clip;
use jiff::{SignedDuration, Timestamp};
use sha2::{Digest, Sha256};
use url::Url;

pub const MAX_SAVED_CHARS: usize = 2_000_000;

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Saves a snapshot under a hash of its contents, which is how Hermes names these files.
pub fn save_snapshot(home: &Path, text: &str) -> io::Result<PathBuf> {
    let text = clip(text, MAX_SAVED_CHARS - 1);
    save(&home.join("cache/web"), &format!("browser-snapshot-{}.txt", &digest(&text)[..10]), text.as_bytes())
}

pub fn save_script_result(home: &Path, json: &str) -> io::Result<PathBuf> {
    save(&home.join("cache/web"), &format!("browser-script-{}.json", &digest(json)[..10]), json.as_bytes())
}

/// Saves a page under its host and a hash of its URL, which is how Hermes names these files.
/// `variant` keeps different parts of one page in different files.
pub fn save_page(home: &Path, url: &Url, variant: &str, text: &str) -> io::Result<PathBuf> {
    let safe = |character: char| if character.is_ascii_alphanumeric() || character == '.' { character } else { '-' };
    let host: String = url.host_str().unwrap_or_default().chars().map(safe).take(60).collect();
    let name = format!("{}-{}.md", host.trim_matches(['.', '-']), &digest(&format!("{url}{variant}"))[..10]);
    save(&home.join("cache/web"), &name, text.as_bytes())
}

/// The call to Hermes's `read_file` tool that continues reading from `line`.
pub fn read_file_hint(path: &Path, line: usize) -> String {
    format!("read_file path=\"{}\" offset={line} limit=200", path.display())
}

pub fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

pub fn save_screenshot(home: &Path, bytes: &[u8], extension: &str) -> io::Result<PathBuf> {
    let name = format!("browser_screenshot_{}.{extension}", uuid::Uuid::new_v4().simple());
    save(&home.join("cache/screenshots"), &name, bytes)
}

/// Creates an empty file for the encoder, named as Hermes names recordings. If the name is taken, its timestamp is
/// advanced by a second.
pub fn create_recording(home: &Path, session: &str) -> io::Result<PathBuf> {
    let safe = |character: char| if character.is_ascii_alphanumeric() || character == '-' { character } else { '_' };
    let (folder, task) = (home.join("browser_recordings"), session.chars().take(16).map(safe).collect::<String>());
    create_private_folder(&folder)?;
    let mut time = Timestamp::now();
    loop {
        let path = folder.join(format!("session_{}_{task}.webm", time.strftime("%Y%m%d_%H%M%S")));
        match File::options().write(true).create_new(true).mode(0o600).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => time += SignedDuration::from_secs(1),
            outcome => return outcome.map(|_| path),
        }
    }
}

/// Moves a finished download into the home, under a name that is safe and not taken. Returns its path and size.
pub fn keep_download(home: &Path, from: &Path, suggested: &str) -> io::Result<(PathBuf, u64)> {
    let (bytes, (path, _)) = (from.metadata()?.len(), create_download(home, suggested)?);
    fs::set_permissions(from, Permissions::from_mode(0o600))?;
    // Fall back to copying, because a snap's profile may be on another file system.
    let moved = fs::rename(from, &path).or_else(|_| fs::copy(from, &path).and_then(|_| fs::remove_file(from)));
    moved.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| (path, bytes))
}

/// As `keep_download`, for content that is in no file with a name.
pub fn save_download(home: &Path, mut content: impl io::Read, suggested: &str) -> io::Result<(PathBuf, u64)> {
    let (path, mut file) = create_download(home, suggested)?;
    io::copy(&mut content, &mut file).inspect_err(|_| drop(fs::remove_file(&path))).map(|bytes| (path, bytes))
}

fn create_download(home: &Path, suggested: &str) -> io::Result<(PathBuf, File)> {
    let (folder, (stem, extension)) = (home.join("downloads"), safe_name(suggested));
    create_private_folder(&folder)?;
    let mut number = 1;
    loop {
        let path =
            folder.join(if number == 1 { format!("{stem}{extension}") } else { format!("{stem}-{number}{extension}") });
        match File::options().write(true).create_new(true).mode(0o600).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            outcome => return outcome.map(|file| (path, file)),
        }
    }
}

/// Returns a sanitised stem, and the extension with its dot. Neither needs shell quoting, and the stem cannot start
/// with `-` or `.`.
fn safe_name(suggested: &str) -> (String, String) {
    let safe = |character: char| if character.is_alphanumeric() || ".-".contains(character) { character } else { '_' };
    let name: String = suggested.chars().map(safe).collect();
    let name = name.trim_matches(['.', '-', '_']);
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= 12).unwrap_or(name.len());
    let stem = &name[..name.floor_char_boundary(dot.min(150))];
    (if stem.is_empty() { "download" } else { stem }.into(), name[dot..].into())
}

/// Writes the file atomically, so that a reader never sees part of it even when two sessions save the same name.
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

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_suggested_name_becomes_one_plain_file(suggested in r"[./\\ $'\x1b\-a浏\u{202e}]{0,200}") {
        let (stem, extension) = safe_name(&suggested);
        let name = stem + &extension;
        proptest::prop_assert!(name.starts_with(char::is_alphanumeric) && name.len() < 200);
        proptest::prop_assert!(name.chars().all(|character| character.is_alphanumeric() || "._-".contains(character)));
    }
}
