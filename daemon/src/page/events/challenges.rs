//! HTTP authentication: answering a proxy or a site that asks for a login.

use secrecy::ExposeSecret;

use crate::{
    cdp::{
        FrameId, SessionId,
        events::lenient,
        protocol::fetch::{AuthChallengeResponse, AuthChallengeResponseResponse as Answer, ContinueWithAuthParams},
    },
    page::context::{BrowserHandle, Context},
    policy::{secrets::Login, web_url},
};

lenient! {
    Challenged { request_id: String, frame_id: FrameId, auth_challenge: Challenge }
    Challenge { source: String, origin: String }
}

/// `owner` is the context whose request it is.
pub fn answer(browser: &BrowserHandle, session: &SessionId, challenged: Challenged, owner: Option<&Context>) {
    let Challenged { request_id, auth_challenge: Challenge { source, origin }, .. } = challenged;
    // A second challenge for the same request means that the login was refused.
    let was_refused = browser.was_challenged_before(&format!("{source} {origin} {request_id}"));
    let (login, may_be_answered_elsewhere) = match source.as_str() {
        "Proxy" => (for_proxy(browser, &origin, was_refused, owner), !browser.capabilities.uses_launch_settings),
        _ => (owner.and_then(|owner| for_site(owner, &origin, was_refused)), false),
    };
    let answer = match login {
        Some(Login { username, password }) => AuthChallengeResponse {
            response: Answer::ProvideCredentials,
            username: Some(username),
            password: Some(password.expose_secret().into()),
        },
        None if may_be_answered_elsewhere || browser.capabilities.is_visible_to_user && !was_refused => {
            AuthChallengeResponse::new(Answer::Default)
        }
        None => AuthChallengeResponse::new(Answer::CancelAuth),
    };
    browser.cdp.post(session, ContinueWithAuthParams::new(request_id, answer));
}

fn for_proxy(browser: &BrowserHandle, origin: &str, was_refused: bool, owner: Option<&Context>) -> Option<Login> {
    let (username, password) =
        browser.launch.proxies.all().filter(|it| it.server() == origin).find_map(|it| it.login())?;
    if was_refused {
        owner?.note("The proxy refused its login. Check browser.proxy, or the proxy variables.");
        return None;
    }
    Some(Login { username, password: password.into() })
}

/// A login that the agent has given comes before a stored one. One that was refused is not tried again until the agent
/// next opens the site, since a page's many requests could lock the account.
fn for_site(owner: &Context, origin: &str, was_refused: bool) -> Option<Login> {
    let (url, settings) = (web_url(origin)?, owner.settings());
    let origin = url.origin().ascii_serialization();
    let is_trusted = owner.capabilities().check_trusted(&settings, "").is_ok();
    let stored = settings.secrets.login_for(&url).filter(|_| is_trusted);
    owner.update(|state| {
        let note = match (state.logins.of(&origin), stored) {
            (Some(given), _) if !was_refused => return Some(given.clone()),
            (Some(_), _) => {
                state.logins.remove(&origin);
                format!("{origin} refused the login that was in the URL.")
            }
            (None, Some((name, _))) if was_refused => {
                state.logins.allow_secret(name, false);
                format!("{origin} refused the login of the secret {name}. Only the user can change it.")
            }
            (None, Some((name, login))) if state.logins.allowed_secrets().contains(name) => return Some(login),
            (None, Some(_)) => format!("{origin} wants a login. To use its stored one, open it with browser_navigate."),
            (None, None) => return None,
        };
        state.notices.add(note);
        None
    })
}
