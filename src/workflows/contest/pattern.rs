//! The `contest-folder` and `problem-name` settings: patterns with fields, such as `{{site}}/{{contest}}`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::{Payload, names};
use crate::formats::settings::Settings;
use crate::support::text;

const FIELDS: [&str; 6] = ["site", "contest", "id", "letter", "LETTER", "title"];
const LONGEST_FIELD: usize = 80;

/// Where a problem goes.
pub struct Place {
    /// Its workspace, from the one that receives it.
    pub folder: PathBuf,
    pub name: String,
}

impl Place {
    pub fn of(payload: &Payload, settings: &Settings) -> Result<Self> {
        let url = payload.url().unwrap_or_default();
        let values = values(&payload.title(), &payload.contest(), &url);
        let folder = match &settings.contest_folder {
            Some(pattern) => {
                folder(pattern, &values).map_err(|error| settings.error("contest-folder", error))?
            }
            None => PathBuf::new(),
        };
        let pattern = settings.problem_name.as_deref().unwrap_or("{{title}}");
        let name = fill(pattern, &values).map_err(|error| settings.error("problem-name", error))?;
        let name =
            if names::check_problem_name(&name).is_ok() { name } else { names::from_title(&name, &url) };
        Ok(Self { folder, name })
    }
}

/// In the order of `FIELDS`. What a page does not give is stood in for, so that no field is empty.
fn values(title: &str, group: &str, url: &str) -> [String; 6] {
    let slug = |words: &str, otherwise: &str| {
        let mut slug = names::ascii_words(words).join("-");
        slug.truncate(LONGEST_FIELD);
        if slug.is_empty() { otherwise.to_owned() } else { slug }
    };
    let (site, contest) = group.split_once(" - ").unwrap_or((group, ""));
    let site = slug(site, "site");
    let mut parts = url.split(['/', '?']).skip_while(|part| !["contest", "contests", "gym"].contains(part));
    // Codeforces's problem set has the contest's number in another place.
    let id =
        parts.nth(1).or(url.split_once("/problemset/problem/").and_then(|(_, rest)| rest.split('/').next()));
    let id = id.unwrap_or_default();
    let contest = slug(contest, &slug(id, "practice"));
    let id = slug(id, &contest);
    let name = names::from_title(title, url);
    let letter = letter(title).map_or(name.clone(), str::to_lowercase);
    let capital = letter.to_uppercase();
    [site, contest, id, letter, capital, name]
}

/// The `B1` of "B1. Towers", "B1 - Towers" or "Problem B1: Towers". "A Walk" has none.
fn letter(title: &str) -> Option<&str> {
    let title = title.strip_prefix("Problem ").unwrap_or(title);
    let (letter, rest) = title.split_at(title.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_set_off = rest.trim_start().starts_with(['.', '-', ':', ')']);
    if is_set_off && (1..=2).contains(&letter.len()) { Some(letter) } else { None }
}

fn fill(pattern: &str, values: &[String; 6]) -> Result<String> {
    let mut filled = pattern.to_owned();
    for (field, value) in FIELDS.iter().zip(values) {
        filled = filled.replace(&format!("{{{{{field}}}}}"), value);
    }
    if let Some((_, rest)) = filled.split_once('{') {
        let field = rest.trim_start_matches('{').split('}').next().unwrap_or_default();
        ensure!(!FIELDS.contains(&field), "a field has two braces on each side, as in {{{{{field}}}}}");
        bail!("there is no field `{field}`{}", text::suggestion_or_list(field, &FIELDS));
    }
    Ok(filled)
}

fn folder(pattern: &str, values: &[String; 6]) -> Result<PathBuf> {
    let filled = fill(pattern, values)?;
    let mut folder = PathBuf::new();
    for part in filled.trim_end_matches(['/', '\\']).split(['/', '\\']) {
        ensure!(!["", ".", ".."].contains(&part), "a contest's folder must be inside the workspace");
        ensure!(!["cases", "solutions"].contains(&part), "`{part}` has another use in a workspace");
        names::check_file_name(part)?;
        folder.push(part);
    }
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_has_a_value_on_any_page() {
        for (title, group, url, expected) in [
            (
                "D1. Towers",
                "Codeforces - Round 415 (Div. 2)",
                "https://codeforces.com/problemset/problem/810/D1",
                "codeforces round-415-div-2 810 d1 D1 d1-towers",
            ),
            (
                "F - X",
                "AtCoder - 大会",
                "https://atcoder.jp/contests/arc070/tasks/arc070_d",
                "atcoder arc070 arc070 f F f-x",
            ),
            ("A Walk", "", "", "site practice practice a-walk A-WALK a-walk"),
            ("..", "../.. - /etc", "https://x/contest/../1", "site etc etc 1 1 1"),
        ] {
            assert_eq!(values(title, group, url).join(" "), expected);
        }
    }

    #[test]
    fn a_pattern_stays_inside_the_workspace() {
        let values = values("A. Sum", "Site - Cup", "");
        assert_eq!(folder("old/{{contest}}/", &values).unwrap(), PathBuf::from("old/cup"));
        for pattern in ["", "/tmp/{{id}}", "../{{id}}", "C:\\x", "cases/{{id}}", "{id}", "{{contst}}"] {
            assert!(folder(pattern, &values).is_err(), "{pattern}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn any_pattern_gives_a_folder_inside_or_an_error(pattern in r"(\{\{|\}\}|id|title|/|\.|\PC){0,10}", page in r"(A\. |/|contest|\PC){0,8}") {
            if let Ok(folder) = folder(&pattern, &values(&page, &page, &format!("https://{page}"))) {
                assert!(folder.components().all(|part| matches!(part, std::path::Component::Normal(_))));
            }
        }
    }
}
