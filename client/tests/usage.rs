//! Having a test here also makes `cargo test` build `hermesctl`, which the end-to-end tests run.

use std::process::Command;

use hermes_proto::tools::CATALOGUE;

#[test]
fn every_verb_has_help_that_describes_each_argument() {
    for tool in CATALOGUE {
        let output = Command::new(env!("CARGO_BIN_EXE_hermesctl")).args([tool.verb, "--help"]).output().unwrap();
        let help = String::from_utf8(output.stdout).unwrap();
        assert!(help.contains(tool.name), "{help}");
        for parameter in tool.interface().parameters() {
            assert!(
                parameter.description.len() > 5 && help.contains(&parameter.description[..5]),
                "{}",
                parameter.name
            );
        }
    }
}
