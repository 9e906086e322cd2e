//! Emulating a device, a place or a state.

use std::ops::RangeInclusive;

use hermes_proto::{Code, Failure, tools::Emulate};

use super::{Answer, call::PageTask};
use crate::{
    config::Config,
    page::emulation::{self, Device},
};

const SIDE_PX: RangeInclusive<u32> = 50..=4096;

pub fn emulate(mut wanted: Emulate, config: &Config) -> Result<PageTask, Failure> {
    let invalid = |error: String| Err(Failure::new(Code::InvalidArguments, error));
    // Models often pass empty values for the arguments that they mean to leave out.
    for text in [&mut wanted.device, &mut wanted.locale, &mut wanted.timezone] {
        text.take_if(|text| text.trim().is_empty());
    }
    for side in [&mut wanted.width, &mut wanted.height] {
        side.take_if(|pixels| *pixels == 0);
        if side.is_some_and(|pixels| !SIDE_PX.contains(&pixels)) {
            return invalid(format!("width and height must be from {} to {} px.", SIDE_PX.start(), SIDE_PX.end()));
        }
    }
    if wanted
        .geolocation
        .is_some_and(|at| at.latitude.abs() > 90.0 || at.longitude.abs() > 180.0 || at.accuracy.unwrap_or(0.0) < 0.0)
    {
        return invalid("latitude must be within ±90, longitude within ±180, and accuracy 0 or more.".into());
    }
    let device = wanted.device.as_deref().map(Device::named).transpose()?;
    let task = PageTask::new(config, async |page| emulation::change(&page, wanted, device).await.map(Answer::success));
    Ok(PageTask { may_open_blank_page: true, ..task })
}
