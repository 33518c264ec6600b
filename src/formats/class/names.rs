//! The names that course systems give to what they hand a teacher.

use crate::model::Author;

/// Whose an entry of a download is, and what its author called it.
#[derive(Debug, PartialEq)]
pub struct Named {
    pub author: Author,
    /// Empty for a folder that the system made.
    pub file: String,
}

/// Canvas's `NAME_[LATE_]USER_ATTACHMENT_FILE`. Under anonymous grading it is `[LATE_]anon_CODE_ATTACHMENT_FILE`.
pub fn of_canvas(entry: &str) -> Option<Named> {
    let words: Vec<_> = entry.split('_').collect();
    (1..words.len()).find_map(|at| {
        let file = match &words[at + 1..] {
            [page @ ("text.html" | "link.html")] => (*page).to_owned(),
            [attachment, file @ ..] if is_number(attachment) && !file.is_empty() => file.join("_"),
            _ => return None,
        };
        let id = words[at];
        let (name, is_late) = match &words[..at] {
            ["anon"] => (format!("anon_{id}"), false),
            ["LATE", "anon"] => (format!("anon_{id}"), true),
            _ if !is_number(id) => return None,
            [name @ .., "LATE" | "late"] if !name.is_empty() => (name.join("_"), true),
            name => (name.join("_"), false),
        };
        Some(Named { author: Author { is_late, ..Author::new(&name, id) }, file })
    })
}

/// Moodle's folder `NAME_PARTICIPANT_assignsubmission_PLUGIN`, or without folders `…_PLUGIN_FILE`.
pub fn of_moodle(entry: &str) -> Option<Named> {
    let (owner, rest) = entry.split_once("_assignsubmission_")?;
    let author = match owner.rsplit_once('_') {
        Some((name, id)) if is_number(id) => Author { is_participant: true, ..Author::new(name, id) },
        // Those who are in no group hand in as one, which has no number.
        _ => Author::new(owner, owner),
    };
    let file = rest.split_once('_').map_or("", |(_plugin, file)| file);
    Some(Named { author, file: file.to_owned() })
}

/// The assignment of GitHub Classroom's repositories, which are called `ASSIGNMENT-LOGIN`.
/// Its command-line tool clones them into `ASSIGNMENT-submissions`.
pub fn classroom_assignment(folder: &str, repositories: &[String], are_clones: bool) -> Option<String> {
    let starts_all = |assignment: &&str| {
        let has_login = |name: &String| {
            name.strip_prefix(&format!("{assignment}-")).is_some_and(|login| !login.is_empty())
        };
        repositories.iter().all(has_login)
    };
    if let Some(assignment) = folder.strip_suffix("-submissions").filter(starts_all) {
        return Some(assignment.to_owned());
    }
    let [first, _, ..] = repositories else { return None };
    if !are_clones {
        return None;
    }
    first.rmatch_indices('-').map(|(end, _)| &first[..end]).find(starts_all).map(str::to_owned)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(named: Option<Named>) -> String {
        named.map_or("none".into(), |Named { author, file }| {
            format!("{}|{}|{}|{file}", author.name, author.id, author.is_late)
        })
    }

    #[test]
    fn canvas_names() {
        for (entry, wanted) in [
            ("doejane_41_977_sum.py", "doejane|41|false|sum.py"),
            ("doejane_LATE_41_977_hw_1_2_sum-1.py", "doejane|41|true|hw_1_2_sum-1.py"),
            ("team_b_41_text.html", "team_b|41|false|text.html"),
            ("LATE_anon_x7Kq2_977_sum.py", "anon_x7Kq2|x7Kq2|true|sum.py"),
            ("sum_2.py", "none"),
            ("a_1_2", "none"),
        ] {
            assert_eq!(parts(of_canvas(entry)), wanted);
        }
    }

    #[test]
    fn moodle_names() {
        for (entry, wanted) in [
            ("Jane Doe_41_assignsubmission_file", "Jane Doe|41|false|"),
            ("Jane Doe_41_assignsubmission_file_", "Jane Doe|41|false|"),
            ("Jane Doe_41_assignsubmission_file_my_sum.py", "Jane Doe|41|false|my_sum.py"),
            ("Default group_assignsubmission_onlinetext", "Default group|Default group|false|"),
        ] {
            assert_eq!(parts(of_moodle(entry)), wanted);
        }
    }

    #[test]
    fn classroom_names() {
        let repositories = ["hw-1-jo-a".to_owned(), "hw-1-jo-b".to_owned(), "hw-1-cy".to_owned()];
        assert_eq!(classroom_assignment("x", &repositories, true).unwrap(), "hw-1");
        assert_eq!(classroom_assignment("hw-1-submissions", &repositories[..2], false).unwrap(), "hw-1");
        assert_eq!(classroom_assignment("x", &repositories, false), None);
    }

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn no_name_panics(name in r"(_|-|LATE|anon|41|text\.html|_assignsubmission_|-submissions|\PC){0,10}", other in ".{0,3}") {
            of_canvas(&name);
            of_moodle(&name);
            classroom_assignment(&name, &[name.clone(), name.clone() + &other], true);
        }
    }
}
