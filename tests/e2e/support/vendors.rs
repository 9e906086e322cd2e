//! Mock servers for the vendors' APIs. Each refuses any request that its vendor's documentation does not allow.

use std::{collections::VecDeque, sync::Mutex};

use super::{Reply, Request, Site, Value, json};

pub const KEY: &str = "made-up-key-0123";
pub const QUERY: &str = "tides & \"moons\" 潮";

type Rule = fn(&Value) -> bool;

pub struct Route {
    pub backend: &'static str,
    /// Lines for `.env`, in which `URL` stands for the stand-in's address.
    env: &'static str,
    method: &'static str,
    pub path: &'static str,
    /// A header and its value, in which `KEY` stands for the key.
    headers: &'static [(&'static str, &'static str)],
    required: &'static [(&'static str, Rule)],
    optional: &'static [(&'static str, Rule)],
}

const BEARER: &[(&str, &str)] = &[("authorization", "Bearer KEY"), ("content-type", "application/json")];
const API_KEY: &[(&str, &str)] = &[("x-api-key", "KEY"), ("content-type", "application/json")];
const FIRECRAWL_ENV: &str = "FIRECRAWL_API_KEY=KEY\nFIRECRAWL_API_URL=URL";
const TAVILY_ENV: &str = "TAVILY_API_KEY=KEY\nTAVILY_BASE_URL=URL/";
const EXA_ENV: &str = "EXA_API_KEY=KEY\nEXA_BASE_URL=URL";
const PARALLEL_ENV: &str = "PARALLEL_API_KEY=KEY\nPARALLEL_BASE_URL=URL";
const XAI_ENV: &str = "XAI_API_KEY=KEY\nXAI_BASE_URL=URL/v1";
const RESPONSES_INPUT: (&str, Rule) =
    ("input", |input| list(input, 1, |turn| turn["role"] == "user" && text(&turn["content"], 9999)));

pub const FIRECRAWL: Route = Route {
    backend: "firecrawl",
    env: FIRECRAWL_ENV,
    method: "POST",
    path: "/v2/search",
    headers: BEARER,
    required: &[("query", |query| text(query, 500)), ("limit", |limit| between(limit, 1, 100))],
    optional: &[],
};
pub const FIRECRAWL_SCRAPE: Route = Route {
    path: "/v2/scrape",
    required: &[("url", Value::is_string), ("skipTlsVerification", |skips| *skips == false)],
    optional: &[
        ("formats", |formats| *formats == json!(["markdown"])),
        ("timeout", |millis| between(millis, 1000, 300_000)),
        ("maxAge", Value::is_u64),
    ],
    ..FIRECRAWL
};
pub const SEARXNG: Route = Route {
    backend: "searxng",
    env: "SEARXNG_URL=URL/under/",
    method: "GET",
    path: "/under/search",
    headers: &[
        ("accept", "text/html"),
        ("accept-encoding", "gzip"),
        ("accept-language", "en"),
        ("user-agent", "Mozilla"),
    ],
    required: &[
        ("q", |query| text(query, 9999) && !query.to_string().contains(" !!")),
        ("format", |format| format == "json"),
    ],
    optional: &[("pageno", |page| between(page, 1, 1))],
};
pub const BRAVE: Route = Route {
    backend: "brave-free",
    env: "BRAVE_SEARCH_API_KEY=KEY\nBRAVE_BASE_URL=URL",
    method: "GET",
    path: "/res/v1/web/search",
    headers: &[("x-subscription-token", "KEY"), ("accept", "application/json")],
    required: &[("q", |query| text(query, 600)), ("text_decorations", |marks| marks == "false")],
    optional: &[("count", |count| between(count, 1, 20)), ("result_filter", |kinds| kinds == "web")],
};
pub const DUCKDUCKGO: Route = Route {
    backend: "ddgs",
    env: "DDGS_BASE_URL=URL",
    method: "POST",
    path: "/html/",
    headers: &[("content-type", "application/x-www-form-urlencoded"), ("referer", "https://html.duckduckgo.com/")],
    required: &[("q", |query| text(query, 499) && !query.to_string().contains(" !"))],
    optional: &[
        ("b", |first| first == ""),
        ("kl", |region| region == "wt-wt"),
        ("s", Value::is_string),
        ("vqd", Value::is_string),
    ],
};
pub const TAVILY: Route = Route {
    backend: "tavily",
    env: TAVILY_ENV,
    method: "POST",
    path: "/search",
    headers: BEARER,
    required: &[("query", |query| text(query, 1500))],
    optional: &[("max_results", |count| between(count, 0, 20))],
};
pub const TAVILY_EXTRACT: Route = Route {
    path: "/extract",
    required: &[("urls", urls)],
    optional: &[("format", |format| format == "markdown")],
    ..TAVILY
};
pub const EXA: Route = Route {
    backend: "exa",
    env: EXA_ENV,
    method: "POST",
    path: "/search",
    headers: API_KEY,
    required: &[("query", Value::is_string), ("contents", |contents| *contents == json!({"highlights": true}))],
    optional: &[("numResults", |count| between(count, 1, 100))],
};
pub const EXA_CONTENTS: Route =
    Route { path: "/contents", required: &[("urls", urls), ("text", |text| *text == true)], optional: &[], ..EXA };
pub const PARALLEL: Route = Route {
    backend: "parallel",
    env: PARALLEL_ENV,
    method: "POST",
    path: "/v1/search",
    headers: API_KEY,
    required: &[("search_queries", |queries| list(queries, 5, |query| text(query, 200)))],
    optional: &[
        ("objective", |objective| text(objective, 5000)),
        ("mode", |mode| ["turbo", "fast", "basic", "advanced"].iter().any(|known| mode == known)),
        ("advanced_settings", |settings| between(&settings["max_results"], 1, 20)),
    ],
};
pub const PARALLEL_EXTRACT: Route = Route {
    path: "/v1/extract",
    required: &[("urls", urls), ("advanced_settings", |settings| *settings == json!({"full_content": true}))],
    optional: &[],
    ..PARALLEL
};
pub const XAI: Route = Route {
    backend: "xai",
    env: XAI_ENV,
    method: "POST",
    path: "/v1/responses",
    headers: BEARER,
    required: &[
        ("model", Value::is_string),
        RESPONSES_INPUT,
        ("tools", |tools| list(tools, 1, |tool| tool["type"] == "web_search" || tool["type"] == "x_search")),
        ("store", |store| *store == false),
    ],
    optional: &[
        ("include", |extras| *extras == json!(["no_inline_citations"])),
        ("reasoning", |reasoning| reasoning["effort"].is_string()),
    ],
};

/// One route of one service, on a port of its own.
pub struct Vendor {
    pub site: Site,
    pub route: &'static Route,
}

impl Vendor {
    pub fn start(route: &'static Route) -> Self {
        Self { site: Site::start(), route }
    }

    pub fn env(&self) -> String {
        format!(
            "{}\n",
            self.route.env.replace("=KEY", &format!("={KEY}")).replace("=URL", &format!("={}", self.site.url("")))
        )
    }

    /// Sets the replies to give, in order. The last reply is repeated for any further requests.
    pub fn answers(&self, replies: impl IntoIterator<Item = Reply>) {
        let replies = Mutex::new(replies.into_iter().collect::<VecDeque<_>>());
        self.answers_with(move |_| {
            let mut replies = replies.lock().unwrap();
            if replies.len() > 1 { replies.pop_front().unwrap() } else { replies[0].clone() }
        });
    }

    pub fn answers_with(&self, reply: impl Fn(&Value) -> Reply + Send + Sync + 'static) {
        let route = self.route;
        self.site.handle(route.path, move |request| match route.objection(request) {
            Some(why) => Reply::json(418, json!({"error": format!("the stand-in objects to {why}")})),
            None => reply(&request.fields()),
        });
    }

    /// The fields of each request so far.
    pub fn asked(&self) -> Vec<Value> {
        self.site.requests(self.route.path).iter().map(Request::fields).collect()
    }
}

impl Route {
    fn objection(&self, request: &Request) -> Option<String> {
        let has = |(name, value): &&(&str, &str)| {
            request.header(name).is_some_and(|given| given.contains(&value.replace("KEY", KEY)))
        };
        let fields = request.fields();
        let rule_for = |name: &str| self.required.iter().chain(self.optional).find(|(known, _)| *known == name);
        let mut given = fields.as_object()?.iter();
        (request.method != self.method)
            .then(|| request.method.clone())
            .or(self.headers.iter().find(|header| !has(header)).map(|(name, _)| format!("the header {name}")))
            .or(self
                .required
                .iter()
                .find(|(name, _)| fields[name].is_null())
                .map(|(name, _)| format!("the lack of {name}")))
            .or(given
                .find(|(name, value)| !rule_for(name).is_some_and(|(_, rule)| rule(value)))
                .map(|field| format!("{field:?}")))
    }

    /// This vendor's response to a search with these hits, each a URL and a title.
    pub fn listing(&self, hits: &[(&str, &str)]) -> Reply {
        let rows = |key: &str, is_list: bool| -> Value {
            let description = |title| if is_list { json!(["About", title]) } else { json!(format!("About {title}")) };
            hits.iter()
                .map(|(url, title)| json!({"url": url, "title": title, key: description(title), "new_field": null}))
                .collect()
        };
        let body = match self.backend {
            "firecrawl" if hits.is_empty() => json!({"success": true, "data": {}}),
            "firecrawl" => json!({"success": true, "data": {"web": rows("description", false)}}),
            "brave-free" if hits.is_empty() => json!({"type": "search", "query": {"more_results_available": false}}),
            "brave-free" => json!({"type": "search", "web": {"results": rows("description", false)}}),
            "searxng" => json!({"results": rows("content", false), "unresponsive_engines": []}),
            "tavily" => json!({"results": rows("content", false)}),
            "exa" => json!({"results": rows("highlights", true)}),
            "parallel" => json!({"results": rows("excerpts", true), "warnings": null}),
            "xai" if hits.is_empty() => grok_says("```json\n[ ]\n```", &[]),
            "xai" => grok_says(&format!("Here [is] the list:\n```json\n{}\n```", rows("description", false)), &[]),
            _ => return Reply::new(200, duckduckgo_page(hits, "")),
        };
        Reply::json(200, body)
    }
}

pub fn grok_says(answer: &str, cited: &[&str]) -> Value {
    let note = |url| json!({"type": "url_citation", "url": url, "title": "1", "start_index": 0, "end_index": 2});
    let part = json!({"type": "output_text", "text": answer, "annotations": cited.iter().map(note).collect::<Value>()});
    json!({"status": "completed", "error": null, "output": [{"type": "custom_tool_call"}, {"type": "message", "content": [part]}]})
}

/// A DuckDuckGo results page that starts with an advert and wraps its links in redirects, as the real site does.
pub fn duckduckgo_page(hits: &[(&str, &str)], rest: &str) -> String {
    let result = |class: &str, href: &str, title: &str| {
        format!(
            "<div class='result web-result {class}'><h2><a class=result__a href='{href}'>{title}</a></h2>\
             <a class=result__snippet>About <b>{title}</b></a></div>"
        )
    };
    let wrapped = |url: &str| {
        format!(
            "//duckduckgo.com/l/?uddg={}&amp;rut=0f",
            form_urlencoded::byte_serialize(url.as_bytes()).collect::<String>()
        )
    };
    let mut results: String = hits.iter().map(|(url, title)| result("", &wrapped(url), title)).collect();
    if hits.is_empty() {
        results = "<div class='result result--no-result'><div class=no-results>No results.</div></div>".into();
    }
    format!("<div id=links>{}{results}{rest}</div>", result("result--ad", "https://duckduckgo.com/y.js?ad", "Advert"))
}

fn text(value: &Value, limit: usize) -> bool {
    value.as_str().is_some_and(|text| (1..=limit).contains(&text.chars().count()))
}

fn between(value: &Value, least: u64, most: u64) -> bool {
    value.as_u64().or_else(|| value.as_str()?.parse().ok()).is_some_and(|number| (least..=most).contains(&number))
}

fn list(value: &Value, limit: usize, rule: Rule) -> bool {
    value.as_array().is_some_and(|items| (1..=limit).contains(&items.len()) && items.iter().all(rule))
}

fn urls(value: &Value) -> bool {
    list(value, 20, Value::is_string)
}
