//! What a person typed into a session's pages, so that it can be masked where a page repeats it to the agent.
//!
//! The fields themselves are hidden in the page. Masking every typed word everywhere else would wreck the snapshots of
//! a page in which the person had searched for "the", so only passwords and what looks like a code are treated so.

use super::Redactor;

const MAX_VALUES: usize = 100;
const MAX_VALUE_CHARS: usize = 200;
const MIN_SECRET_CHARS: usize = 4;
const MIN_CODE_CHARS: usize = 6;
const MIN_QUERY_CHARS: usize = 3;

#[derive(Clone, Default)]
pub struct PersonText(Vec<TypedValue>);

#[derive(Clone, Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TypedValue {
    /// Tells the field from all others.
    pub field: String,
    pub text: String,
    /// The field is for a password, a one-time code or a card.
    pub is_secret: bool,
    /// It is what was left after deleting from the end of an earlier value.
    pub is_shortened: bool,
}

impl TypedValue {
    fn is_masked_anywhere(&self) -> bool {
        let length = self.text.trim().chars().count();
        self.is_secret && length >= MIN_SECRET_CHARS || length >= MIN_CODE_CHARS && self.text.contains(char::is_numeric)
    }
}

impl PersonText {
    /// A field reports its value after each key. Of a value that grows, only the longest form is kept.
    pub fn add(&mut self, value: TypedValue) {
        if value.text.chars().count() > MAX_VALUE_CHARS {
            return;
        }
        match self.0.iter_mut().rfind(|earlier| earlier.field == value.field) {
            Some(earlier) if value.text.starts_with(&earlier.text) => *earlier = value,
            // A shorter form is kept beside the longer, since either may be the one that is sent. While the person
            // goes on deleting, it is replaced.
            Some(earlier) if earlier.is_shortened && earlier.text.starts_with(&value.text) => earlier.text = value.text,
            Some(earlier) if earlier.text.starts_with(&value.text) => {
                self.0.push(TypedValue { is_shortened: true, ..value })
            }
            _ => self.0.push(value),
        }
        if self.0.len() > MAX_VALUES {
            self.0.remove(self.0.iter().position(|value| !value.is_secret).unwrap_or_default());
        }
    }

    pub fn extend(&mut self, later: Self) {
        later.0.into_iter().for_each(|value| self.add(value));
    }

    /// `None` if there is nothing to mask.
    pub fn redactor(&self) -> Option<Redactor> {
        let long_enough = self.0.iter().filter(|value| value.text.trim().chars().count() >= MIN_QUERY_CHARS);
        let (anywhere, in_queries): (Vec<_>, Vec<_>) = long_enough.partition(|value| value.is_masked_anywhere());
        // A card number is often typed in groups and sent without the spaces.
        let joined: Vec<String> = anywhere.iter().map(|value| value.text.replace(' ', "")).collect();
        let texts = anywhere.iter().map(|value| &value.text).chain(&joined).map(String::as_str);
        let redactor = Redactor::default().with_typed(texts);
        (anywhere.len() + in_queries.len() > 0)
            .then(|| redactor.with_query_values(in_queries.iter().map(|value| value.text.as_str())))
    }
}

#[test]
fn secrets_and_codes_are_masked_anywhere_and_words_only_in_queries() {
    let mut typed = PersonText::default();
    for (field, text, is_secret) in
        [("a", "wrong", true), ("a", "tulip", true), ("b", "4111 1111", false), ("c", "the owl", false)]
    {
        (1..=text.len()).for_each(|end| {
            typed.add(TypedValue { field: field.into(), text: text[..end].into(), is_secret, is_shortened: false })
        });
    }
    let page = "Wrong, tulip, tuli, 41111111, the owl, /?q=the+owl&r=the+owls";
    assert_eq!(typed.redactor().unwrap().text(page), "***, ***, tuli, ***, the owl, /?q=***&r=the+owls");
}
