//! Choosing the models that look at screenshots and summarise pages.

use std::{fmt, time::Duration};

use secrecy::SecretString;
use serde_json::{Map, Value};
use url::Url;

use super::reader::Reader;
use crate::policy::web_url;

const OPENROUTER_MODEL: &str = "google/gemini-3-flash-preview";

/// Hermes's names for OpenAI-compatible providers: the name, the prefix of its `_API_KEY` and
/// `_BASE_URL` variables, and its endpoint.
const PROVIDERS: &[(&str, &str, &str)] = &[
    ("openrouter", "OPENROUTER", "https://openrouter.ai/api/v1"),
    ("openai", "OPENAI", "https://api.openai.com/v1"),
    ("openai-api", "OPENAI", "https://api.openai.com/v1"),
    ("custom", "OPENAI", ""),
    ("xai", "XAI", "https://api.x.ai/v1"),
];

/// Hermes signs in to these with a subscription's token, which it alone may refresh.
const SUBSCRIPTIONS: &[&str] = &["openai-codex", "nous", "xai-oauth", "qwen-oauth", "minimax-oauth", "copilot"];

/// A job for a model, with its section under `auxiliary`.
pub(super) struct Task {
    section: &'static str,
    needs_sight: bool,
    timeout: Duration,
    /// Completes "Which provider" in the settings reference.
    purpose: &'static str,
    /// What happens if there is no model, to complete a warning.
    otherwise: &'static str,
}

pub(super) const VISION: Task = Task {
    section: "vision",
    needs_sight: true,
    timeout: Duration::from_secs(120),
    purpose: "looks at screenshots",
    otherwise: "screenshots go to the caller",
};
pub(super) const SUMMARY: Task = Task {
    section: "web_extract",
    needs_sight: false,
    timeout: Duration::from_secs(360),
    purpose: "summarises long pages",
    otherwise: "long pages are cut",
};

/// An OpenAI-compatible chat endpoint and how to call it.
pub struct ModelSettings {
    pub base_url: Url,
    pub api_key: Option<SecretString>,
    /// A server that holds only one model needs no name for it.
    pub model: Option<String>,
    pub timeout: Duration,
    pub temperature: f64,
    pub retries: u32,
    pub reasoning_effort: Option<String>,
    pub extra_body: Map<String, Value>,
}

/// Why there is no model, if the user has named one that we cannot use. It is shown as a sentence after a space.
#[derive(Default)]
pub struct NoModel(Option<String>);

struct Endpoint {
    base_url: String,
    api_key: Option<String>,
    model: Option<String>,
    /// The prefix of its variables, if it is one of `PROVIDERS` at its usual address. Those serve many models.
    vendor: Option<&'static str>,
}

impl ModelSettings {
    /// The task's own endpoint or provider, else the main model if it suits, else OpenRouter.
    pub(super) fn choose(file: &Reader, task: &Task) -> Result<Self, NoModel> {
        let Task { section, needs_sight, timeout, purpose, otherwise } = *task;
        let key = |name: &str| format!("auxiliary.{section}.{name}");
        let setting = |name: &str, default: &str, meaning: &str| {
            let variable = format!("AUXILIARY_{section}_{name}").to_uppercase();
            file.text(&key(name))
                .overridden_by(&variable)
                .or_described(default, meaning)
                .filter(|value| value != "auto")
        };
        let key_variable = file.text(&key("key_env")).or_none("A variable that holds the bearer token.");
        let key_variable = key_variable.or(file.text(&key("api_key_env")).or_none("The same as `key_env`."));
        let api_key = setting(
            "api_key",
            "the provider's `_API_KEY` variable",
            "The bearer token. For a `base_url` with no provider, the variable is `OPENAI_API_KEY`.",
        );
        let api_key = api_key.or_else(|| file.variables.get(&key_variable?).map(String::from));
        let provider = setting("provider", "none", &format!("[Which provider](configuration.md#models) {purpose}."));
        let main_can_see = || file.flag("model.supports_vision").or(false, "Lets `browser_vision` use the main model.");
        let main_suits = !needs_sight || file.is_section("model") && main_can_see();
        let base_url = setting("base_url", "the provider's", "An OpenAI-compatible endpoint.");
        let endpoint = match (provider.as_deref(), base_url) {
            (Some("main"), None) => main_model(file),
            (None, None) => main_model(file)
                .and_then(|main| main_suits.then_some(main).ok_or_else(NoModel::default))
                .or_else(|why| endpoint(file, Some("openrouter"), None, None).or(Err(why))),
            (None | Some("custom"), Some(url)) if PROVIDERS.iter().all(|(.., known)| *known != url) => {
                endpoint(file, Some("openai"), Some(url), api_key)
            }
            (provider, base_url) => endpoint(file, provider, base_url, api_key),
        };
        let chosen = endpoint.and_then(|endpoint| {
            let of_main =
                || main_model(file).ok().filter(|main| main.vendor.is_some() && main.vendor == endpoint.vendor)?.model;
            let model =
                setting("model", "the endpoint's own", "The model's id.").or(endpoint.model.clone()).or_else(of_main);
            match model {
                None if endpoint.vendor.is_some() => {
                    Err(NoModel::because(format!("the provider needs {}", key("model"))))
                }
                model => Ok(Endpoint { model, ..endpoint }),
            }
        });
        let Endpoint { base_url, api_key, model, .. } = chosen.inspect_err(|NoModel(why)| {
            if provider.is_some() {
                let why =
                    why.as_deref().unwrap_or("it has no API key or is not OpenAI-compatible; set base_url or a key");
                file.warn(&key("provider"), &format!("cannot be used, so {otherwise}: {why}"));
            }
        })?;
        let Some(base_url) = web_url(&base_url) else {
            file.warn(&key("base_url"), &format!("must start with http:// or https://, so {otherwise}"));
            return Err(NoModel::because("its base_url does not start with http:// or https://".into()));
        };
        Ok(Self {
            base_url,
            api_key: api_key.map(SecretString::from),
            model,
            timeout: file.seconds(&key("timeout")).or(timeout, "The time limit for each attempt."),
            temperature: file.number(&key("temperature")).or(0.1, "It is left out if the endpoint refuses it."),
            retries: file
                .number("auxiliary.transient_retries")
                .or(2.0, "Retries after a connection error, a timeout, 408, 429 or 5xx, at most 6.")
                .clamp(0.0, 6.0) as u32,
            reasoning_effort: file.text(&key("reasoning_effort")).or_none("It is left out if the endpoint refuses it."),
            extra_body: file
                .value(&key("extra_body"), "a map", |value| value.as_object().cloned())
                .or_empty("Merged into each request."),
        })
    }
}

/// Names the host alone, since the rest of a URL may hold a key.
impl fmt::Display for ModelSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = self.base_url.host_str().unwrap_or_default();
        write!(f, "{} at {host}", self.model.as_deref().unwrap_or("the default model"))
    }
}

impl NoModel {
    fn because(why: String) -> Self {
        Self(Some(why))
    }
}

impl fmt::Display for NoModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|why| write!(f, " The one in the settings cannot be used: {why}."))
    }
}

fn main_model(file: &Reader) -> Result<Endpoint, NoModel> {
    if !file.is_section("model") {
        return Err(NoModel::default());
    }
    let first = |keys: &[&str], what: &str| {
        keys.iter()
            .find_map(|key| file.text(&format!("model.{key}")).or_none(&format!("The {what} of Hermes's main model.")))
    };
    let (provider, base_url) = (first(&["provider"], "provider"), first(&["base_url", "api_base"], "address"));
    let found = endpoint(file, provider.as_deref(), base_url, first(&["api_key"], "key"))?;
    Ok(Endpoint { model: first(&["default", "model", "name"], "id"), ..found })
}

/// Fails if the provider is not one that we can speak to, or has no key.
fn endpoint(
    file: &Reader,
    provider: Option<&str>,
    base_url: Option<String>,
    key: Option<String>,
) -> Result<Endpoint, NoModel> {
    let by_name = PROVIDERS.iter().find(|(name, ..)| provider.is_some_and(|given| given.eq_ignore_ascii_case(name)));
    let by_url = || PROVIDERS.iter().find(|(.., url)| base_url.as_deref().is_some_and(|given| given == *url));
    let known = by_name.or_else(by_url);
    // An unknown provider gets only the variable named after it, so that no other provider's key is sent to it.
    let own_prefix = provider.unwrap_or_default().to_uppercase().replace('-', "_");
    let (_, prefix, default_url) = known.copied().unwrap_or(("", &own_prefix, ""));
    let variable = |suffix| file.variables.get(&format!("{prefix}_{suffix}")).map(String::from);
    let is_elsewhere =
        provider == Some("custom") && base_url.is_some() && base_url != variable("BASE_URL") && by_url().is_none();
    let api_key = key.or_else(|| variable("API_KEY").filter(|_| !is_elsewhere));
    if let Some(name) = provider.filter(|name| api_key.is_none() && SUBSCRIPTIONS.contains(&&*name.to_lowercase())) {
        return Err(NoModel::because(format!("{name} signs in by subscription, and hermesd needs an API key")));
    }
    let is_vendor = |url: &str| !default_url.is_empty() && url.trim_end_matches('/') == default_url;
    let base_url = match base_url {
        Some(url) if api_key.is_some() || !is_vendor(&url) => url,
        None if known.is_none() => return Err(NoModel::default()),
        None if default_url.is_empty() => variable("BASE_URL").ok_or_else(NoModel::default)?,
        None if api_key.is_some() => variable("BASE_URL").unwrap_or(default_url.into()),
        _ => return Err(NoModel::because(format!("it has no API key; set {prefix}_API_KEY"))),
    };
    // A base URL in a variable may lead to the vendor through a proxy, so xAI needs a model there too. OpenAI's variable
    // is also used for local servers that hold one model.
    let vendor = known.map(|(_, prefix, _)| *prefix).filter(|prefix| is_vendor(&base_url) || *prefix == "XAI");
    Ok(Endpoint { base_url, api_key, model: (prefix == "OPENROUTER").then(|| OPENROUTER_MODEL.into()), vendor })
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;

    use super::{
        super::{Variables, dotenv, yaml::Document},
        *,
    };

    fn choice(yaml: &str, env: &str) -> String {
        choice_for(&VISION, yaml, env)
    }

    fn choice_for(task: &Task, yaml: &str, env: &str) -> String {
        let (document, variables) = (Document::parse(yaml).unwrap(), dotenv::parse(env, Variables::default()).unwrap());
        ModelSettings::choose(&Reader::new(&document, &variables), task).map_or("none".into(), |chosen| {
            let key = chosen.api_key.as_ref().map_or("-", |key| key.expose_secret());
            format!(
                "{} {key} {}",
                chosen.base_url.as_str().trim_end_matches('/'),
                chosen.model.as_deref().unwrap_or("-")
            )
        })
    }

    #[test]
    fn the_model_is_chosen_in_hermes_order() {
        let keys = "OPENAI_API_KEY=oa\nOPENROUTER_API_KEY=or\nOPENROUTER_BASE_URL=http://router.test\nMINE=me";
        let main = "model: {default: big, base_url: 'http://main.test/', api_key: mk, supports_vision: true}\n";
        let own = "auxiliary: {vision: {base_url: 'http://own.test', model: eye}}";
        assert_eq!(choice("model: some/model", ""), "none");
        assert_eq!(choice(&format!("{main}{own}"), keys), "http://own.test oa eye");
        assert_eq!(choice(own, "AUXILIARY_VISION_MODEL=other"), "http://own.test - other");
        assert_eq!(choice(main, keys), "http://main.test mk big");
        assert_eq!(choice(&main.replace("true", "no"), keys), format!("http://router.test or {OPENROUTER_MODEL}"));
        assert_eq!(
            choice("auxiliary: {vision: {provider: xai, key_env: MINE, model: grok}}", keys),
            "https://api.x.ai/v1 me grok"
        );
    }

    #[test]
    fn a_vendor_gets_a_model_and_a_key_or_no_request() {
        let choice = |yaml: &str| choice_for(&SUMMARY, yaml, "OPENAI_API_KEY=oa\nXAI_API_KEY=xa");
        let task = |provider| format!("auxiliary: {{web_extract: {{provider: {provider}, model: auto}}}}\n");
        let main = "model: {provider: openai, default: gpt}";
        assert_eq!(choice(&(task("openai") + main)), "https://api.openai.com/v1 oa gpt");
        assert_eq!([choice(&task("openai")), choice(&(task("xai") + main))], ["none", "none"]);
        for provider in SUBSCRIPTIONS {
            assert_eq!(
                choice(&format!("model: {{provider: {provider}, base_url: 'http://a.test', default: m}}")),
                "none"
            );
        }
        assert_eq!(choice("model: {base_url: 'https://openrouter.ai/api/v1', default: m}"), "none");
    }

    #[test]
    fn summaries_use_the_main_model_whether_or_not_it_can_see() {
        let main = "model: {default: big, base_url: 'http://main.test'}\nauxiliary: {vision: {model: eye}}";
        assert_eq!(choice_for(&SUMMARY, main, ""), "http://main.test - big");
        assert_eq!(choice_for(&SUMMARY, main, "AUXILIARY_WEB_EXTRACT_MODEL=small"), "http://main.test - small");
    }

    #[test]
    fn the_main_model_gets_no_other_providers_key() {
        let main = |provider| format!("model: {{provider: {provider}, base_url: 'http://main.test'}}");
        let choice = |provider| choice_for(&SUMMARY, &main(provider), "OPENAI_API_KEY=oa\nDEEPSEEK_API_KEY=ds");
        assert_eq!(choice("deepseek"), "http://main.test ds -");
        ["custom", "other", "''"].into_iter().for_each(|provider| assert_eq!(choice(provider), "http://main.test - -"));
    }

    #[test]
    fn screenshots_never_go_to_a_provider_other_than_the_named_one() {
        assert_eq!(choice("auxiliary: {vision: {provider: anthropic}}", "OPENROUTER_API_KEY=or"), "none");
    }
}
