//! What each event says of the work that its page has made for the browser and for us. The figures are rough: they
//! need only tell a flood from a busy page.

use std::time::Duration;

use crate::cdp::{Event, events::lenient};

const PER_EVENT: Duration = Duration::from_micros(50);
const PER_BYTE: Duration = Duration::from_nanos(10);
/// For a report of `hook-load.js`.
pub const PER_LOAD_REPORT: Duration = Duration::from_millis(10);

lenient! { Request { r#type: String } }

pub fn of(event: &Event) -> Duration {
    let extra_ms = match event.method {
        // We asked for these ourselves.
        method if method == "Page.screencastFrame" || method.starts_with("Debugger.") => return Duration::ZERO,
        "Target.attachedToTarget" => 20,
        "Page.frameAttached" | "Page.javascriptDialogOpening" => 5,
        "Network.webSocketCreated" => 1,
        // Scripts start requests faster than the browser sends them, and every session's cookies wait behind that
        // queue, so such a flood must be caught while the queue is short.
        "Network.requestWillBeSent" if is_from_a_script(event) => 2,
        _ => 0,
    };
    PER_EVENT + PER_BYTE * event.size() as u32 + Duration::from_millis(extra_ms)
}

fn is_from_a_script(event: &Event) -> bool {
    event.params().is_some_and(|request: Request| ["Fetch", "XHR", "Ping"].contains(&request.r#type.as_str()))
}
