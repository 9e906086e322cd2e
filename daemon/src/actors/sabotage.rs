//! Lets a test break an actor, to see what that costs the others. Only builds with the `sabotage` feature have this.

use ractor::ActorCell;

use super::{browser, router, session};

/// `actor` is `session` or `browser` for the oldest actor of that kind, or the name of another child. `stall` makes the
/// supervisor hang, and anything else makes it panic.
pub(super) async fn break_actor(supervisor: ActorCell, actor: &str) {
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
