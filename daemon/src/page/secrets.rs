//! Typing the user's stored secrets, and keeping them from the agent's scripts.
//!
//! Frames and tabs can reach one another. So while any document holds a secret, the whole session may run no script,
//! and once a script has run in any document of a site, that site gets no secret.

use std::time::SystemTime;

use hermes_proto::{Code, ElementRef, Failure, text::quoted, tools::Typed};

use crate::{
    page::{
        call::{ActionStart, FrameScript, Page},
        context::Interrupt,
        input::{element::Element, typing},
        model::Document,
    },
    policy::{totp::Seed, web_url},
};

/// Types the secret of this name, if the field's own site is allowed to have it.
pub async fn type_secret(page: &Page, field: ElementRef, name: &str) -> Result<Typed, Failure> {
    page.capabilities().check_trusted(&page.settings, "the secret")?;
    let start = ActionStart::of(page);
    let element = Element::resolve(page, field).await?;
    let secret = release(page, &element.script, name)?;
    match page.settings.secrets.is_totp(name) {
        true => typing::type_code(page, &element, start, &current_code(name, secret).await?).await,
        false => typing::insert_secret(page, &element, start, secret).await,
    }
}

async fn current_code(name: &str, seed: &str) -> Result<String, Failure> {
    let seed = Seed::parse(seed).ok_or_else(|| {
        let advice =
            "The user must set it to the key that the site shows, in base 32, or to its otpauth://totp/ address";
        Failure::new(Code::Misconfigured, format!("{} is not a seed for one-time codes. {advice}.", quoted(name)))
    })?;
    let (code, wait) = seed.code_at(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    tokio::time::sleep(wait).await;
    Ok(code)
}

/// Call this before an evaluation, or before the raw command `method`.
pub fn check_script_may_run(page: &Page, method: Option<&str>) -> Result<(), Failure> {
    page.update(|state| {
        if state.frames.documents().any(Document::holds_secret) {
            let error = "Blocked: a secret was typed into a page that is still open, so no script or raw command may run. \
                         Leave or reload that page first.";
            return Err(Failure::new(Code::Blocked, error));
        }
        state.frames.mark_scripted(method == Some("Page.addScriptToEvaluateOnNewDocument"));
        Ok(())
    })
}

/// Tells the agent which secrets the page's site may have, since it has no other way to learn their names.
pub fn announce(page: &Page) {
    let names = web_url(&page.url()).map(|url| page.settings.secrets.names_for(&url)).unwrap_or_default();
    if !names.is_empty() && page.capabilities().check_trusted(&page.settings, "").is_ok() {
        let described = |name: &&str| match page.settings.secrets.is_totp(name) {
            true => format!("{name} (a one-time code)"),
            false => name.to_string(),
        };
        let names = names.iter().map(described).collect::<Vec<_>>().join(", ");
        page.note(format!("browser_type can fill in these secrets here: {names}."));
    }
}

/// The secret's text, if this document may have it. From now on the document counts as holding a secret.
fn release<'a>(page: &'a Page, script: &FrameScript, name: &str) -> Result<&'a str, Failure> {
    let origin =
        page.read(|state| state.frames.document(&script.frame).map(Document::origin).unwrap_or_default().to_owned());
    let secret = page.settings.secrets.for_site(name, web_url(&origin).as_ref())?;
    page.update(|state| {
        let has_new_document_script = state.frames.has_new_document_script();
        let was_scripted =
            state.frames.documents().any(|document| document.was_scripted() && document.origin() == origin);
        if has_new_document_script || was_scripted {
            let remedy =
                if has_new_document_script { "Use a new session" } else { "Reload it, and close its other tabs" };
            let error = format!(
                "Blocked: a script or raw command of this session's has run on this site, and could read {}. {remedy}.",
                quoted(name)
            );
            return Err(Failure::new(Code::Blocked, error));
        }
        // If the frame has navigated, the origin that was checked may not be that of the document with the field.
        let document = state.frames.document_mut(&script.frame).filter(|document| document.id() == script.document);
        document.ok_or(Interrupt::Gone)?.mark_holding_secret();
        Ok(secret)
    })
}
