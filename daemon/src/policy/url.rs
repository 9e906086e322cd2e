use hermes_proto::{Code, Failure, text::quoted};
use percent_encoding::percent_decode_str;
use url::{Host, Url};

use super::secrets::Login;

const MAX_URL_BYTES: usize = 2 << 20;
const LOCAL_SUFFIXES: &[&str] = &[".localhost", ".local", ".lan", ".internal", ".test"];

/// A URL that a session may open. Only `parse` can make one.
#[derive(Debug, Clone)]
pub struct PageUrl {
    url: Url,
    guessed_https: bool,
}

impl PageUrl {
    /// Reads a URL as an address bar would: the scheme may be left out.
    pub fn parse(text: &str, allow_files: bool) -> Result<Self, Failure> {
        let invalid = |why: &str| {
            let advice = "Pass an address such as https://example.com/page or localhost:3000.";
            Failure::new(Code::InvalidUrl, format!("{} is not a URL: {why}. {advice}", quoted(text)))
        };
        if text.len() > MAX_URL_BYTES {
            return Err(invalid("it is over 2 MiB"));
        }
        let text = match text.trim().split_once("://") {
            Some((scheme, rest)) if !scheme.contains([':', '/']) => format!("{scheme}://{}", rest.trim_start()),
            _ => text.trim().to_owned(),
        };
        let parse = |text: &str| Url::parse(text).map_err(|error| invalid(&error.to_string()));
        let (url, guessed_https) = if has_scheme(&text) {
            (parse(&text)?, false)
        } else if text.starts_with(['/', '.', '\\']) && !text.starts_with("//") {
            return Err(invalid("it has no host"));
        } else {
            let plain = parse(&format!("http://{text}"))?;
            let secure = parse(&format!("https://{text}"))?;
            // `Url` drops a scheme's default port, so parsing with both schemes tells port 80, port 443
            // and no port apart.
            match (plain.port(), secure.port()) {
                (Some(443), _) => (secure, false),
                (None, None) if !is_local(&plain) => (secure, true),
                _ => (plain, false),
            }
        };
        let refusal = match url.scheme() {
            "http" | "https" | "data" => None,
            "about" if url.path() == "blank" => None,
            "file" if allow_files => None,
            "file" => {
                Some("file: URLs are off. Serve the file over HTTP, or set browser.allow_file_urls: true.".into())
            }
            "javascript" => Some("javascript: URLs are not opened. Use browser_console to run a script.".into()),
            scheme => Some(format!("{} URLs are not opened. Use an http or https URL.", quoted(scheme))),
        };
        match refusal {
            Some(refusal) => Err(Failure::new(Code::Blocked, format!("Blocked: {refusal}"))),
            None => Ok(Self { url, guessed_https }),
        }
    }

    pub fn as_str(&self) -> &str {
        self.url.as_str()
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// If the address has a login before its host, returns the address without it, and the login.
    pub fn split_login(&self) -> Option<(Self, Login)> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (username, password) = (decoded(self.url.username()), decoded(self.url.password().unwrap_or_default()));
        let mut url = Some(self.url.clone()).filter(|_| !username.is_empty() || !password.is_empty())?;
        url.set_password(None).and(url.set_username("")).ok()?;
        Some((Self { url, ..*self }, Login { username, password: password.into() }))
    }

    /// The same address over HTTP, if HTTPS was only our guess.
    pub fn http_fallback(&self) -> Option<Self> {
        let mut url = self.url.clone();
        (self.guessed_https && url.set_scheme("http").is_ok()).then_some(Self { url, guessed_https: false })
    }
}

/// Whether the text starts with a scheme, as `mailto:ann` does, rather than with a host and port, as in
/// `localhost:3000`.
fn has_scheme(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let after = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_port = !after.is_empty() && after.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
    let is_login = after.contains('@') && !["mailto", "data", "javascript"].contains(&scheme);
    is_name && !is_port && !is_login && !scheme.eq_ignore_ascii_case("localhost")
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => !name.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn addresses_mean_what_people_mean() {
        for (text, expected) in [
            ("example.com", "https://example.com/"),
            (" Example.com/a?b=http://c ", "https://example.com/a?b=http://c"),
            ("//example.com", "https://example.com/"),
            ("example.com:8080/a", "http://example.com:8080/a"),
            ("example.com:443", "https://example.com/"),
            ("example.com:80", "http://example.com/"),
            ("localhost:3000", "http://localhost:3000/"),
            ("app:3000?x", "http://app:3000/?x"),
            ("shop.localhost", "http://shop.localhost/"),
            ("127.0.0.1:81", "http://127.0.0.1:81/"),
            ("[::1]:81", "http://[::1]:81/"),
            ("https:// bücher.example/é%20", "https://xn--bcher-kva.example/%C3%A9%20"),
            ("ann:pw@localhost:81", "http://ann:pw@localhost:81/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(PageUrl::parse(text, false).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn only_a_guess_falls_back_to_http() {
        let fallback = |text| PageUrl::parse(text, false).unwrap().http_fallback().map(|url| url.as_str().to_owned());
        assert_eq!(fallback("example.com").as_deref(), Some("http://example.com/"));
        assert_eq!(fallback("https://example.com"), None);
    }

    #[test]
    fn nonsense_is_invalid_and_other_schemes_are_blocked() {
        let code = |text| PageUrl::parse(text, false).unwrap_err().code;
        for text in ["", "two words", "http://", "http://[", "localhost:99999", "localhost:abc", "/etc/passwd"] {
            assert_eq!(code(text), Code::InvalidUrl, "{text}");
        }
        for text in ["file:///a", "FILE:/a", "javascript:go()", "chrome://crash", "view-source:file:///a", "about:gpu"]
        {
            assert_eq!(code(text), Code::Blocked, "{text}");
        }
        assert!(PageUrl::parse("file:///a", true).is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_passes_is_stable_and_has_an_allowed_scheme(text in "(file|http|fi\tle|a|é|[:/\\\\@.#\n ]|80){0,8}") {
            if let Ok(url) = PageUrl::parse(&text, false) {
                prop_assert!(url.as_str().starts_with("http"));
                prop_assert_eq!(&PageUrl::parse(url.as_str(), false).unwrap().url, &url.url);
            }
        }
    }
}
