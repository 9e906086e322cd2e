//! The backends, one file each. To add one, write its file and list its `choose` function in [`CHOOSERS`].

pub mod camofox;
mod cloud;
pub mod devtools;
pub mod grid;
pub mod local;

use hermes_proto::Failure;

use super::Choice;
use crate::config::Settings;

/// Returns its backend if the settings ask for it.
type Chooser = fn(&Settings) -> Result<Option<Choice>, Failure>;

/// In order of precedence.
const CHOOSERS: &[Chooser] = &[devtools::choose, camofox::choose, grid::choose, cloud::choose];

/// The backend that the settings ask for.
pub fn choose(settings: &Settings) -> Result<Choice, Failure> {
    let chosen = CHOOSERS.iter().find_map(|choose| choose(settings).transpose());
    chosen.unwrap_or_else(|| Ok(Choice::new(local::Local, "the default")))
}
