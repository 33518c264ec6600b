//! Finds problems, their cases, solutions and settings.

mod cases;
mod chosen;
mod habits;
mod select;
mod settings;
mod workspace;

pub use cases::{find_cases, pair_cases};
pub use chosen::{check_case_names, chosen_cases};
pub use select::{Request, Selection};
pub use settings::{Settings, Template};
pub use workspace::{Workspace, problem_name};
