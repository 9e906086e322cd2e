//! Screenshots, and analysis by a stand-in for an OpenAI-compatible model.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::support::*;

const COMPLETIONS: &str = "/v1/chat/completions";
const KEY: &str = "stand-in-key-0001";

fn answer(text: &str) -> Reply {
    Reply::new(200, json!({"choices": [{"finish_reason": "stop", "message": {"content": text}}]}).to_string())
}

fn refusal(status: u16, message: &str) -> Reply {
    Reply::new(status, json!({"error": {"message": message}}).to_string())
}

fn with_model(replies: impl IntoIterator<Item = Reply>) -> (Agent, Site) {
    let (home, site) = (Home::new(""), Site::start());
    let vision = format!(
        "{{base_url: 'http://model.test:{}/v1', model: eye, api_key: '${{EYE}}', extra_body: {{seed: 7}}}}",
        site.port
    );
    home.configure("", &format!("  hosts: {{model.test: 127.0.0.1}}\nauxiliary:\n  vision: {vision}"));
    home.write(".env", &format!("EYE={KEY}"));
    site.route(COMPLETIONS, replies);
    let agent = home.start().agent("one");
    agent.open(&site.page("/", "<h1>Sign in</h1>"));
    (agent, site)
}

fn bodies(site: &Site) -> Vec<Value> {
    site.requests(COMPLETIONS).iter().map(|request| serde_json::from_str(&request.body).unwrap()).collect()
}

fn saved(result: &Value) -> Vec<u8> {
    std::fs::read(result["screenshot_path"].as_str().unwrap()).unwrap()
}

fn size_of(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[test]
fn the_model_gets_the_question_and_the_saved_screenshot() {
    let (agent, site) = with_model([answer("A sign-in page.")]);
    let seen = agent.ok("vision", json!({"question": "What is it?"}));
    assert_eq!(seen["analysis"], "A sign-in page.");
    assert_has(
        &seen["screenshot_path"],
        &agent.daemon.home().path("cache/screenshots/browser_screenshot_").display().to_string(),
    );
    let body = &bodies(&site)[0];
    assert_eq!(
        [&body["model"], &body["max_tokens"], &body["temperature"], &body["seed"]],
        [&json!("eye"), &json!(2000), &json!(0.1), &json!(7)]
    );
    let content = &body["messages"][0]["content"];
    assert_has(&content[0]["text"], "What is it?");
    assert_eq!(
        content[1]["image_url"]["url"],
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(saved(&seen)))
    );
    assert_has(&site.requests(COMPLETIONS)[0].headers, &format!("Bearer {KEY}"));
}

#[test]
fn outages_refused_fields_and_a_refused_size_are_retried() {
    let (agent, site) = with_model([
        refusal(503, "Busy"),
        refusal(400, "max_tokens is not supported"),
        refusal(413, "Too big"),
        answer("Fine."),
    ]);
    assert_eq!(agent.ok("vision", json!({"question": "?"}))["analysis"], "Fine.");
    let bodies = bodies(&site);
    assert_eq!((&bodies[2]["max_tokens"], &bodies[2]["max_completion_tokens"]), (&json!(null), &json!(2000)));
    assert!(bodies[3].to_string().len() < bodies[2].to_string().len() * 2 / 3);
}

#[test]
fn when_the_model_fails_the_screenshot_is_kept_and_the_key_is_not_shown() {
    let (agent, site) = with_model([refusal(401, &format!("Bad key {KEY}")), answer("")]);
    let failed = agent.call("vision", json!({"question": "?"}));
    assert_has(assert_fails(&failed, "model_failed"), "401");
    assert_eq!((size_of(&saved(&failed)), bodies(&site).len()), ([1280, 720], 1));
    assert_lacks(format!("{failed}{}{}", agent.daemon.status(), agent.daemon.log()), KEY);
    assert_has(assert_fails(&agent.call("vision", json!({"question": "?"})), "model_failed"), "empty");
}

#[test]
fn annotations_match_the_refs_and_leave_the_page_as_it_was() {
    let (agent, site) = open("Start");
    site.page("/in", "<button style='position:absolute;left:5px;top:5px;width:50px;height:20px'>Inner</button>");
    agent.open(&site.page(
        "/",
        "<body style='margin:0;height:2000px'>
        <button style='position:absolute;left:100px;top:1500px;width:80px;height:30px'>Low</button>
        <iframe src=OTHER/in style='position:absolute;left:200px;top:40px;border:0'></iframe>",
    ));
    let (before, plain) = (
        agent.eval("scrollTo(0, 10); document.documentElement.outerHTML"),
        agent.ok("vision", json!({"question": "?"})),
    );
    let seen = agent.ok("vision", json!({"question": "?", "annotate": true}));
    let boxed = |x, y, width, height| json!({"x": x, "y": y, "width": width, "height": height});
    let expected = json!([
        {"ref": "e1", "number": 1, "role": "button", "name": "Low", "box": boxed(100.0, 1500.0, 80.0, 30.0)},
        {"ref": "e3", "number": 3, "role": "button", "name": "Inner", "box": boxed(205.0, 45.0, 50.0, 20.0)},
    ]);
    assert_eq!((&seen["annotations"], size_of(&saved(&seen))), (&expected, [1280, 2000]));
    assert_ne!(saved(&seen), saved(&plain));
    assert_eq!(agent.eval("document.documentElement.outerHTML"), before);
}

#[test]
fn a_very_tall_page_is_capped_and_the_result_says_so() {
    let (agent, _site) = open("<body style='margin:0;height:30000px'>");
    let seen = agent.ok("vision", json!({"question": "?"}));
    assert_eq!(size_of(&saved(&seen)), [1280, 7680]);
    assert_has(&seen["notes"], "30000");
}
