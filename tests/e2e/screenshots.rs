//! `browser_screenshot`.

use std::fs;

use crate::support::{browsers::colours, mcp::Client, *};

const PAGE: &str = "<body style='margin: 0; background: #00f; height: 3000px'><h1>Tides</h1>\
    <div id=far style='position: absolute; top: 2000px; left: 100px; width: 200px; height: 50px; background: #f00'></div>\
    <div id=tall style='position: absolute; top: 500px; left: 900px; width: 50px; height: 1500px; background: #0f0'></div>\
    <div style='height: 100px; width: 300px; overflow: auto'><p style='height: 900px'></p>\
      <div id=inner style='height: 40px; background: #0f0'></div><div id=cut style='height: 400px; background: #f00'></div></div>\
    <iframe src=OTHER/framed style='position: absolute; top: 2500px; left: 400px'></iframe><p id=none hidden>Gone</p>";

/// The picture's size by its own header, and the colour at its centre.
#[track_caller]
fn shot(agent: &Agent, arguments: Value) -> (u32, u32, String) {
    let result = agent.ok("screenshot", arguments);
    let path = result["path"].as_str().unwrap();
    let png = fs::read(path).unwrap();
    let [width, height] = [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
    assert_eq!(json!([result["width"], result["height"]]), json!([width, height]));
    (width, height, colours(&["-i", path]))
}

#[test]
fn the_viewport_the_page_and_any_element_are_captured() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    site.page("/framed", "<p style='height: 600px'></p><button style='all: unset; display: block; width: 80px; height: 30px; background: #f00' aria-label=Framed></button>");
    agent.open(&site.page("/", PAGE));
    assert_eq!(shot(&agent, json!({})), (1280, 720, "b".into()));
    assert_eq!(shot(&agent, json!({"full_page": true})).0, 1280);
    for (target, width, height, colour) in [
        ("css=#far", 200, 50, "r"),
        ("css=#tall", 50, 1500, "g"),
        ("css=#inner", 300, 40, "g"),
        ("button \"Framed\"", 80, 30, "r"),
        ("css=#cut", 300, 100, "r"),
    ] {
        let taken = shot(&agent, json!({"ref": target}));
        assert!(
            taken.0.abs_diff(width) <= 1 && taken.1.abs_diff(height) <= 1 && taken.2 == colour,
            "{target}: {taken:?}"
        );
    }
    assert_has(&agent.ok("screenshot", json!({"ref": "css=#cut"}))["notes"], "hides part of it");
    assert!(shot(&agent, json!({"full_page": true})).1 >= 3000);
    assert_eq!(agent.call("screenshot", json!({"ref": "css=#none"}))["success"], false);
    assert_fails(&agent.call("screenshot", json!({"ref": "css=#far", "format": "pdf"})), "invalid_arguments");
}

#[test]
fn a_pixel_of_a_scrolled_screenshot_can_be_clicked() {
    let (agent, site) = open(&format!("{PAGE}<script>far.onclick = () => report('far')</script>"));
    agent.eval("scrollTo(0, 1900)");
    agent.ok("screenshot", json!({}));
    agent.ok("click", json!({"x": 150, "y": 120}));
    assert_eq!(site.reports(), ["far"]);
}

#[test]
fn a_very_tall_page_is_saved_whole_and_its_image_fits_a_model() {
    let (daemon, site) = (Daemon::start(""), Site::start());
    let client = Client::connect(daemon.home(), &["mcp", "--json"]);
    client.call("browser_navigate", json!({"url": site.page("/", "<body style='margin: 0; height: 12000px'>")}));
    let answer = client.call("browser_screenshot", json!({"full_page": true}));
    let result: Value = mcp::text(&answer).parse().unwrap();
    let image = fs::read(result["image_path"].as_str().unwrap()).unwrap();
    assert_eq!((&result["height"], u32::from_be_bytes(image[20..24].try_into().unwrap())), (&json!(12000), 7680));
    assert_eq!(answer.content[1].as_image().unwrap().data.len(), image.len().div_ceil(3) * 4);
}

#[test]
fn a_pdf_has_the_pages_text_and_no_secret() {
    let (home, site) = (Home::new(""), Site::start());
    home.write(".env", "SHOP=correct-horse");
    home.configure(&format!("secrets: {{shop: {{variable: SHOP, sites: ['{}']}}}}", site.url("")), ALLOW_LOOPBACK);
    let agent = home.start().agent("one");
    agent.open(&site.page("/", "<h1>High water at noon</h1><input aria-label=Key>"));
    agent.ok("type", json!({"ref": "e1", "secret": "shop"}));
    let path = agent.ok("screenshot", json!({"format": "pdf"}))["path"].take();
    let url =
        site.route("/a.pdf", [Reply::new(200, fs::read(path.as_str().unwrap()).unwrap()).typed("application/pdf")]);
    let text = agent.says(&["extract", &url]);
    assert_has(&text, "High water at noon");
    assert_lacks(text, "***");
}

#[test]
fn a_wide_right_to_left_page_is_captured_and_clicked_where_it_is() {
    let (agent, site) = open(
        "<html dir=rtl><body style='margin: 0; width: 2600px; height: 700px; background: #00f'>\
         <div id=near style='position: absolute; right: 600px; top: 300px; width: 80px; height: 120px; background: #0f0'></div>\
         <div id=far style='position: absolute; right: 2500px; width: 100px; height: 50px; background: #f00'></div>\
         <script>onclick = ({target}) => report(target.id)</script>",
    );
    assert_eq!(shot(&agent, json!({})), (1280, 720, "g".into()));
    agent.ok("click", json!({"x": 640, "y": 360}));
    assert_eq!(shot(&agent, json!({"full_page": true})).0, 2600);
    agent.ok("click", json!({"x": 50, "y": 20}));
    assert_eq!(site.reports(), ["near", "far"]);
    assert_eq!(shot(&agent, json!({"ref": "css=#near"})), (80, 120, "g".into()));
    assert_eq!(shot(&agent, json!({"ref": "css=#far"})), (100, 50, "r".into()));
}

#[test]
fn an_element_is_moved_from_under_a_header_or_the_note_says_what_covers_it() {
    let (agent, _site) = open(&format!(
        "{PAGE}<header style='position: fixed; inset: 0 0 auto; height: 99px; background: #fff'>Menu</header>\
         <p id=lost style='position: absolute; left: -9999px'>Lost"
    ));
    for (target, colour) in [("css=#far", "r"), ("css=#tall", "g")] {
        agent.eval("scrollTo(0, 2200)");
        assert_lacks(agent.ok("screenshot", json!({"ref": target})), "covered");
        assert_eq!(shot(&agent, json!({"ref": target})).2, colour);
    }
    assert_has(&agent.ok("screenshot", json!({"ref": "css=h1"}))["notes"], "Menu");
    assert_fails(&agent.call("screenshot", json!({"ref": "css=#lost"})), "not_visible");
}

#[test]
fn a_whole_page_has_its_lazy_images_and_says_what_it_may_lack() {
    let (agent, site) = (Daemon::start("").agent("one"), Site::start());
    let red = "<svg xmlns='http://www.w3.org/2000/svg' style='background: #f00'/>";
    site.route("/red.svg", [Reply::new(200, red).typed("image/svg+xml")]);
    let gap = "<div style='height: 5000px'></div>";
    agent.open(&site.page("/", &format!("{gap}<img loading=lazy width=1000 height=200 src=/red.svg>{gap}")));
    assert!(site.requests("/red.svg").is_empty());
    assert_eq!(shot(&agent, json!({"full_page": true})).2, "r");
    for (page, note) in [
        (format!("{gap}<iframe src=OTHER/red.svg></iframe>"), "may be blank"),
        (format!("<main style='position: absolute; inset: 0; overflow: auto'>{gap}</main>"), "scrolls in a pane"),
    ] {
        agent.open(&site.page("/", &page));
        assert_has(&agent.ok("screenshot", json!({"full_page": true}))["notes"], note);
    }
}
