//! Camofox, a self-hosted Firefox behind a REST API. It has no DevTools protocol, so its sessions have no
//! `page::Context`.

pub mod snapshot;

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use hermes_proto::{Code, Failure};
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;
use uuid::Uuid;

use crate::{
    config::Settings,
    net::{self, Reply, Retry},
};

const SERVICE_NAME: &str = "Camofox";
/// Camofox may take 180 s over a navigation, since it retries through other proxies.
pub const DEADLINE: Duration = Duration::from_secs(190);
const SHORT_DEADLINE: Duration = Duration::from_secs(5);

pub struct Tab {
    settings: Arc<Settings>,
    base: Url,
    user_id: String,
    session_key: String,
    /// Whether the Camofox user was created for this session alone, and so is deleted when the session closes.
    is_throwaway: bool,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    id: Option<String>,
    pub url: Option<String>,
    pub last_snapshot: snapshot::LastSnapshot,
}

impl Tab {
    /// Nothing is sent until the first navigation.
    pub fn new(home: &Path, settings: &Arc<Settings>, session: &str) -> Result<Self, Failure> {
        let own = &settings.backends.camofox;
        // These ids must be derived exactly as Hermes derives them, or users lose their logins.
        let scope = home.components().as_path().join("browser_auth/camofox").display().to_string();
        let derived = |name: String, digits| {
            Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).simple().to_string()[..digits].to_owned()
        };
        let digits = match own.managed_persistence {
            true => derived(format!("camofox-user:{scope}"), 10),
            false => Uuid::new_v4().simple().to_string()[..10].into(),
        };
        let task = match own.managed_persistence && own.user_id.is_none() {
            true => derived(format!("camofox-session:{scope}:{session}"), 16),
            false => session.chars().take(16).collect(),
        };
        Ok(Self {
            base: base(settings)?,
            user_id: own.user_id.clone().unwrap_or(format!("hermes_{digits}")),
            session_key: own.session_key.clone().unwrap_or(format!("task_{task}")),
            is_throwaway: !own.managed_persistence && own.user_id.is_none(),
            state: Mutex::default(),
            settings: settings.clone(),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Navigates, opening a new tab if the old one is gone. The returned flag is true if the tab is new
    /// to this session.
    pub async fn navigate(&self, url: &str) -> Result<(Value, bool), Failure> {
        let is_first = self.state().id.is_none();
        if is_first && self.settings.backends.camofox.adopt_existing_tab {
            let tabs = self.tabs().await?;
            let adopted = tabs.iter().rfind(|tab| tab["listItemId"] == self.session_key).or(tabs.last());
            self.state().id = adopted.and_then(|tab| tab["tabId"].as_str()).map(String::from);
        }
        match self.act("navigate", json!({"url": url})).await {
            Err(failure) if failure.code == Code::NoSession => {}
            outcome => return outcome.map(|answer| (answer, is_first)),
        }
        // Create the tab empty and navigate afterwards, so that we know its id even if the page fails to load.
        let made = self
            .send(Method::POST, &["tabs"], json!({"sessionKey": self.session_key, "listItemId": self.session_key}))
            .await?;
        self.state().id =
            Some(made.json()["tabId"].as_str().ok_or_else(|| made.unexpected_format(SERVICE_NAME))?.into());
        Ok((self.act("navigate", json!({"url": url})).await?, true))
    }

    pub async fn act(&self, action: &str, fields: Value) -> Result<Value, Failure> {
        let reply = match action {
            // Hovering has no route of its own.
            "hover" => {
                let id = self.state().id.clone().ok_or_else(tab_gone)?;
                self.send(Method::POST, &["act"], json!({"kind": action, "targetId": id, "ref": fields["ref"]})).await?
            }
            _ => self.on_tab(Method::POST, action, fields).await?,
        };
        match reply.json() {
            answer if answer["ok"] == false => Err(reply.to_failure(Code::BackendFailed, SERVICE_NAME, "")),
            answer if answer.is_object() => Ok(answer),
            _ => Err(reply.unexpected_format(SERVICE_NAME)),
        }
    }

    pub async fn on_tab(&self, method: Method, action: &str, fields: Value) -> Result<Reply, Failure> {
        let id = self.state().id.clone().ok_or_else(tab_gone)?;
        self.send(method, &["tabs", &id, action], fields).await
    }

    /// This tab's entry in the server's tab list, with `url` and `title`. Null if the tab is not listed.
    pub async fn listing(&self) -> Result<Value, Failure> {
        let id = json!(self.state().id);
        Ok(self.tabs().await?.into_iter().find(|tab| tab["tabId"] == id).unwrap_or_default())
    }

    pub async fn title(&self) -> String {
        self.listing().await.unwrap_or_default()["title"].as_str().unwrap_or_default().into()
    }

    /// The URL at which a person can watch the browser, if the server has VNC enabled.
    pub async fn vnc_url(&self) -> Option<String> {
        let ask =
            async |path| tokio::time::timeout(SHORT_DEADLINE, self.send(Method::GET, path, json!({}))).await.ok()?.ok();
        let status = ask(&["vnc", "status"][..])
            .await
            .map(|reply| reply.json())
            .filter(|status| status["running"] != false)
            .unwrap_or_default();
        let port = match status["novncPort"].as_u64() {
            Some(port) => port,
            None => ask(&["health"]).await?.json()["vncPort"].as_u64()?,
        };
        let path = status["path"].as_str().filter(|path| path.starts_with('/')).unwrap_or_default();
        Some(format!("http://{}:{port}{path}", self.base.host_str()?))
    }

    pub async fn close_tab(&self) -> Result<(), Failure> {
        let Some(id) = std::mem::take(&mut *self.state()).id else { return Ok(()) };
        self.send(Method::DELETE, &["tabs", &id], json!({})).await.map(drop)
    }

    /// Deletes a throwaway user's Camofox session. A persistent user keeps the session, and also the tab if
    /// `adopt_existing_tab` is on.
    pub async fn close(&self) -> Result<(), Failure> {
        let closing = async {
            match (self.is_throwaway, self.settings.backends.camofox.adopt_existing_tab) {
                (true, _) => self.send(Method::DELETE, &["sessions", &self.user_id], json!({})).await.map(drop),
                (false, false) => self.close_tab().await,
                (false, true) => Ok(()),
            }
        };
        let late =
            |_| Err(Failure::new(Code::Timeout, "Camofox did not confirm the closing. It drops idle tabs by itself."));
        tokio::time::timeout(SHORT_DEADLINE, closing).await.unwrap_or_else(late)
    }

    async fn tabs(&self) -> Result<Vec<Value>, Failure> {
        Ok(self.send(Method::GET, &["tabs"], json!({})).await?.json()["tabs"].as_array().cloned().unwrap_or_default())
    }

    /// Sends a request without retries, because a failed attempt may already have performed the action.
    async fn send(&self, method: Method, path: &[&str], mut fields: Value) -> Result<Reply, Failure> {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("it is an HTTP URL").pop_if_empty().extend(path);
        if matches!(path[0], "tabs" | "act") {
            fields["userId"] = self.user_id.as_str().into();
        }
        let request = self.settings.http.service(method.clone(), url)?;
        let request = if method == Method::POST { request.json(&fields) } else { request.query(&fields) };
        let request = self
            .settings
            .variables
            .get("CAMOFOX_API_KEY")
            .into_iter()
            .fold(request, |request, key| request.bearer_auth(key));
        Retry::each(DEADLINE, 0).send(request, SERVICE_NAME, |reply| refusal(reply, path).map_or(Ok(()), Err)).await
    }
}

pub fn base(settings: &Settings) -> Result<Url, Failure> {
    net::base_url("CAMOFOX_URL", settings.variables.get("CAMOFOX_URL").unwrap_or_default())
}

/// Checks that the server answers, and returns the name of its browser engine.
pub async fn probe(settings: &Settings) -> Result<String, Failure> {
    let request = settings.http.service(Method::GET, net::append_path(&base(settings)?, "/health"))?;
    let reply = Retry::each(SHORT_DEADLINE, 0)
        .send(request, SERVICE_NAME, |reply| refusal(reply, &[]).map_or(Ok(()), Err))
        .await?;
    Ok(reply.json()["engine"].as_str().unwrap_or(SERVICE_NAME).into())
}

/// Converts an error reply to a failure by its status and code, because Camofox's messages are generic in production.
fn refusal(reply: &Reply, path: &[&str]) -> Option<Failure> {
    let (usual, body, action) =
        (reply.default_code()?, reply.json(), path.get(2).or(path.first().filter(|it| **it == "act")).copied());
    let (code, what) = match (reply.status.as_u16(), body["code"].as_str().unwrap_or_default()) {
        // The server's own errors are JSON, and its framework's for an unknown route are HTML.
        (404, _) if action.is_some() && body.is_null() => {
            (Code::Unsupported, "This Camofox is too old for that. Upgrade it")
        }
        (400, _) if action == Some("upload") => (
            Code::Blocked,
            "Camofox uploads only files in its CAMOFOX_UPLOADS_DIR. Put the file there, under a path that both share and \
             that browser.upload_allow lists",
        ),
        (422, _) if action == Some("upload") => {
            (Code::Rejected, "The element asked for no file. Take a browser_snapshot")
        }
        (404 | 410, _) | (_, "tab_unresponsive" | "session_expired") if action.is_some() => return Some(tab_gone()),
        (409, _) => (Code::PageChanged, "The page moved on during the call. Take a browser_snapshot"),
        (422, "element_not_actionable") => (Code::NotVisible, "The element cannot be used. Take a browser_snapshot"),
        (422, _) => (Code::StaleRef, "The ref is out of date. Take a browser_snapshot"),
        (502, _) => (Code::NavigationFailed, "The site could not be loaded. Check the address"),
        (500, _) if action == Some("navigate") => {
            (Code::NavigationFailed, "The site could not be loaded. Check the address")
        }
        (500, _) if action == Some("evaluate") => (Code::ScriptError, "The expression failed. Correct it"),
        _ => {
            return Some(reply.to_failure(
                usual,
                SERVICE_NAME,
                "that CAMOFOX_API_KEY is the server's CAMOFOX_ACCESS_KEY",
            ));
        }
    };
    Some(Failure::new(code, format!("{what} (Camofox: {}).", reply.error_summary())))
}

fn tab_gone() -> Failure {
    Failure::new(
        Code::NoSession,
        "Camofox has closed this session's tab, as it does after 5 idle minutes. Start again with browser_navigate.",
    )
}
