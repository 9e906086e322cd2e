//! Someone who uses the viewer. They press its buttons as any agent would, and touch its picture by place.

use crate::support::*;

pub struct Person {
    pub browser: Agent,
    has_touch_screen: bool,
}

impl Person {
    pub fn at_desktop(link: &str) -> Self {
        let browser = Daemon::start("inactivity_timeout: 600").agent("person");
        browser.open(link);
        Self { browser, has_touch_screen: false }
    }

    pub fn on_phone(link: &str) -> Self {
        let person = Self { has_touch_screen: true, ..Self::at_desktop("about:blank") };
        let screen = json!({"width": 390, "height": 780, "deviceScaleFactor": 2, "mobile": true});
        person.browser.cdp("Emulation.setDeviceMetricsOverride", screen);
        person.browser.cdp("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5}));
        person.browser.open(link);
        person
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        self.browser.ok("wait", json!({"text": text}));
    }

    /// Waits until the picture's bottom right corner has this colour: `r`, `g`, `b`, or `w` for white.
    #[track_caller]
    pub fn sees_colour(&self, colour: char) {
        let pixel =
            "(({width, height} = picture) => [...picture.getContext('2d').getImageData(width - 30, height - 30, 1, 1)
            .data].slice(0, 3).map((value) => +(value > 128)).join(''))()";
        let wanted = ["r100", "g010", "b001", "w111"].iter().find_map(|known| known.strip_prefix(colour)).unwrap();
        let is_shown = format!("!picture.hidden && {pixel} === '{wanted}'");
        eventually(&format!("the picture is {colour}"), || self.browser.eval(&is_shown) == true);
    }

    #[track_caller]
    pub fn take_over(&self) {
        eventually("there is a picture", || self.browser.eval("!picture.hidden") == true);
        self.browser.click("Take over");
        self.sees("You are in control");
    }

    #[track_caller]
    pub fn hand_back(&self, note: &str) {
        if !note.is_empty() {
            self.browser.fill("Note for the agent", note);
        }
        self.browser.click("Hand back");
        self.sees("The agent is in control");
    }

    /// Clicks or taps this place of the session's page.
    pub fn click(&self, x: u32, y: u32) {
        self.drag(&[(x, y)]);
    }

    /// Presses at the first place, moves in steps through the others, and lets go.
    pub fn drag(&self, places: &[(u32, u32)]) {
        let points = self.in_viewer(places);
        let mut path = vec![points[0]];
        for pair in points.windows(2) {
            let [(x, y), (to_x, to_y)] = [pair[0], pair[1]];
            path.extend([0.1, 0.3, 0.6, 1.0].map(|share| (x + (to_x - x) * share, y + (to_y - y) * share)));
        }
        let (first, last) = (path[0], path[path.len() - 1]);
        let mut events = Vec::new();
        if self.has_touch_screen {
            events.push(touch("touchStart", &[first]));
            events.extend(path[1..].iter().map(|point| touch("touchMove", &[*point])));
            events.push(touch("touchEnd", &[]));
        } else {
            events.extend([mouse("mouseMoved", first, "none"), mouse("mousePressed", first, "left")]);
            events.extend(path[1..].iter().map(|point| mouse("mouseMoved", *point, "left")));
            events.push(mouse("mouseReleased", last, "left"));
        }
        self.send(events);
    }

    /// Sends raw commands in one call, so that they follow each other as quickly as a person's events do.
    pub fn send(&self, commands: Vec<(&str, Value)>) {
        let step = |(method, params): (&str, Value)| json!({"tool": "cdp", "method": method, "params": params});
        self.browser.ok("batch", json!({"steps": commands.into_iter().map(step).collect::<Vec<_>>()}));
    }

    /// A phone's keyboard sends text with no keys.
    pub fn types(&self, text: &str) {
        for character in text.chars().map(String::from) {
            match self.has_touch_screen {
                true => drop(self.browser.cdp("Input.insertText", json!({"text": character}))),
                false => drop(self.browser.press(&character)),
            }
        }
    }

    #[track_caller]
    pub fn chooses(&self, option: &str) {
        self.sees(option);
        self.browser.click_on(&format!("option \"{option}\""));
    }

    /// Where these places of the session's page are in the viewer's window.
    pub fn in_viewer(&self, places: &[(u32, u32)]) -> Vec<(f64, f64)> {
        let frame =
            self.browser.eval("(({x, y, width}) => [x, y, width / picture.width])(picture.getBoundingClientRect())");
        let [left, top, scale] = [0, 1, 2].map(|index| frame[index].as_f64().unwrap());
        places.iter().map(|(x, y)| (left + f64::from(*x) * scale, top + f64::from(*y) * scale)).collect()
    }
}

pub fn mouse(kind: &str, (x, y): (f64, f64), button: &str) -> (&'static str, Value) {
    let buttons = match (kind, button) {
        ("mouseReleased", _) | (_, "none") => 0,
        (_, "right") => 2,
        _ => 1,
    };
    (
        "Input.dispatchMouseEvent",
        json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1}),
    )
}

pub fn touch(kind: &str, fingers: &[(f64, f64)]) -> (&'static str, Value) {
    let points: Vec<Value> = fingers.iter().enumerate().map(|(id, (x, y))| json!({"id": id, "x": x, "y": y})).collect();
    ("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}))
}
