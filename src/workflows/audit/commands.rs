//! New inputs from the commands that make a problem's cases, run with other numbers.

use std::sync::Arc;

use crate::engine::Worker;
use crate::model::{InputRecipe, Maker, Problem};
use crate::spec::Random;
use crate::support::files;

const MOST_BYTES: u64 = 32 << 20;

/// The recipes that run a generator. `problem` is as it was read, before they were followed.
pub fn of(problem: Problem) -> Vec<InputRecipe> {
    let inputs = problem.generation.recipes.into_iter().filter_map(|recipe| recipe.input);
    inputs.filter(|input| matches!(input.maker, Maker::Generator { .. })).collect()
}

/// The new numbers may break the problem's bounds, so only a validator can tell whether this is an input at all.
pub fn varied_input(worker: &mut Worker, command: &InputRecipe, random: &mut Random) -> Option<Arc<[u8]>> {
    let mut command = command.clone();
    if let Maker::Generator { args, .. } = &mut command.maker {
        vary(args, random);
    }
    let folder = tempfile::tempdir().ok()?;
    let path = folder.path().join("input");
    worker.write_input(&command, Some(&path)).ok()?;
    if path.metadata().ok()?.len() > MOST_BYTES {
        return None;
    }
    Some(files::read(&path).ok()?.into())
}

/// A number is a size or a seed, and nothing says which. Small sizes give inputs that are quick to run and to read.
fn vary(args: &mut Vec<String>, random: &mut Random) {
    let given = args.clone();
    let most = random.pick(&[4, 8, 8, 30, 1000, i128::MAX]);
    for arg in args.iter_mut() {
        let name = arg.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_number = name.is_empty() || name.ends_with('=');
        if is_number
            && let Ok(number) = arg[name.len()..].parse::<u64>()
            && !random.one_in(4)
        {
            *arg = format!("{name}{}", random.between(1, most.min(i128::from(number).max(4))));
        }
    }
    // testlib seeds itself from all arguments, so one more gives another input of the same size.
    if *args == given || random.one_in(2) {
        args.push(random.between(0, 1_000_000_000).to_string());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_change_and_words_stay() {
        let given = ["200000", "path2", "-k=500"].map(String::from);
        let random = &mut Random::new(1, 0);
        let mut small = 0;
        for _ in 0..100 {
            let mut args = given.to_vec();
            vary(&mut args, random);
            assert!(args != given && args[1] == "path2" && args[2].starts_with("-k="), "{args:?}");
            small += usize::from(args[0].len() == 1);
        }
        assert!(small > 20);
    }
}
