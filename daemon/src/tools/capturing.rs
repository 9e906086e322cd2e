//! Screenshots and PDFs, saved to a file with no model.

use std::path::Path;

use hermes_proto::{
    Code, Failure,
    tools::{Captured, PictureFormat, Screenshot},
    wire::Attachment,
};

use super::{Answer, call::PageTask};
use crate::{
    config::Config,
    files,
    page::inspect::{
        locator::{Target, act_on},
        printing,
        screenshot::{self, Bounds, Subject},
    },
};

pub fn screenshot(Screenshot { r#ref, full_page, format }: Screenshot, config: &Config) -> Result<PageTask, Failure> {
    let target = r#ref.filter(|text| !text.is_empty()).map(|text| text.parse::<Target>()).transpose()?;
    if target.is_some() && (full_page || format == PictureFormat::Pdf) {
        return Err(Failure::new(Code::InvalidArguments, "full_page and pdf are of the whole page. Leave out ref."));
    }
    let home = config.home().to_owned();
    Ok(PageTask::new(config, async move |page| {
        if format == PictureFormat::Pdf {
            let path = save(&home, &printing::print(&page).await?, "pdf")?;
            return Ok(Answer::success(Captured { path, format, ..Captured::default() }));
        }
        let frame = |subject| screenshot::frame(&page, subject, Bounds::FILE);
        let framing = match &target {
            Some(target) => act_on(&page, target, |name| frame(Subject::Element(name))).await?,
            None => frame(if full_page { Subject::Page } else { Subject::Viewport }).await?,
        };
        let png = screenshot::capture(&page, &framing, false, Bounds::FILE).await?.png;
        if Bounds::ANY_MODEL.admits(&png) {
            return of_picture(&home, png, None);
        }
        let smaller = screenshot::capture(&page, &framing, false, Bounds::ANY_MODEL).await?.png;
        page.note("The image here is a smaller copy of the file.");
        of_picture(&home, png, Some(smaller))
    }))
}

/// If there is a `smaller` copy, that comes with the result. A picture that a model would refuse never does.
pub fn of_picture(home: &Path, png: Vec<u8>, smaller: Option<Vec<u8>>) -> Result<Answer, Failure> {
    let (path, (width, height)) = (save(home, &png, "png")?, screenshot::size_of(&png).unzip());
    let (image_path, image) = match smaller {
        Some(smaller) => Some((save(home, &smaller, "png")?, smaller)),
        None => Bounds::ANY_MODEL.admits(&png).then(|| (path.clone(), png)),
    }
    .unzip();
    let attachments = Vec::from_iter(image.map(|bytes| Attachment { media_type: "image/png".into(), bytes }));
    Ok(Answer {
        attachments,
        ..Answer::success(Captured { path, format: PictureFormat::Png, width, height, image_path })
    })
}

pub fn save(home: &Path, bytes: &[u8], extension: &str) -> Result<String, Failure> {
    files::save_screenshot(home, bytes, extension).map(|path| path.display().to_string()).map_err(|error| {
        let advice = format!("Check that {} is writable and has space.", home.display());
        Failure::new(Code::IoError, format!("The screenshot could not be saved: {error}. {advice}"))
    })
}
