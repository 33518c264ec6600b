//! What Competitive Companion sends for one problem, and the settings that follow from it.

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::support::text;

/// Sites that ignore layout, as the extension names them.
const TOKEN_SITES: [&str; 5] = ["codeforces", "gym", "atcoder", "codechef", "kattis"];

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    name: String,
    group: Option<String>,
    url: Option<String>,
    /// In milliseconds. A limit that the extension could not read comes as null.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

/// The problems of one contest share an id.
#[derive(Debug, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Payload {
    pub fn parse(body: &[u8]) -> Result<Self> {
        serde_json::from_str(&text::decode(body))
            .context("a request held no problem from Competitive Companion")
    }

    /// One printable line.
    pub fn title(&self) -> String {
        text::printable(&text::shorten(&text::one_line(&self.name), 120))
    }

    /// The site and the contest, as in "AtCoder - Regular Contest 70".
    pub fn contest(&self) -> String {
        text::shorten(&text::one_line(self.group.as_deref().unwrap_or_default()), 200)
    }

    /// The page's address, with nothing in it that could end a comment or a string in a template.
    pub fn url(&self) -> Option<String> {
        let url = self.url.as_deref()?.trim();
        let is_page = url.len() <= 2000 && (url.starts_with("https://") || url.starts_with("http://"));
        if is_page { Some(text::percent_encode(url, "-._~:/?#[]@!&()+,;=%")) } else { None }
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// Hacker Cup gives a pattern for the input that one downloads, and a name for the output that one uploads.
    /// Its solutions open neither, so one loose name makes both streams the standard ones.
    fn file<'a>(&self, stream: Option<&'a Stream>) -> Option<&'a str> {
        if self.has_unusable_file() { None } else { stream?.file() }
    }

    /// Whether the site names a file in a way that `input-file` and `output-file` cannot.
    pub fn has_unusable_file(&self) -> bool {
        let mut streams = [&self.input, &self.output].into_iter().flatten();
        streams.any(|stream| !stream.kind.starts_with("std") && stream.file().is_none())
    }

    /// The text of `problem.toml`. Its first line, the title, tells apart problems that share a page.
    pub fn settings(&self) -> String {
        let within = |limit: Option<f64>, most: f64| {
            limit.filter(|limit| *limit > 0.0 && *limit <= most).map(f64::ceil)
        };
        let time = |ms: f64| if ms % 1000.0 == 0.0 { format!("{}s", ms / 1000.0) } else { format!("{ms}ms") };
        let settings = [
            ("url", self.url()),
            ("time-limit", within(self.time_limit, 3_600_000.0).map(time)),
            ("memory-limit", within(self.memory_limit, 65_536.0).map(|megabytes| format!("{megabytes}MiB"))),
            ("compare", self.ignores_layout().then(|| "tokens".into())),
            ("input-file", self.file(self.input.as_ref()).map(Into::into)),
            ("output-file", self.file(self.output.as_ref()).map(Into::into)),
        ];
        let mut lines = format!("# {}\n", self.title());
        for (key, value) in settings {
            if let Some(value) = value {
                lines += &format!("{key} = \"{value}\"\n");
            }
        }
        if self.is_interactive() {
            lines += "\n# This problem is interactive. To judge it here, write an interactor, and a case for it to read.\n";
            lines += "# interactor = { file = \"interactor.py\", protocol = \"kattis\" }\n";
        }
        lines
    }

    fn ignores_layout(&self) -> bool {
        let group = self.group.as_deref().unwrap_or_default().to_lowercase();
        // Virtual Judge passes a submission on to the site that it names next.
        let site = group.trim_start_matches("virtual judge - ").split(" - ").next().unwrap_or_default();
        let url = self.url().unwrap_or_default();
        let domain = url.split('/').nth(2).and_then(|host| host.rsplit('.').nth(1)).unwrap_or_default();
        TOKEN_SITES.contains(&site) || TOKEN_SITES.contains(&domain)
    }
}

impl Stream {
    fn file(&self) -> Option<&str> {
        let is_plain = |name: &&str| {
            let plain = name.chars().all(|c| c.is_alphanumeric() || "._-+ ".contains(c));
            plain && name.len() <= 100 && name.starts_with(char::is_alphanumeric)
        };
        if self.kind != "file" {
            return None;
        }
        self.file_name.as_deref().map(str::trim).filter(is_plain)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn payload(mut fields: serde_json::Value) -> Payload {
        fields["tests"] = json!([]);
        Payload::parse(fields.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn only_sites_known_to_ignore_layout_compare_tokens() {
        for (group, url, tokens) in [
            ("Codeforces - Round 1", "https://mirror.test/1", true),
            ("", "https://open.kattis.com/problems/a", true),
            ("Virtual Judge - AtCoder", "https://vjudge.net/problem/1", true),
            ("Virtual Judge - POJ", "https://vjudge.net/problem/1", false),
            ("CSES - Codeforces mirror", "https://cses.fi/codeforces.com/1", false),
        ] {
            let settings = payload(json!({"name": "A", "group": group, "url": url})).settings();
            assert_eq!(settings.contains("compare = \"tokens\""), tokens, "{group} {url}");
        }
    }

    #[test]
    fn senseless_values_are_left_out() {
        let odd = payload(json!({
            "name": "A\nchecker = 1", "url": "file:///etc/passwd", "timeLimit": null, "memoryLimit": -1,
            "input": {"type": "file", "fileName": "../../x"},
        }));
        assert_eq!(odd.settings(), "# A checker = 1\n");
        assert!(odd.has_unusable_file());
    }

    #[test]
    fn an_output_file_is_set_only_where_the_input_is_named_exactly() {
        let output = json!({"type": "file", "fileName": "walk.out"});
        for (input, settings) in [
            (json!({"type": "regex", "pattern": "walk_.*input[.]txt"}), ""),
            (json!({"type": "stdin"}), "output-file = \"walk.out\"\n"),
            (
                json!({"type": "file", "fileName": "walk.in"}),
                "input-file = \"walk.in\"\noutput-file = \"walk.out\"\n",
            ),
        ] {
            let walk = payload(json!({"name": "A", "input": input, "output": output}));
            assert_eq!(walk.settings(), format!("# A\n{settings}"));
        }
    }

    proptest! {
        #![proptest_config(crate::support::seeded(256))]
        #[test]
        fn any_text_stays_inside_its_setting(text in "(?s).{0,30}", limit: f64, cut in 0..300usize) {
            let url = format!("https://{text}");
            let fields = json!({"name": text, "url": url, "timeLimit": limit, "input": {"type": "file", "fileName": text}});
            let _ = Payload::parse(fields.to_string().as_bytes().get(..cut).unwrap_or_default());
            let settings: toml::Table = toml::from_str(&payload(fields).settings()).unwrap();
            prop_assert!(settings.keys().all(|key| ["url", "time-limit", "input-file"].contains(&key.as_str())));
        }
    }
}
