//! A page's metadata: its title, base URL, declared types, scripts and frames.

use scraper::{ElementRef, Html};
use serde_json::Value;
use url::Url;

use super::tree::is_streamed_part;

const ARTICLE_TYPES: &[&str] = &["article", "blogposting", "blog"];
/// These types override an article type, because many sites declare every page to be an article.
const OTHER_TYPES: &[&str] =
    &["product", "productgroup", "discussionforumposting", "qapage", "techarticle", "apireference"];

const MAX_DESCRIPTION_BYTES: usize = 100_000;
const MAX_ORIGIN_BYTES: usize = 300;
const MAX_FRAMES: usize = 3;
const MAX_REFRESH_DELAY_S: f32 = 15.0;
const FILE_ENDINGS: &[&str] = &[".pdf", ".zip", ".csv", ".xlsx", ".xls", ".docx", ".doc", ".gz"];

pub struct Head {
    pub title: String,
    /// The title given for sharing, which usually lacks the site's name.
    pub social_title: String,
    pub base: Url,
    /// The page's own host, and the hosts of its canonical and `og:url` addresses.
    own_hosts: Vec<String>,
    pub has_scripts: bool,
    /// Whether some of the page waits for a script to show it, or to move it into place.
    pub has_waiting_parts: bool,
    /// The target of a `<meta>` refresh.
    pub refresh: Option<String>,
    pub frames: Vec<String>,
    /// The markup in the page's `noscript` elements.
    pub noscript_html: String,
    /// What the page's metadata says of its content, which often quotes it.
    pub descriptions: String,
    types: Vec<String>,
}

impl Head {
    pub fn of(document: &Html, url: &Url) -> Self {
        let (title, social_title, own_hosts, types, refresh, frames, noscript_html) = Default::default();
        let (base, has_scripts, has_waiting_parts) = (url.clone(), false, false);
        let mut head = Self {
            title,
            social_title,
            base,
            own_hosts,
            has_scripts,
            has_waiting_parts,
            refresh,
            frames,
            noscript_html,
            descriptions: String::new(),
            types,
        };
        let mut base = None;
        for element in document.root_element().descendent_elements() {
            let attribute = |name| element.value().attrs().find(|(key, _)| *key == name).map(|(_, value)| value);
            match element.value().name() {
                "title" if head.title.is_empty() && element.value().name.ns.ends_with("xhtml") => {
                    head.title = words_in(element)
                }
                "noscript" => head.noscript_html.extend(element.text()),
                "frame" | "iframe" if head.frames.len() < MAX_FRAMES => {
                    head.frames.extend(attribute("src").and_then(|source| head.web_url(source)));
                }
                "div" if is_streamed_part(element.value()) => head.has_waiting_parts = true,
                "base" => base = base.or(attribute("href")),
                "link" if attribute("rel") == Some("canonical") => {
                    head.own_hosts.extend(attribute("href").and_then(host_of))
                }
                "meta" => {
                    let name = attribute("property").or(attribute("name")).or(attribute("http-equiv"));
                    head.read_meta(&name.unwrap_or_default().to_lowercase(), attribute("content").unwrap_or_default());
                }
                "script" => match attribute("type").unwrap_or_default() {
                    "application/ld+json" => {
                        head.read_types(&serde_json::from_str(&words_in(element)).unwrap_or_default())
                    }
                    kind => head.has_scripts |= kind.is_empty() || kind == "module" || kind.ends_with("script"),
                },
                _ => head
                    .types
                    .extend(attribute("itemtype").and_then(|kind| kind.rsplit('/').next()).map(str::to_lowercase)),
            }
        }
        head.base =
            base.and_then(|href| url.join(href).ok()).filter(|base| !base.cannot_be_a_base()).unwrap_or(head.base);
        head.own_hosts.extend(host_of(url.as_str()));
        head
    }

    /// Whether a link leads to another page of the same site.
    pub fn is_own_page(&self, href: &str) -> bool {
        let host = self
            .base
            .join(&href[..href.floor_char_boundary(MAX_ORIGIN_BYTES)])
            .ok()
            .and_then(|url| host_of(url.as_str()));
        !href.starts_with('#')
            && !FILE_ENDINGS.iter().any(|ending| href.ends_with(ending))
            && host.is_some_and(|host| self.own_hosts.contains(&host))
    }

    /// Whether the page's metadata declares it an article. `None` if the metadata does not say.
    pub fn declares_article(&self) -> Option<bool> {
        let is_specific = |kind: &String| kind.ends_with("newsarticle") || kind == "blogposting";
        // A specific article type wins over a product type, because an article may review a product.
        match () {
            () if self.types.iter().any(is_specific) => Some(true),
            () if self.declares(OTHER_TYPES) => Some(false),
            () => self.declares(ARTICLE_TYPES).then_some(true),
        }
    }

    pub fn declares(&self, types: &[&str]) -> bool {
        self.types.iter().any(|kind| types.contains(&kind.as_str()))
    }

    fn web_url(&self, reference: &str) -> Option<String> {
        self.base
            .join(reference)
            .ok()
            .filter(|url| url.scheme().starts_with("http") && *url != self.base)
            .map(String::from)
    }

    fn read_meta(&mut self, name: &str, content: &str) {
        match name {
            "og:type" => self.types.push(content.split('.').next().unwrap_or_default().trim().to_lowercase()),
            "article:published_time" => self.types.push("article".into()),
            "og:title" => self.social_title = content.trim().into(),
            "description" | "og:description" => self.describe(content),
            "og:url" => self.own_hosts.extend(host_of(content)),
            "refresh" => self.refresh = refresh_target(content).and_then(|target| self.web_url(target)),
            _ => {}
        }
    }

    fn describe(&mut self, text: &str) {
        if self.descriptions.len() + text.len() < MAX_DESCRIPTION_BYTES {
            self.descriptions.extend([text, " "]);
        }
    }

    /// Collects the page's own JSON-LD types and descriptions, ignoring those of things that it only mentions.
    fn read_types(&mut self, data: &Value) {
        match data {
            Value::Array(items) => items.iter().for_each(|item| self.read_types(item)),
            Value::Object(_) => {
                let texts =
                    [&data["description"], &data["articleBody"], &data["text"], &data["acceptedAnswer"]["text"]];
                texts.into_iter().filter_map(Value::as_str).for_each(|text| self.describe(text));
                ["@type", "@graph", "mainEntity"].iter().for_each(|key| self.read_types(&data[key]));
            }
            Value::String(kind) => self.types.push(kind.to_lowercase()),
            _ => {}
        }
    }
}

/// Extracts the URL from a value such as `5; url='/next'`. A long delay means a session timeout rather than a redirect,
/// and gives `None`.
fn refresh_target(content: &str) -> Option<&str> {
    let (seconds, rest) = content.split_once([';', ','])?;
    let target =
        rest.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case("url")).map_or(rest, |(_, url)| url);
    (seconds.trim().parse::<f32>().ok()? <= MAX_REFRESH_DELAY_S).then(|| target.trim().trim_matches(['"', '\'']))
}

fn host_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.host_str()?.trim_start_matches("www.").into())
}

fn words_in(element: ElementRef) -> String {
    element.text().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
