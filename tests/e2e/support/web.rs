//! Driving the tools that need no session.

use std::sync::{Arc, Condvar, Mutex};

use super::{Daemon, Home, Reply, Site, Value, WAIT_TIMEOUT, json};

pub const ALLOW_LOOPBACK: &str = "security: {allow_private_urls: true}\n";

/// Holds back a mock server's replies until the test opens the gate.
#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<bool>, Condvar)>);

impl Daemon {
    /// `config` is appended to `config.yaml`, like `rest` in [`Home::configure`].
    pub fn with(config: &str, env: &str) -> Self {
        let home = Home::new("");
        home.configure("", config);
        home.write(".env", env);
        home.start()
    }

    pub fn tool(&self, name: &str, arguments: Value) -> Value {
        self.agent("one").begin(name, arguments).result()
    }

    pub fn search(&self, query: &str) -> Value {
        self.tool("web_search", json!({"query": query}))
    }

    #[track_caller]
    pub fn extract_all(&self, urls: &[&str]) -> Vec<Value> {
        let result = self.tool("web_extract", json!({"urls": urls}));
        let entries = result["results"].as_array().unwrap_or_else(|| panic!("no results: {result}")).clone();
        assert_eq!(entries.iter().map(|entry| entry["url"].as_str().unwrap()).collect::<Vec<_>>(), urls);
        entries
    }

    #[track_caller]
    pub fn extract(&self, url: &str) -> Value {
        self.extract_all(&[url]).remove(0)
    }
}

impl Site {
    /// Answers requests for `path` only once the gate is opened.
    pub fn gate(&self, path: &str) -> Gate {
        let gate = Gate::default();
        let held = gate.clone();
        self.handle(path, move |_| {
            held.pass();
            Reply::new(200, "")
        });
        gate
    }
}

impl Gate {
    pub fn pass(&self) {
        let (is_open, opened) = &*self.0;
        drop(opened.wait_timeout_while(is_open.lock().unwrap(), WAIT_TIMEOUT, |is_open| !*is_open));
    }

    pub fn open(&self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }
}

/// Asserts that an extraction entry succeeded, and returns its content.
#[track_caller]
pub fn text_of(entry: &Value) -> &str {
    assert_eq!(entry.get("error"), Some(&Value::Null), "{entry}");
    entry["content"].as_str().unwrap()
}

/// Asserts that an extraction entry failed with this code, and returns its error message.
#[track_caller]
pub fn entry_fails<'a>(entry: &'a Value, code: &str) -> &'a str {
    assert_eq!((&entry["code"], &entry["content"]), (&json!(code), &json!("")), "{entry}");
    entry["error"].as_str().unwrap()
}
