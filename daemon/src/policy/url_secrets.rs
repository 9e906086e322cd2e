//! Keeps secrets out of URLs, because a page can trick an agent into leaking a secret by opening a URL
//! that contains it.

use hermes_proto::{Code, Failure};
use percent_encoding::percent_decode_str;
use url::Url;

use super::Redactor;

/// `code`, `key`, `auth`, `session` and `sig` are left out: ordinary pages use them.
const CREDENTIAL_PARAMETERS: &[&str] = &[
    "access_token",
    "api_key",
    "apikey",
    "auth_token",
    "authorization",
    "awsaccesskeyid",
    "client_secret",
    "credential",
    "credentials",
    "jwt",
    "passwd",
    "password",
    "secret",
    "session_id",
    "signature",
    "token",
    "x_amz_security_token",
    "x_amz_signature",
];

/// Rejects a URL that contains an API key or token. This applies to every URL, wherever it would be opened.
pub fn refuse_tokens(url: &str, redactor: &Redactor) -> Result<(), Failure> {
    if redactor.finds_key_in(url) || redactor.finds_key_in(&percent_decode_str(url).decode_utf8_lossy()) {
        let error = "Blocked: the URL holds what looks like an API key or token, so it was not sent anywhere. \
                     Remove the secret from it.";
        return Err(Failure::new(Code::Blocked, error));
    }
    Ok(())
}

/// Rejects a URL with a login or a credential parameter. This applies where someone other than the site
/// may see the URL.
pub fn refuse_credentials(url: &Url) -> Result<(), Failure> {
    let names = url.query_pairs().filter(|(_, value)| !value.is_empty()).map(|(name, _)| name.to_lowercase());
    let mut found = names.filter(|name| CREDENTIAL_PARAMETERS.contains(&name.replace('-', "_").as_str()));
    let what = match found.next() {
        Some(name) => format!("a credential in its `{name}` parameter"),
        None if !url.username().is_empty() || url.password().is_some() => "a login before its host".into(),
        None => return Ok(()),
    };
    let error =
        format!("Blocked: the URL holds {what}, so it was not sent anywhere. Remove that, or use a local browser.");
    Err(Failure::new(Code::Blocked, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_found_raw_or_encoded_but_not_inside_words() {
        let (run, redactor) = ("a1".repeat(10), Redactor::new(["our-own-value"].into_iter()));
        let is_refused = |tail: String| refuse_tokens(&format!("https://a.example/{tail}"), &redactor).is_err();
        for tail in [format!("?q=sk-{run}"), format!("%67hp%5F{run}/é"), format!("#é{}", "our%2Down-value")] {
            assert!(is_refused(tail.clone()), "{tail}");
        }
        for tail in
            [format!("task-{run}"), format!("a-fc-{run}"), format!("hf_{run}-x"), format!("?t=eyJ{run}.{run}.{run}")]
        {
            assert!(!is_refused(tail.clone()), "{tail}");
        }
    }

    #[test]
    fn only_credential_names_with_values_are_refused() {
        let is_refused = |url: &str| refuse_credentials(&url.parse().unwrap()).is_err();
        for url in ["http://a.example/?x=1&TOKEN=a", "http://a.example/?X-Amz-Signature=a", "http://ann:pw@a.example/"]
        {
            assert!(is_refused(url), "{url}");
        }
        assert!(!is_refused("http://a.example/token?token=&code=1&key=2&sig=3&q=password"));
    }
}
