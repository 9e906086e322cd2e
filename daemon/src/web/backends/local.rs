//! Our own extractor, which needs no key: fetch, parse, and render if the page is only a script shell.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures::future::join_all;
use hermes_proto::{Code, Failure, text::quoted};
use tokio::time::{Instant, timeout};
use url::Url;

use super::{Backend, Credentials, Extract, Fetched, Service, page_failure};
use crate::{
    net::Reply,
    page::inspect::render,
    parse::{Format, Parsed},
    policy::web_url,
    web::Scope,
};

pub static BACKEND: Backend = Backend {
    name: "local",
    title: "The local extractor",
    credentials: Credentials::None,
    deadline: Duration::from_secs(30),
    search: None,
    extract: Some(&Local),
};
const MAX_REFRESHES: usize = 3;

struct Local;

#[async_trait]
impl Extract for Local {
    fn is_batched(&self) -> bool {
        false
    }

    fn reads_parts(&self) -> bool {
        true
    }

    async fn extract(&self, service: &Service<'_>, urls: &[Url]) -> Result<Vec<Result<Fetched, Failure>>, Failure> {
        Ok(join_all(urls.iter().map(|url| read(service.scope, url, service.deadline()))).await)
    }
}

async fn read(scope: &Scope, url: &Url, time_limit: Duration) -> Result<Fetched, Failure> {
    let (reply, parsed) = follow_refreshes(scope, url.clone(), time_limit).await?;
    let reply = Arc::new(reply);
    if !parsed.is_shell {
        return finish(parsed, reply.url.as_str());
    }
    let rendered = match scope.settings.web.render_scripts {
        true => render_shell(scope, reply.clone(), time_limit).await,
        false => Err(Failure::new(
            Code::NoContent,
            "The page needs its scripts run, and web.render_scripts is off. Use browser_navigate.",
        )),
    };
    match rendered {
        Err(failure) if parsed.is_placeholder && failure.code == Code::NoContent => Err(failure),
        Err(failure) if matches!(failure.code, Code::Blocked | Code::Forbidden | Code::NotFound | Code::Challenged) => {
            Err(failure)
        }
        Err(failure) if parsed.is_placeholder => {
            Err(Failure { error: format!("The page needs its scripts run, which failed: {failure}"), ..failure })
        }
        Err(failure) => {
            let mut page = finish(parsed, reply.url.as_str())?;
            page.notes.push(format!("Text may be missing, since the page's scripts were not run: {failure}"));
            Ok(page)
        }
        page => page,
    }
}

/// Fetches and parses a page, following any `<meta>` refresh redirects.
async fn follow_refreshes(scope: &Scope, mut url: Url, time_limit: Duration) -> Result<(Reply, Parsed), Failure> {
    for _ in 0..=MAX_REFRESHES {
        let reply = fetch(scope, &url, time_limit).await?;
        let content_type = reply.header("content-type").unwrap_or_default();
        let parsed =
            scope.reader().document(&reply.url, content_type, &reply.body, scope.settings.web.parse_timeout).await?;
        match parsed.refresh.as_deref().and_then(web_url) {
            Some(next) => url = next,
            None => return Ok((reply, parsed)),
        }
    }
    Err(Failure::new(Code::FetchFailed, "The site's pages keep sending the reader on. Try browser_navigate."))
}

async fn fetch(scope: &Scope, url: &Url, time_limit: Duration) -> Result<Reply, Failure> {
    let format_of = |reply: &Reply| Format::of(reply.header("content-type").unwrap_or_default());
    let wants_body = |reply: &Reply| reply.status.is_success() && format_of(reply).is_some();
    let reply = timeout(time_limit, scope.settings.http.get_page(url, !scope.part.is_whole_page, wants_body))
        .await
        .map_err(|_| {
        let advice = "Try again later, or raise web.timeout.";
        Failure::new(
            Code::Timeout,
            format!("The site did not finish answering in {} s. {advice}", time_limit.as_secs_f64()),
        )
    })??;
    let unreadable = |what: &str, value: &str| {
        let advice = "Only HTML, text, JSON and PDF can be extracted; browser_vision can look at a picture.";
        Err(Failure::new(Code::Unsupported, format!("The page's {what} is {}. {advice}", quoted(value))))
    };
    match reply.header("content-encoding") {
        _ if reply.header("cf-mitigated") == Some("challenge") => Err(challenged()),
        _ if !reply.status.is_success() => Err(page_failure(Some(reply.status.as_u16().into()), "")),
        _ if format_of(&reply).is_none() => unreadable("type", reply.header("content-type").unwrap_or_default()),
        // The HTTP client removes this header when it decompresses the body, so this body is still compressed.
        Some(encoding) if ["zstd", "compress", "gzip", "br"].iter().any(|name| encoding.contains(name)) => {
            unreadable("compression", encoding)
        }
        _ => Ok(reply),
    }
}

async fn render_shell(scope: &Scope, shell: Arc<Reply>, time_limit: Duration) -> Result<Fetched, Failure> {
    let work = async {
        let _permit = scope.web.renderings.acquire().await;
        let context = (scope.web.open_context)().await?;
        render::render(context, scope.settings.clone(), &scope.reader(), shell, Instant::now() + time_limit).await
    };
    // The timeout is doubled to allow as long for queueing and starting the browser as for the rendering itself.
    let late = |_| Failure::new(Code::Timeout, "The browser did not finish in time. Try browser_navigate.");
    let render::Rendering { url, status, parsed } = timeout(time_limit * 2, work).await.map_err(late)??;
    if let Some(status @ 400..) = status {
        return Err(page_failure(Some(status.into()), ""));
    }
    finish(parsed, url.as_str())
}

fn finish(
    Parsed { title, text, is_challenge, is_placeholder, notes, .. }: Parsed,
    url: &str,
) -> Result<Fetched, Failure> {
    if is_challenge {
        return Err(challenged());
    }
    if is_placeholder {
        let what = if text.is_empty() { "has no text".into() } else { format!("shows only {}", quoted(&text)) };
        let sentences = [vec![format!("The page {what}.")], notes, vec!["Look at it with browser_navigate.".into()]];
        return Err(Failure::new(Code::NoContent, sentences.concat().join(" ")));
    }
    Ok(Fetched { title, text, final_url: Some(url.into()), notes })
}

fn challenged() -> Failure {
    let error = "The site answered with a bot check instead of the page. Try browser_navigate, and if the check comes there \
                 too, browser_handoff lets your user pass it.";
    Failure::new(Code::Challenged, error)
}
