//! Running a call or a batch in the session's browser, with the checks that come before and after every tool.

use std::{sync::Arc, time::Duration};

use hermes_proto::{Code, Failure, Operation, tools::Handoff};
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    Control, SessionState, Timeline,
    attach::{self, Attached},
    control::human_in_control,
    history::Draft,
    state::ATTACH_TIMEOUT,
};
use crate::{
    actors::recorder,
    browsers::{BrowserAttachment, Driver, backends::local::Local},
    config::Settings,
    metrics,
    page::{
        Context, Page,
        inspect::snapshot::diff,
        navigation::policy,
        persist::{PersistedContext, recovery},
    },
    policy::PageUrl,
    tools::{Answer, BatchResults, Call, SessionWork, Steps, camofox},
};

/// `stopped` resolves if the session is closed meanwhile.
pub async fn run(session: &mut SessionState, work: SessionWork, stopped: impl Future<Output = Failure>) -> Answer {
    if let Some(refusal) = refuse_if_taken_over(&session.control, &session.timeline, &work) {
        return refusal;
    }
    if work.first().task.is_for_view {
        return run_work(session, work, stopped).await;
    }
    let (control, is_handoff) = (session.control.clone(), work.first().tool.name == Handoff::NAME);
    let stopped = async {
        tokio::select! {
            why = stopped => why,
            () = control.taken_over() => human_in_control(true),
        }
    };
    let mut answer = run_work(session, work, stopped).await;
    if let Some(redactor) = control.redactor() {
        // A download's path must stay usable, even if its name has a number that the person typed.
        let others = answer.result.as_object_mut().into_iter().flatten().filter(|(key, _)| *key != "downloads");
        others.for_each(|(key, value)| redactor.json_at(key, value));
    }
    // A hand-off's own result has the news already.
    if is_handoff { answer } else { control.take_news().into_iter().fold(answer, Answer::with_note) }
}

pub fn refuse_if_taken_over(control: &Control, timeline: &Timeline, work: &SessionWork) -> Option<Answer> {
    let call = Some(work.first()).filter(|call| !call.task.is_for_view)?;
    let refusal = Answer::from(if control.has_person() {
        human_in_control(false)
    } else {
        // A person can come and go while a script is busy with something other than the page.
        call.task.script_began.filter(|began| control.was_handed_back_since(*began))?;
        let error = "A person has used this session since the script began, so this step was not run. They have handed \
                     back: take a browser_snapshot, and go on from there.";
        Failure::new(Code::HumanInControl, error)
    });
    timeline.begin_call(call).finish(&refusal.result, &call.task.settings.redactor, None);
    Some(refusal)
}

async fn run_work(session: &mut SessionState, work: SessionWork, stopped: impl Future<Output = Failure>) -> Answer {
    match work {
        SessionWork::One(call) => tokio::select! {
            answer = run_call(session, *call) => answer,
            why = stopped => why.into(),
        },
        SessionWork::Batch(steps) => run_batch(session, steps, stopped).await,
    }
}

async fn run_batch(session: &mut SessionState, steps: Steps, stopped: impl Future<Output = Failure>) -> Answer {
    let (mut results, Steps { calls, diff, stop_at }) = (BatchResults::new(&steps.calls), steps);
    let all_steps = async {
        for call in calls {
            match results.check_next(call.tool) {
                Ok(()) => results.add(call.tool, run_call(session, call).await)?,
                Err(refusal) => results.add(call.tool, refusal.into())?,
            }
        }
        if let Some(call) = diff {
            results.add_diff(run_call(session, *call).await);
        }
        Ok(())
    };
    let late = "The batch missed its deadline, and this step may have been carried out in part. Take a browser_snapshot \
                to check, or allow more time.";
    let outcome = tokio::select! {
        outcome = timeout_at(stop_at, all_steps) => outcome.map_err(|_| Failure::new(Code::Timeout, late)),
        why = stopped => Err(why),
    };
    match outcome {
        Ok(Ok(())) => results.finish(),
        Ok(Err(failed)) => failed,
        Err(why) => results.interrupted(why),
    }
}

async fn run_call(session: &mut SessionState, mut call: Call) -> Answer {
    if call.task.may_open_blank_page && session.browsers().is_empty() {
        call.task.destination = PageUrl::parse("about:blank", false).ok();
    }
    let settings = call.task.settings.clone();
    let entry = (!call.task.is_for_view).then(|| session.timeline.begin_call(&call));
    let outcome = match call.task.destination.clone() {
        Some(url) => navigate(session, &url, call).await,
        None => run_in_current(session, call).await,
    };
    let answer = outcome.unwrap_or_else(Answer::from);
    entry.into_iter().for_each(|entry| entry.finish(&answer.result, &settings.redactor, session.control.redactor()));
    answer
}

async fn run_in_current(session: &mut SessionState, call: Call) -> Result<Answer, Failure> {
    let attaching = timeout(ATTACH_TIMEOUT, attach::current(session, &call.task.settings));
    let browser = attaching.await.map_err(|_| out_of_time(ATTACH_TIMEOUT))??;
    Ok(run_in(session, &browser, call, Instant::now()).await)
}

async fn navigate(session: &mut SessionState, url: &PageUrl, mut call: Call) -> Result<Answer, Failure> {
    let (started, limit) = (Instant::now(), call.task.timeout.max(ATTACH_TIMEOUT));
    if call.task.needs_local_browser {
        session.backend.get_or_insert_with(|| Arc::new(Local));
    }
    let attaching = attach::for_navigation(session, url, call.task.profile.as_ref(), &call.task.settings);
    let Attached { browser, is_new } = timeout(limit, attaching).await.map_err(|_| out_of_time(limit))??;
    if is_new {
        call.task.timeout = limit;
    }
    let recording_path = match browser.context().filter(|_| !call.task.is_for_view) {
        Some(context) => start_recording(session, &call.task.settings, context).await,
        None => None,
    };
    let mut answer = run_in(session, &browser, call, started).await;
    if answer.is_success() {
        session.recording.as_ref().zip(browser.context()).inspect(|(recording, context)| recording.show(context));
        session.change_browsers(|browsers| browsers.make_current(browser.backend));
        answer = answer.with("backend", browser.backend);
    }
    if let Some(features) = browser.stealth.clone().filter(|_| is_new) {
        if !features.iter().any(|feature| feature == "proxies") {
            let warning = "This browser has no residential proxy, so sites may be quicker to take it for a bot.";
            answer = answer.with("stealth_warning", warning);
        }
        answer = answer.with("stealth_features", features);
    }
    Ok(recording_path.into_iter().fold(answer, |answer, path| answer.with("recording_path", path)))
}

/// Returns the file's path if a recording began now. A session gets only one attempt.
async fn start_recording(session: &mut SessionState, settings: &Settings, context: &Arc<Context>) -> Option<String> {
    if !settings.record_sessions || session.has_tried_recording {
        return None;
    }
    let started = recorder::start(&session.name, context.clone()).await;
    // This is set only now, so that the next navigation tries again if this call is cancelled while it waits.
    session.has_tried_recording = true;
    let recording = started.map_err(|why| context.note(format!("Warning: the session is not recorded. {why}"))).ok()?;
    Some(session.recording.insert(recording).path.display().to_string())
}

/// The call's time counts from `started`.
async fn run_in(session: &mut SessionState, browser: &BrowserAttachment, call: Call, started: Instant) -> Answer {
    match &browser.driver {
        Driver::Cdp(persisted) => {
            let deadline = started + call.task.timeout;
            run_on_page(session, persisted, call, deadline).await
        }
        Driver::Camofox(tab) => {
            let limit = camofox::time_limit(&call);
            let outcome = timeout_at(started + limit, camofox::run(tab, call, &session.deps.config)).await;
            outcome.unwrap_or_else(|_| Err(out_of_time(limit))).unwrap_or_else(Answer::from)
        }
    }
}

async fn run_on_page(
    session: &mut SessionState,
    persisted: &Arc<PersistedContext>,
    call: Call,
    deadline: Instant,
) -> Answer {
    let (Call { tool, task, arguments }, context) = (call, persisted.context());
    let (limit, is_navigation, is_for_view) = (task.timeout, task.destination.is_some(), task.is_for_view);
    let mut page = Page::new(context.clone(), task.settings.clone(), deadline);
    page.by_person = session.control.redactor();
    let page = Arc::new(page);
    let mut if_cancelled = IfCancelled { page: Some(&page), persisted, is_navigation };
    let mut draft = None;
    let checked = async {
        persisted.pull_profile().await;
        match task.may_open_blank_page {
            // A session that is offline could not reopen its page, and must be able to go online first.
            true => recovery::replace_crashed_tab(&page).await?,
            false => recovery::reopen(&page, is_navigation).await?,
        }
        if !is_navigation {
            policy::check_open_page(&page).await?;
        }
        if !is_for_view {
            diff::set_for_script(&page, task.is_for_script);
            draft = Draft::of(&page, tool, &arguments).await;
        }
        let outcome = task.run(page.clone()).await;
        policy::check_open_page(&page).await.and(outcome)
    };
    let outcome = timeout_at(deadline, checked).await;
    if_cancelled.page = None;
    let mut outcome = outcome.unwrap_or_else(|_| Err(page.stop_navigation().unwrap_or_else(|| out_of_time(limit))));
    if !tool.is_read_only() {
        outcome = page.fail_if_navigation_was_blocked(outcome);
    }
    let mut answer = outcome.unwrap_or_else(|failure| context.explain_loss(failure).into());
    session.checkpoint.touch();
    persisted.save_after_call(answer.is_success()).await;
    session.save_numbering();
    if let Some(why) = session.recording.as_ref().and_then(|recording| recording.stopped_because()) {
        session.recording = None;
        page.note(format!("Warning: the recording has stopped. {why}"));
    }
    if is_for_view {
        return answer;
    }
    let remarks = page.take_remarks();
    if remarks.recovered {
        tracing::info!("recovered");
        metrics::count_recovery();
    }
    answer.extend(remarks);
    if let Some(draft) = draft.filter(|_| answer.is_success()) {
        session.history.add(draft, &page, &answer.result);
    }
    answer
}

/// Keeps a call that is cancelled from leaving the tab waiting for a server, which would block the next call. It also
/// saves what the call did before that.
struct IfCancelled<'a> {
    persisted: &'a Arc<PersistedContext>,
    page: Option<&'a Page>,
    /// The call asked for a navigation, which may be under way although no event has said so yet.
    is_navigation: bool,
}

impl Drop for IfCancelled<'_> {
    fn drop(&mut self) {
        let Some(page) = self.page else { return };
        if page.stop_navigation().is_none() && self.is_navigation {
            page.stop_loading();
        }
        self.persisted.save_soon();
    }
}

fn out_of_time(limit: Duration) -> Failure {
    let seconds = limit.as_secs_f64();
    Failure::new(
        Code::Timeout,
        format!(
            "The page did not answer within {seconds} s, and an action may have been carried out in part. \
             Take a browser_snapshot to check, or raise browser.command_timeout."
        ),
    )
}
