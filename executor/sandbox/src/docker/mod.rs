//! Sandboxes as Docker containers. Only what API 1.41 has is used.

mod account;
mod agent;
mod container;
mod content;
mod engine;
mod image;
mod pull;
mod store;
mod sweep;
mod workshop;

pub(crate) use agent::Maker;
pub(crate) use container::start;
pub(crate) use content::Content;
pub(crate) use engine::Engine;
pub(crate) use image::ensure_image;
pub use image::{ImageOptions, ImageSource};
pub(crate) use store::{Image, tag};
pub(crate) use sweep::remove_owned;
pub use sweep::{Swept, sweep};

use crate::OWNER_LABEL;

/// On every image that safecase makes. Its value says how, in words.
const ORIGIN_LABEL: &str = "safecase.origin";
