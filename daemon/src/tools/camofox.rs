//! The browser tools on Camofox.

use std::time::Duration;

use hermes_proto::{
    Code, Failure,
    tools::{self, ConsoleLog, Evaluated, Images, Navigated, PageSnapshot, Remarks, ToolArguments, WentBack},
};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{Answer, Call, capturing, navigating, vision};
use crate::{
    browsers::{
        backends::camofox::CAPABILITIES,
        camofox::{DEADLINE, Tab},
    },
    config::{Config, DEFAULT_COMMAND_TIMEOUT, Settings},
    files,
    page::{
        inspect::{evaluate::python_type, locator::Target, snapshot},
        navigation::policy,
    },
    policy::{PageUrl, is_loopback, web_url},
};

const MAX_IMAGES: usize = 20;
const WAIT_POLL: Duration = Duration::from_millis(500);
const COUNT_FILE_FIELDS: &str = "(function count(root) { return [...root.querySelectorAll('*')].reduce((sum, element) => \
    sum + element.matches('input[type=file]') + (element.shadowRoot ? count(element.shadowRoot) : 0), 0) })(document)";

/// Any call can take as long as a navigation, unless the user has lowered `browser.command_timeout`.
pub fn time_limit(Call { task, .. }: &Call) -> Duration {
    let is_lowered = task.destination.is_none() && task.settings.command_timeout < DEFAULT_COMMAND_TIMEOUT;
    if is_lowered { task.timeout } else { task.timeout.max(DEADLINE + task.settings.command_timeout) }
}

pub async fn run(tab: &Tab, call: Call, config: &Config) -> Result<Answer, Failure> {
    use ToolArguments as Is;

    check_supported(&call)?;
    let (settings, mut notes) = (&*call.task.settings, Vec::new());
    // Camofox's answers to these do not name the page, and a key or a script may have led to a refused address.
    if matches!(call.arguments, Is::Console(_) | Is::GetImages(_) | Is::Vision(_) | Is::Screenshot(_) | Is::Upload(_)) {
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
            let is_select = tab.state().last_snapshot.is_select(r#ref.parse()?);
            let (action, field) = if is_select { ("select", "option") } else { ("type", "text") };
            act(tab, settings, action, json!({"ref": name, field: text})).await?;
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
        (Is::Back(_), _) => step_in_history(tab, settings, "back", &mut notes).await?,
        (Is::Forward(_), _) => step_in_history(tab, settings, "forward", &mut notes).await?,
        (Is::Reload(_), _) => reload(tab, settings, &mut notes).await?,
        (Is::Hover(hover), _) => {
            let name = confirmed(tab, &hover.r#ref).await?;
            act(tab, settings, "hover", json!({"ref": name})).await?;
            Answer::success(json!({"hovered": name}))
        }
        (Is::Upload(given), _) => upload(tab, settings, given, &mut notes).await?,
        (Is::Wait(given), _) => wait(tab, settings, given, &mut notes).await?,
        (Is::Screenshot(given), _) => {
            let png = tab.on_tab(Method::GET, "screenshot", json!({"fullPage": given.full_page})).await?.body;
            let answer = capturing::of_picture(config.home(), png, None)?;
            if answer.attachments.is_empty() {
                notes.push("The picture is too large for a model, so it is only in the file.".into());
            }
            answer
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

async fn step_in_history(
    tab: &Tab,
    settings: &Settings,
    action: &str,
    notes: &mut Vec<String>,
) -> Result<Answer, Failure> {
    let before = tab.listing().await?["url"].take();
    let url = act(tab, settings, action, json!({})).await?["url"].take();
    if url == before && action != "refresh" {
        notes.push(format!("The address is unchanged, so there may have been no page to go {action} to."));
    }
    Ok(history_answer(tab, &url).await)
}

/// Camofox's reload would send a form again. A page that another has led to may be a form's answer, so it is opened anew.
async fn reload(tab: &Tab, settings: &Settings, notes: &mut Vec<String>) -> Result<Answer, Failure> {
    let referrer = tab.act("evaluate", json!({"expression": "document.referrer"})).await;
    if referrer.is_ok_and(|referrer| referrer["result"].as_str().and_then(web_url).is_none()) {
        return step_in_history(tab, settings, "refresh", notes).await;
    }
    let listing = tab.listing().await?;
    check_address(tab, settings, &listing).await?;
    // Going to the address of the open page loads nothing if that address has a fragment.
    if let Some((without_fragment, _)) = listing["url"].as_str().and_then(|url| url.split_once('#')) {
        act(tab, settings, "navigate", json!({"url": without_fragment})).await?;
    }
    let url = act(tab, settings, "navigate", json!({"url": listing["url"]})).await?["url"].take();
    notes.push("The address was opened again, since on Camofox a reload could send a form twice.".into());
    Ok(history_answer(tab, &url).await)
}

async fn history_answer(tab: &Tab, url: &Value) -> Answer {
    Answer::success(WentBack { url: url.as_str().unwrap_or_default().into(), title: tab.title().await, snapshot: None })
}

async fn upload(
    tab: &Tab,
    settings: &Settings,
    given: tools::Upload,
    notes: &mut Vec<String>,
) -> Result<Answer, Failure> {
    let files = given.paths.iter().map(|path| settings.uploads.check(path)).collect::<Result<Vec<_>, _>>()?;
    let name = confirmed(tab, &given.r#ref).await?;
    if tab.act("evaluate", json!({"expression": COUNT_FILE_FIELDS})).await?["result"].as_u64() > Some(1) {
        return Err(unsupported("choose among a page's file fields, and would fill the first"));
    }
    if act(tab, settings, "upload", json!({"ref": name, "path": files})).await?["via"] == "direct_input" {
        notes.push(
            "Camofox filled the page's only file field, without using the ref. Check that it is the right one.".into(),
        );
    }
    let names: Vec<_> = files.iter().filter_map(|file| file.file_name()?.to_str()).collect();
    Ok(Answer::success(json!({"uploaded": names, "element": name})))
}

/// Camofox's own wait is only for the page to load, so text and addresses are looked for in its snapshots.
async fn wait(tab: &Tab, settings: &Settings, given: tools::Wait, notes: &mut Vec<String>) -> Result<Answer, Failure> {
    let [text, gone, url] = [given.text, given.gone, given.url].map(|part| part.filter(|part| !part.trim().is_empty()));
    let (began, limit) = (Instant::now(), Duration::from_secs_f64(given.timeout.unwrap_or(30.0).clamp(0.1, 300.0)));
    loop {
        let is_so = if [&text, &gone, &url].iter().all(|part| part.is_none()) {
            *notes = vec!["On Camofox this waits for the page to load, and not for downloads.".into()];
            let milliseconds = limit.min(DEADLINE / 2).as_millis() as u64;
            act(tab, settings, "wait", json!({"timeout": milliseconds})).await?["ready"] != false
        } else {
            let (snapshot, now_at) = tab.peek().await?;
            check_address(tab, settings, &json!({"url": now_at})).await?;
            // The snapshot is masked first, or an agent could guess a secret letter by letter.
            let shown = settings.redactor.text(&snapshot).to_lowercase();
            let shows = |part: &String| shown.contains(&part.trim().to_lowercase());
            !shown.is_empty()
                && text.iter().all(shows)
                && !gone.iter().any(shows)
                && url.iter().all(|part| settings.redactor.text(&now_at).contains(part))
        };
        if is_so {
            let waited_s = (began.elapsed().as_secs_f64() * 10.0).round() / 10.0;
            return Ok(Answer::success(tools::Waited { waited_s, ..Default::default() }));
        }
        if began.elapsed() >= limit {
            let error =
                format!("It is still not so after {} s. Take a browser_snapshot, or wait again.", limit.as_secs_f64());
            return Err(Failure::new(Code::Timeout, error));
        }
        sleep(WAIT_POLL).await;
    }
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
