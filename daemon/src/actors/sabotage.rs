//! Debug builds let a test break an actor, to see what that costs the others.

use ractor::{ActorCell, ActorRef};

use super::{browser, router, session, supervisor};

/// `actor` is `session`, `browser` (the oldest of either), the name of another child, `stall`, or anything else for the supervisor.
pub(super) async fn commit(supervisor: &ActorRef<supervisor::Message>, actor: &str) {
    let mut children = supervisor.get_children();
    children.sort_by_key(ActorCell::get_id);
    let is_done = children.iter().any(|child| match actor {
        "session" => child.send_message(session::Message::Panic).is_ok(),
        "browser" => child.send_message(browser::Message::Panic).is_ok(),
        router::NAME => child.send_message(router::Message::Panic).is_ok(),
        name => (child.get_name().as_deref() == Some(name)).then(|| child.kill()).is_some(),
    });
    if actor == "stall" {
        std::future::pending::<()>().await;
    }
    assert!(is_done, "a test asked for this");
}
