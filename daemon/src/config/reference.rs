//! Writes `docs/settings.md`. The keys and their types come from reading a file, so none can be left out or go stale.

use std::{fmt::Write, fs, path::Path};

use super::{Settings, Variables, yaml::Document};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md");
const HEAD: &str = "\
# Settings reference

<!-- Generated from daemon/src/config. To refresh: UPDATE_DOCS=1 cargo test --workspace reference -->

Every key of `config.yaml` that hermesd reads. [Configuration](configuration.md) says how the file is read.
";
/// A line for each key: its name, its default and its meaning. In a name, `*` stands for one part.
const MEANINGS: &str = include_str!("meanings.txt");
/// Between them these lead the reading to the keys that depend on others.
const SAMPLES: &[&str] = &[
    "model: {supports_vision: true, provider: custom, base_url: 'http://localhost'}\nsecurity: {website_blocklist: {enabled: true}}",
    "browser: {restrict_evaluate: true, headed: true, camofox: {rewrite_loopback_urls: true}}",
];

fn reference() -> Result<String, std::fmt::Error> {
    let read = |sample: &&str| {
        Settings::read(Path::new("/"), &Document::parse(sample).unwrap(), &Variables::default()).1.kinds
    };
    let (mut unexplained, mut page, mut section): (Vec<_>, _, _) =
        (SAMPLES.iter().flat_map(read).collect(), String::from(HEAD), "");
    for line in MEANINGS.lines() {
        let [name, default, meaning] = line.splitn(3, " | ").collect::<Vec<_>>()[..] else {
            panic!("malformed: {line}")
        };
        let is_named = |(key, _): &mut (String, String)| {
            name.split_once('*').map_or(key == name, |(start, end)| {
                key.starts_with(start) && key.ends_with(end) && key.len() >= name.len()
            })
        };
        let (_, kind) = unexplained.extract_if(.., is_named).last().unwrap_or_else(|| panic!("nothing reads {name}"));
        let own_section = name.split('.').next().unwrap_or_default();
        if std::mem::replace(&mut section, own_section) != own_section {
            writeln!(page, "\n## `{section}`\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|")?;
        }
        writeln!(page, "| `{name}` | {kind} | {default} | {meaning} |")?;
    }
    assert!(unexplained.is_empty(), "meanings.txt lacks {unexplained:?}");
    Ok(page)
}

#[test]
fn the_settings_reference_is_current() {
    let expected = reference().unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, &expected).unwrap();
    }
    assert!(
        fs::read_to_string(PATH).unwrap() == expected,
        "docs/settings.md is stale; its header says how to refresh it"
    );
}
