//! Counters for `hermesctl metrics`. No label holds a session's name or a URL.

use std::{sync::LazyLock, time::Duration};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::ConstGauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Labels<const N: usize> = [(&'static str, String); N];

struct Counts {
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram, fn() -> Histogram>,
    browser_events: Family<Labels<1>, Counter>,
    recoveries: Counter,
}

static COUNTS: LazyLock<Counts> = LazyLock::new(|| Counts {
    calls: Family::default(),
    durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.004, 4.0, 8))),
    browser_events: Family::default(),
    recoveries: Counter::default(),
});

pub fn count_call(tool: &'static str, outcome: &str, took: Duration) {
    COUNTS.calls.get_or_create(&[("tool", tool.into()), ("outcome", outcome.into())]).inc();
    COUNTS.durations.get_or_create(&[("tool", tool.into())]).observe(took.as_secs_f64());
}

pub fn browser_event(event: &'static str) {
    COUNTS.browser_events.get_or_create(&[("event", event.into())]).inc();
}

pub fn count_recovery() {
    COUNTS.recoveries.inc();
}

/// Renders the counters and `gauges` as OpenMetrics text. Each gauge is a name, a description and a value.
pub fn render(gauges: &[(&str, &str, u64)]) -> String {
    let mut registry = Registry::with_prefix("hermesd");
    registry.register("calls", "Tool calls, by their outcome: success or an error code", COUNTS.calls.clone());
    registry.register("call_duration_seconds", "How long tool calls took, queueing included", COUNTS.durations.clone());
    registry.register(
        "browser_events",
        "Browsers that started, crashed, hung or failed to launch",
        COUNTS.browser_events.clone(),
    );
    registry.register("recoveries", "Sessions brought back after a crash", COUNTS.recoveries.clone());
    gauges.iter().for_each(|(name, help, value)| registry.register(*name, *help, ConstGauge::new(*value as i64)));
    let mut text = String::new();
    encode(&mut text, &registry).expect("a string takes any text");
    text
}
