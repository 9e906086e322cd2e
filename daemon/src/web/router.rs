//! Which backends serve a request, and in what order.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use hermes_proto::{
    Code, Failure,
    admin::BackendChoice,
    text::quoted,
    tools::{Tool, WebExtract, WebSearch},
};
use tokio::time::Instant;

use super::{
    Scope,
    backends::{BACKENDS, Backend, Credentials, Service},
};
use crate::{config::Preference, net::Retry};

#[derive(Clone, Copy, PartialEq)]
pub enum Capability {
    Search,
    Extract,
}

pub struct Route {
    pub(super) chosen: &'static Backend,
    tool: &'static Tool,
    why: String,
    fallbacks: Vec<&'static Backend>,
    /// Messages about settings that were ignored.
    pub(super) warnings: Vec<String>,
}

/// When each rate-limited, challenged or out-of-quota backend's cooldown ends. An entry applies only to the settings
/// under which it was recorded, so that a new key is tried at once.
#[derive(Default)]
pub struct Cooldowns(Mutex<HashMap<&'static str, (u64, Instant)>>);

/// The failures of the backends that have been tried so far.
#[derive(Clone, Default)]
pub(super) struct BackendFailures(Vec<(&'static str, Failure)>);

impl Capability {
    fn word(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Extract => "extract",
        }
    }

    fn is_in(self, backend: &Backend) -> bool {
        match self {
            Self::Search => backend.search.is_some(),
            Self::Extract => backend.extract.is_some(),
        }
    }

    fn names(self) -> String {
        let able: Vec<&str> =
            BACKENDS.iter().filter(|backend| self.is_in(backend)).map(|backend| backend.name).collect();
        able.join(", ")
    }

    /// The failure for a backend that was configured for a capability that it lacks.
    pub(super) fn unsupported_by(self, backend: &Backend) -> Failure {
        let (word, name, names) = (self.word(), backend.name, self.names());
        Failure::new(Code::Unsupported, format!("{name} cannot {word}. Set web.{word}_backend to one of: {names}."))
    }
}

impl Route {
    /// Chooses the backend by precedence: the capability's own setting, then `web.backend`, then the first backend
    /// whose key is set, then the default that needs no key.
    pub fn of(scope: &Scope, capability: Capability) -> Self {
        let (web, word) = (&scope.settings.web, capability.word());
        let Preference { named, fallbacks } = if capability == Capability::Search { &web.search } else { &web.extract };
        let mut warnings = Vec::new();
        let mut find = |key: &str, name: &str, skip_reason: &dyn Fn(&'static Backend) -> Option<String>| {
            let found = BACKENDS.iter().copied().find(|backend| backend.name == name);
            let unknown = || Some(format!("{} is not one of {}", quoted(name), capability.names()));
            let skip_reason = found.map_or_else(unknown, skip_reason);
            warnings.extend(skip_reason.as_ref().map(|why| format!("{key} is skipped: {why}.")));
            found.filter(|_| skip_reason.is_none())
        };
        let unready = |backend| {
            Service::new(scope, backend).missing_credentials().map(|what| format!("{} needs {what}", backend.name))
        };
        let unable =
            |backend: &Backend| (!capability.is_in(backend)).then(|| format!("{} cannot {word}", backend.name));

        let own_key = format!("web.{word}_backend");
        let own = named.as_ref().and_then(|name| find(&own_key, name, &unready));
        let shared =
            web.backend.as_ref().filter(|_| own.is_none()).and_then(|name| find("web.backend", name, &|_| None));
        let (chosen, why) = match (own, shared) {
            (Some(backend), _) => (backend, format!("named by {own_key}")),
            (_, Some(backend)) if capability.is_in(backend) => (backend, "named by web.backend".into()),
            (_, Some(backend)) if capability == Capability::Extract => {
                (keyless(capability), format!("web.backend is {}, which only searches", backend.name))
            }
            _ => detect(scope, capability),
        };

        let (mut listed, key): (Vec<&Backend>, _) = (Vec::new(), format!("An entry of web.{word}_fallbacks"));
        for backend in
            fallbacks.iter().filter_map(|name| find(&key, name, &|backend| unable(backend).or(unready(backend))))
        {
            if !listed.iter().chain([&chosen]).any(|earlier| earlier.name == backend.name) {
                listed.push(backend);
            }
        }
        let tool = if capability == Capability::Search { &WebSearch::TOOL } else { &WebExtract::TOOL };
        Self { chosen, tool, why, fallbacks: listed, warnings }
    }

    /// The backends in the order to try them. One that is cooling down goes last rather than being skipped, since its
    /// account may have been topped up.
    pub(super) fn order(&self, scope: &Scope) -> Vec<&'static Backend> {
        let mut order: Vec<_> = [self.chosen].into_iter().chain(self.fallbacks.iter().copied()).collect();
        order.sort_by_cached_key(|backend| Cooldowns::left(scope, backend).is_some());
        order
    }

    pub fn report(mut self, scope: &Scope) -> BackendChoice {
        self.warnings.extend(
            scope.settings.broken.check(self.tool).err().map(|_| "Calls fail until config.yaml is fixed.".into()),
        );
        let missing = Service::new(scope, self.chosen).missing_credentials();
        self.warnings.extend(missing.map(|what| format!("{} needs {what}.", self.chosen.name)));
        // Report cooldowns only if there are fallbacks, because otherwise they have no effect.
        for backend in self.order(scope).into_iter().filter(|_| !self.fallbacks.is_empty()).collect::<Vec<_>>() {
            let cooling = |left: Duration| format!("{} is cooling down for {} s more.", backend.name, left.as_secs());
            self.warnings.extend(Cooldowns::left(scope, backend).map(cooling));
        }
        BackendChoice {
            backend: self.chosen.name.into(),
            why: self.why,
            fallbacks: self.fallbacks.iter().map(|backend| backend.name.into()).collect(),
            warnings: self.warnings,
        }
    }
}

fn detect(scope: &Scope, capability: Capability) -> (&'static Backend, String) {
    let by_variable = |backend: &&'static Backend| {
        let Credentials::AnyOf(variables) = backend.credentials else { return None };
        let set = variables.iter().find(|name| scope.settings.variables.get(name).is_some())?;
        capability.is_in(backend).then(|| (*backend, format!("{set} is set")))
    };
    BACKENDS
        .iter()
        .find_map(by_variable)
        .unwrap_or_else(|| (keyless(capability), "the default, which needs no key".into()))
}

fn keyless(capability: Capability) -> &'static Backend {
    let fits = |backend: &&Backend| matches!(backend.credentials, Credentials::None) && capability.is_in(backend);
    BACKENDS.iter().copied().find(fits).expect("each capability has a keyless backend")
}

impl Cooldowns {
    fn left(scope: &Scope, backend: &Backend) -> Option<Duration> {
        let (serial, until) = *scope.web.cooldowns.0.lock().unwrap().get(backend.name)?;
        until.checked_duration_since(Instant::now()).filter(|_| serial == scope.settings.serial)
    }

    /// Updates the backend's cooldown after a request to its service. A success ends the cooldown.
    pub(super) fn record(scope: &Scope, backend: &Backend, failure: Option<&Failure>) {
        let (mut table, usual) = (scope.web.cooldowns.0.lock().unwrap(), scope.settings.web.quota_cooldown);
        let Some(failure) = failure else {
            table.remove(backend.name);
            return;
        };
        let pause = match failure.code {
            Code::QuotaExceeded | Code::Challenged => Some(usual),
            Code::RateLimited => Retry::requested_pause(failure).map(|asked| asked.min(usual)),
            _ => None,
        };
        table.extend(pause.map(|pause| (backend.name, (scope.settings.serial, Instant::now() + pause))));
    }
}

impl BackendFailures {
    pub fn push(&mut self, backend: &Backend, failure: Failure) {
        self.0.push((backend.name, failure));
    }

    /// Notes that explain why `backend` answered, if it is not the backend that was chosen.
    pub fn notes(&self, route: &Route, backend: &Backend) -> Vec<String> {
        let (chosen, answered) = (route.chosen.name, backend.name);
        let failed = |(name, failure): &(_, Failure)| {
            format!("{answered} answered because {name} failed ({}): {failure}", failure.code)
        };
        let was_skipped = chosen != answered && self.0.iter().all(|(name, _)| *name != chosen);
        let skipped = was_skipped.then(|| format!("{answered} answered because {chosen} is cooling down."));
        skipped.into_iter().chain(self.0.iter().map(failed)).collect()
    }

    /// Combines the failures into one. A policy block comes first, then the chosen backend's failure, then the others.
    pub fn into_failure(mut self, route: &Route) -> Failure {
        self.0.sort_by_key(|(name, failure)| (failure.code != Code::Blocked, *name != route.chosen.name));
        let mut all = self.0.into_iter();
        let (name, mut first) = all.next().expect("a route has a backend");
        all.for_each(|(name, failure)| first.error += &format!(" {name} failed too ({}): {failure}", failure.code));
        first.with("backend", name)
    }
}
