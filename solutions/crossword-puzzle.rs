//! Crossword Puzzle (TopCoder): print the word that a clue number names, or `not found`.
//!
//! Input: n (3 to 21), n rows of n squares (`A`-`Z`, or `*` for black), and the number:
//! positive for across, negative for down.
//! Method: number the squares in reading order until the wanted one is reached. O(n³).

use std::io;
use std::process::ExitCode;

const ACROSS: (usize, usize) = (0, 1);
const DOWN: (usize, usize) = (1, 0);

/// The word of two or more letters that starts at this square and runs in this direction.
fn word_at(grid: &[&str], row: usize, column: usize, (down, right): (usize, usize)) -> Option<String> {
    let letter = |row: usize, column: usize| {
        let square = *grid.get(row)?.as_bytes().get(column)?;
        (square != b'*').then_some(char::from(square))
    };
    let starts = row < down || column < right || letter(row - down, column - right).is_none();
    let word: String = (0..).map_while(|step| letter(row + step * down, column + step * right)).collect();
    (starts && word.len() >= 2).then_some(word)
}

fn answer(grid: &[&str], number: i32) -> Option<String> {
    let (row, column) = (0..grid.len())
        .flat_map(|row| (0..grid.len()).map(move |column| (row, column)))
        .filter(|&(row, column)| [ACROSS, DOWN].iter().any(|&way| word_at(grid, row, column, way).is_some()))
        .nth(number.unsigned_abs() as usize - 1)?;
    word_at(grid, row, column, if number > 0 { ACROSS } else { DOWN })
}

fn parse(input: &str) -> Result<(Vec<&str>, i32), String> {
    let mut words = input.trim_start_matches('\u{feff}').split_whitespace();
    let size = words.next().and_then(|word| word.parse().ok()).filter(|size| (3..=21).contains(size));
    let size: usize = size.ok_or("the input must start with the row count, from 3 to 21")?;
    let mut grid = Vec::new();
    for place in 1..=size {
        let row = words.next().ok_or(format!("row {place} of {size} is missing"))?;
        if let Some(stray) = row.chars().find(|&square| !square.is_ascii_uppercase() && square != '*') {
            return Err(format!("row {place} holds {stray:?}, which is neither A-Z nor *"));
        }
        if row.len() != size {
            return Err(format!("row {place} has length {}, not {size}", row.len()));
        }
        grid.push(row);
    }
    let number = words.next().and_then(|word| word.parse().ok()).filter(|&number| number != 0);
    let number =
        number.ok_or("the rows must be followed by the word's number, a 32-bit integer but not 0")?;
    match words.next() {
        Some(_) => Err("the input goes on after the word's number".into()),
        None => Ok((grid, number)),
    }
}

fn run() -> Result<(), String> {
    let input = io::read_to_string(io::stdin()).map_err(|error| format!("cannot read the input: {error}"))?;
    let (grid, number) = parse(&input)?;
    println!("{}", answer(&grid, number).as_deref().unwrap_or("not found"));
    Ok(())
}

fn main() -> ExitCode {
    if let Err(cause) = run() {
        eprintln!("error: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
