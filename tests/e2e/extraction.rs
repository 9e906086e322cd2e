//! The local extractor on ordinary pages. The daemon's unit tests cover how it selects the main content.

use std::{fs, io::Write, os::unix::fs::PermissionsExt};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};

use crate::support::*;

fn start() -> (Daemon, Site) {
    (Daemon::with(ALLOW_LOOPBACK, ""), Site::start())
}

#[test]
fn a_page_is_read_with_no_key_and_no_browser_and_saved() {
    let (daemon, site) = start();
    let page =
        "<title>Tides</title><nav><a href=/>Home</a></nav><main><h1>Tides</h1><p>See <a href=../moon>the moon</a>.";
    let end = site.route("/guide/new/tides", [Reply::new(200, page)]);
    let url = site.route("/old", [Reply::redirect("/guide/new/tides")]);
    let result = daemon.tool("web_extract", json!({"urls": [url]}));
    let (entry, expected) = (&result["results"][0], format!("# Tides\n\nSee [the moon]({}).", site.url("/guide/moon")));
    assert_eq!((text_of(entry), result.get("success")), (&*expected, None));
    assert_eq!(
        (&entry["title"], &entry["backend"], &entry["final_url"]),
        (&json!("Tides"), &json!("local"), &json!(end))
    );
    let path = entry["path"].as_str().unwrap();
    assert!(path.starts_with(daemon.home().path("cache/web/127.0.0.1-").to_str().unwrap()) && path.ends_with(".md"));
    assert_eq!(
        (fs::read_to_string(path).unwrap(), fs::metadata(path).unwrap().permissions().mode() & 0o777),
        (expected, 0o600)
    );
    assert_eq!(daemon.status()["browsers"], json!([]));
}

#[test]
fn the_python_manual_keeps_every_code_block_and_table() {
    let (daemon, site) = start();
    for page in [
        "tutorial/classes.html",
        "library/stdtypes.html",
        "reference/lexical_analysis.html",
        "library/http.cookies.html",
    ] {
        let result =
            daemon.tool("web_extract", json!({"urls": [site.url(&format!("/manual/{page}"))], "char_limit": 500_000}));
        let (text, html) = (text_of(&result["results"][0]), fs::read_to_string(manual().join(page)).unwrap());
        let lines_starting =
            |start: &str| text.lines().filter(|line| line.trim_start_matches([' ', '>']).starts_with(start)).count();
        assert_eq!(lines_starting("```"), 2 * html.matches("<pre").count(), "{page}");
        assert_eq!(lines_starting("| --- |"), html.matches("<table").count(), "{page}");
        let signatures = html.split("<dt class=\"sig sig-object py\" id=\"").skip(1);
        let names = signatures.filter_map(|rest| rest.split('"').next()?.rsplit('.').next());
        names.for_each(|name| assert!(text.lines().any(|line| line.contains('`') && line.contains(name)), "{name}"));
        ["¶", "Previous topic", "Quick search"].iter().for_each(|furniture| assert_lacks(text, furniture));
        if page.contains("stdtypes") {
            assert_has(text, "### `printf`-style String Formatting");
            assert_has(text, "| Operation | Result | Notes |\n| --- | --- | --- |\n| `x or y` |");
            assert_has(text, "\ndef bit_length(self):\n    s = bin(self) ");
        }
    }
}

#[test]
fn text_json_compressed_bodies_and_legacy_encodings_are_read() {
    let (daemon, site) = start();
    let (mut gzip, mut zlib) =
        (GzEncoder::new(Vec::new(), Compression::fast()), ZlibEncoder::new(Vec::new(), Compression::fast()));
    gzip.write_all(b"<p>Packed").unwrap();
    zlib.write_all(b"<p>Packed").unwrap();
    // One uncompressed meta-block, then the empty last one.
    let brotli = [&[0x0b, 0x04, 0x80][..], b"<p>Packed", &[0x03]].concat();
    let packed = |body, name: &str| Reply::new(200, body).header(&format!("content-encoding: {name}"));
    for (index, (reply, expected)) in [
        (Reply::new(200, "<b>is bold\r\n\tand *stays*").typed("text/plain"), "<b>is bold\n\tand *stays*"),
        (Reply::new(200, r#"{"id": 1.10}"#).typed("application/vnd.api+json"), r#"{"id": 1.10}"#),
        (Reply::new(200, "<meta charset=gbk> 潮").typed("text/plain"), "<meta charset=gbk> 潮"),
        (Reply::new(200, "<p>Unlabelled").typed("application/octet-stream"), "Unlabelled"),
        (packed(gzip.finish().unwrap(), "gzip"), "Packed"),
        (packed(zlib.finish().unwrap(), "deflate"), "Packed"),
        (packed(brotli, "br"), "Packed"),
        (Reply::new(200, *b"<meta charset=utf-8><p>\xb3\xb1\xcf\xab").typed("text/html; charset=\"GBK\""), "潮汐"),
        (Reply::new(200, *b"<meta charset=gb2312><p>\xb3\xb1\xcf\xab"), "潮汐"),
        (
            Reply::new(200, *b"<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'>\x93\xfa\x96\x7b"),
            "日本",
        ),
        (Reply::new(200, [&b"<style>"[..], &[b' '; 9000], b"</style><meta charset=koi8-r>\xc4\xc1"].concat()), "да"),
        (
            Reply::new(200, *b"<p>\xcd\xe8\xe7\xea\xe0\xff \xe2\xee\xe4\xe0 \xe2 \xef\xee\xf0\xf2\xf3"),
            "Низкая вода в порту",
        ),
        (Reply::new(200, *b"caf\xe9 \x80").typed("text/plain;charset=ISO-8859-1"), "café €"),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(text_of(&daemon.extract(&site.route(&format!("/{index}"), [reply]))), expected);
    }
    assert_has(
        &daemon.extract(&site.route("/lost", [Reply::new(200, *b"<meta charset=utf-8>\xb3\xb1\xcf\xff")]))["notes"],
        "garbled",
    );
}

#[test]
fn markdown_is_asked_for_first_and_its_links_are_made_absolute() {
    let (daemon, site) = start();
    let url = site.handle("/guide/tides", |request| match request.header("accept") {
        Some(types) if types.starts_with("text/markdown,") => {
            Reply::new(200, "# Tides\n\nSee [the moon](moon.md) and `a[0](x)`.").typed("text/markdown")
        }
        _ => Reply::new(200, "<p>HTML"),
    });
    let (entry, moon) = (daemon.extract(&url), site.url("/guide/moon.md"));
    assert_eq!(text_of(&entry), format!("# Tides\n\nSee [the moon]({moon}) and `a[0](x)`."));
    assert_eq!(entry["title"], "Tides");
}

#[test]
fn a_pdf_that_chromium_printed_is_read_whatever_its_label() {
    let (daemon, site) = start();
    let agent = daemon.agent("one");
    agent.open(&site.page("/", "<h1>Tide tables</h1><p style='break-before: page'>Низкая вода at noon</p>"));
    let pdf = BASE64_STANDARD.decode(agent.cdp("Page.printToPDF", json!({}))["data"].as_str().unwrap()).unwrap();
    for (path, label) in [("/a", "application/pdf"), ("/b", "binary/octet-stream")] {
        let entry = daemon.extract(&site.route(path, [Reply::new(200, pdf.clone()).typed(label)]));
        assert_eq!(
            text_of(&entry).split_whitespace().collect::<Vec<_>>().join(" "),
            "[Page 1] Tide tables [Page 2] Низкая вода at noon"
        );
        assert_eq!(entry["title"], "Test");
    }
    let pages = |pages| daemon.tool("web_extract", json!({"urls": [site.url("/a")], "pages": pages}));
    let second = &pages("2-")["results"][0];
    assert!(text_of(second).starts_with("[Page 2]\n\nНизкая"), "{second}");
    assert_has(&second["notes"], "has 2 pages");
    assert_ne!(second["path"], daemon.extract(&site.url("/a"))["path"]);
    entry_fails(&pages("3")["results"][0], "invalid_arguments");
    assert_fails(&pages("last"), "invalid_arguments");
    agent.open(&site.url("/a"));
    assert_eq!(agent.ok("read", json!({"pages": "2"}))["content"], second["content"]);
    entry_fails(
        &daemon.extract(&site.route("/cut", [Reply::new(200, &pdf[..200]).typed("application/pdf")])),
        "parse_failed",
    );
}

#[test]
fn what_is_not_the_page_is_an_error_for_that_entry() {
    let (daemon, site) = start();
    let cut_short = Reply::new(200, "<p>Half").header("x-endless: no").header("transfer-encoding: chunked");
    for (index, (reply, code)) in [
        (Reply::new(403, "<p>A long apology"), "forbidden"),
        (Reply::new(410, "<p>Gone"), "not_found"),
        (Reply::new(429, ""), "rate_limited"),
        (Reply::new(500, "<p>Oops"), "fetch_failed"),
        (Reply::new(204, ""), "no_content"),
        (Reply::new(200, "<title>Empty</title>"), "no_content"),
        (Reply::new(200, "<title>Just a moment...</title><p>Checking"), "challenged"),
        (Reply::new(200, "<p>Enable JavaScript and cookies to continue"), "no_content"),
        (Reply::new(200, "PNG").typed("image/png"), "unsupported"),
        (Reply::new(200, *b"PK\x03\x04\0\0").typed("application/octet-stream"), "unsupported"),
        (Reply::new(200, "not gzip").header("content-encoding: gzip"), "unreachable"),
        (Reply::redirect("#again"), "fetch_failed"),
        (Reply::redirect("file:///etc/hostname"), "blocked"),
        (cut_short, "unreachable"),
    ]
    .into_iter()
    .enumerate()
    {
        entry_fails(&daemon.extract(&site.route(&format!("/{index}"), [reply])), code);
    }
}

#[test]
fn items_are_judged_one_by_one_and_extra_ones_are_reported() {
    let (daemon, site) = start();
    let url = site.route("/", [Reply::new(200, "<p>Tides")]);
    let result = daemon.tool(
        "web_extract",
        json!({"urls": [{"href": url}, 7, "two words", "file:///etc/hostname", {"url": url}, url]}),
    );
    let codes: Value = result["results"].as_array().unwrap().iter().map(|entry| entry["code"].clone()).collect();
    assert_eq!(codes, json!([null, "invalid_url", "invalid_url", "blocked", null]));
    assert_has(&result["notes"], "the other 1");
    assert_eq!(text_of(&daemon.tool("web_extract", json!({"urls": url}))["results"][0]), "Tides");
    assert_fails(&daemon.tool("web_extract", json!({"urls": []})), "invalid_arguments");
}

#[test]
fn the_urls_of_a_call_are_fetched_at_once() {
    let ((daemon, site), gate) = (start(), Gate::default());
    let paths = ["/0", "/1", "/2", "/3", "/4"];
    let urls = paths.map(|path| {
        let gate = gate.clone();
        site.handle(path, move |_| (gate.pass(), Reply::new(200, path)).1)
    });
    let call = daemon.agent("one").begin("web_extract", json!({"urls": urls}));
    paths.iter().for_each(|path| site.wait_for(path));
    gate.open();
    assert_eq!(call.result()["results"].as_array().unwrap().iter().map(text_of).collect::<Vec<_>>(), paths);
}

#[test]
fn a_cookie_comes_back_within_a_fetch_but_not_in_the_next() {
    let (daemon, site) = start();
    site.handle("/wall", |request| match request.header("cookie") {
        Some("seen=1") => Reply::new(200, "<p>Inside"),
        _ => Reply::redirect("/wall").header("set-cookie: seen=1"),
    });
    for query in ["?a", "?b"] {
        assert_eq!(text_of(&daemon.extract(&site.url(&format!("/wall{query}")))), "Inside");
    }
    assert_eq!(site.requests("/wall").len(), 4);
}

#[test]
fn a_terminal_gets_readable_text_without_the_pages_escapes_or_secrets() {
    let (daemon, site) = start();
    let secret = format!("sk-{}", "a1".repeat(12));
    let url = site.route("/", [Reply::new(200, format!("a\tb \x1b[2J\n==> forged {secret}")).typed("text/plain")]);
    let shown = daemon.agent("one").says(&["extract", &url, &site.url("/gone")]);
    assert_has(&shown, &format!("==> {url} (from local)\nSaved as "));
    assert_has(&shown, "\n\na\tb \\u001b[2J\n\\==> forged sk-a1a...a1a1\n\n==> ");
    assert_has(&shown, "Error (not_found): ");
    assert_lacks(fs::read_to_string(daemon.extract(&url)["path"].as_str().unwrap()).unwrap(), &secret);
}
