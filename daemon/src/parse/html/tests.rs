use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const PROSE: &str = "The tide comes in twice a day, pulled by the moon, and it is highest when the sun pulls too.";
const CHROME: &str = "<header><a href=/>Harbour</a><nav><a href=/a>Sections</a></nav></header>\
    <div class=cookie-banner>We use cookies to make this site work, and you may accept them.</div>";
const FOOTER: &str = "<div id=footer>All rights reserved by the harbour, which also keeps the lights on.</div>";
const ARTICLE: &str = "<title>Spring tides this week | Harbour</title><meta property=og:type content=article>";

fn parsed(html: &str) -> Parsed {
    read(&html.replace("PROSE", PROSE), &"https://a.example/guide/page".parse().unwrap(), false)
}

#[track_caller]
fn check(html: &str, expected: &str) {
    assert_eq!(parsed(html).text.replace(PROSE, "PROSE"), expected);
}

#[test]
fn inline_markup_keeps_its_spacing() {
    check(
        "<p>a<b> b </b>c <em>d</em><em>e</em> <code>x`y</code><br>10<sup>3</sup> <del>old</del> <i></i>",
        "a **b** c *de* `` x`y ``\n10^3 ~~old~~",
    );
    check("<p># not a heading<p>[a](b) snake_case * 2", "\\# not a heading\n\n[a]\\(b) snake_case * 2");
    check("<h2><a href=#x>Use</a> <code>it</code><a href=#x>¶</a></h2>", "## Use `it`");
    check("<p><math alttext='x^2'><mi>x</mi><mn>2</mn></math><span aria-hidden=true>x2</span>", "$x^2$");
}

#[test]
fn links_and_images_are_absolute() {
    check(
        "<base href=/docs/><a href='a (1)'>A</a> <a href=javascript:go()>B</a>",
        "[A](https://a.example/docs/a%20%281%29) B",
    );
    check(
        "<img src=data:, data-src=//b.example/m.png alt='A [map]'> <img src=data:, alt=Dot><img src=/t width=1>",
        "![A (map)](https://b.example/m.png) [IMAGE: Dot]",
    );
}

#[test]
fn lists_and_quotes_nest() {
    check(
        "<ol start=9><li>a<ul><li>b<li><p>c</ul><li>d<pre>e\n\n f</pre></ol><blockquote><p>g<blockquote>h",
        "9. a\n   - b\n   - c\n10. d\n\n    ```\n    e\n\n     f\n    ```\n\n> g\n>\n> > h",
    );
}

#[test]
fn code_is_exact_whatever_its_highlighter_did() {
    check(
        "<pre><code class=language-md><span class=comment>```</span>\n\t&lt;a&gt;<br>b</code></pre>",
        "````md\n```\n\t<a>\nb\n````",
    );
    check(
        "<table><tr><td class=linenos><pre>1\n2</pre><td><pre><div>a</div><div> b</div></pre></table>",
        "```\na\n b\n```",
    );
}

#[test]
fn tables_keep_their_columns_and_layout_tables_go() {
    check(
        "<table><caption>Times</caption><tr><th>Port<th colspan=2>Water<tr><td rowspan=2>A|B<td class=date>1<td>2<tr><td><td><p>3<p>4</table>",
        "Times\n\n| Port | Water |  |\n| --- | --- | --- |\n| A\\|B | 1 | 2 |\n| A\\|B |  | 3 4 |",
    );
    check("<table><tr><th>Mass<td>2 kg</table>", "|  |  |\n| --- | --- |\n| Mass | 2 kg |");
    check("<table><tr><td>Left<td><h1>Title</h1><p>Text</table>", "Left\n\n# Title\n\nText");
}

#[test]
fn an_article_loses_the_boilerplate_around_it() {
    let page = format!(
        "{ARTICLE}{CHROME}<div class='wrap has-sidebar'><article><h1>Spring tides this week</h1><p class=byline>By the pilot\
         <div class=text><p>PROSE<figure><img src=/w.jpg><figcaption>The wall</figcaption></figure><p>PROSE\
         <p><a href=/other>Read next: the lighthouse gets a new lamp</a><ul><li><a href=//b.example/>The tables</a></ul></div>\
         <div class=ad-slot>Advertisement</div><div class=text><p>PROSE<h3>More</h3><div class=share-bar>Share</div></div>\
         </article><div id=comments>{}</div></div>{FOOTER}",
        "<div class=comment><p>I disagree with every word of this, and will now explain why at some length.</div>"
            .repeat(9)
    );
    check(
        &page,
        "PROSE\n\n![The wall](https://a.example/w.jpg)\n\nPROSE\n\n- [The tables](https://b.example/)\n\nPROSE",
    );
    assert_eq!(parsed(&page).title, "Spring tides this week");
}

#[test]
fn an_article_keeps_its_tables_lists_and_the_links_that_it_introduces() {
    check(
        &format!(
            "{ARTICLE}<article><h1>Spring tides this week</h1><div class=intro><p>PROSE<p>PROSE</div>\
             <section><h2><a href=/ports>The ports that flood first</a></h2><table><tr><th>Port<th>Height<tr><td>Dover<td>7</table></section>\
             <div><ul><li>Due: <span class=date>June</span><li>Boots</ul></div>\
             <h2>Works</h2><ul><li><a href=/wall>The building of the sea wall</a></ul></article>"
        ),
        "PROSE\n\nPROSE\n\n## [The ports that flood first](https://a.example/ports)\n\n| Port | Height |\n| --- | --- |\n| Dover | 7 |\n\n\
         - Due: June\n- Boots\n\n## Works\n\n- [The building of the sea wall](https://a.example/wall)",
    );
}

#[test]
fn a_blog_themes_class_names_do_not_make_an_article() {
    let release = |name| {
        format!(
            "<article><h2>{name}</h2><div class=entry-content><p>PROSE<p>PROSE<p>PROSE<p>PROSE<p>PROSE</div></article>"
        )
    };
    let text = parsed(&format!("<h1>Releases of the harbour</h1>{}{}", release("One"), release("Two"))).text;
    assert!(text.contains("## One") && text.contains("## Two") && text.matches(PROSE).count() == 10, "{text}");
}

#[test]
fn what_stands_beside_a_plain_article_goes() {
    check(
        "<main><article><h1>Tides</h1><p>PROSE<div class=share>Tell a friend</div></article><aside>About us</aside>\
         <div class=menu>Sections</div><div class='plan popular'>Pro <b>$20</b> <a href=/buy>Buy</a></div></main>",
        "# Tides\n\nPROSE\n\nPro **$20** [Buy](https://a.example/buy)",
    );
}

#[test]
fn values_keep_their_meaning() {
    check(
        "<div><span>Qty</span><span>12</span><span>$19<sup>99</sup></span></div><p><span>Ti</span><span>de</span> 10<sup>3.5</sup> 1<sup>st</sup>",
        "Qty 12 $19.99\n\nTide 10^3.5 1st",
    );
    check(
        "<table><tr><th>SSO<td><svg aria-label=Yes><text>1</text></svg><td><pre>a\n b</pre></table>",
        "|  |  |  |\n| --- | --- | --- |\n| SSO | Yes | `a`<br>` b` |",
    );
    check("<pre><code>require()</code><code>import</code><button>copy</button></pre>", "```\nrequire()\nimport\n```");
    check(
        "<p>So <span style='display: none'><math alttext=E></math></span><img src=e.svg aria-hidden=true> <i>**kw</i>",
        "So $E$ **kw",
    );
    check("<ul><li><input type=checkbox disabled checked>Done</ul>", "- [x] Done");
}

#[test]
fn a_subscript_stays_apart_from_its_base() {
    check(
        "<p>101<sub>2</sub>, H<sub>2</sub>O, x<sub>i+1</sub> <sub>small print</sub>",
        "101_2, H_(2)O, x_(i+1) small print",
    );
}

#[test]
fn a_page_that_is_hidden_until_its_script_runs_is_read_and_a_hidden_notice_is_not() {
    let text = "<p>PROSE".repeat(20);
    for page in
        [format!("<div style=display:none><h1>Tides</h1>{text}</div>"), format!("<div hidden id=S:1>{text}</div>")]
    {
        let page = parsed(&format!("{page}<script>1</script>"));
        assert!(page.is_shell && page.text.matches(PROSE).count() == 20, "{}", page.text);
    }
    check(&format!("<p>Closed<div hidden><h2>Terms</h2>{text}</div>"), "Closed");
    check(&format!("<p>Closed<div hidden><h1>Terms</h1>{text}</div>"), "Closed");
}

#[test]
fn a_cell_whose_text_is_dropped_keeps_its_column() {
    let table = "<table><tr><th>Plan<th>SSO<th>Seats<tr><td>Pro<td><span role=menu>Yes</span><td>5</table>";
    let page = parsed(&format!("{ARTICLE}<article>{0}{table}{0}</article>", "<p>PROSE".repeat(10)));
    assert!(page.text.contains("| Pro |  | 5 |"), "{}", page.text);
}

#[test]
fn a_thread_keeps_every_post_and_its_author() {
    let post = |name, text| {
        format!(
            "<div class='comment bg-{name}'><a class=username href=/{name}>{name}</a><div class=content><p>{text}</div><button>Reply</button></div>"
        )
    };
    let thread = format!(
        "{CHROME}<div><h1>Spring tides this week</h1>{}{}</div>{FOOTER}",
        post("ann", "PROSE PROSE"),
        post("bo", "Thanks!")
    );
    for head in ["", ARTICLE] {
        check(
            &format!("{head}{thread}"),
            "# Spring tides this week\n\n[ann](https://a.example/ann)\n\nPROSE PROSE\n\n[bo](https://a.example/bo)\n\nThanks!",
        );
    }
}

#[test]
fn a_product_keeps_its_price_features_and_reviews() {
    check(
        &format!(
            "<meta property=og:type content=article><script type=application/ld+json>{{\"@type\": \"Product\"}}</script>{CHROME}\
             <main><h1>Anchor</h1><div class=sidebar><span class=promo-price>$20</span><form><select><option>Red</select>In stock\
             <button>Buy</button></form></div><div class=description><p>PROSE<p>PROSE</div><div role=tabpanel hidden><ul><li>Steel</ul></div>\
             <div class=comment>Holds well</div><div class=related><h2>Also bought</h2><a href=/rope>A long rope</a></div></main>{FOOTER}"
        ),
        "# Anchor\n\n$20\n\nRed In stock\n\nPROSE\n\nPROSE\n\n- Steel\n\nHolds well",
    );
}

#[test]
fn content_that_is_named_like_boilerplate_stays() {
    check(
        "<div class=menu><div class=menu-item>Soup, $4</div></div><section id=cookies><p>Bake them</section>",
        "Soup, $4\n\nBake them",
    );
    check("<div class=sidebar-layout><p>PROSE<p>PROSE<p>PROSE<p>PROSE<p>PROSE</div>", &["PROSE"; 5].join("\n\n"));
    check("<nav><a href=/a>Only a menu</a></nav>", "[Only a menu](https://a.example/a)");
}

#[test]
fn placeholders_are_told_from_short_pages() {
    let is_shell = |body: &str| parsed(&format!("{CHROME}{body}{FOOTER}")).is_shell;
    assert!(is_shell("<div id=root></div><p>PROSE PROSE PROSE<script>1</script>"));
    assert!(is_shell("<p>PROSE PROSE PROSE<p>Loading…<script>1</script>"));
    assert!(!is_shell("<noscript><p>PROSE PROSE PROSE PROSE PROSE PROSE</noscript><script>1</script>"));
    assert!(is_shell(
        "<noscript><p>This needs JavaScript. PROSE PROSE PROSE PROSE PROSE PROSE</noscript><script>1</script>"
    ));
    assert!(!parsed("<h1>Loading dock hours</h1><script>1</script>").is_placeholder);
    assert!(!parsed("<title>Just a moment of calm</title><p>PROSE").is_challenge);
    assert!(parsed("<h1>Tides</h1><iframe src=/inner></iframe>").notes[0].ends_with("https://a.example/inner"));
    assert!(is_shell("<div id=app></div><script src=app.js></script>"));
    assert!(
        !is_shell("<p>Closed<script type=application/json>1</script>")
            && !is_shell("<p>PROSE PROSE PROSE<script>1</script>")
    );
}

#[test]
fn deep_nesting_loses_no_text() {
    for tag in ["div", "blockquote", "ul><li", "b", "table><td"] {
        let text = std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn(move || parsed(&format!("{}deep", format!("<{tag}>").repeat(1000))).text);
        let text = text.unwrap().join().unwrap();
        assert!(text.contains("deep") && text.len() < 100, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn tag_soup_keeps_every_word(soup in "(</?(p|b|em|ul|ol|li|pre|code|table|tr|td rowspan=3|th colspan=9|h2|br|blockquote|a href=/x|sup)>| 潮 |[|`#]){0,40}") {
        prop_assert!(parsed(&soup).text.matches('潮').count() >= soup.matches('潮').count());
    }

    #[test]
    fn no_arrangement_of_boilerplate_panics(soup in "(</?(p|div class=comment|div class=author|article|main|nav|h1|h2|a href=/x|td class=gutter|pre)>|PROSE){0,40}") {
        let page = parsed(&format!("{ARTICLE}{soup}"));
        prop_assert!(page.text.len() + page.title.len() >= PROSE.len() || !soup.contains("PROSE"));
    }
}
