//! The skill file's examples, run by a shell as they are printed.

use crate::support::{vendors::*, *};

#[test]
fn every_example_works() {
    let (home, shop, engine) = (Home::new(""), Site::start(), Site::start());
    let skill = String::from_utf8(home.ctl(&["skill"]).stdout).unwrap();
    assert!(skill.starts_with("---\nname: hermesd\ndescription: "));
    engine.route("/html/", [Reply::new(200, duckduckgo_page(&[("https://owls.example/", "Voles")], ""))]);
    shop.page("/help", &format!("<p>{}</p>", "We take returns for thirty days. ".repeat(30)));
    shop.page("/login", "<form action=/account method=post><input name=user><input type=password name=pw><button>Log in</button></form>");
    shop.route("/march.pdf", [Reply::new(200, "Invoice").header("content-disposition: attachment")]);
    shop.page(
        "/account",
        "<ul><li>February <a href=/february.pdf>Invoice</a><li>March <a href=/march.pdf>Invoice</a></ul>\
         <input aria-label=Note id=note><button onclick=report(note.value)>Send</button>\
         <input type=file onchange='report(files[0].name); this.after(`Received`)'>",
    );
    home.write(".env", &format!("SHOP=made-up-password\nDDGS_BASE_URL={}", engine.url("")));
    home.configure(&format!("secrets: {{shop: {{variable: SHOP, sites: ['{}']}}}}", shop.url("")), ALLOW_LOOPBACK);
    let (daemon, folder) = (home.start(), plain_folder());
    std::fs::write(folder.path().join("receipt.txt"), "Paid").unwrap();

    let examples = skill.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let script = examples.collect::<String>().replace("https://shop.example", &shop.url(""));
    let mut shell = home.other_command("/bin/sh");
    shell.env("PATH", binary("hermesctl").parent().unwrap()).current_dir(folder.path());
    let output = shell.args(["-e", "-c", &script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    for part in [
        "Voles",
        "thirty days",
        "downloads/march.pdf",
        ".png (1280 by",
        "Emulating: iPhone 15",
        "this link",
        "/february.pdf\",",
    ] {
        assert_has(String::from_utf8_lossy(&output.stdout), part);
    }
    assert_eq!(shop.requests("/account")[0].body, "user=ann&pw=made-up-password");
    assert_eq!((shop.reports(), daemon.sessions().len()), (vec!["Thanks".into(), "receipt.txt".into()], 0));
}
