use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Why a call failed. It is sent as JSON beside `success: false`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{error}")]
pub struct Failure {
    /// The cause and the next step.
    pub error: String,
    pub code: Code,
    /// Further keys of the result, such as `screenshot_path`.
    #[serde(flatten)]
    pub details: Box<Map<String, Value>>,
}

impl Failure {
    pub fn new(code: Code, error: impl Into<String>) -> Self {
        Self { error: error.into(), code, details: Box::default() }
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }

    /// The result object that a caller sees.
    pub fn into_json(self) -> Value {
        let mut result = Map::new();
        result.insert("success".into(), false.into());
        result.insert("error".into(), self.error.into());
        result.insert("code".into(), serde_json::json!(self.code));
        result.extend(*self.details);
        result.into()
    }
}

macro_rules! codes {
    ($(#[doc = $meaning:literal] $name:ident,)*) => {
        /// The stable word in a failure's `code`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $name,)*
            /// A code from a newer daemon.
            #[serde(other)]
            Other,
        }

        impl Code {
            /// Every code with its meaning, for the reference page.
            pub const ALL: &[(Code, &str)] = &[$((Code::$name, $meaning),)*];
        }
    };
}

codes! {
    /// No tool has that name.
    UnknownTool,
    /// The arguments are not JSON, or do not fit the tool.
    InvalidArguments,
    /// The URL cannot be parsed.
    InvalidUrl,
    /// The ref is neither of the form `e3` nor a locator.
    InvalidRef,
    /// The key or chord is not known.
    InvalidKey,
    /// The value does not fit the field, or is not among its choices.
    InvalidValue,
    /// A safety rule refused the call.
    Blocked,
    /// hermesd cannot do that.
    Unsupported,
    /// The session has no page: it never had one, or it was closed.
    NoSession,
    /// No browser is installed, or the configured one is missing.
    NoBrowser,
    /// A visible browser is wanted, and there is no display.
    NoDisplay,
    /// The browser did not start.
    LaunchFailed,
    /// The browser or the tab died, or a remote session expired or was dropped.
    Crashed,
    /// The site could not be loaded.
    NavigationFailed,
    /// There is no earlier or later page, or it cannot be loaded without sending a form again.
    NoHistory,
    /// The page or the current tab changed under the call.
    PageChanged,
    /// No snapshot of this session has shown that ref.
    UnknownRef,
    /// The ref's element or document is gone.
    StaleRef,
    /// The element is hidden or out of reach.
    NotVisible,
    /// Something else would receive the click.
    Covered,
    /// The element kept moving.
    Moving,
    /// The element is disabled.
    Disabled,
    /// The field is read-only.
    ReadOnly,
    /// The element takes no text.
    NotEditable,
    /// The page did not keep the typed value, or take the drop or the files.
    Rejected,
    /// A dialog blocks the page.
    DialogPending,
    /// No such dialog is open.
    NoDialog,
    /// The evaluated expression, the script or the page's tool threw.
    ScriptError,
    /// The browser refused a DevTools command.
    CdpError,
    /// The session has no such tab, target, frame or request.
    UnknownTarget,
    /// The vision model did not answer.
    ModelFailed,
    /// The backend's key or address is not set, or there is no login.
    NoCredentials,
    /// The service refused the key or the login.
    AuthFailed,
    /// A setting that the call needs has a value that cannot be used.
    Misconfigured,
    /// The account's credits or allowance are spent.
    QuotaExceeded,
    /// The service or site wants fewer requests; `retry_after` gives its wait in seconds, if known.
    RateLimited,
    /// A bot check came instead of the answer.
    Challenged,
    /// SearXNG has JSON output turned off.
    JsonDisabled,
    /// SearXNG found nothing because its engines failed.
    EnginesDown,
    /// The service or site could not be reached, or the connection broke.
    Unreachable,
    /// The service kept answering with a server error.
    Unavailable,
    /// The service refused the request, or its answer is not what it documents.
    BackendFailed,
    /// The site refused to give the page (HTTP 401, 403 or 451).
    Forbidden,
    /// The site has no such page (HTTP 404 or 410), or there is no such file, profile, secret, element or phrase.
    NotFound,
    /// The page could not be fetched for another reason.
    FetchFailed,
    /// The page has no text.
    NoContent,
    /// The page or the answer is over a size limit.
    TooLarge,
    /// The page is damaged, or took its parser too much time or memory.
    ParseFailed,
    /// The call ran out of time, or the page is frozen.
    Timeout,
    /// The call was cancelled, or its session or the daemon was closed.
    Cancelled,
    /// A stated limit was reached.
    LimitExceeded,
    /// A file could not be read or written.
    IoError,
    /// No daemon answers on the socket.
    NoDaemon,
    /// The client and the daemon speak different protocols.
    ProtocolError,
    /// A bug in hermesd.
    Internal,
    /// A locator or a phrase matches in several places; `candidates` lists a locator's.
    Ambiguous,
    /// A person has taken the session over in the live view.
    HumanInControl,
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
