//! The phones and tablets that can be emulated by name.

use hermes_proto::{Code, Failure, text::quoted};

use crate::page::{context::overrides::VIEWPORT, model::Handheld};

#[derive(Clone, Copy, PartialEq)]
enum System {
    Desktop,
    IPhone,
    IPad,
    Android,
}

/// Some devices' names, their screen upright in CSS pixels, its pixel ratio and their system.
type Family = (&'static [&'static str], (u32, u32), f64, System);

const DEVICES: &[Family] = &[
    (&["Desktop"], VIEWPORT, 1.0, System::Desktop),
    (&["iPhone SE"], (375, 667), 2.0, System::IPhone),
    (&["iPhone X", "iPhone 11 Pro"], (375, 812), 3.0, System::IPhone),
    (&["iPhone 12", "iPhone 12 Pro", "iPhone 13", "iPhone 13 Pro", "iPhone 14"], (390, 844), 3.0, System::IPhone),
    (&["iPhone", "iPhone 14 Pro", "iPhone 15", "iPhone 15 Pro", "iPhone 16"], (393, 852), 3.0, System::IPhone),
    (&["iPhone 16 Pro", "iPhone 17"], (402, 874), 3.0, System::IPhone),
    (&["iPhone 14 Pro Max", "iPhone 15 Pro Max"], (430, 932), 3.0, System::IPhone),
    (&["iPad Mini"], (768, 1024), 2.0, System::IPad),
    (&["iPad", "iPad Air"], (820, 1180), 2.0, System::IPad),
    (&["iPad Pro"], (1024, 1366), 2.0, System::IPad),
    (&["Pixel 5"], (393, 851), 2.75, System::Android),
    (&["Android", "Pixel", "Pixel 7", "Pixel 8"], (412, 915), 2.625, System::Android),
    (&["Pixel 9"], (412, 923), 2.625, System::Android),
    (&["Galaxy S24", "Galaxy S25"], (360, 780), 3.0, System::Android),
];

pub struct Device {
    pub name: String,
    pub size: (u32, u32),
    pixel_ratio: f64,
    system: System,
}

impl Device {
    /// Case and punctuation do not matter, and `landscape` after the name turns the device on its side.
    pub fn named(given: &str) -> Result<Self, Failure> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let given_plain = plain(given);
        let upright = given_plain.trim_end_matches("landscape");
        let found = DEVICES.iter().find_map(|&(names, (width, height), pixel_ratio, system)| {
            let name = names.iter().find(|name| plain(name) == upright)?;
            Some(match upright != given_plain && system != System::Desktop {
                true => Self { name: format!("{name} landscape"), size: (height, width), pixel_ratio, system },
                false => Self { name: name.to_string(), size: (width, height), pixel_ratio, system },
            })
        });
        found.ok_or_else(|| {
            let names = DEVICES.iter().flat_map(|(names, ..)| names.iter().copied()).collect::<Vec<_>>().join(", ");
            let error = format!("There is no device {}. Pass width and height, or one of: {names}.", quoted(given));
            Failure::new(Code::InvalidArguments, error)
        })
    }

    /// `chrome` is the browser's major version, which an Android phone reports as its own.
    pub fn handheld(&self, chrome: &str) -> Option<Handheld> {
        let safari = |platform: &str| {
            format!(
                "Mozilla/5.0 ({platform} 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 \
                 Mobile/15E148 Safari/604.1"
            )
        };
        let user_agent = match self.system {
            System::Desktop => return None,
            System::IPhone => safari("iPhone; CPU iPhone OS"),
            System::IPad => safari("iPad; CPU OS"),
            System::Android => format!(
                "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{chrome}.0.0.0 Mobile \
                 Safari/537.36"
            ),
        };
        Some(Handheld { pixel_ratio: self.pixel_ratio, user_agent })
    }
}
