//! Writes `docs/tools.md` from the tools' definitions.

use std::{fmt::Write, fs};

use hermes_proto::{
    Code,
    tools::{CATALOGUE, Parameter},
};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tools.md");
const HEAD: &str = "\
# Tool reference

<!-- Generated from proto. To refresh: UPDATE_DOCS=1 cargo test --workspace reference -->

[Browsing](browsing.md) describes the results and the behaviour behind them.
";

fn reference() -> Result<String, std::fmt::Error> {
    let mut page = String::from(HEAD);
    for tool in CATALOGUE {
        let interface = tool.interface();
        let words: String = tool.positional.iter().map(|name| format!(" {}", name.to_uppercase())).collect();
        writeln!(page, "\n## `{}`\n\n`hermesctl {}{words}`\n\n{}", tool.name, tool.verb, interface.description)?;
        for (index, Parameter { name, kind, description, required, choices, .. }) in interface.parameters().enumerate()
        {
            if index == 0 {
                writeln!(page, "\n| Argument | Type | Meaning |\n|---|---|---|")?;
            }
            let kind = if choices.is_empty() { kind.into() } else { format!("`{}`", choices.join("` or `")) };
            writeln!(page, "| `{name}` | {kind}{} | {description} |", if required { ", required" } else { "" })?;
        }
    }
    writeln!(page, "\n## Error codes\n\n| Code | Meaning |\n|---|---|")?;
    Code::ALL.iter().try_for_each(|(code, meaning)| writeln!(page, "| `{code}` |{meaning} |"))?;
    Ok(page)
}

#[test]
fn the_reference_is_current() {
    let expected = reference().unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, &expected).unwrap();
    }
    assert!(fs::read_to_string(PATH).unwrap() == expected, "docs/tools.md is stale; its header says how to refresh it");
}
