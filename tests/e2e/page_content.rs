//! What `web_extract` and `browser_read` keep of a long page, and how a call asks for less or more.

use std::fs;

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::support::*;

const HEADER: &str = "<header><nav><a href=/>Home</a> <a href=/new>Newest</a> <a href=/join>Sign up</a></nav></header>";
const FOOTER: &str = "<footer><p>Copyright the harbour. All rights reserved. <a href=/terms>Terms</a></footer>";

fn prose(seed: u64, sentences: usize) -> String {
    let words: Vec<&str> = "the tide rope boat pulls under a heavy wind and we waited for our anchor to hold near \
        that wall because it was cold when they left with some fish"
        .split(' ')
        .collect();
    let mut random = StdRng::seed_from_u64(seed);
    let mut sentence =
        |_| format!("Then {}.", words.choose_multiple(&mut random, 14).copied().collect::<Vec<_>>().join(" "));
    (0..sentences).map(&mut sentence).collect::<Vec<_>>().join(" ")
}

/// The content and the notes that each of the two tools gives.
fn read_both_ways(html: &str, arguments: Value) -> [(String, Value); 2] {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    let url = site.route("/", [Reply::new(200, html)]);
    let (agent, mut with_url) = (daemon.agent("one"), arguments.clone());
    with_url["urls"] = json!([url]);
    agent.open(&url);
    [daemon.tool("web_extract", with_url)["results"][0].clone(), agent.ok("read", arguments)]
        .map(|result| (result["content"].as_str().unwrap().into(), result["notes"].clone()))
}

#[test]
fn a_thread_that_calls_itself_an_article_keeps_every_post_with_its_author() {
    let text = |number| {
        if number == 0 {
            prose(0, 25)
        } else if number == 5 {
            "Thanks!".into()
        } else {
            prose(number, 2)
        }
    };
    let post = |number| {
        format!(
            "<div class=entry><div class=side><a class=nick href=/u/{number}>sailor{number}x</a></div>\
             <div class=entry-content><p>{}</div></div>",
            text(number)
        )
    };
    let posts: String = (0..9).map(post).collect();
    let page =
        format!("<meta property=og:type content=article>{HEADER}<h1>Which anchor holds in mud?</h1>{posts}{FOOTER}");
    for (content, _) in read_both_ways(&page, json!({})) {
        (0..9).flat_map(|number| [text(number), format!("sailor{number}x")]).for_each(|it| assert_has(&content, &it));
        ["Sign up", "Copyright"].iter().for_each(|furniture| assert_lacks(&content, furniture));
    }
}

#[test]
fn a_listing_keeps_every_item_with_its_link_and_price() {
    let item = |number| {
        let about = prose(number, if number == 0 { 9 } else { 1 });
        format!(
            "<article class=card><h3><a href=/item/{number}>Anchor</a></h3><p>{about}<div>£{number}9.50</div></article>"
        )
    };
    let items: String = (0..12).map(item).collect();
    let page = format!(
        "<meta charset=utf-8><meta property=og:type content=article>{HEADER}<h1>Anchors</h1><div>{items}</div>{FOOTER}"
    );
    for (content, _) in read_both_ways(&page, json!({})) {
        (0..12).flat_map(|it| [format!("/item/{it})"), format!("£{it}9.50")]).for_each(|it| assert_has(&content, &it));
    }
}

#[test]
fn a_list_does_not_stop_half_way() {
    let paragraphs: String = (0..6).map(|number| format!("<p>{}", prose(number, 4))).collect();
    let items: String = (10..30).map(|number| format!("<li class=comment><p>{}", prose(number, 2))).collect();
    let page = format!("<meta property=og:type content=article><article>{paragraphs}</article><ol>{items}</ol>");
    for (content, _) in read_both_ways(&page, json!({})) {
        assert_eq!(content.contains(&prose(10, 2)), content.contains(&prose(29, 2)), "{content}");
    }
}

#[test]
fn a_result_says_when_much_was_left_out_and_the_whole_page_can_be_had() {
    let paragraphs: String = (0..6).map(|number| format!("<p>{}", prose(number, 4))).collect();
    let notice: String = (10..30).map(|number| format!("<p>{}", prose(number, 2))).collect();
    let page = format!(
        "<title>The wall at low water</title><meta property=og:type content=article>{HEADER}<article>\
         <h1>The wall at low water</h1><div class=entry-content>{paragraphs}</div></article>\
         <footer class=site-footer><h2>Legal disclaimer</h2>{notice}</footer>"
    );
    for (content, notes) in read_both_ways(&page, json!({})) {
        assert_has(&content, &prose(5, 4));
        assert_lacks(content, &prose(29, 2));
        assert_has(notes, "pass whole_page");
    }
    for (content, notes) in read_both_ways(&page, json!({"whole_page": true})) {
        [&prose(5, 4), &prose(29, 2), "Sign up"].iter().for_each(|text| assert_has(&content, text));
        assert_lacks(notes, "left out");
    }
}

#[test]
fn a_query_gives_its_passages_under_their_headings() {
    let page = fs::read_to_string(manual().join("library/stdtypes.html")).unwrap();
    for (content, _) in read_both_ways(&page, json!({"query": "How do I pad a string with zeros? zfill"})) {
        ["### String Methods", "\"42\".zfill(5)"].iter().for_each(|text| assert_has(&content, text));
        assert!(content.chars().count() <= 5000 && content.matches("```").count() % 2 == 0, "{content}");
    }
    for (content, notes) in read_both_ways("<p>Tides", json!({"query": "zebra"})) {
        assert_eq!(content, "Tides");
        assert_has(notes, "No passage");
    }
}

#[test]
fn offsets_lead_through_a_long_page_with_nothing_lost_or_repeated() {
    let (daemon, site) = (Daemon::with(ALLOW_LOOPBACK, ""), Site::start());
    let text = (0..60).map(|number| format!("潮 {}", prose(number, 2))).collect::<Vec<_>>().join("\n");
    let url = site.route("/", [Reply::new(200, text.clone()).typed("text/plain")]);
    let at = |offset: &Value| {
        daemon.tool("web_extract", json!({"urls": [url], "char_limit": 2000, "offset": offset}))["results"][0].clone()
    };
    let mut offset = at(&Value::Null)["next_offset"].clone();
    let mut read: String = text.chars().take(offset.as_u64().unwrap() as usize).collect();
    while !offset.is_null() {
        let entry = at(&offset);
        read += text_of(&entry);
        offset = entry["next_offset"].clone();
    }
    assert_eq!(read, text);
    entry_fails(&at(&json!(text.chars().count())), "no_content");
}
