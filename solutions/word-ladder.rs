//! Word Ladder (LintCode): count the words in a shortest chain from `start` to `end` that changes
//! one letter at a time and passes only through the dictionary, or print 0.
//!
//! Input: `start`, `end`, n (up to 500,000), and n words, all in lower case and of one length L.
//! Method: for each position, a radix sort brings together the words that differ only there, and
//! they are linked in a ring; a breadth-first search follows the rings. O(nL) comparisons of words.

use std::collections::VecDeque;
use std::io;
use std::process::ExitCode;

const START: usize = 0;
const END: usize = 1;

/// `start`, `end` and the dictionary, with nothing between them.
struct Words {
    letters: Vec<u8>,
    length: usize,
}

impl Words {
    fn count(&self) -> usize {
        self.letters.len() / self.length
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.letters[index * self.length..][..self.length]
    }

    /// `rings[p][w]` is the next of the words that equal word `w` everywhere but at position `p`.
    fn rings(&self) -> Vec<Vec<u32>> {
        let mut order: Vec<usize> = (0..self.count()).collect();
        let mut buckets: [Vec<usize>; 26] = Default::default();
        // A stable sort by one letter.
        let mut sort = |order: &mut Vec<usize>, position: usize| {
            let column: Vec<u8> =
                self.letters.chunks(self.length).map(|word| word[position] - b'a').collect();
            for index in order.drain(..) {
                buckets[usize::from(column[index])].push(index);
            }
            buckets.iter_mut().for_each(|bucket| order.append(bucket));
        };
        (0..self.length).for_each(|position| sort(&mut order, position));
        let mut rings = Vec::new();
        for position in 0..self.length {
            // The letter sorted longest ago counts least, so the words that differ only in it adjoin.
            let mut next: Vec<u32> = (0..order.len() as u32).collect();
            for pair in order.windows(2) {
                let (a, b) = (self.get(pair[0]), self.get(pair[1]));
                if a[..position] == b[..position] && a[position + 1..] == b[position + 1..] {
                    next.swap(pair[0], pair[1]);
                }
            }
            rings.push(next);
            sort(&mut order, position);
        }
        rings
    }
}

fn ladder_length(words: &Words) -> u32 {
    if words.get(START) == words.get(END) {
        return 1;
    }
    let mut rings = words.rings();
    let mut steps = vec![0; words.count()];
    steps[START] = 1;
    let mut queue = VecDeque::from([START]);
    while let Some(word) = queue.pop_front().filter(|_| steps[END] == 0) {
        for next in &mut rings {
            // Each link is cut as it is followed, so no ring is walked twice.
            let mut other = word;
            while next[other] as usize != other {
                other = std::mem::replace(&mut next[other], other as u32) as usize;
                if steps[other] == 0 {
                    steps[other] = steps[word] + 1;
                    queue.push_back(other);
                }
            }
        }
    }
    steps[END]
}

fn parse(input: &str) -> Result<Words, String> {
    let mut words = input.trim_start_matches('\u{feff}').split_whitespace();
    let (start, end) = words.next().zip(words.next()).ok_or("the input must start with two words")?;
    let count = words.next().and_then(|word| word.parse().ok());
    let count: usize = count.ok_or("the two words must be followed by the dictionary's word count")?;
    let mut letters = Vec::new();
    for word in [start, end].into_iter().chain(words) {
        if let Some(stray) = word.chars().find(|letter| !letter.is_ascii_lowercase()) {
            return Err(format!("`{word:.30}` holds {stray:?}, which is not a-z"));
        }
        if word.len() != start.len() {
            return Err(format!("`{word:.30}` and `{start:.30}` differ in length"));
        }
        letters.extend(word.bytes());
    }
    let words = Words { letters, length: start.len() };
    match words.count() - 2 {
        found if found == count => Ok(words),
        found => Err(format!("the word count is {count}, but the dictionary has {found}")),
    }
}

fn run() -> Result<(), String> {
    let input = io::read_to_string(io::stdin()).map_err(|error| format!("cannot read the input: {error}"))?;
    println!("{}", ladder_length(&parse(&input)?));
    Ok(())
}

fn main() -> ExitCode {
    if let Err(cause) = run() {
        eprintln!("error: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
