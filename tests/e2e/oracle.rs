//! Compares our snapshots of real pages with Chromium's accessibility tree and Playwright MCP's snapshots.
//! `--nocapture` prints the figures.

use std::{collections::HashMap, process::Command};

use crate::{libraries::ORDERS, support::*};

const MANUAL_PAGES: &[&str] = &[
    "index.html",
    "tutorial/classes.html",
    "library/stdtypes.html",
    "library/functions.html",
    "genindex-A.html",
    "py-modindex.html",
];
const CONTROLS: &str = "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio \
    searchbox slider spinbutton switch tab textbox treeitem";
/// We show a date field as one control, while Chromium also lists these parts. The check for each page excuses them,
/// but the overall check counts them as missing.
const DATE_FIELD_PARTS: &[&str] = &["\"Month Month", "\"Day Day", "\"Year Year", "\"Show date picker"];
const PLAYWRIGHT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/node_modules/.bin/playwright-mcp");

fn real_pages(site: &Site) -> Vec<String> {
    let manual = MANUAL_PAGES.iter().map(|page| site.url(&format!("/manual/{page}")));
    manual.chain([site.page("/orders", ORDERS)]).collect()
}

fn whole_snapshot(agent: &Agent) -> String {
    let shown = agent.read();
    let saved = shown.rsplit_once("read_file path=\"").and_then(|(_, rest)| rest.split('"').next());
    saved.map_or(shown.clone(), |path| std::fs::read_to_string(path).unwrap())
}

/// The controls in Chromium's tree that our snapshot lacks, and the total number in Chromium's tree.
fn missing_controls(agent: &Agent) -> (Vec<String>, usize) {
    let mut ours: HashMap<String, i32> = HashMap::new();
    for line in whole_snapshot(agent).lines() {
        *ours.entry(line.split_once(" [ref=").map_or("", |(start, _)| &start.trim_start()[2..]).into()).or_default() +=
            1;
    }
    let tree = agent.cdp("Accessibility.getFullAXTree", json!({}));
    let as_our_line = |node: &Value| {
        let role = match node["role"]["value"].as_str().filter(|_| node["ignored"] == false)? {
            "DisclosureTriangle" => "button",
            "Date" | "DateTime" | "InputTime" | "ColorWell" => "textbox",
            "doc-noteref" | "doc-backlink" | "doc-biblioref" => "link",
            role => CONTROLS.split(' ').find(|control| *control == role)?,
        };
        let name = node["name"]["value"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        Some(if name.is_empty() { role.into() } else { format!("{role} {}", json!(name)) })
    };
    let theirs: Vec<String> = tree["nodes"].as_array().unwrap().iter().filter_map(as_our_line).collect();
    let is_missing = |line: &&String| {
        let left = ours.entry(line.to_string()).or_default();
        *left -= 1;
        *left < 0
    };
    (theirs.iter().filter(is_missing).cloned().collect(), theirs.len())
}

#[test]
fn on_real_pages_99_percent_of_chromiums_controls_have_the_same_role_and_name() {
    let (agent, site) = (Daemon::start("command_timeout: 90").agent("one"), Site::start());
    let (mut missed, mut total) = (0, 0);
    for url in real_pages(&site) {
        agent.open(&url);
        let (missing, count) = missing_controls(&agent);
        println!("{url}: {} of {count}; missing {missing:?}", count - missing.len());
        let unexplained = missing.iter().filter(|line| !DATE_FIELD_PARTS.iter().any(|part| line.contains(part)));
        assert!(count > 40 && unexplained.count() * 100 <= count, "{url} lacks {missing:?} of {count}");
        (missed, total) = (missed + missing.len(), total + count);
    }
    println!("in all: {} of {total}", total - missed);
    assert!(missed * 100 <= total);
}

#[test]
fn names_follow_chromium_in_the_corners_of_the_rules() {
    let (agent, _site) = open(include_str!("../fixtures/names.html"));
    let (missing, count) = missing_controls(&agent);
    assert!(missing.is_empty() && count > 50, "missing {missing:#?} from:\n{}", agent.read());
}

#[test]
fn the_full_snapshot_is_at_most_70_percent_of_playwrights() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    agent.open("about:blank");
    let (home, browser) = (agent.daemon.home(), agent.daemon.status()["browsers"][0]["executable"].take());
    let offline = format!("exec {browser} '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \"$@\"");
    let mut command = Command::new(PLAYWRIGHT);
    command.args([
        "--headless",
        "--isolated",
        "--no-sandbox",
        "--viewport-size=1280x720",
        "--executable-path",
        &home.script("offline", &offline),
    ]);
    command.current_dir(home.root()).env("HOME", home.root()).env("TMPDIR", home.path("tmp"));
    let playwright = mcp::Client::spawn(command, mcp::Revision::Handshake);

    for url in real_pages(&site) {
        agent.open(&url);
        let ours = whole_snapshot(&agent);
        playwright.call("browser_navigate", json!({"url": url}));
        let theirs = mcp::text(&playwright.call("browser_snapshot", json!({})));
        let tree = theirs.split_once("```yaml\n").unwrap_or_else(|| panic!("no snapshot in {theirs}")).1;
        let (size, their_size) = (ours.chars().count(), tree.chars().count());
        println!("{url}: {size} against {their_size} characters, {}%", size * 100 / their_size);
        assert!(size * 100 <= their_size * 70, "{url}: {size} against {their_size}");
    }
    playwright.hang_up();
}

#[test]
fn the_full_snapshot_loses_no_visible_text() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    for url in real_pages(&site) {
        agent.open(&url);
        let letters =
            |text: &str| text.to_lowercase().replace("\\n", "").replace(|letter: char| !letter.is_alphanumeric(), "");
        let shown = letters(&whole_snapshot(&agent));
        let visible = agent.eval(VISIBLE_TEXT);
        let lost: Vec<&Value> = visible
            .as_array()
            .unwrap()
            .iter()
            .filter(|text| !shown.contains(&letters(text.as_str().unwrap())))
            .collect();
        assert!(lost.is_empty(), "{url} lost {lost:?}");
    }
}

/// A script that lists each line of every visible text node, independently of our own tree walk.
const VISIBLE_TEXT: &str = "{
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = new Set();
    while (texts.nextNode()) {
        const {parentElement, data} = texts.currentNode;
        if (parentElement.checkVisibility({visibilityProperty: true, opacityProperty: true})) {
            for (const line of data.split('\\n')) found.add(line.trim());
        }
    }
    [...found]
}";
