//! Reading a ref or a locator.

use std::str::FromStr;

use hermes_proto::{
    Code, ElementRef, Failure,
    text::{quoted, squash},
};

const SEPARATOR: &str = " >> ";
const MAX_STEPS: usize = 8;
const MAX_CHARS: usize = 2000;
/// The roles that may stand without a name. Any other bare word is more likely a mistake than a locator.
const ROLES: &str = "alert alertdialog application article banner button canvas cell checkbox clickable columnheader \
                     combobox complementary contentinfo dialog feed form grid gridcell group heading iframe img link \
                     list listbox listitem log main menu menubar menuitem navigation option radio radiogroup region row \
                     search searchbox slider spinbutton status switch tab table tablist tabpanel textbox toolbar tree \
                     treegrid treeitem";

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Ref(ElementRef),
    Locator(Locator),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Locator {
    /// Each step with its own text, for messages. A step looks inside or near the matches of the one before.
    pub steps: Vec<(Step, String)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// Only the first step can be a ref.
    Ref(ElementRef),
    Role {
        role: String,
        name: Option<String>,
    },
    Text {
        text: String,
        exact: bool,
    },
    Css(String),
}

impl FromStr for Target {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        if let Ok(name) = text.parse() {
            return Ok(Self::Ref(name));
        }
        let steps =
            Some(text).filter(|text| text.chars().count() <= MAX_CHARS).and_then(steps_of).ok_or_else(|| {
                let error = format!(
                    "{} is neither a ref nor a locator. Pass a ref from a browser_snapshot, such as @e3, or one of \
                 button \"Save\", text=Save and css=.row. Up to {MAX_STEPS} may be joined with \"{SEPARATOR}\".",
                    quoted(text)
                );
                Failure::new(Code::InvalidRef, error)
            })?;
        Ok(Self::Locator(Locator { steps }))
    }
}

impl Target {
    /// Whether it is only a word such as `list`, which could as well be plain text.
    pub fn is_bare_role(&self) -> bool {
        matches!(self, Self::Locator(Locator { steps }) if matches!(steps[..], [(Step::Role { name: None, .. }, _)]))
    }
}

fn steps_of(text: &str) -> Option<Vec<(Step, String)>> {
    let (mut steps, mut rest) = (Vec::new(), text.trim().trim_start_matches("- "));
    while steps.len() < MAX_STEPS {
        let (step, after) = next_step(rest, steps.is_empty())?;
        steps.push((step, rest[..rest.len() - after.len()].trim().to_owned()));
        if after.is_empty() {
            return Some(steps);
        }
        rest = after.trim_start().strip_prefix(">> ")?.trim_start();
    }
    None
}

/// Returns the step and the text after it.
fn next_step(text: &str, is_first: bool) -> Option<(Step, &str)> {
    let ends_step = |after: &str| after.is_empty() || after.trim_start().starts_with(">> ");
    let (plain, after_plain) = text.split_at(text.find(SEPARATOR).unwrap_or(text.len()));
    if let Some(wanted) = text.strip_prefix("text=") {
        let (text, exact, after) = match in_quotes(wanted).filter(|(_, after)| ends_step(after)) {
            Some((text, after)) => (text, true, after),
            None => (squash(&plain["text=".len()..]), false, after_plain),
        };
        return (!text.is_empty()).then_some((Step::Text { text, exact }, after));
    }
    if let Some(selector) = plain.strip_prefix("css=") {
        return (!selector.trim().is_empty()).then(|| (Step::Css(selector.trim().into()), after_plain));
    }
    if let Some(name) = plain.parse().ok().filter(|_| is_first) {
        return Some((Step::Ref(name), after_plain));
    }
    let (role, after_role) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(text.len()));
    let (name, after) = match in_quotes(after_role.trim_start()) {
        Some((name, after)) if !role.is_empty() => (Some(name), after),
        _ if ROLES.split_whitespace().any(|known| known == role) => (None, after_role),
        _ => return None,
    };
    ends_step(after).then(|| (Step::Role { role: role.into(), name }, after))
}

/// Undoes the escapes of a snapshot line. Returns the text in the quotes and the text after them.
fn in_quotes(text: &str) -> Option<(String, &str)> {
    let mut characters = text.chars();
    let quote = characters.next().filter(|first| matches!(first, '"' | '\''))?;
    let mut inside = String::new();
    loop {
        match characters.next()? {
            '\\' => inside.push(characters.next()?),
            character if character == quote => return Some((squash(&inside), characters.as_str())),
            character => inside.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::page::inspect::snapshot::{Line, render};

    fn steps(text: &str) -> Vec<Step> {
        steps_of(text).unwrap_or_else(|| panic!("{text}")).into_iter().map(|(step, _)| step).collect()
    }

    #[test]
    fn each_kind_of_step_is_read() {
        let role = |role: &str, name: Option<&str>| Step::Role { role: role.into(), name: name.map(String::from) };
        let text = |text: &str, exact| Step::Text { text: text.into(), exact };
        assert_eq!(
            steps(r#"text=5" pipe >> button "a >> b""#),
            [text("5\" pipe", false), role("button", Some("a >> b"))]
        );
        assert_eq!(
            steps("@e3 >> css=a > b >> link 'It'"),
            [Step::Ref(ElementRef(3)), Step::Css("a > b".into()), role("link", Some("It"))]
        );
        assert_eq!(steps(r#"dialog >> text="OK""#), [role("dialog", None), text("OK", true)]);
    }

    #[test]
    fn near_misses_are_refused() {
        let long = ["row"; 9].join(SEPARATOR);
        for text in [
            "",
            "six",
            "#send",
            "text=",
            "css= ",
            "button Save",
            "button \"Save",
            "\"Save\"",
            "row >> e3",
            "row >> ",
            &long,
        ] {
            assert_eq!(text.parse::<Target>().unwrap_err().code, Code::InvalidRef, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_snapshot_line_is_read_as_it_was_written(name in r#"(a|浏|"|'|\\|>>|\[ref=e1\]|text=| ){1,12}"#) {
            let name = squash(&name);
            prop_assume!(!name.is_empty());
            let line = render(&[Line { role: "button".into(), name: name.clone(), ..Line::default() }]);
            prop_assert_eq!(steps(&line), [Step::Role { role: "button".into(), name: Some(name) }]);
        }

        #[test]
        fn no_text_causes_a_panic(text in r#"(text=|css=|row|e1|浏|"|\\| >> |- | ){0,10}"#) {
            prop_assert!(text.parse::<Target>().map_or_else(|failure| failure.code == Code::InvalidRef, |_| true));
        }
    }
}
