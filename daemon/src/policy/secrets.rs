//! The user's secrets, and the sites that each may be typed into.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use hermes_proto::{Code, Failure, text::quoted};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{is_loopback, web_url};

/// A shorter secret could not be masked without garbling every result.
const MIN_SECRET_CHARS: usize = 4;

#[derive(Default)]
pub struct Secrets(pub BTreeMap<String, Secret>);

pub struct Secret {
    pub variable: String,
    pub value: Option<SecretString>,
    pub sites: Vec<Site>,
    /// With this, the value is also the password for the sites' HTTP authentication.
    pub username: Option<String>,
    /// The value is the seed of one-time codes, and is never typed itself.
    pub is_totp: bool,
}

/// For HTTP authentication.
#[derive(Clone)]
pub struct Login {
    pub username: String,
    pub password: SecretString,
}

/// `example.com`, `*.example.com` or `http://intranet:8080`.
pub struct Site {
    url: Url,
    /// Whether the site was written with `*.`, which matches the host's subdomains but not the host itself.
    is_wildcard: bool,
    /// Whether the user wrote a scheme. Without one, only HTTPS matches, or HTTP on loopback.
    has_scheme: bool,
}

impl Site {
    pub fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) =
            text.trim().split_once("://").map_or((None, text.trim()), |(scheme, rest)| (Some(scheme), rest));
        let host = rest.strip_prefix("*.").unwrap_or(rest);
        let url = web_url(&format!("{}://{host}", scheme.unwrap_or("https")))?;
        // Paths are rejected, because a browser isolates pages only by origin and could not keep a secret to one path.
        let is_bare = url.path() == "/" && url.username().is_empty() && url.query().is_none() && !host.contains('*');
        is_bare.then_some(Self { url, is_wildcard: host != rest, has_scheme: scheme.is_some() })
    }

    /// The browser's pattern for at least this site's requests.
    fn request_pattern(&self) -> String {
        format!("*://{}{}*", if self.is_wildcard { "*." } else { "" }, self.url.host_str().unwrap_or_default())
    }

    fn covers(&self, page: &Url) -> bool {
        let (own, theirs) = (self.url.host_str().unwrap_or_default(), page.host_str().unwrap_or_default());
        let is_host = if self.is_wildcard {
            theirs.strip_suffix(own).is_some_and(|sub| sub.ends_with('.'))
        } else {
            theirs == own
        };
        let is_scheme = page.scheme() == self.url.scheme() || !self.has_scheme && is_loopback(page);
        is_host && is_scheme && page.port() == self.url.port()
    }
}

impl Secrets {
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter_map(Secret::usable)
    }

    /// The values, and the form in which HTTP authentication sends them, since a site may echo its request's headers.
    pub fn to_mask(&self) -> Vec<String> {
        let encoded = |login: Login| {
            BASE64_STANDARD_NO_PAD.encode(format!("{}:{}", login.username, login.password.expose_secret()))
        };
        self.values().map(String::from).chain(self.0.values().filter_map(Secret::login).map(encoded)).collect()
    }

    pub fn has_one_time_codes(&self) -> bool {
        self.0.values().any(|secret| secret.is_totp)
    }

    pub fn is_totp(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|secret| secret.is_totp)
    }

    /// The first login for this origin, with its secret's name.
    pub fn login_for(&self, origin: &Url) -> Option<(&str, Login)> {
        let mut bound = self.0.iter().filter(|(_, secret)| secret.is_for(origin));
        bound.find_map(|(name, secret)| Some((name.as_str(), secret.login()?)))
    }

    /// The browser's patterns for the requests that may need one of the logins.
    pub fn login_patterns(&self) -> impl Iterator<Item = String> {
        let with_login = self.0.values().filter(|secret| secret.username.is_some());
        with_login.flat_map(|secret| &secret.sites).map(Site::request_pattern)
    }

    pub fn names_for(&self, page: &Url) -> Vec<&str> {
        self.0.iter().filter(|(_, secret)| secret.is_for(page)).map(|(name, _)| name.as_str()).collect()
    }

    pub fn for_site(&self, name: &str, page: Option<&Url>) -> Result<&str, Failure> {
        let Some(secret) = self.0.get(name) else {
            let names = page.map(|page| self.names_for(page).join(", ")).filter(|names| !names.is_empty());
            let advice = names.map_or("The user can add one under browser.secrets in config.yaml".into(), |names| {
                format!("This site has: {names}")
            });
            return Err(Failure::new(Code::NotFound, format!("There is no secret {}. {advice}.", quoted(name))));
        };
        if !page.is_some_and(|page| secret.is_for(page)) {
            let place = page.map_or("this frame".into(), |page| page.origin().ascii_serialization());
            let error = format!(
                "Blocked: {} is not bound to {place}, so nothing was typed. Only the user can change browser.secrets.",
                quoted(name)
            );
            return Err(Failure::new(Code::Blocked, error));
        }
        secret.usable().ok_or_else(|| {
            let error = format!(
                "{} has no value. Set {} in .env, to at least {MIN_SECRET_CHARS} characters.",
                quoted(name),
                secret.variable
            );
            Failure::new(Code::Misconfigured, error)
        })
    }
}

impl Secret {
    fn is_for(&self, page: &Url) -> bool {
        self.sites.iter().any(|site| site.covers(page))
    }

    fn login(&self) -> Option<Login> {
        Some(Login { username: self.username.clone()?, password: self.usable().filter(|_| !self.is_totp)?.into() })
    }

    fn usable(&self) -> Option<&str> {
        self.value.as_ref().map(ExposeSecret::expose_secret).filter(|value| value.chars().count() >= MIN_SECRET_CHARS)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn covers(site: &str, page: &str) -> bool {
        Site::parse(site).unwrap().covers(&page.parse().unwrap())
    }

    #[test]
    fn a_site_is_one_origin_or_its_subdomains() {
        for (site, page, expected) in [
            ("Shop.example", "https://shop.example/login", true),
            ("shop.example", "http://shop.example", false),
            ("shop.example", "https://shop.example:8443", false),
            ("shop.example", "https://www.shop.example", false),
            ("*.shop.example", "https://www.shop.example", true),
            ("*.shop.example", "https://shop.example", false),
            ("http://intranet:8080/", "http://intranet:8080", true),
            ("localhost:8000", "http://localhost:8000", true),
            ("localhost:8000", "http://localhost:8001", false),
        ] {
            assert_eq!(covers(site, page), expected, "{site} and {page}");
        }
        assert!(
            ["*", "", "a.example/login", "ftp://a.example", "a.*.example"]
                .iter()
                .all(|site| Site::parse(site).is_none())
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_look_alike_is_covered(before in "[a-z]{1,5}-?", after in "\\.?[a-z]{1,5}") {
            for page in [format!("https://{before}shop.example"), format!("https://a.shop.example{after}")] {
                prop_assert!(!covers("shop.example", &page) && !covers("*.shop.example", &page));
            }
        }
    }
}
