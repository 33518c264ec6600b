//! BAPCtools's `generators/generators.yaml`, which lists the cases that `data` is to have.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use super::data::{Folder, Item, Settings, SettingsText, Test};
use super::programs::Program;
use super::{Package, Remarks};
use crate::formats::packages::inside;
use crate::formats::yaml::{self, Node};
use crate::model::{Data, MOST_CASES, Maker, Source};
use crate::support::files;

/// A map with any of these keys is a case, and any other is a folder.
const CASE_KEYS: [&str; 8] = ["generate", "copy", "count", "in", "ans", "out", "in.statement", "interaction"];
const MOST_REPEATS: i64 = 100;
/// What a generator's `{name}` stands for.
const NAME: &str = "testcase";

pub struct Listed {
    pub data: Folder,
    /// The solution that gives the answers, if one is named.
    pub solution: Option<Source>,
}

/// Gives nothing for a package that has no such file.
pub fn read(package: &Package, remarks: &mut Remarks) -> Result<Option<Listed>> {
    let file = package.root.join("generators/generators.yaml");
    if !file.is_file() {
        return Ok(None);
    }
    let root = yaml::parse_tree(&files::read_text(&file)?, &file)?;
    let listed = numbered_cases(&root).and_then(|numbered| {
        let width = numbered.to_string().len();
        let mut reader = Reader {
            package,
            remarks,
            file: &file,
            root: &root,
            width,
            numbered: 0,
            total: 0,
            by_key: HashMap::new(),
        };
        let data = reader.folder(String::new(), &root, &Settings::default(), "")?;
        Ok(Listed { data, solution: solution(package, &root)? })
    });
    listed.map(Some).with_context(|| files::shown(&file))
}

fn solution(package: &Package, root: &Node) -> Result<Option<Source>> {
    let Some(path) = root.get("solution").and_then(Node::text) else { return Ok(None) };
    let program = Program::at(&inside(&package.root, path.trim_start_matches('/'))?)?;
    Ok(Some(package.submitted(&program.with_context(|| format!("the solution `{path}` is no program"))?)))
}

fn is_case(node: &Node) -> bool {
    !matches!(node, Node::Map(_)) || CASE_KEYS.iter().any(|key| node.get(key).is_some())
}

/// A folder's entries, and whether they are to be numbered, as those of a list are.
fn children(folder: &Node) -> (Vec<&(String, Node)>, bool) {
    match folder.get("data") {
        Some(Node::List(items)) => (items.iter().flat_map(Node::entries).collect(), true),
        data => {
            let mut entries: Vec<_> = data.map_or(&[][..], Node::entries).iter().collect();
            entries.sort_by_key(|(key, _)| key);
            (entries, false)
        }
    }
}

fn numbered_cases(folder: &Node) -> Result<usize> {
    let (children, is_numbered) = children(folder);
    let mut total = 0;
    for (_, child) in children {
        if !is_case(child) {
            total += numbered_cases(child)?;
        } else if is_numbered {
            total += counts(child)?.len();
        }
    }
    Ok(total)
}

/// The values that `{count}` takes.
fn counts(case: &Node) -> Result<Vec<i64>> {
    let number = |text: &str| text.parse::<i64>().ok();
    let counts = match case.get("count") {
        None => Some(vec![1]),
        Some(Node::List(items)) => items.iter().map(|item| number(item.text()?)).collect(),
        Some(count) => {
            let text = count.text().unwrap_or_default();
            let (low, high) = text.split_once("..=").unwrap_or(("1", text));
            number(low)
                .zip(number(high))
                .map(|(low, high)| (low..=high).take(MOST_REPEATS as usize + 1).collect())
        }
    };
    let counts = counts.filter(|counts| (1..=MOST_REPEATS).contains(&(counts.len() as i64)));
    counts.with_context(|| {
        format!("`count` must be a number, a list or a range, of at most {MOST_REPEATS} cases")
    })
}

fn numbered_name(number: usize, width: usize, key: &str) -> String {
    if key.is_empty() { format!("{number:0width$}") } else { format!("{number:0width$}-{key}") }
}

/// The seed that BAPCtools gives a command, so that the cases come out as its own do.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let repeat = if count == 1 { String::new() } else { format!(":{}", count.saturating_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{repeat}{}", command.trim()));
    hash.iter().fold(0, |low: u32, &byte| low << 8 | u32::from(byte)) & 0x7fff_ffff
}

/// Fills in `{name}`, and `{seed}` with or without a number after a colon.
fn fill_in(word: &str, seed: u32) -> String {
    let word = word.replace("{name}", NAME);
    match word.split_once("{seed").and_then(|(before, rest)| Some((before, rest.split_once('}')?.1))) {
        Some((before, after)) => format!("{before}{seed}{after}"),
        None => word,
    }
}

struct Reader<'a> {
    package: &'a Package<'a>,
    remarks: &'a mut Remarks,
    file: &'a Path,
    root: &'a Node,
    /// The digits in a case's number, how many have been numbered, and how many there are in all.
    width: usize,
    numbered: usize,
    total: usize,
    /// What `include` can name: the cases of each case's or folder's key.
    by_key: HashMap<&'a str, Vec<Vec<Test>>>,
}

impl<'a> Reader<'a> {
    fn folder(&mut self, name: String, node: &'a Node, outer: &Settings, salt: &'a str) -> Result<Folder> {
        let salt = node.get("random_salt").and_then(Node::text).unwrap_or(salt);
        self.refuse_another_solution(node)?;
        let own = node.get("test_group.yaml").or(node.get("testdata.yaml"));
        let on_disk = super::data::settings_file(&self.package.root.join("data").join(&name));
        let text = self.settings_text(own, on_disk.as_deref())?;
        let settings = outer.under(text.as_ref(), self.package, self.remarks)?;
        let inner = |part: &str| if name.is_empty() { part.to_owned() } else { format!("{name}/{part}") };

        let mut items = BTreeMap::new();
        for test in self.included(node)? {
            let own_name = test.name.rsplit('/').next().unwrap_or_default().to_owned();
            let settings = settings.under(test.own_settings.as_ref(), self.package, self.remarks)?;
            items.insert(
                (own_name.clone(), false),
                Item::Test(Test { name: inner(&own_name), settings, ..test }),
            );
        }
        let (children, is_numbered) = children(node);
        let folder_width = children.iter().filter(|(_, child)| !is_case(child)).count().to_string().len();
        let mut folders = 0;
        for (key, child) in children {
            if name.is_empty() && key != "sample" && key != "secret" {
                continue;
            }
            ensure!(!key.contains(['/', '\\']) && !key.starts_with('.'), "`{key}` is not a plain name");
            let mut tests = Vec::new();
            if is_case(child) {
                for (own_name, count) in self.case_names(key, child, is_numbered)? {
                    let test = self.case(inner(&own_name), child, count, &settings, salt);
                    if let Some(test) = test.with_context(|| format!("`{}`", inner(&own_name)))? {
                        tests.push(test.clone());
                        items.insert((own_name, false), Item::Test(test));
                    }
                }
            } else {
                folders += 1;
                let own_name =
                    if is_numbered { numbered_name(folders, folder_width, key) } else { key.clone() };
                let folder = self.folder(inner(&own_name), child, &settings, salt)?;
                tests.extend(folder.tests().into_iter().cloned());
                items.insert((own_name, true), Item::Folder(folder));
            }
            self.by_key.entry(key).or_default().push(tests);
        }
        self.total += items.len();
        ensure!(self.total <= MOST_CASES, "it lists more than {MOST_CASES} cases");
        Ok(Folder { name, file: text.map(|text| text.file), settings, items: items.into_values().collect() })
    }

    fn included(&self, folder: &Node) -> Result<Vec<Test>> {
        let keys = match folder.get("include") {
            Some(Node::List(keys)) => keys.as_slice(),
            Some(key @ Node::Scalar(_)) => std::slice::from_ref(key),
            _ => &[],
        };
        let mut tests = Vec::new();
        for key in keys.iter().filter_map(Node::text) {
            match self.by_key.get(key).map(Vec::as_slice) {
                Some([only]) => tests.extend_from_slice(only),
                Some(_) => bail!("`include` names `{key}`, which several earlier entries are called"),
                None => bail!("`include` names `{key}`, which no earlier entry is called"),
            }
        }
        Ok(tests)
    }

    /// The name and the `{count}` of each case that one entry stands for.
    fn case_names(&mut self, key: &str, node: &Node, is_numbered: bool) -> Result<Vec<(String, i64)>> {
        let counts = counts(node)?;
        let (least, most) = (counts.iter().min().unwrap_or(&0), counts.iter().max().unwrap_or(&0));
        let is_range = most.abs_diff(*least) == counts.len() as u64 - 1;
        let padding = if is_range { least.to_string().len().max(most.to_string().len()) } else { 0 };
        let mut names = Vec::new();
        for &count in &counts {
            let mut name = key.to_owned();
            if is_numbered {
                self.numbered += 1;
                name = numbered_name(self.numbered, self.width, key);
            }
            if node.get("count").is_some() {
                name += &format!("-{count:0padding$}");
            }
            names.push((name, count));
        }
        Ok(names)
    }

    /// Gives nothing for a sample that is only for the statement.
    fn case(
        &mut self,
        name: String,
        node: &Node,
        count: i64,
        outer: &Settings,
        salt: &str,
    ) -> Result<Option<Test>> {
        let text = |key: &str| node.get(key).and_then(Node::text);
        let copied = text("copy").or(node.text().and_then(|command| command.strip_suffix(".in")));
        let copied = copied.map(|path| inside(&self.package.root.join("generators"), path)).transpose()?;
        let copied_file = |extension: &str| {
            let path = copied.as_ref()?.with_added_extension(extension);
            if path.is_file() { Some(path) } else { None }
        };
        let given = |key: &str| match text(key) {
            Some(text) if text.is_empty() || text.ends_with('\n') => Some(Data::bytes(text)),
            Some(text) => Some(Data::bytes(format!("{text}\n"))),
            None => copied_file(key).map(Data::File),
        };
        let mut maker = None;
        let input = match (given("in"), text("generate").or(node.text())) {
            (Some(input), _) => input,
            (None, Some(command)) if copied.is_none() || text("generate").is_some() => {
                maker = Some(self.generator(command, count, text("random_salt").unwrap_or(salt))?);
                Data::File(self.package.root.join("data").join(format!("{name}.in")))
            }
            _ if name.starts_with("sample/")
                && (copied.is_none() || copied_file("interaction").is_some()) =>
            {
                return Ok(None);
            }
            _ => bail!("it has no input: give `generate`, `in`, or a `copy` whose .in file exists"),
        };
        let answer = given("ans");
        if answer.is_none() {
            self.refuse_another_solution(node)?;
        }
        let own_settings = self.settings_text(node.get("yaml"), copied_file("yaml").as_deref())?;
        let settings = outer.under(own_settings.as_ref(), self.package, self.remarks)?;
        Ok(Some(Test { name, input, maker, answer, settings, own_settings }))
    }

    fn generator(&self, command: &str, count: i64, salt: &str) -> Result<Maker> {
        let command = self.package.constants.fill_in(command).replace("{count}", &count.to_string());
        let seed = seed(salt, count, &command);
        let words = shlex::split(&command).context("a quote is not closed")?;
        let (name, args) = words.split_first().context("`generate` is empty")?;
        // One that is declared with its files starts from the first, and finds the others beside it.
        let name = match self.root.get("generators").and_then(|declared| declared.get(name)) {
            Some(Node::List(paths)) => paths.first().and_then(Node::text).unwrap_or(name),
            _ => name,
        };
        let path: PathBuf = match name.strip_prefix('/') {
            Some(from_root) => inside(&self.package.root, from_root)?,
            None => inside(&self.package.root.join("generators"), name)?,
        };
        let program =
            Program::at(&path)?.with_context(|| format!("{} is no program", files::shown(&path)))?;
        Ok(Maker::Generator {
            source: self.package.tool(&program),
            args: args.iter().map(|word| fill_in(word, seed)).collect(),
            files: vec![format!("{NAME}.in")],
            answer_file: Some(format!("{NAME}.ans")),
        })
    }

    fn refuse_another_solution(&self, node: &Node) -> Result<()> {
        let own = node.get("solution").and_then(Node::text);
        let is_usual = own.is_none() || own == self.root.get("solution").and_then(Node::text);
        ensure!(is_usual, "a `solution` for only some cases is not supported: run `bt generate` first");
        Ok(())
    }

    /// Settings that are given in place, or else those of a file.
    fn settings_text(&self, in_place: Option<&Node>, file: Option<&Path>) -> Result<Option<SettingsText>> {
        let text = match in_place {
            Some(Node::Scalar(text)) => text.clone(),
            // JSON is YAML.
            Some(node) => node.to_json().to_string(),
            None => return file.map(SettingsText::read).transpose(),
        };
        Ok(Some(SettingsText { text, file: self.file.to_owned() }))
    }
}
