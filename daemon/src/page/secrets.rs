//! Keeping the user's secrets and the agent's scripts apart.
//!
//! Frames and tabs can reach one another, so a secret in any document bars scripts from the whole session, and a script
//! in any document of a site bars that site's secrets.

use hermes_proto::{Code, Failure, text::quoted};

use super::{Interrupt, Page, world::World};
use crate::policy::web_url;

/// The secret's text, if this document may have it. From now on the document counts as holding it.
pub(super) fn release<'a>(page: &'a Page, world: &World, name: &str) -> Result<&'a str, Failure> {
    let mut state = page.state();
    let origin = state.frames.get(&world.frame).map(|frame| frame.document.origin.clone()).unwrap_or_default();
    let secret = page.settings.secrets.for_site(name, web_url(&origin).as_ref())?;
    let was_scripted =
        state.frames.iter_mut().any(|frame| frame.document.was_scripted && frame.document.origin == origin);
    if state.has_standing_script || was_scripted {
        let remedy =
            if state.has_standing_script { "Use a new session" } else { "Reload it, and close its other tabs" };
        let error = format!(
            "Blocked: a script or raw command of this session's has run on this site, and could read {}. {remedy}.",
            quoted(name)
        );
        return Err(Failure::new(Code::Blocked, error));
    }
    let frame = state.frames.get_mut(&world.frame).filter(|frame| frame.document.serial == world.document);
    frame.ok_or(Interrupt::Gone)?.document.holds_secret = true;
    Ok(secret)
}

/// Called before an evaluation or a raw command. `method` is the command's.
pub fn admit_script(page: &Page, method: Option<&str>) -> Result<(), Failure> {
    let mut state = page.state();
    if state.frames.iter_mut().any(|frame| frame.document.holds_secret) {
        let error = "Blocked: a secret was typed into a page that is still open, so no script or raw command may run. \
                     Leave or reload that page first.";
        return Err(Failure::new(Code::Blocked, error));
    }
    state.frames.iter_mut().for_each(|frame| frame.document.was_scripted = true);
    state.has_standing_script |= matches!(method, Some("Page.addScriptToEvaluateOnNewDocument"));
    Ok(())
}

/// Tells the agent which secrets the page's site may have, since it has no other way to learn their names.
pub fn announce(page: &Page) {
    let names = web_url(&page.url()).map(|url| page.settings.secrets.names_for(&url)).unwrap_or_default();
    if !names.is_empty() {
        page.note(format!("browser_type can fill in these secrets here: {}.", names.join(", ")));
    }
}
