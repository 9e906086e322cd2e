//! What an action says about its element and its effects.

use crate::support::*;

#[test]
fn a_refused_form_says_why_each_time_and_an_old_status_is_not_repeated() {
    let (agent, _site) = open(
        "<p role=status>3 items</p><button>Idle</button><form onsubmit='why.hidden = false; who.ariaInvalid = true; return false'>\
         <input id=who aria-label=Name aria-describedby=why><p id=why hidden>That name is taken</p><button>Save</button></form>",
    );
    assert_eq!(agent.click("Idle"), json!({"success": true, "clicked": "@e1", "target": "button \"Idle\""}));
    for _ in 0..2 {
        assert_eq!(agent.click("Save")["messages"], json!(["textbox \"Name\": That name is taken"]));
    }
    agent.click("Name");
    assert_has(agent.says(&["press", "Enter"]), "on textbox \"Name\".\nThe page says: textbox \"Name\": That name");
    assert_eq!(agent.click("Idle")["messages"], Value::Null);
}

#[test]
fn messages_with_no_role_are_known_by_their_name_or_colour() {
    let (agent, site) = open(
        "<form onsubmit='why.style.display = ``; return false'><b style='color: red'>Mind the gap</b><button>Save</button>\
         <p id=why style='display: none; color: #c00'>Too short</p></form>\
         <button onclick='fetch(`/slow?50&Sent`).then(r => r.text()).then(text => \
         document.body.append(Object.assign(document.createElement(`div`), {className: `toast`, textContent: text})))'>Send</button>\
         <form method=post action=/answer><button>Post</button></form>",
    );
    site.page("/answer", "<ul class=errorlist><li>This field is required.</ul><a href=/notes>Notes</a>");
    site.page("/notes", "<p class=warning>Part of the text");
    assert_has(&agent.click("Save")["messages"], "Too short");
    assert_eq!(agent.click("Send")["messages"], json!(["Sent"]));
    assert_eq!(agent.click("Post")["messages"], json!(["This field is required."]));
    assert_eq!(agent.click("Notes")["messages"], Value::Null);
}

#[test]
fn enter_in_an_invalid_form_says_so() {
    let (agent, _site) =
        open("<form><input aria-label=Name><input aria-label=Postcode required><button>Save</button></form>");
    agent.fill("Name", "Ann");
    assert_has(&agent.press("Enter")["notes"], "was not sent, because of textbox \\\"Postcode");
}

#[test]
fn the_changes_are_those_of_this_action_and_stay_short() {
    let (agent, _site) = open(
        "<button onclick='this.after(document.createElement(`input`))'>Earlier</button>\
         <fieldset><legend>Gift</legend><input type=checkbox aria-label=Wrap></fieldset><div id=many></div>\
         <button onclick='many.innerHTML = `<a href=#>A link to somewhere</a>`.repeat(900)'>More</button>",
    );
    let (wrap, more) = (agent.find("Wrap"), agent.find("More"));
    agent.click("Earlier");
    let changes = agent.ok("click", json!({"ref": wrap, "snapshot": true}))["snapshot"].take();
    assert_has(&changes, "In group \\\"Gift\\\"\\n  - checkbox \\\"Wrap\\\" [ref=e2] [checked]");
    assert_lacks(&changes, "textbox");
    let changes = agent.ok("click", json!({"ref": more, "snapshot": true}))["snapshot"].take();
    assert!(changes.as_str().unwrap().chars().count() <= 4000);
    assert_has(changes, "more lines of changes were cut");
}

#[test]
fn a_navigation_waits_for_a_page_that_a_worker_draws() {
    let (agent, site) = open("");
    let app = "<div id=root>Loading…</div><script>new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 900, 0)'])))\
               .onmessage = () => root.innerHTML = '<button>Ready</button>'</script>";
    for page in [app.into(), app.replace("Loading…", "")] {
        assert_has(&agent.open(&site.page("/app", &page))["snapshot"], "Ready");
    }
}

#[test]
fn a_wait_that_times_out_says_what_the_page_shows() {
    let (agent, _site) = open("<h1>Export</h1><p role=alert>The disk is full</p>");
    let error = assert_fails(&agent.call("wait", json!({"text": "Done", "timeout": 0.2})), "timeout");
    assert_has(error, "The page shows: \"The disk is full | Export\"");
}

#[test]
fn a_revealed_message_counts_wherever_it_is_and_in_any_colour_space() {
    let (agent, _site) = open(&format!(
        "<div id=top_ class='alert-danger' hidden>Not saved</div>\
         <form onsubmit='top_.hidden = low.hidden = false; return false'><select aria-label=Zone>{}</select>\
         <p id=low hidden style='color: oklch(0.577 0.245 27.3)'>Required</p><button>Save</button></form>",
        "<option>Zone".repeat(1200)
    ));
    assert_eq!(agent.click("Save")["messages"], json!(["Required", "Not saved"]));
}

#[test]
fn a_form_that_is_refused_in_a_frame_or_an_earlier_tab_says_why() {
    let (agent, site) = open("");
    site.page("/pay", "<form method=post action=/answer><button>Pay</button></form>");
    site.page("/answer", "<p role=alert>Card declined");
    let page = "<iframe src=/pay></iframe><form><input aria-label=Name required><button>Save</button></form>\
                <a href=/pay target=_blank>Help</a>";
    agent.open(&site.page("/", page));
    assert_eq!(agent.click("Pay")["messages"], json!(["Card declined"]));
    let save = agent.find("Save");
    agent.click("Help");
    assert_has(&agent.click_on(&save)["notes"], "was not sent");
}

#[test]
fn changes_from_before_an_action_are_still_shown_by_a_wait_or_a_diff() {
    let (agent, _site) = open("<button>Idle</button>");
    agent.eval("document.body.insertAdjacentHTML('beforeend', '<button>Late</button>')");
    assert_lacks(&agent.ok("click", json!({"ref": "e1", "snapshot": true}))["snapshot"], "Late");
    assert_has(&agent.ok("wait", json!({"text": "Late", "snapshot": true}))["snapshot"], "Late");
}

#[test]
fn a_splash_page_is_followed_to_the_page_that_it_opens() {
    let (agent, site) = open("");
    let worker = |then: &str| {
        format!(
            "<div id=root>Loading…</div><script>new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 400, 0)'])))\
             .onmessage = () => {then}</script>"
        )
    };
    site.page("/app", &worker("root.innerHTML = '<button>Ready</button>'"));
    assert_has(&agent.open(&site.page("/splash", &worker("location = '/app'")))["snapshot"], "Ready");
}
