//! Stops the build if the committed bundles of the page scripts were not made from the current sources.

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/page/js/modules");
    println!("cargo::rerun-if-changed=src/page/js/generated");
    let check = Command::new("sha256sum")
        .args(["-c", "../generated/sources.sha256"])
        .current_dir("src/page/js/modules")
        .output()
        .expect("building needs sha256sum, which is part of coreutils");
    if !check.status.success() {
        println!(
            "cargo::error=a file in daemon/src/page/js/modules has changed since it was bundled; run `make script`"
        );
    }
}
