//! Which local files may be uploaded. A page could otherwise trick an agent into sending any file.

use std::path::{Component, Path, PathBuf};

use hermes_proto::{Code, Failure, paths::expand_tilde, text::quoted};

/// The files in these folders expose running processes, including their secrets.
const KERNEL_FOLDERS: &[&str] = &["/proc", "/sys", "/dev"];
const MAX_FOLDER_ENTRIES: usize = 2000;

pub struct UploadPolicy {
    pub home: PathBuf,
    /// Files and folders that may always be uploaded, whatever the other rules say.
    pub allowed: Vec<PathBuf>,
    /// Whether the agent runs in a sandbox, in which case it must not read this machine's files.
    pub is_agent_confined: bool,
}

impl UploadPolicy {
    /// Checks that the file, or all that is in the folder, may be uploaded. Returns its path with links resolved.
    pub fn check(&self, given: &str) -> Result<PathBuf, Failure> {
        let refuse = |code, why: String| Failure::new(code, format!("{why} Nothing was uploaded."));
        let path = expand_tilde(given.into()).ok().filter(|path| path.is_absolute());
        let path =
            path.ok_or_else(|| refuse(Code::InvalidArguments, format!("{} is not an absolute path.", quoted(given))))?;
        // Apply the policy before reporting a missing file, so that the error does not reveal whether a
        // blocked file exists.
        let real = path.canonicalize();
        if let Some(why) = self.refusal_reason(real.as_ref().unwrap_or(&path)) {
            return Err(refuse(
                Code::Blocked,
                format!("Blocked: {} {why}. The user can allow it in browser.upload_allow.", quoted(given)),
            ));
        }
        if let Some(folder) = real.as_ref().ok().filter(|real| real.is_dir()) {
            return self.check_contents(folder).map(|()| folder.clone()).map_err(|(code, why)| refuse(code, why));
        }
        match real.and_then(|real| Ok((real.is_file() && std::fs::File::open(&real).map(|_| true)?, real))) {
            Ok((true, real)) => Ok(real),
            Ok((false, _)) => Err(refuse(Code::InvalidArguments, format!("{} is not a regular file.", quoted(given)))),
            Err(error) => {
                let code = if error.kind() == std::io::ErrorKind::NotFound { Code::NotFound } else { Code::IoError };
                Err(refuse(code, format!("{} cannot be read: {error}.", quoted(given))))
            }
        }
    }

    /// The browser hands the page everything in a folder, so one entry that is refused refuses all of it.
    fn check_contents(&self, folder: &Path) -> Result<(), (Code, String)> {
        let named = |path: &Path| quoted(&path.to_string_lossy());
        let (mut pending, mut entries, mut files) = (vec![folder.to_owned()], 0, 0);
        while let Some(inner) = pending.pop() {
            let unreadable = |error| (Code::IoError, format!("{} cannot be read: {error}.", named(&inner)));
            for entry in inner.read_dir().map_err(unreadable)? {
                let (path, kind) =
                    entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))).map_err(unreadable)?;
                entries += 1;
                if entries > MAX_FOLDER_ENTRIES {
                    return Err((
                        Code::LimitExceeded,
                        format!("{} holds over {MAX_FOLDER_ENTRIES} entries. Pass a smaller folder.", named(folder)),
                    ));
                }
                let is_plain = kind.is_dir() || kind.is_file();
                if let Some(why) = self.refusal_reason(&path).or((!is_plain).then_some("is a link or a device")) {
                    return Err((
                        Code::Blocked,
                        format!("Blocked: {} {why}. Pass a copy of the folder without it.", named(&path)),
                    ));
                }
                files += usize::from(kind.is_file());
                pending.extend(kind.is_dir().then_some(path));
            }
        }
        if files == 0 {
            Err((Code::InvalidArguments, format!("{} is a folder with no files.", named(folder))))
        } else {
            Ok(())
        }
    }

    fn refusal_reason(&self, path: &Path) -> Option<&'static str> {
        let is_in = |folder: &Path| path.starts_with(folder.canonicalize().as_deref().unwrap_or(folder));
        let is_hidden =
            |part: Component| matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
        match () {
            () if self.allowed.iter().any(|allowed| is_in(allowed)) => None,
            () if is_in(&self.home) => Some("is in the Hermes home"),
            () if path.components().any(is_hidden) => Some("is hidden, or in a hidden folder"),
            () if KERNEL_FOLDERS.iter().any(|folder| path.starts_with(folder)) => Some("belongs to the system"),
            () => self.is_agent_confined.then_some("is outside the agent's sandbox (terminal.backend)"),
        }
    }
}
