//! The input and output validators of an exported package.

use anyhow::{Result, bail, ensure};

use super::{Package, Parts, plain_name};
use crate::model::{Check, Comparison, Interface, Layout, Problem, Protocol, Referee, Source};
use crate::support::files::{self, shown};

const SCRIPT: &str = "#!/bin/sh\nhere=$(dirname \"$0\")\n";
/// Turns testlib's exit code into Kattis's. Any other is a judge error in both.
const TESTLIB_VERDICT: &str = "case $? in 0) ;; 1 | 2 | 8) exit 43 ;; *) exit 1 ;; esac\n";
const OUTPUT_VALIDATOR: &str = "output_validators/check";

impl Package {
    pub(super) fn add_input_validators(&mut self, problem: &Problem, parts: &Parts) -> Result<()> {
        let folder = "input_validators/spec";
        self.add(&format!("{folder}/validate_input.py"), include_str!("validate_input.py"))?;
        self.add(&format!("{folder}/specs.json"), &parts.specs_json)?;
        self.add_scripts(folder, "", "exec python3 -S \"$here/validate_input.py\" \"$@\"\n")?;
        // A spec says all that a signature does.
        if problem.authoring.spec.is_none() {
            self.add_plain_form("input_validators/signature", "input")?;
        }
        for (number, validator) in (1..).zip(&problem.authoring.validators) {
            let folder = format!("input_validators/own{number}");
            let mut build = String::new();
            let command = self.add_tool(&folder, "validator", &validator.source, parts, &mut build)?;
            let mut run = String::new();
            if let Some(group) = &validator.folder {
                run += &format!("[ \"$1\" = {} ] || exit 42\n", plain_name(group));
            }
            run += &format!("{command}\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac\n");
            self.add_scripts(&folder, &build, &run)?;
        }
        Ok(())
    }

    pub(super) fn add_output_validator(&mut self, problem: &Problem, parts: &Parts) -> Result<()> {
        let mut build = String::new();
        let mut run = String::new();
        let (interactor, checker) = match &problem.rules.interface {
            Interface::Batch { check: Check::Compare(comparison), .. } => {
                return self.add_comparison(*comparison);
            }
            Interface::Function { check: Check::Compare(_), .. } => {
                self.keys.insert("validation", "custom".to_owned());
                return self.add_plain_form(OUTPUT_VALIDATOR, "output \"$@\"");
            }
            Interface::Batch { check: Check::Program(checker), .. }
            | Interface::Function { check: Check::Program(checker), .. } => (None, Some(checker)),
            Interface::Interactive { interactor, checker } => (Some(interactor), checker.as_ref()),
            _ => bail!("this kind of problem cannot be exported"),
        };
        for (name, referee) in [("interactor", interactor), ("checker", checker)] {
            let Some(Referee { source, protocol, .. }) = referee else { continue };
            let command = self.add_tool(OUTPUT_VALIDATOR, name, source, parts, &mut build)?;
            let has_output = !run.is_empty();
            if *protocol == Protocol::Kattis {
                run += &format!("exec {command} \"$@\"{}\n", if has_output { " <\"$3/output\"" } else { "" });
                continue;
            }
            if interactor.is_none() {
                run += "cat >\"$3/output\"\n";
            }
            run += &format!("{command} \"$1\" \"$3/output\" \"$2\" 2>\"$3/judgemessage.txt\"");
            run += &match protocol {
                Protocol::Testlib => format!("\n{TESTLIB_VERDICT}"),
                Protocol::Oj => " >&2 || exit 43\n".to_owned(),
                _ => bail!("only a {name} of the protocol \"testlib\", \"kattis\" or \"oj\" can be exported"),
            };
        }
        self.keys.insert(
            "validation",
            if interactor.is_some() { "custom interactive" } else { "custom" }.to_owned(),
        );
        self.add_scripts(OUTPUT_VALIDATOR, &build, &format!("{run}exit 42\n"))
    }

    /// The format's own validator compares tokens, and would give integers the tolerance too.
    fn add_comparison(&mut self, comparison: Comparison) -> Result<()> {
        let Comparison { layout, ignore_case, tolerance } = comparison;
        if layout == Layout::Tokens && tolerance.is_none() {
            if !ignore_case {
                self.keys.insert("validator_flags", "case_sensitive".to_owned());
            }
            return Ok(());
        }
        ensure!(
            layout != Layout::UnorderedLines || tolerance.is_none(),
            "unordered lines with a tolerance cannot be exported"
        );
        let layout = serde_json::to_string(&layout)?;
        let case = if ignore_case { "any-case" } else { "same-case" };
        let tolerance = tolerance.map_or("none".to_owned(), |tolerance| tolerance.absolute.to_string());
        self.keys.insert("validation", "custom".to_owned());
        self.add(&format!("{OUTPUT_VALIDATOR}/compare_output.py"), include_str!("compare_output.py"))?;
        let run = format!(
            "exec python3 -S \"$here/compare_output.py\" \"$1\" \"$2\" \"$3\" {layout} {case} {tolerance}\n"
        );
        self.add_scripts(OUTPUT_VALIDATOR, "", &run)
    }

    /// Adds the program that reads a function-style case's values, if the problem has a signature.
    fn add_plain_form(&mut self, folder: &str, args: &str) -> Result<()> {
        let Some(function) = &self.function else { return Ok(()) };
        self.add(&format!("{folder}/signature.json"), function.description())?;
        self.add(&format!("{folder}/plain_form.py"), include_str!("plain_form.py"))?;
        self.add_scripts(folder, "", &format!("exec python3 -S \"$here/plain_form.py\" {args}\n"))
    }

    /// Adds a program's files and its line of `build`, and returns the command that runs it.
    fn add_tool(
        &mut self,
        folder: &str,
        name: &str,
        source: &Source,
        parts: &Parts,
        build: &mut String,
    ) -> Result<String> {
        let extension = files::extension(&source.path);
        let main = format!("{name}/main.{extension}");
        let compiler = match extension.as_str() {
            "cpp" | "cc" | "cxx" => Some("g++ -O2 -std=gnu++20"),
            "c" => Some("gcc -O2"),
            "rs" => Some("rustc -O --edition 2021"),
            "py" => None,
            _ => bail!(
                "{} cannot be exported: a {name} must be in C, C++, Python or Rust",
                shown(&source.path)
            ),
        };
        self.add(&format!("{folder}/{main}"), files::read(&source.path)?)?;
        for path in parts.other_files(source)? {
            self.add(&format!("{folder}/{name}/{}", files::name(&path)), files::read(&path)?)?;
        }
        let Some(compiler) = compiler else { return Ok(format!("python3 \"$here/{main}\"")) };
        let (headers, library) =
            if extension == "rs" { (String::new(), "") } else { (format!(" -I {name}"), " -lm") };
        *build += &format!("{compiler}{headers} -o {name}.bin {main}{library}\n");
        Ok(format!("\"$here/{name}.bin\""))
    }

    fn add_scripts(&mut self, folder: &str, build: &str, run: &str) -> Result<()> {
        self.add(&format!("{folder}/build"), format!("{SCRIPT}set -e\ncd \"$here\"\n{build}"))?;
        self.add(&format!("{folder}/run"), format!("{SCRIPT}{run}"))
    }
}
