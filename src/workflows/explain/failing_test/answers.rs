//! Divides an output into its tests' answers, where the text alone shows how.

pub struct Answers {
    /// What comes before each answer's number, such as `Case #`.
    label: Option<String>,
    /// Without that label and number.
    each: Vec<String>,
}

impl Answers {
    /// They are numbered, or each is one line.
    pub fn of(output: &str, count: usize) -> Option<Self> {
        let lines = || Self {
            label: None,
            each: output.trim_end().lines().map(|line| format!("{line}\n")).collect(),
        };
        let has_all = |answers: &Self| answers.each.len() == count;
        Self::numbered(output).filter(has_all).or_else(|| Some(lines()).filter(has_all))
    }

    fn numbered(output: &str) -> Option<Self> {
        let label = &output[..output.lines().next()?.find(|c: char| c.is_ascii_digit())?];
        if !label.contains(|c: char| c.is_alphabetic() || c == '#') {
            return None;
        }
        let mut each: Vec<String> = Vec::new();
        for line in output.split_inclusive('\n') {
            let number = (each.len() + 1).to_string();
            match line.strip_prefix(label).and_then(|rest| rest.strip_prefix(&number)) {
                Some(rest) if !rest.starts_with(|c: char| c.is_ascii_digit()) => each.push(rest.to_owned()),
                _ => each.last_mut()?.push_str(line),
            }
        }
        Some(Self { label: Some(label.to_owned()), each })
    }

    /// The output for a file of these tests.
    pub fn file(&self, chosen: &[usize]) -> String {
        let mut text = String::new();
        for (&index, number) in chosen.iter().zip(1..) {
            if let Some(label) = &self.label {
                text += &format!("{label}{number}");
            }
            text += &self.each[index];
        }
        text
    }

    pub fn text(&self, index: usize) -> &str {
        &self.each[index]
    }
}

/// The text with its answer's number changed to 1, if it has one that is `index + 1`.
pub fn as_first(answer: &str, index: usize, alone: &str) -> String {
    let label = Answers::numbered(alone).and_then(|answers| answers.label);
    let renumbered = label.and_then(|label| {
        let rest = answer.trim_start().strip_prefix(&format!("{label}{}", index + 1))?;
        Some(format!("{label}1{rest}"))
    });
    renumbered.unwrap_or_else(|| answer.to_owned())
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// The length of the first lines of a text that have this many words between them.
pub fn lines_with(text: &str, mut count: usize) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        if count == 0 {
            break;
        }
        count = count.saturating_sub(line.split_whitespace().count());
        length += line.len();
    }
    length
}

/// For each line that is not empty, how many words it has and whether it begins with a letter.
pub fn shape(text: &str) -> Vec<(usize, bool)> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| (line.split_whitespace().count(), line.starts_with(char::is_alphabetic))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::support::seeded(256))]

        #[test]
        fn any_output_that_divides_has_each_answer(output in r"(Case #|[12]|: |\n|\PC){0,12}", count in 1..4usize) {
            if let Some(answers) = Answers::of(&output, count) {
                as_first(answers.text(count - 1), count - 1, &answers.file(&[count - 1]));
            }
        }
    }
}
