//! Copying IndexedDB databases out of a context and into one. Only a script in a document of their origin can do that.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{
    cdp::{SessionId, runtime::EvaluateParams},
    page::{
        call::Page,
        context::{Context, Interrupt, interruption, throttle::InUse},
        events::HiddenTab,
        js::{WorldAddress, bundles::CALL_DATABASES, decoded, returned},
        model::{DatabaseReading, State},
    },
    profiles::Database,
};

/// A reading takes milliseconds, but seconds on a machine that is overloaded.
const READ_TIMEOUT: Duration = Duration::from_secs(10);
/// After a failure, the likelier cause is a transaction that the page keeps open.
const RETRY_TIMEOUT: Duration = Duration::from_secs(2);

/// Brings the copy up to date for the origins that a tab shows, and if `opens_tabs`, for the others too. Returns a
/// description of each thing that it has newly failed to copy.
pub async fn refresh(context: &Arc<Context>, opens_tabs: bool) -> Vec<String> {
    let mut missing = Vec::new();
    for origin in context.read(|state| state.storage.databases.origins_to_read()) {
        let shown = context.read(|state| world_showing(state, &origin));
        if context.is_lost() || shown.is_none() && !opens_tabs {
            continue;
        }
        // A paused page would not finish its transactions, and our reading would wait for them.
        let _in_use = InUse::new(context);
        let (stale, arguments) = context.update(|state| state.storage.databases.begin_reading(&origin));
        let reading = async {
            if let Some((session, world)) = shown
                && let Some(readings) = read(context, &session, &world, arguments.clone()).await
            {
                return Some(readings);
            }
            let tab = HiddenTab::open(context, &origin).await?;
            let window = returned(context.cdp().send(&tab.session, window_command()).await.ok()?).ok()?;
            read(context, &tab.session, &WorldAddress::Object(window.object_id?), arguments).await
        };
        let limit = if stale.has_failed { RETRY_TIMEOUT } else { READ_TIMEOUT };
        let readings = timeout(limit, reading).await.ok().flatten();
        missing.extend(context.update(|state| match readings {
            Some(readings) => state.storage.databases.finish_reading(&origin, &stale, readings),
            None => vec![state.storage.databases.fail_reading(&origin, stale)],
        }));
    }
    missing
}

/// The browser tells the page that a database is deleted before it tells us, so the event may come after the call has
/// ended. The page's own list of databases is current at once.
pub fn plan_to_list_again(context: &Context) {
    context.update_if(|state| {
        let origin = state.document()?.web_origin().filter(|origin| world_showing(state, origin).is_some())?;
        state.storage.databases.may_have_been_cleared(&origin);
        None::<()>
    });
}

/// The tab must show a placeholder at the database's origin. Returns false if the browser refuses the database.
pub async fn write(page: &Page, database: &Database) -> Result<bool, Interrupt> {
    let tab = page.tab()?;
    let window = returned(page.ask(tab.session(), window_command()).await?)?.object_id.ok_or(Interrupt::Gone)?;
    let json = serde_json::to_string(database).expect("it is plain data");
    let command = WorldAddress::Object(window).call_command(&CALL_DATABASES, "write", json!([json]));
    Ok(decoded(page.guard_slow(tab.session(), page.send(tab.session(), command)).await?)?)
}

async fn read(
    context: &Context,
    session: &SessionId,
    world: &WorldAddress,
    arguments: Value,
) -> Option<Vec<DatabaseReading>> {
    let reply = context.cdp().send(session, world.call_command(&CALL_DATABASES, "read", arguments));
    let json: String = tokio::select! {
        reply = reply.into_future() => decoded(reply.ok()?).ok()?,
        _ = context.until(|state| state.check_alive(Some(session)).err()) => return None,
    };
    hermes_proto::json::decode(&json).ok()
}

/// Our isolated world in a tab that shows this origin and can answer.
fn world_showing(state: &State, origin: &str) -> Option<(SessionId, WorldAddress)> {
    state.tabs.all().iter().filter(|tab| interruption(state, Some(tab.session())).is_none()).find_map(|tab| {
        let document = state.frames.get(tab.main_frame()).filter(|frame| !frame.is_navigating())?.document();
        let (_, id) = document.isolated_context().filter(|_| document.web_origin().as_deref() == Some(origin))?;
        Some((tab.session().clone(), WorldAddress::UniqueId(id.clone())))
    })
}

/// Gets a handle on a placeholder's own world, where no script of the site's has run.
fn window_command() -> EvaluateParams {
    EvaluateParams::new("window")
}
