//! Constellation (TCS CodeVita): read the vowels and `#` marks in a picture of three rows.
//!
//! Input: n (3 to 100,000), then three rows of n of `#`, `*` and `.`, spaced or not.
//! Method: go from left to right, matching all nine cells of each vowel. O(n).

use std::io;
use std::process::ExitCode;

const VOWELS: [(char, [&[u8]; 3]); 5] = [
    ('A', [b".*.", b"***", b"*.*"]),
    ('E', [b"***", b"***", b"***"]),
    ('I', [b"***", b".*.", b"***"]),
    ('O', [b"***", b"*.*", b"***"]),
    ('U', [b"*.*", b"*.*", b"***"]),
];

fn read_picture(rows: &[Vec<u8>; 3]) -> Result<String, String> {
    let mut text = String::new();
    let mut column = 0;
    while column < rows[0].len() {
        let shows =
            |shape: [&[u8]; 3]| rows.iter().zip(shape).all(|(row, part)| row[column..].starts_with(part));
        if shows([b"."; 3]) {
            column += 1;
        } else if shows([b"#"; 3]) {
            text.push('#');
            column += 1;
        } else if let Some(&(vowel, _)) = VOWELS.iter().find(|&&(_, shape)| shows(shape)) {
            text.push(vowel);
            column += 3;
        } else {
            return Err(format!("the shape that starts in column {} is no vowel", column + 1));
        }
    }
    Ok(text)
}

fn parse(input: &str) -> Result<[Vec<u8>; 3], String> {
    let mut words = input.trim_start_matches('\u{feff}').split_whitespace();
    let width = words.next().and_then(|word| word.parse().ok()).filter(|width| (3..=100_000).contains(width));
    let width: usize = width.ok_or("the input must start with the column count, from 3 to 100000")?;
    let mut rows = [Vec::new(), Vec::new(), Vec::new()];
    for (place, row) in (1..).zip(&mut rows) {
        while row.len() < width {
            let Some(word) = words.next() else { break };
            if let Some(stray) = word.chars().find(|cell| !matches!(cell, '#' | '*' | '.')) {
                return Err(format!("row {place} holds {stray:?}, which is not #, * or a dot"));
            }
            row.extend(word.bytes());
        }
        if row.len() != width {
            return Err(format!("row {place} has length {}, not {width}", row.len()));
        }
    }
    match words.next() {
        Some(_) => Err("the input goes on after the third row".into()),
        None => Ok(rows),
    }
}

fn run() -> Result<(), String> {
    let input = io::read_to_string(io::stdin()).map_err(|error| format!("cannot read the input: {error}"))?;
    println!("{}", read_picture(&parse(&input)?)?);
    Ok(())
}

fn main() -> ExitCode {
    if let Err(cause) = run() {
        eprintln!("error: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
