//! A real metasearch server: Debian's searx, SearXNG's predecessor, over a small database.

use std::{
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
};

use crate::support::*;

const ROWS: &str = "SELECT 'Tide tables' AS title, 'https://a.example/tides' AS url, 'High & low water' AS content \
                    UNION SELECT '潮汐', 'https://b.example/', 'Tides in Chinese'";

struct Searx(Child);

impl Drop for Searx {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn searx_gives_hits_no_hits_and_its_failed_engines() {
    let (home, port) = (Home::new(""), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
    let engine = |name: &str, category: &str, query: String| {
        json!({
            "name": name, "shortcut": name, "engine": "sqlite", "categories": category, "database": ":memory:",
            "result_template": "default.html", "query_str": query, "timeout": 20,
        })
    };
    let settings = json!({
        "general": {"debug": false, "instance_name": "test"},
        "brand": {},
        "search": {"safe_search": 0, "autocomplete": "", "default_lang": "", "ban_time_on_fail": 0, "max_ban_time_on_fail": 0},
        "server": {"port": port, "bind_address": "127.0.0.1", "secret_key": "made-up", "base_url": false, "image_proxy": false},
        "ui": {
            "static_path": "/usr/share/python3-searx/static", "templates_path": "/usr/share/python3-searx/templates",
            "default_theme": "oscar", "default_locale": "",
        },
        "outgoing": {"request_timeout": 20, "useragent_suffix": ""},
        "engines": [
            engine("rows", "general", format!("SELECT * FROM ({ROWS}) WHERE title || content LIKE '%' || :query || '%'")),
            engine("broken", "it", "SELECT * FROM missing WHERE :query".into()),
        ],
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "https://doi.invalid/"},
        "default_doi_resolver": "none",
    });
    home.write("searx.yml", &settings.to_string());
    let mut command = Command::new("searx-run");
    command.env("SEARX_SETTINGS_PATH", home.path("searx.yml")).env("TMPDIR", home.path("tmp")).stdout(Stdio::null());
    let _searx = Searx(command.spawn().expect("searx is missing: run `make metasearch`"));
    eventually("searx listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    home.write(".env", &format!("SEARXNG_URL=http://localhost:{port}"));
    let daemon = home.start();

    let hit = json!({"title": "Tide tables", "url": "https://a.example/tides", "description": "High & low water", "position": 1});
    assert_eq!(daemon.search("high & low")["data"]["web"], json!([hit]));
    assert_eq!(daemon.search("潮")["data"]["web"][0]["title"], "潮汐");
    assert_eq!(daemon.search("tide")["data"]["web"].as_array().unwrap().len(), 2);
    assert_eq!(daemon.search("!!w nothing")["data"]["web"], json!([]));
    assert_has(assert_fails(&daemon.search("!broken tide"), "engines_down"), "broken");
}
