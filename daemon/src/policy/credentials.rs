//! Masks the credentials in a request or response, recognising them by their field names.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let anywhere = "passw|passphrase|passcode|secret|token|credential|cookie|csrf|xsrf|signature|authorization|api.?key|access.?key|private.?key|session.?(?:id|key)|saml|verifier";
    let alone = "pass|pwd|pw|pin|otp|totp|jwt|auth|sid|sig|key|session|cvv|cvc|bearer";
    Regex::new(&format!("(?i){anywhere}|(?:^|[^a-z])(?:{alone})(?:$|[^a-z])")).unwrap()
});
/// `name=value` in a query or a form, a part of a multipart form, and `"name": "value"` in JSON that was cut short.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[?&#;])([\w.%\[\]-]+)=([^&\s#]+)|; name="([^"]+)"\r\n\r\n([^\r]+)|"([\w.-]+)"\s*:\s*"((?:\\.|[^"\\])*)"#).unwrap()
});
/// A URL's password may have any character but those that end its host, and the scheme may have been left out.
static LOGIN: LazyLock<Regex> = LazyLock::new(|| Regex::new("^((?:[^/?#]*://)?[^/?#:]*:)[^/?#]+@").unwrap());

pub fn mask_header(name: &str, value: &str) -> String {
    if NAME.is_match(name) { "***".into() } else { mask_url(value) }
}

/// Also masks `code`, which in a URL is an OAuth credential. In a body it is usually an error code, and is kept.
pub fn mask_url(url: &str) -> String {
    mask_fields(url, |name| NAME.is_match(name) || name == "code")
}

/// Also masks the password, which a URL may have as an agent has written it.
pub fn mask_given_url(url: &str) -> String {
    mask_url(&LOGIN.replace(url, "$1***@"))
}

pub fn mask_body(body: &str) -> String {
    match body.parse::<Value>() {
        Ok(mut json) => {
            mask_json(&mut json, false);
            json.to_string()
        }
        Err(_) => mask_fields(body, |name| NAME.is_match(name)),
    }
}

fn mask_fields(text: &str, is_credential: impl Fn(&str) -> bool) -> String {
    let mask = |field: &Captures| {
        let (whole, mut parts) = (field.get_match(), field.iter().skip(1).flatten());
        match parts.next().zip(parts.next()).filter(|(name, _)| is_credential(name.as_str())) {
            Some((_, value)) => format!("{}***", &text[whole.start()..value.start()]),
            None => whole.as_str().into(),
        }
    };
    FIELD.replace_all(text, mask).into_owned()
}

/// Everything under a credential's name is masked, however deep.
fn mask_json(json: &mut Value, is_credential: bool) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| mask_json(item, is_credential)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, value)| mask_json(value, is_credential || NAME.is_match(name)))
        }
        Value::String(_) | Value::Number(_) if is_credential => *json = "***".into(),
        _ => {}
    }
}

#[test]
fn credentials_are_masked_and_the_rest_is_kept() {
    assert_eq!(
        mask_url("/in?code=c&q=pass&X-Api-Key=k#access_token=t"),
        "/in?code=***&q=pass&X-Api-Key=***#access_token=***"
    );
    assert_eq!(mask_body("user%5Bpassword%5D=p&author=ann&keyword=k"), "user%5Bpassword%5D=***&author=ann&keyword=k");
    assert_eq!(mask_body(r#"{"a":[{"pin":1234,"code":"E1"}]}"#), r#"{"a":[{"pin":"***","code":"E1"}]}"#);
    assert_eq!(mask_body(r#"{"name": "n", "idToken": "a\"b", "cu"#), r#"{"name": "n", "idToken": "***", "cu"#);
    assert_eq!(mask_body("x; name=\"pwd\"\r\n\r\np w\r\n--"), "x; name=\"pwd\"\r\n\r\n***\r\n--");
    assert_eq!(mask_body(r#"{"tokens":[{"value":"t"}]}"#), r#"{"tokens":[{"value":"***"}]}"#);
    assert_eq!(mask_header("Authorization", "Basic eA=="), "***");
}

#[test]
fn any_password_in_a_url_is_masked() {
    assert_eq!(
        mask_given_url("https://ann@a.example:Tr0ub^d@r (24)@b.example:8/"),
        "https://ann@a.example:***@b.example:8/"
    );
    assert_eq!(mask_given_url("ann:pw@b.example"), "ann:***@b.example");
    for plain in ["https://ann@b.example:8/", "b.example:8/@ann", "https://b.example:8?to=ann@a.example"] {
        assert_eq!(mask_given_url(plain), plain);
    }
}
