use crate::support::*;

const TALL: &str = "<div style=height:3000px>Text</div>";

fn scroll(agent: &Agent, arguments: Value) -> Value {
    let result = agent.ok("scroll", arguments);
    json!([result["distance"], result["position"], result["at_end"]])
}

#[test]
fn the_page_moves_and_says_when_it_is_at_the_end() {
    let (agent, _site) =
        open("<html style=scroll-behavior:smooth><body style=margin:0><div style=height:1420px></div>");
    assert_eq!(scroll(&agent, json!({})), json!([500, 500, false]));
    assert_eq!(scroll(&agent, json!({"direction": "down"})), json!([200, 700, true]));
    assert_eq!(agent.says(&["scroll"]), "Nothing moved: already at the bottom.\n");
    assert_eq!(scroll(&agent, json!({"direction": "up"})), json!([500, 200, false]));
    agent.open("about:blank");
    assert_has(&agent.ok("scroll", json!({}))["notes"], "Nothing there scrolls");
}

#[test]
fn whatever_really_scrolls_is_moved() {
    let (agent, site) = open("Start");
    let report = "onscroll=report('moved')";
    site.page("/in", &format!("<body {report}>{TALL}"));
    let pages = [
        format!(
            "<body style=margin:0;overflow:hidden;display:flex;height:100vh><nav style=width:200px;overflow:auto>{TALL}</nav><main style=flex:1;overflow:auto {report}>{TALL}</main>"
        ),
        format!(
            "<html style=overflow:hidden;height:100%><body style=overflow:auto;height:100%;margin:0>{TALL}<script>document.body.addEventListener('scroll', () => report('moved'))</script>"
        ),
        format!("<body {report}><div style='margin:260px;height:200px;overflow:auto'>{TALL}</div>{TALL}"),
        format!("{TALL}<dialog id=d style=height:200px {report}>{TALL}</dialog><script>d.showModal()</script>"),
        "<body style=margin:0><iframe src=OTHER/in style=width:100%;height:100vh;border:0;display:block></iframe>"
            .into(),
    ];
    for (count, html) in pages.iter().enumerate() {
        agent.open(&site.page("/", html));
        assert_eq!((scroll(&agent, json!({})), site.reports().len()), (json!([500, 500, false]), count + 1), "{html}");
    }
}

#[test]
fn a_ref_picks_the_pane() {
    let (agent, _site) = open(&format!("<div aria-label=Terms style=height:100px;overflow:auto>{TALL}</div>
        <div style=height:100px;overflow:auto;display:flex;flex-direction:column-reverse><div><button>Reply</button>{TALL}</div></div>{TALL}"));
    assert_eq!(scroll(&agent, json!({"ref": agent.find("Terms")})), json!([500, 500, false]));
    assert_eq!(scroll(&agent, json!({"ref": agent.find("Reply")}))[2], true);
    assert_eq!(scroll(&agent, json!({"ref": agent.find("Reply"), "direction": "up"}))[0], 500);
    assert_eq!(agent.eval("scrollY"), 0);
}

#[test]
fn what_a_scroll_loads_is_there_when_it_returns() {
    let (agent, _site) = open("<div style=height:900px></div><p id=end>.</p><script>new IntersectionObserver(([seen]) => seen.isIntersecting &&
        fetch('/slow?200&More').then(r => r.text()).then(text => end.insertAdjacentHTML('beforebegin', `<p style=height:2000px>${text}`))).observe(end)</script>");
    assert_eq!(scroll(&agent, json!({}))[2], false);
    assert_has(agent.read(), "More");
}

#[test]
fn a_pane_that_only_a_script_moves_gets_a_real_wheel() {
    let (agent, _site) = open(&format!(
        "<div style=height:95vh;overflow:hidden onwheel='event.isTrusted && (scrollTop += event.deltaY)'><button>In</button>{TALL}</div>"
    ));
    assert_eq!(scroll(&agent, json!({})), json!([500, 500, false]));
    assert_eq!(scroll(&agent, json!({"ref": agent.find("In"), "direction": "up"}))[0], 500);
}
