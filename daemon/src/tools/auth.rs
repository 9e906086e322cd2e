//! The requests behind `hermesctl auth`.

use std::sync::Arc;

use futures::FutureExt;
use hermes_proto::{Operation, auth};

use super::{Answer, Pending, arguments};
use crate::{config::Settings, xai::Logins};

/// `None` if the request is not one of these.
pub fn begin(name: &str, payload: &str, logins: Arc<Logins>, settings: Arc<Settings>) -> Option<Pending> {
    Some(match name {
        auth::Begin::NAME => async move { logins.begin(&settings).await.map(Answer::success) }.boxed(),
        auth::Finish::NAME => {
            let given = arguments::<auth::Finish>(payload);
            async move { logins.finish(&settings, &given?.user_code).await.map(Answer::success) }.boxed()
        }
        auth::Status::NAME => async move { Ok(Answer::success(logins.report(&settings))) }.boxed(),
        auth::Remove::NAME => async move { logins.remove().await.map(Answer::success) }.boxed(),
        _ => return None,
    })
}
