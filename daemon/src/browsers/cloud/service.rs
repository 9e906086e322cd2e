//! Whatever creates browsers that must be released again: a cloud provider, or a Selenium Grid.

use hermes_proto::Failure;
use reqwest::RequestBuilder;

use super::{Api, Created, PROVIDERS, Provider};
use crate::{
    browsers::grid::{self, Grid},
    config::Settings,
};

#[derive(Clone, Copy)]
pub enum Service {
    Cloud(&'static dyn Provider),
    Grid,
}

impl Service {
    pub(super) fn named(name: &str) -> Option<Self> {
        let all = PROVIDERS.iter().map(|provider| Self::Cloud(*provider)).chain([Self::Grid]);
        all.into_iter().find(|service| service.name() == name)
    }

    pub(super) fn name(self) -> &'static str {
        self.provider().map_or(grid::NAME, Provider::name)
    }

    pub fn title(self) -> &'static str {
        self.provider().map_or(grid::TITLE, Provider::title)
    }

    /// What to check if the service refuses us.
    pub(super) fn credential(self) -> &'static str {
        self.provider().map_or(grid::LOGIN, Provider::key_name)
    }

    /// What follows from a release that failed.
    pub(super) fn risk(self) -> &'static str {
        self.provider()
            .map_or("The Grid may still hold the session's slot", |_| "The cloud session may still be billed")
    }

    pub(super) fn origin(self, settings: &Settings) -> Result<String, Failure> {
        Ok(match self {
            Self::Cloud(provider) => Api::new(provider, settings)?.base.origin().ascii_serialization(),
            Self::Grid => Grid::new(settings)?.origin(),
        })
    }

    /// Only a Grid can be given a `tag`.
    pub(super) async fn create(self, settings: &Settings, tag: &str) -> Result<Created, Failure> {
        match self {
            Self::Cloud(provider) => provider.create(&Api::new(provider, settings)?).await,
            Self::Grid => Grid::new(settings)?.create(tag).await,
        }
    }

    pub(super) fn release(self, settings: &Settings, id: &str) -> Result<RequestBuilder, Failure> {
        match self {
            Self::Cloud(provider) => provider.release(&Api::new(provider, settings)?, id),
            Self::Grid => Grid::new(settings)?.release(id),
        }
    }

    fn provider(self) -> Option<&'static dyn Provider> {
        if let Self::Cloud(provider) = self { Some(provider) } else { None }
    }
}
