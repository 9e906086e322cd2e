//! The pictures of a tab that is being recorded or watched.

use crate::{
    cdp::{Event, events::lenient, protocol::page::ScreencastFrameAckParams},
    page::context::{Context, Picture},
};

lenient! {
    Frame { data: String, session_id: i64, metadata: Metadata }
    Metadata { device_width: f32, device_height: f32, page_scale_factor: f32 }
}

pub fn picture_arrived(context: &Context, event: &Event) -> Option<()> {
    let screencast = context.subscriptions(|subscriptions| subscriptions.screencast.clone());
    let tab = context.read(|state| state.tab_running(event.session).map(|tab| tab.number()))?;
    let Frame { data, session_id, metadata } = event.params()?;
    context.cdp().post(event.session, ScreencastFrameAckParams::new(session_id));
    context.subscriptions(|subscriptions| subscriptions.screencast_tab.as_ref() == Some(event.session)).then_some(())?;
    let scale = if metadata.page_scale_factor > 0.0 { metadata.page_scale_factor } else { 1.0 };
    let (width, height) = (metadata.device_width / scale, metadata.device_height / scale);
    screencast.latest.send_replace(Some(Picture { jpeg: data.into(), tab, width, height }));
    Some(())
}
