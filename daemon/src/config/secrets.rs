//! `browser.secrets`: each secret's variable and sites. The values are in `.env`.

use serde_json::Value;

use super::{reader::Reader, variables::parse_bool};
use crate::policy::{
    secrets::{Secret, Secrets, Site},
    totp,
};

pub(super) fn read(file: &Reader) -> Secrets {
    let secret = |(name, entry): (&String, &Value)| {
        let variable = entry["variable"].as_str()?.to_owned();
        let sites = match &entry["sites"] {
            Value::Array(sites) => sites.iter().map(|site| Site::parse(site.as_str()?)).collect::<Option<_>>()?,
            sites => sites.as_str()?.split(',').map(Site::parse).collect::<Option<_>>()?,
        };
        let text = |key: &str| match &entry[key] {
            Value::Null => None,
            value => Some(value.as_str().map_or_else(|| value.to_string(), String::from)),
        };
        let value = file.variables.get_as_written(&variable);
        let is_totp =
            text("totp").map_or(Some(false), |flag| parse_bool(&flag))? || value.is_some_and(totp::is_otpauth);
        let (value, username) = (value.map(Into::into), text("username"));
        // If the user wrote `${NAME}`, this now holds the secret itself, which errors would then quote as a name.
        let is_name = variable.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        is_name.then_some((name.clone(), Secret { variable, value, sites, username, is_totp }))
    };
    let kind = "a map from names to {variable: NAME, sites: [example.com]}";
    Secrets(file.value("browser.secrets", kind, |value| value.as_object()?.iter().map(secret).collect()).or_empty(
        "The [secrets](logins.md#secrets) that `browser_type` can fill in. One with `username` also \
             answers HTTP authentication, and one with `totp: true` gives one-time codes.",
    ))
}
