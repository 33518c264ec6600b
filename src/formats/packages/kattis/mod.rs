//! Kattis packages: the legacy format, the 2023-07 draft and 2025-09.

mod constants;
mod data;
mod examples;
mod flags;
mod generators;
mod groups;
mod keys;
mod metadata;
mod programs;
mod submissions;
mod tags;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use self::data::{Folder, Test};
use self::generators::Listed;
use self::metadata::{Metadata, Version};
use self::programs::Program;
use super::{Format, Surroundings};
use crate::formats::yaml;
use crate::languages::Languages;
use crate::model::{
    Authoring, Case, CaseOptions, Check, Constants, Example, Generation, Harness, Interface, Problem,
    Protocol, Recipe, Referee, Role, Rules, Source, Text, TimeRule, Validator,
};
use crate::support::files;

pub(super) const FORMAT: Format = Format { name: "Kattis", manifest: "problem.yaml", is_package, read };

fn is_package(folder: &Path) -> bool {
    // Hydro has a file of the same name, and early packages could leave it out.
    folder.join("problem.yaml").is_file() && !folder.join("testdata/config.yaml").is_file()
        || folder.join("data/secret").is_dir() && folder.join("submissions").is_dir()
}

/// What every part of the reader needs.
struct Package<'a> {
    root: PathBuf,
    metadata: Metadata,
    constants: Constants,
    languages: &'a Languages,
}

/// What is wrong or odd in a package that can still be judged.
#[derive(Default)]
struct Remarks {
    errors: Vec<String>,
    warnings: Vec<String>,
}

/// A folder's entries, without those whose names the format ignores.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = super::entries(folder)?;
    paths.retain(|path| !is_ignored(path));
    Ok(paths)
}

fn is_ignored(path: &Path) -> bool {
    // The format itself lists this extension.
    let name = files::name(path).replace(".c++", ".cpp");
    !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

/// Warns of each entry that may be meant as a case or a submission, and is ignored for its name.
fn note_ignored(folder: &Path, remarks: &mut Remarks) -> Result<()> {
    let mut ignored = super::entries(folder)?;
    ignored.retain(|path| is_ignored(path));
    if !ignored.is_empty() {
        let rule = "ignored, since a name in a Kattis package has only letters, digits and `_.-`";
        remarks.warnings.push(format!("{rule}: {}", files::some_of(&ignored)));
    }
    Ok(())
}

fn read(root: &Path, around: &Surroundings) -> Result<Problem> {
    let mut remarks = Remarks::default();
    let metadata = Metadata::read(root)?;
    let manifest = root.join("problem.yaml");
    let text = if manifest.exists() { files::read_text(&manifest)? } else { String::new() };
    let tree = yaml::parse_tree(&text, &manifest)?;
    keys::PROBLEM.check(&tree, &manifest, &mut remarks);
    let constants = constants::read(&tree).with_context(|| files::shown(&manifest))?;
    let package = Package { root: root.to_owned(), metadata, constants, languages: around.languages };
    let metadata = &package.metadata;

    let Listed { mut data, solution: named_solution } = package.data(&mut remarks)?;
    if metadata.takes_outputs {
        data.drop_samples();
    }
    let tests = data.tests();
    let referee = package.output_validator()?;
    let mut cases =
        tests.iter().map(|test| package.case(test, referee.is_some())).collect::<Result<Vec<_>>>()?;
    let solutions = submissions::read(&package, &cases, &mut remarks)?;
    let rules = solutions.iter().flat_map(|solution| &solution.expectation.rules);
    let phrases: Vec<_> = rules.filter_map(|rule| rule.message.clone()).collect();
    for case in &mut cases {
        Arc::make_mut(&mut case.options).sought_phrases.clone_from(&phrases);
    }
    let main = solutions.iter().find(|solution| solution.role == Role::Main);
    let generation = Generation {
        recipes: recipes(&tests, metadata),
        solution: named_solution.or(main.map(|main| main.source.clone())),
        ..Generation::default()
    };
    let trials = examples::read(&package, &data.settings, &mut remarks)?;
    let all_tests: Vec<_> = tests.iter().copied().chain(trials.iter().map(|trial| &trial.test)).collect();
    let (validators, mut unchecked) = package.input_validators(&all_tests)?;
    let mut authoring = Authoring { validators, ..Authoring::default() };
    authoring.answer_validators = package.answer_validators(&mut unchecked)?;
    for examples::Trial { test, output, is_valid } in trials {
        // A validator that was left out may be the one that rejects an input.
        let can_be_tried = if output.is_some() { metadata.needs_answers() } else { unchecked.is_empty() };
        if can_be_tried {
            authoring.examples.push(Example {
                case: package.case(&test, referee.is_some())?,
                output,
                is_valid,
            });
        } else {
            remarks.warnings.push(format!("data/{} was not tried", test.name));
        }
    }
    if root.join("data/invalid_answer").is_dir() {
        unchecked.push("data/invalid_answer was not tried".to_owned());
    }
    let time_rule = metadata.time_resolution.map(|resolution| TimeRule {
        factor: metadata.margins.accepted,
        resolution,
        submissions: solutions.iter().map(|solution| solution.source.path.clone()).collect(),
    });
    let interface = match referee {
        Some(referee) if metadata.most_passes > 1 => Interface::MultiPass {
            referee,
            is_interactive: metadata.interactive,
            most_passes: metadata.most_passes,
        },
        Some(interactor) if metadata.interactive => Interface::Interactive { interactor, checker: None },
        Some(checker) => Interface::stdio(Check::Program(checker)),
        None => Interface::stdio(Check::Compare(flags::comparison(&[])?)),
    };
    let scoring = if metadata.scored { Some(groups::scoring(&data, &package)?) } else { None };
    Ok(Problem {
        name: files::name(root),
        site: Some("kattis".to_owned()),
        folder: root.to_owned(),
        secrets: vec![root.join("data")],
        rules: Rules {
            limits: metadata.limits,
            text: Text::Verbatim,
            interface,
            takes_outputs: metadata.takes_outputs,
            harness: package.harnesses(),
            ..Rules::default()
        },
        time_rule,
        cases,
        generation,
        scoring,
        solutions,
        solutions_folder: Some(root.join("submissions")),
        authoring,
        unchecked,
        errors: remarks.errors,
        warnings: remarks.warnings,
        ..Problem::default()
    })
}

fn recipes(tests: &[&Test], metadata: &Metadata) -> Vec<Recipe> {
    let mut recipes = Vec::new();
    for (case, test) in tests.iter().enumerate() {
        let lacks_answer = test.answer.is_none() && metadata.needs_answers();
        if lacks_answer || test.maker.is_some() {
            recipes.push(Recipe {
                case,
                input: test.maker.clone().map(Into::into),
                lacks_answer,
                answer_digest: None,
            });
        }
    }
    recipes
}

impl Package<'_> {
    /// The cases in `data`, unless generators.yaml lists more than are there.
    fn data(&self, remarks: &mut Remarks) -> Result<Listed> {
        let (mut of_stored, mut of_listed) = (Remarks::default(), Remarks::default());
        let stored = Folder::read_all(self, &mut of_stored)?;
        let size = |data: &Folder| (data.count_secret_tests(), data.tests().len());
        let (listed, own) = match generators::read(self, &mut of_listed) {
            Ok(Some(listed)) if size(&listed.data) > size(&stored) => (listed, of_listed),
            Err(error) if stored.count_secret_tests() == 0 => return Err(error),
            _ => (Listed { data: stored, solution: None }, of_stored),
        };
        remarks.errors.extend(own.errors);
        remarks.warnings.extend(own.warnings);
        if listed.data.count_secret_tests() == 0 {
            let secret = files::shown(&self.root.join("data/secret"));
            remarks
                .errors
                .push(format!("{secret} has no cases; if the package generates them, do that first"));
        }
        Ok(listed)
    }

    /// What anybody's solution is built with, in each language that the judge has.
    fn harnesses(&self) -> BTreeMap<String, Harness> {
        let languages = self.languages.all().iter();
        languages.map(|language| (language.name.clone(), self.harness(programs::code_of(language)))).collect()
    }

    /// What Kattis does to a submission whose language has this code: it runs Python under PyPy, and adds the
    /// files that the package includes.
    fn harness(&self, code: &str) -> Harness {
        let is_folder_name = |name: &&str| name.starts_with(char::is_alphabetic) && !name.contains('.');
        let included = [code, "default"]
            .into_iter()
            .filter(is_folder_name)
            .map(|name| self.root.join("include").join(name))
            .find(|folder| folder.is_dir());
        Harness {
            language: if code == "python3" { Some("pypy".to_owned()) } else { None },
            folders: Vec::from_iter(included),
            constants: self.constants.clone(),
            ..Harness::default()
        }
    }

    fn submitted(&self, program: &Program) -> Source {
        Source { harness: Some(self.harness(&program.language)), ..program.source(self.languages) }
    }

    fn case(&self, test: &Test, has_validator: bool) -> Result<Case> {
        let group_flags = &test.settings.output_validator_args.clone().unwrap_or_default();
        let group_flags = group_flags.map.get("flags").unwrap_or(group_flags);
        let flags = [self.metadata.validator_flags.as_slice(), &group_flags.list].concat();
        let files = test.input.path().map(|input| input.with_extension("files"));
        let mut options = CaseOptions {
            solution_args: test.args().to_vec(),
            files: Vec::from_iter(files.filter(|folder| folder.is_dir())),
            ..CaseOptions::default()
        };
        if has_validator {
            options.referee_args = flags;
            options.forbids_score = !self.metadata.allows_score();
        } else {
            let place = || format!("the validator flags for {} in {}", test.name, files::shown(&self.root));
            options.comparison = Some(flags::comparison(&flags).with_context(place)?);
        }
        let case = Case::new(&test.name, test.input.clone(), test.answer.clone());
        Ok(Case { options: Arc::new(options), ..case })
    }

    fn output_validator(&self) -> Result<Option<Referee>> {
        let mut found = Program::all_in(&self.root.join("output_validators"))?;
        // The newer folder is itself the program, except in drafts that put one program inside it.
        let folder = self.root.join("output_validator");
        match entries(&folder)?.as_slice() {
            [only] if files::name(only) != "run" => {
                found.extend(Program::at(only)?.or(Program::at(&folder)?))
            }
            _ => found.extend(Program::at(&folder)?),
        }
        let shown = files::shown(&self.root);
        let Metadata { custom_validation, interactive, most_passes, .. } = self.metadata;
        let wanted = custom_validation || interactive || most_passes > 1 || folder.is_dir();
        match found.as_slice() {
            [] if wanted => bail!("{shown} needs an output validator of its own, and has none"),
            [] => Ok(None),
            [program] => {
                ensure!(
                    wanted || self.metadata.version != Version::Legacy,
                    "{shown} has an output validator, so its problem.yaml must say `validation: custom`"
                );
                let limits = self.metadata.validation_limits;
                Ok(Some(Referee { source: self.tool(program), protocol: Protocol::Kattis, limits }))
            }
            _ => bail!("{shown} has several output validators, which is not supported"),
        }
    }

    /// Also returns a sentence for each that cannot be run.
    fn input_validators(&self, tests: &[&Test]) -> Result<(Vec<Validator>, Vec<String>)> {
        let (mut validators, mut unchecked) = (Vec::new(), Vec::new());
        for folder in ["input_validators", "input_format_validators"] {
            for program in Program::all_in(&self.root.join(folder))? {
                if program.is_grammar() && !self.has_language_of(&program)? {
                    unchecked.push(format!(
                        "{} was not run: Checktestdata and VIVA grammars need their own tool, added under [languages] in judge.toml",
                        files::shown(&program.path)
                    ));
                    continue;
                }
                let mut validator = Validator::new(self.tool(&program), &[42]);
                if program.is_grammar() {
                    validator.accepts.push(0);
                } else {
                    let args =
                        tests.iter().map(|test| (test.name.clone(), test.validator_args(&program.path)));
                    validator.args = args.filter(|(_, args)| !args.is_empty()).collect();
                }
                validators.push(validator);
            }
        }
        Ok((validators, unchecked))
    }

    fn answer_validators(&self, unchecked: &mut Vec<String>) -> Result<Vec<Validator>> {
        let mut validators = Vec::new();
        for program in Program::all_in(&self.root.join("answer_validators"))? {
            if program.is_grammar() {
                unchecked.push(format!("{} was not run, since it is a grammar", files::shown(&program.path)));
            } else {
                validators.push(Validator::new(self.tool(&program), &[42]));
            }
        }
        Ok(validators)
    }

    fn has_language_of(&self, program: &Program) -> Result<bool> {
        let paths = if program.path.is_dir() { entries(&program.path)? } else { vec![program.path.clone()] };
        Ok(paths.iter().any(|path| self.languages.of_file(path).is_some()))
    }

    /// The program that scores the groups with `grading: custom`.
    fn grader(&self) -> Result<Source> {
        match &Program::all_in(&self.root.join("graders"))?[..] {
            [only] => Ok(self.tool(only)),
            [] => bail!("`grading: custom` needs a program in `graders`"),
            _ => bail!("`graders` has several programs, which is not supported"),
        }
    }

    fn tool(&self, program: &Program) -> Source {
        let harness = Harness { constants: self.constants.clone(), ..Harness::default() };
        Source { harness: Some(harness), ..program.source(self.languages) }
    }
}
