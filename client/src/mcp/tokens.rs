//! The bearer tokens of MCP over HTTP.

use std::{
    collections::HashSet,
    env, fmt,
    fs::{self, DirBuilder, File},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use hermes_proto::paths;

pub const TOKEN_VARIABLE: &str = "HERMESD_MCP_TOKEN";
const MIN_CHARS: usize = 16;
const MAX_FILE_BYTES: u64 = 1 << 20;

pub enum Tokens {
    Variable(String),
    /// It is read for each request, so that a token can be added or withdrawn without a restart.
    File(PathBuf),
}

impl Tokens {
    pub fn open(file: Option<PathBuf>) -> Result<Self, String> {
        let tokens = match (file, env::var(TOKEN_VARIABLE).ok().filter(|token| !token.trim().is_empty())) {
            (Some(file), _) => Self::File(file),
            (None, Some(token)) => Self::Variable(token),
            (None, None) => Self::File(paths::home().map_err(|error| error.to_string())?.join("hermesd/mcp-tokens")),
        };
        if let Self::File(file) = &tokens
            && !file.exists()
        {
            create(file).map_err(|error| format!("Cannot create {tokens}: {error}."))?;
        }
        match tokens.read()?.is_empty() {
            true => Err(format!("{tokens} has no token. Add one, or remove the file to have one made.")),
            false => Ok(tokens),
        }
    }

    /// The set's hash has a random key, so the time that a look-up takes says nothing about a near miss.
    pub fn read(&self) -> Result<HashSet<String>, String> {
        let text = match self {
            Self::Variable(token) => token.clone(),
            Self::File(file) => read_private(file).map_err(|error| format!("Cannot use {self}: {error}."))?,
        };
        let lines = text.trim_start_matches('\u{feff}').lines().map(without_comment);
        let checked = |(index, token): (usize, &str)| {
            let is_usable = token.len() >= MIN_CHARS && token.bytes().all(|byte| byte.is_ascii_graphic());
            is_usable.then(|| token.into()).ok_or_else(|| {
                format!(
                    "Line {} of {self} is not a token. Use {MIN_CHARS} or more ASCII characters, with no space.",
                    index + 1
                )
            })
        };
        lines.enumerate().filter(|(_, token)| !token.is_empty()).map(checked).collect()
    }
}

impl fmt::Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(_) => write!(f, "{TOKEN_VARIABLE}"),
            Self::File(file) => write!(f, "{}", file.display()),
        }
    }
}

/// A `#` begins a comment only at the start of a line or after a space, since a token may contain one.
fn without_comment(line: &str) -> &str {
    let starts_comment = |at: &usize| line[..*at].chars().next_back().is_none_or(char::is_whitespace);
    line[..line.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(line.len())].trim()
}

fn create(file: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(file.parent().unwrap_or(file))?;
    let mut created = File::options().write(true).create_new(true).mode(0o600).open(file)?;
    writeln!(created, "{}", uuid::Uuid::new_v4().simple())
}

fn read_private(file: &Path) -> io::Result<String> {
    match file.metadata()? {
        found if !found.is_file() || found.len() > MAX_FILE_BYTES => Err(io::Error::other("it is not a small file")),
        found if found.mode() & 0o007 != 0 => Err(io::Error::other("other users can open it, so run chmod 600 on it")),
        _ => fs::read_to_string(file),
    }
}
