//! The last step of reading a key: giving its default and its meaning.
//!
//! The only way to get the value is to supply both, and `docs/settings.md` is generated from them. So each is written
//! once, at the place where the key is read.

use std::{cell::RefCell, time::Duration};

use super::Variables;

/// One row of the settings reference.
#[derive(Debug, PartialEq)]
pub struct Documented {
    pub key: String,
    /// What the key takes, such as "true or false".
    pub kind: String,
    pub default: String,
    pub meaning: String,
}

/// A key that has been looked up in `config.yaml`.
#[must_use]
pub struct Lookup<'a, T> {
    pub(super) value: Option<T>,
    /// So far, `meaning` holds only the sentence about an environment variable, if there is one.
    pub(super) row: Documented,
    pub(super) variables: &'a Variables,
    pub(super) rows: &'a RefCell<Vec<Documented>>,
}

impl<T> Lookup<'_, T> {
    pub fn or(self, default: T, meaning: &str) -> T
    where
        T: ShowDefault,
    {
        self.or_described(&default.show(), meaning).unwrap_or(default)
    }

    pub fn or_none(self, meaning: &str) -> Option<T> {
        self.or_described("none", meaning)
    }

    pub fn or_empty(self, meaning: &str) -> T
    where
        T: Default,
    {
        self.or_described("empty", meaning).unwrap_or_default()
    }

    /// For a default that is not a fixed value. The caller works it out, and `default` describes it.
    pub fn or_described(self, default: &str, meaning: &str) -> Option<T> {
        let meaning = format!("{meaning}{}", self.row.meaning);
        self.rows.borrow_mut().push(Documented { default: default.into(), meaning, ..self.row });
        self.value
    }
}

impl<T: FromVariable> Lookup<'_, T> {
    /// The variable applies if the key is not set.
    pub fn or_variable(mut self, name: &str) -> Self {
        self.row.meaning = format!(" If it is not set, `{name}` applies.");
        Self { value: self.value.or_else(|| T::from_variable(self.variables, name)), ..self }
    }

    pub fn overridden_by(mut self, name: &str) -> Self {
        self.row.meaning = format!(" `{name}` overrides it.");
        Self { value: T::from_variable(self.variables, name).or(self.value), ..self }
    }
}

pub trait FromVariable: Sized {
    fn from_variable(variables: &Variables, name: &str) -> Option<Self>;
}

impl FromVariable for String {
    fn from_variable(variables: &Variables, name: &str) -> Option<Self> {
        variables.get(name).map(String::from)
    }
}

impl FromVariable for bool {
    fn from_variable(variables: &Variables, name: &str) -> Option<Self> {
        variables.flag(name)
    }
}

impl FromVariable for Duration {
    fn from_variable(variables: &Variables, name: &str) -> Option<Self> {
        variables.seconds(name)
    }
}

/// How the reference writes a default value.
pub trait ShowDefault {
    fn show(&self) -> String;
}

impl ShowDefault for String {
    fn show(&self) -> String {
        format!("`{self}`")
    }
}

impl ShowDefault for Duration {
    fn show(&self) -> String {
        self.as_secs_f64().to_string()
    }
}

macro_rules! show_as_displayed {
    ($($kind:ty),*) => {$(
        impl ShowDefault for $kind {
            fn show(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

show_as_displayed!(bool, u16, usize, f64);
