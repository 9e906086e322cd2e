//! The proxies for services, and those for the browser.

use super::reader::Reader;
use crate::net::{Proxies, Proxy};

/// From `HTTP_PROXY` and the other usual variables, in upper or lower case.
pub(super) fn usual_proxies(file: &Reader) -> Proxies {
    from_variables(file, |_| true)
}

pub(super) fn browser_proxies(file: &Reader) -> Proxies {
    let key = "browser.proxy";
    let mut proxies = match file
        .value(key, "a URL", |value| Some(value.as_str().and_then(Proxy::parse).filter(Proxy::suits_chromium)))
        .or_described("the usual variables", "The local browser's proxy, with its login if it needs one.")
    {
        Some(proxy) => Proxies {
            unusable: proxy.is_none().then(|| key.into()),
            http: proxy.clone(),
            https: proxy,
            bypass: Vec::new(),
        },
        None => from_variables(file, Proxy::suits_chromium),
    };
    if let Some(name) = &proxies.unusable {
        file.warn(key, &format!("has no usable value from {name}, so local Chromium will not start"));
    }
    proxies.bypass.extend(
        file.list("browser.proxy_bypass")
            .or_empty("Hosts that the local browser reaches directly, beside those in `NO_PROXY`."),
    );
    proxies
}

fn from_variables(file: &Reader, suits: fn(&Proxy) -> bool) -> Proxies {
    let variable =
        |name: &'static str| Some((name, file.variables.get(&name.to_lowercase()).or(file.variables.get(name))?));
    let mut unusable = None;
    let [http, https] = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| {
        let (name, text) = variable(name).or(variable("ALL_PROXY"))?;
        let proxy = Proxy::parse(text).filter(suits);
        unusable = unusable.take().or(proxy.is_none().then(|| name.into()));
        proxy
    });
    let bypass = variable("NO_PROXY").unwrap_or_default().1.split([',', ' ']).filter(|host| !host.is_empty());
    Proxies { http, https, bypass: bypass.map(String::from).collect(), unusable }
}
