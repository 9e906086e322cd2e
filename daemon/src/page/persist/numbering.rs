//! The last ref and dialog id given out under a session's name. They outlast the session and the daemon, so that a ref
//! that an agent still holds can never hit a new element. `retention` removes the file in the end.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::checkpoint::file_name;
use crate::{files::create_private_folder, page::model::Numbering};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    #[serde(flatten)]
    numbering: Numbering,
}

pub struct NumberingFile {
    path: PathBuf,
    saved: Numbering,
}

impl NumberingFile {
    pub fn open(home: &Path, session: &str) -> Self {
        let path = home.join("hermesd/refs").join(file_name(session));
        let contents = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Contents>(&bytes).ok());
        Self { path, saved: contents.map(|contents| contents.numbering).unwrap_or_default() }
    }

    pub fn saved(&self) -> Numbering {
        self.saved
    }

    /// The numbers only grow, so the new text covers the old, and one small write in place replaces it.
    pub fn save(&mut self, numbering: Numbering) -> io::Result<()> {
        let numbering = numbering.furthest(self.saved);
        if numbering != self.saved {
            create_private_folder(self.path.parent().expect("it is in a folder"))?;
            let mut file = File::options().write(true).create(true).truncate(false).mode(0o600).open(&self.path)?;
            file.write_all(&serde_json::to_vec(&Contents { version: FORMAT_VERSION, numbering })?)?;
            self.saved = numbering;
        }
        Ok(())
    }
}
