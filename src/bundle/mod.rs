//! One file that a site accepts, made from a solution and the user's library.

mod clipboard;
mod site;

pub use clipboard::copy;
pub use site::{Site, SiteSettings};
