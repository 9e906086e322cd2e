use std::{
    io::Write,
    process::{Child, Stdio},
};

use super::{Daemon, Value, eventually, json};

/// One session, driven by starting a `hermesctl` process for each call.
#[derive(Clone)]
pub struct Agent {
    pub daemon: Daemon,
    pub session: String,
}

pub struct Running(pub Child);

impl Running {
    pub fn result(self) -> Value {
        let output = self.0.wait_with_output().unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("not JSON: {output:?}"));
        assert_eq!(output.status.success(), result["success"] != false, "{output:?}");
        result
    }
}

impl Agent {
    pub fn begin(&self, tool: &str, arguments: Value) -> Running {
        let mut command = self.daemon.home().command("hermesctl");
        command.args(["--session", &self.session, "--deadline", "90", "call", tool, "-"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(arguments.to_string().as_bytes()).unwrap();
        Running(child)
    }

    /// `tool` is named without its `browser_` prefix.
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.begin(&format!("browser_{tool}"), arguments).result()
    }

    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments);
        assert_eq!(result["success"], true, "{result}");
        result
    }

    /// This session's entry in `hermesctl sessions`. It waits for one, since a first call may only just have begun.
    pub fn info(&self) -> Value {
        let mut entry = None;
        eventually("the session is listed", || {
            let list = self.daemon.home().json(&["sessions"]);
            entry = list["sessions"].as_array().unwrap().iter().find(|it| it["name"] == self.session).cloned();
            entry.is_some()
        });
        entry.unwrap()
    }

    pub fn browser(&self) -> u32 {
        self.info()["browser_pid"].as_u64().unwrap() as u32
    }

    /// Runs a verb and returns its human-readable output.
    #[track_caller]
    pub fn says(&self, words: &[&str]) -> String {
        let output = self.daemon.home().ctl(&[&["--session", &self.session], words].concat());
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn open(&self, url: &str) -> Value {
        self.ok("navigate", json!({"url": url}))
    }

    #[track_caller]
    pub fn see(&self) -> String {
        self.ok("snapshot", json!({}))["snapshot"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn read(&self) -> String {
        self.ok("snapshot", json!({"full": true}))["snapshot"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn find(&self, name: &str) -> String {
        ref_in(&self.see(), name)
    }

    #[track_caller]
    pub fn click(&self, name: &str) -> Value {
        self.ok("click", json!({"ref": self.find(name)}))
    }

    #[track_caller]
    pub fn try_click(&self, name: &str) -> Value {
        self.call("click", json!({"ref": self.find(name)}))
    }

    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) -> Value {
        self.ok("type", json!({"ref": self.find(name), "text": text}))
    }

    #[track_caller]
    pub fn try_fill(&self, name: &str, text: &str) -> Value {
        self.call("type", json!({"ref": self.find(name), "text": text}))
    }

    /// `target` is a ref or a locator, as it is for `type_in` and `text_of`.
    #[track_caller]
    pub fn click_on(&self, target: &str) -> Value {
        self.ok("click", json!({"ref": target}))
    }

    #[track_caller]
    pub fn type_in(&self, target: &str, text: &str) -> Value {
        self.ok("type", json!({"ref": target, "text": text}))
    }

    /// Reads on until it has all of the element's text.
    #[track_caller]
    pub fn text_of(&self, target: &str) -> String {
        let (mut text, mut offset) = (String::new(), json!(0));
        while !offset.is_null() {
            let mut page = self.ok("read", json!({"ref": target, "offset": offset}));
            text += page["content"].as_str().unwrap();
            offset = page["next_offset"].take();
        }
        text
    }

    #[track_caller]
    pub fn press(&self, key: &str) -> Value {
        self.ok("press", json!({"key": key}))
    }

    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.ok("console", json!({"expression": expression}))["result"].take()
    }

    #[track_caller]
    pub fn cdp(&self, method: &str, params: Value) -> Value {
        self.ok("cdp", json!({"method": method, "params": params}))["result"].take()
    }
}

/// The ref of the first line with exactly this name.
#[track_caller]
pub fn ref_in(snapshot: &str, name: &str) -> String {
    let after = snapshot
        .split_once(&format!(" \"{name}\" [ref="))
        .unwrap_or_else(|| panic!("no ref for {name:?} in:\n{snapshot}"))
        .1;
    after.split(']').next().unwrap().into()
}
