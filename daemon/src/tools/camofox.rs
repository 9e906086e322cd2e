//! The browser tools on Camofox.

use hermes_proto::{
    Code, Failure,
    tools::{self, ConsoleLog, Evaluated, Images, Navigated, PageSnapshot, Remarks, ToolArguments, WentBack},
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Call, navigating, vision};
use crate::{
    browsers::{backends::camofox::CAPABILITIES, camofox::Tab},
    config::{Config, Settings},
    files,
    page::{
        inspect::{evaluate::python_type, locator::Target, snapshot},
        navigation::policy,
    },
    policy::{PageUrl, is_loopback, web_url},
};

const MAX_IMAGES: usize = 20;

pub async fn run(tab: &Tab, call: Call, config: &Config) -> Result<Answer, Failure> {
    use ToolArguments as Is;

    check_supported(&call)?;
    let (settings, mut notes) = (&*call.task.settings, Vec::new());
    // Camofox's answers to these do not name the page, and a key or a script may have led to a refused address.
    if matches!(call.arguments, Is::Console(_) | Is::GetImages(_) | Is::Vision(_)) {
        check_address(tab, settings, &tab.listing().await?).await?;
    }
    let mut answer = match (call.arguments, &call.task.destination) {
        (_, Some(url)) => navigate(tab, url, config).await?,
        (Is::Snapshot(_), _) => {
            let (snapshot, element_count) = read(tab, config).await?;
            let url = tab.state().url.clone().unwrap_or_default();
            Answer::success(PageSnapshot { url, snapshot, element_count, ..Default::default() })
        }
        (Is::Click(click), _) => {
            let name = confirmed(tab, &click.r#ref).await?;
            Answer::success(
                json!({"clicked": name, "url": act(tab, settings, "click", json!({"ref": name})).await?["url"]}),
            )
        }
        (Is::Type(tools::Type { r#ref, text, .. }), _) => {
            let text = text.unwrap_or_default();
            let name = confirmed(tab, &r#ref).await?;
            let is_password = tab.state().last_snapshot.is_password(r#ref.parse()?);
            act(tab, settings, "type", json!({"ref": name, "text": text})).await?;
            Answer::success(json!({"typed": if is_password { "***" } else { &text }, "element": name}))
        }
        (Is::Scroll(tools::Scroll { direction: tools::Direction::Left | tools::Direction::Right, .. }), _) => {
            return Err(unsupported("scroll sideways"));
        }
        (Is::Scroll(tools::Scroll { direction, .. }), _) => {
            act(tab, settings, "scroll", json!({"direction": direction, "amount": 500})).await?;
            Answer::success(json!({"scrolled": direction}))
        }
        (Is::Press(tools::Press { key, .. }), _) => {
            act(tab, settings, "press", json!({"key": key.replace("Ctrl+", "Control+").replace("ctrl+", "Control+")}))
                .await?;
            Answer::success(json!({"pressed": key}))
        }
        (Is::Back(_), _) => {
            let url = act(tab, settings, "back", json!({})).await?["url"].as_str().unwrap_or_default().into();
            Answer::success(WentBack { url, title: tab.title().await, snapshot: None })
        }
        (Is::GetImages(_), _) => {
            let listed = tab.on_tab(Method::GET, "images", json!({"limit": MAX_IMAGES})).await?.json();
            let mut images = Images::deserialize(&listed).unwrap_or_default().images;
            notes.extend(
                (images.len() >= MAX_IMAGES).then(|| format!("Camofox lists only the first {MAX_IMAGES} images.")),
            );
            images.retain(|image| !image.src.is_empty() && !image.src.starts_with("data:"));
            Answer::success(Images { count: images.len(), images })
        }
        (Is::Console(console), _) => match console.expression.filter(|text| !text.trim().is_empty()) {
            Some(expression) => {
                policy::check_script(settings, CAPABILITIES, &expression)?;
                let value = act(tab, settings, "evaluate", json!({"expression": expression})).await?["result"].take();
                let result = value.as_str().and_then(|text| text.parse().ok()).unwrap_or(value);
                Answer::success(Evaluated { result_type: python_type(&result).into(), result })
            }
            None => {
                let note = "Camofox does not report console output or errors, so these lists are always empty.";
                notes.push(note.into());
                Answer::success(ConsoleLog::default()).with("note", note)
            }
        },
        (Is::Vision(tools::Vision { question, annotate }), _) => {
            notes.extend(annotate.then(|| "Camofox cannot label the controls.".into()));
            vision::of_picture(config, &question, tab.on_tab(Method::GET, "screenshot", json!({})).await?.body).await?
        }
        _ => return Err(unsupported(&format!("do {}", call.tool.name))),
    };
    answer.extend(Remarks { notes, ..Remarks::default() });
    Ok(answer)
}

/// Refuses any argument that Camofox cannot honour, since ignoring it would do something other than what was asked.
fn check_supported(Call { tool, arguments, .. }: &Call) -> Result<(), Failure> {
    let supported = tool.camofox_arguments().ok_or_else(|| unsupported(&format!("do {}", tool.name)))?;
    let (given, unset) = (json!(arguments), [json!(null), json!(false), json!(""), json!("left"), json!([])]);
    let mut given = given.as_object().into_iter().flatten();
    match given.find(|(name, value)| !supported.contains(&name.as_str()) && !unset.contains(value)) {
        Some((name, _)) => Err(unsupported(&format!("take the argument {name}"))),
        None => Ok(()),
    }
}

async fn navigate(tab: &Tab, asked: &PageUrl, config: &Config) -> Result<Answer, Failure> {
    let settings = config.settings();
    let mut url = web_url(asked.as_str()).ok_or_else(|| unsupported("open anything but http and https URLs"))?;
    let alias = settings.backends.camofox.loopback_alias.as_deref().filter(|_| is_loopback(&url));
    let is_rewritten = alias.is_some_and(|alias| url.set_host(Some(alias)).is_ok());
    let (arrival, is_new_tab) = tab.navigate(url.as_str()).await?;
    check_address(tab, &settings, &arrival).await?;
    let (read, title) = tokio::join!(read(tab, config), tab.title());
    let unrecorded =
        (is_new_tab && settings.record_sessions).then(|| "Warning: Camofox sessions cannot be recorded.".into());
    let notes = read
        .as_ref()
        .err()
        .map(|failure| format!("There is no snapshot. {failure}"))
        .into_iter()
        .chain(unrecorded)
        .collect();
    let (snapshot, element_count) = read.ok().unzip();
    let mut answer = Answer::success(Navigated {
        url: arrival["url"].as_str().unwrap_or(url.as_str()).into(),
        status: arrival["httpStatus"].as_u64().and_then(|status| status.try_into().ok()),
        bot_detection_warning: navigating::bot_warning(&title),
        title,
        snapshot,
        element_count,
        ..Default::default()
    });
    answer.extend(Remarks { notes, ..Remarks::default() });
    if is_rewritten {
        let warning = "The loopback host was rewritten, so that Camofox can reach this machine from its container.";
        answer.extend(json!({"requested_url": asked.as_str(), "url_rewrite": {"from": asked.url().host_str(), "to": alias}, "warning": warning}));
    }
    if is_new_tab && let Some(vnc_url) = tab.vnc_url().await {
        answer.extend(
            json!({"vnc_url": vnc_url, "vnc_hint": "The user can watch the browser, or step in, at this address."}),
        );
    }
    Ok(answer)
}

async fn read(tab: &Tab, config: &Config) -> Result<(String, usize), Failure> {
    let ((text, count), settings) = (tab.snapshot().await?, config.settings());
    let url = json!({"url": tab.state().url});
    check_address(tab, &settings, &url).await?;
    Ok((
        snapshot::cut(settings.redactor.text(&text).into(), 0, |whole| files::save_snapshot(config.home(), whole)),
        count,
    ))
}

async fn confirmed(tab: &Tab, name: &str) -> Result<String, Failure> {
    let Target::Ref(element) = name.parse()? else { return Err(unsupported("take a locator")) };
    tab.confirm(element).await.map(|()| format!("e{}", element.0))
}

async fn act(tab: &Tab, settings: &Settings, action: &str, fields: Value) -> Result<Value, Failure> {
    tab.state().last_snapshot.may_be_stale = true;
    let answer = tab.act(action, fields).await?;
    check_address(tab, settings, &answer).await.map(|()| answer)
}

/// Camofox's requests cannot be intercepted. So if its tab has reached a refused address, we close the tab unread.
async fn check_address(tab: &Tab, settings: &Settings, answer: &Value) -> Result<(), Failure> {
    let Some(url) = answer["url"].as_str().and_then(web_url) else { return Ok(()) };
    tab.state().url = Some(url.to_string());
    let Err(refusal) = CAPABILITIES.check_url(settings, &url).await else { return Ok(()) };
    let _ = tab.close_tab().await;
    Err(Failure { error: format!("{refusal} The page led there, so its tab was closed."), ..refusal })
}

fn unsupported(what: &str) -> Failure {
    Failure::new(Code::Unsupported, format!("Camofox cannot {what}. Unset CAMOFOX_URL to use a browser that can."))
}
