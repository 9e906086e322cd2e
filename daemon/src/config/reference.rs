//! Writes `docs/settings.md` from the keys that the daemon looks up while it reads some sample files.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

use super::{Settings, Variables, lookup::Documented, yaml::Document};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md");
const HEAD: &str = "\
# Settings reference

<!-- Generated from daemon/src/config. To refresh: UPDATE_DOCS=1 cargo test --workspace reference -->

Every key of `config.yaml` that hermesd reads. [Configuration](configuration.md) says how the file is read.
";
/// Some keys are read only if another is set. Together, these files make the daemon read every key.
const SAMPLES: &[&str] = &[
    "model: {supports_vision: true, provider: custom, api_base: 'http://localhost'}\nsecurity: {website_blocklist: {enabled: true}}",
    "browser: {restrict_evaluate: true, headed: true, camofox: {rewrite_loopback_urls: true}}",
];

fn reference() -> Result<String, std::fmt::Error> {
    let read = |sample: &&str| {
        Settings::read(Path::new("/"), &Document::parse(sample).unwrap(), &Variables::default()).1.documented
    };
    let rows: BTreeMap<String, Documented> = SAMPLES.iter().flat_map(read).map(|row| (row.key.clone(), row)).collect();
    let (mut page, mut section) = (String::from(HEAD), "");
    for Documented { key, kind, default, meaning } in rows.values() {
        let own_section = key.split('.').next().unwrap_or_default();
        if std::mem::replace(&mut section, own_section) != own_section {
            writeln!(page, "\n## `{section}`\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|")?;
        }
        writeln!(page, "| `{key}` | {kind} | {default} | {meaning} |")?;
    }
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
