//! Word Search (LintCode, LeetCode): can a word be spelled along a path of adjacent cells that
//! uses no cell twice?
//!
//! Input: the row count, the rows, and the word (absent if empty).
//! Method: the task is NP-hard. At LeetCode's size (6×6, 15 letters), list the paths that spell
//! each half of the word outward from a cell, and look for two that share no other. A half has at
//! most 7 steps, so no 6×6 board has more than 11 million pairs to try. Beyond that size, pin
//! the letters that have only one possible cell, and backtrack on an explicit stack: O(cells · 3^L)
//! for L letters at worst, and about O(cells + L) when the letters are mixed.

use std::collections::HashMap;
use std::io;
use std::process::ExitCode;

/// Bounds on the work spent in pinning letters, which only ever speeds the search up.
const PINNING_ROUNDS: usize = 16;
const PINNING_CANDIDATES: usize = 1 << 20;

struct Board {
    cells: Vec<char>,
    width: usize,
}

impl Board {
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let (column, width) = (cell % self.width, self.width);
        let left = (column > 0).then(|| cell - 1);
        let right = (column + 1 < width).then_some(cell + 1);
        let below = (cell + width < self.cells.len()).then_some(cell + width);
        [left, right, cell.checked_sub(width), below].into_iter().flatten()
    }

    fn spells(&self, mut word: Vec<char>) -> bool {
        if self.cells.is_empty() || word.is_empty() {
            return !self.cells.is_empty();
        }
        let (supply, demand) = (tally(&self.cells), tally(&word));
        if demand.iter().any(|(letter, count)| supply.get(letter) < Some(count)) {
            return false;
        }
        if self.cells.len() <= 64 && word.len() <= 15 {
            return self.meet_in_the_middle(&word);
        }
        // Backtracking fails sooner from the end whose letters are rarer.
        if word.iter().rev().map(|letter| supply[letter]).lt(word.iter().map(|letter| supply[letter])) {
            word.reverse();
        }
        let mut search = Search { board: self, word: &word, pins: vec![None; self.cells.len()] };
        search.pin_letters() && search.backtrack()
    }

    fn meet_in_the_middle(&self, word: &[char]) -> bool {
        let middle = word.len() / 2;
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == word[middle]).any(|cell| {
            let backward = self.paths(cell, word[..middle].iter().rev());
            let forward = self.paths(cell, word[middle + 1..].iter());
            backward.iter().any(|back| forward.iter().any(|forth| back & forth == 1 << cell))
        })
    }

    /// The cells, as bits, of each path that leaves `start` and then spells `letters`.
    fn paths<'a>(&self, start: usize, letters: impl Iterator<Item = &'a char>) -> Vec<u64> {
        let mut paths = vec![(start, 1u64 << start)];
        for &letter in letters {
            for (end, used) in std::mem::take(&mut paths) {
                let steps = self.neighbours(end).filter(|&next| self.cells[next] == letter);
                paths.extend(steps.filter(|next| used >> next & 1 == 0).map(|next| (next, used | 1 << next)));
            }
        }
        paths.into_iter().map(|(_, used)| used).collect()
    }
}

struct Search<'a> {
    board: &'a Board,
    word: &'a [char],
    /// For each cell, the position in the word that cannot do without it.
    pins: Vec<Option<usize>>,
}

impl Search<'_> {
    fn fits(&self, position: usize, cell: usize) -> bool {
        self.board.cells[cell] == self.word[position] && self.pins[cell].unwrap_or(position) == position
    }

    /// Follows all walks that spell the word, though they may cross themselves, and pins each cell
    /// that they agree on. This rules out wrong turns that would show only thousands of letters
    /// later. False if there is no such walk.
    fn pin_letters(&mut self) -> bool {
        for _ in 0..PINNING_ROUNDS {
            let mut layers = Vec::new();
            let mut layer: Vec<usize> = (0..self.pins.len()).collect();
            let mut candidates = 0;
            for position in 0..self.word.len() {
                layer.retain(|&cell| self.fits(position, cell));
                layer.sort_unstable();
                layer.dedup();
                candidates += layer.len();
                if layer.is_empty() || candidates > PINNING_CANDIDATES {
                    return !layer.is_empty();
                }
                let next = layer.iter().flat_map(|&cell| self.board.neighbours(cell)).collect();
                layers.push(std::mem::replace(&mut layer, next));
            }
            let mut pinned = false;
            let mut after: Option<Vec<usize>> = None;
            for (position, mut layer) in layers.into_iter().enumerate().rev() {
                if let Some(after) = after {
                    layer.retain(|&cell| {
                        self.board.neighbours(cell).any(|next| after.binary_search(&next).is_ok())
                    });
                }
                if let [cell] = layer[..] {
                    pinned |= self.pins[cell].replace(position).is_none();
                }
                after = Some(layer);
            }
            if !pinned {
                break;
            }
        }
        true
    }

    fn backtrack(&self) -> bool {
        let mut used = vec![false; self.pins.len()];
        let mut path: Vec<usize> = Vec::new();
        // The steps still to try, each as a position in the word and a cell.
        let mut steps: Vec<(usize, usize)> = (0..used.len()).rev().map(|cell| (0, cell)).collect();
        while let Some((position, cell)) = steps.pop() {
            for abandoned in path.drain(position..) {
                used[abandoned] = false;
            }
            if !used[cell] && self.fits(position, cell) {
                used[cell] = true;
                path.push(cell);
                if path.len() == self.word.len() {
                    return true;
                }
                steps.extend(self.board.neighbours(cell).map(|next| (position + 1, next)));
            }
        }
        false
    }
}

fn tally(letters: &[char]) -> HashMap<char, usize> {
    let mut counts = HashMap::new();
    for &letter in letters {
        *counts.entry(letter).or_insert(0) += 1;
    }
    counts
}

fn parse(input: &str) -> Result<(Board, Vec<char>), String> {
    if let Some(stray) = input.chars().find(|cell| cell.is_control() && !cell.is_whitespace()) {
        return Err(format!("the input holds {stray:?}, which is not a visible character"));
    }
    let mut words = input.trim_start_matches('\u{feff}').split_whitespace();
    let height = words.next().and_then(|word| word.parse().ok());
    let height: usize = height.ok_or("the input must start with the row count")?;
    let mut board = Board { cells: Vec::new(), width: 0 };
    for place in 1..=height {
        let row = words.next().ok_or_else(|| format!("row {place} of {height} is missing"))?;
        let width = row.chars().count();
        if place > 1 && width != board.width {
            return Err(format!("row {place} has length {width}, not {}", board.width));
        }
        board.cells.extend(row.chars());
        board.width = width;
    }
    let word = words.next().unwrap_or_default().chars().collect();
    match words.next() {
        Some(_) => Err("the input goes on after the word".into()),
        None => Ok((board, word)),
    }
}

fn run() -> Result<(), String> {
    let input = io::read_to_string(io::stdin()).map_err(|error| format!("cannot read the input: {error}"))?;
    let (board, word) = parse(&input)?;
    println!("{}", board.spells(word));
    Ok(())
}

fn main() -> ExitCode {
    if let Err(cause) = run() {
        eprintln!("error: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
