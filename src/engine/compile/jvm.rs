//! Gives a program that runs on the JVM the class that holds it for warm starts.

use std::path::Path;

use anyhow::Result;

use super::{Builder, Purpose};
use crate::model::Source;
use crate::os;
use crate::sandbox::{Executor, JVM_HOLDER, Program, Runtime};
use crate::support::{cache, files};

impl Builder {
    /// Where there is no `javac`, the program starts cold.
    pub(super) fn add_jvm_holder(&self, executor: &mut Executor, program: &mut Program) {
        if !is_plain_jvm_run(program) || !os::confinement().warm_starts {
            return;
        }
        let holder = self.jvm_holder.get_or_init(|| self.build_jvm_holder(executor).ok());
        if let Some(Program { build: Some(classes), .. }) = holder {
            program.readable.push(classes.folder.clone());
            program.runtime = Runtime::Jvm { holder: classes.folder.clone() };
        }
    }

    fn build_jvm_holder(&self, executor: &mut Executor) -> Result<Program> {
        let (class, text) = JVM_HOLDER;
        let name = format!("{class}.java");
        let write = |folder: &Path| files::create(&folder.join(&name), text).map(|()| Vec::new());
        let written = self.cache.get_or_make(&cache::key(&[text.as_bytes()]), write)?;
        Ok(self.build_alone(executor, &Source::new(written.folder.join(name)), Purpose::Tool)?)
    }
}

/// A jar that the judge did not build may have a manifest that asks for more than a main class.
fn is_plain_jvm_run(program: &Program) -> bool {
    let names_its_main = match program.command.as_slice() {
        [.., flag, _] if flag == "-jar" => true,
        [.., flag, _, _] => flag == "-cp",
        _ => false,
    };
    names_its_main
        && files::name(Path::new(&program.command[0])) == "java"
        && program.build.is_some()
        && !program.is_debug
}
