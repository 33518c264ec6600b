//! testlib's stock checkers, built in. Each reads its two files as testlib does, and so decides as it would.

use anyhow::Result;

use crate::model::StockChecker;
use crate::support::content::{Content, Stream};
use crate::support::text;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// testlib takes any number past this for infinity.
const HUGE: f64 = 1e300;

#[derive(Debug, PartialEq)]
pub enum Decision {
    Right,
    /// The offsets are those of the difference in the answer and in the output.
    Wrong([u64; 2]),
    /// The output ends early, goes on too long, or has a word of the wrong kind.
    Malformed([u64; 2]),
    /// The answer itself is not what this checker reads.
    BadAnswer(String),
}

pub fn decide(checker: StockChecker, answer: Content, output: Content) -> Result<Decision> {
    let mut pair = Pair { answer: Reader::new(answer)?, output: Reader::new(output)? };
    pair.output.skip_byte_order_mark()?;
    let decision = match checker {
        StockChecker::Words => pair.sequences(&ANY_WORD)?,
        StockChecker::Integers => pair.sequences(&INTEGER)?,
        StockChecker::YesOrNos => pair.sequences(&YES_OR_NO)?,
        StockChecker::YesOrNo => pair.next_words(&YES_OR_NO, PartialEq::eq)?,
        StockChecker::BigInteger => pair.big_integers()?,
        StockChecker::Reals(error) => pair.reals(error)?,
        StockChecker::Lines => pair.lines(|wanted, found| wanted == found)?,
        StockChecker::WordsByLine => pair.lines(|wanted, found| words(wanted).eq(words(found)))?,
    };
    if decision == Decision::Right && pair.output.has_word()? {
        return Ok(Decision::Malformed(pair.offsets()));
    }
    Ok(decision)
}

/// A kind of word.
struct Kind<T> {
    name: &'static str,
    read: fn(&[u8]) -> Option<T>,
}

const ANY_WORD: Kind<Vec<u8>> = Kind { name: "a word", read: |word| Some(word.to_vec()) };
const BIG_INTEGER: Kind<Vec<u8>> = Kind { name: "an integer", read: big_integer };
const INTEGER: Kind<i64> = Kind { name: "a 64-bit integer", read: integer };
const REAL: Kind<f64> = Kind { name: "a number", read: real };
const YES_OR_NO: Kind<bool> = Kind { name: "YES or NO", read: yes_or_no };

/// An integer has one spelling: no plus, no leading zero, and no minus before 0.
fn is_integer(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    word == b"0" || matches!(digits.first(), Some(b'1'..=b'9')) && digits.iter().all(u8::is_ascii_digit)
}

fn big_integer(word: &[u8]) -> Option<Vec<u8>> {
    if is_integer(word) { Some(word.to_vec()) } else { None }
}

fn integer(word: &[u8]) -> Option<i64> {
    if is_integer(word) { str::from_utf8(word).ok()?.parse().ok() } else { None }
}

fn real(word: &[u8]) -> Option<f64> {
    let is_decimal = word.iter().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(byte));
    if is_decimal { str::from_utf8(word).ok()?.parse().ok() } else { None }
}

fn yes_or_no(word: &[u8]) -> Option<bool> {
    let is_yes = word.eq_ignore_ascii_case(b"yes");
    if is_yes || word.eq_ignore_ascii_case(b"no") { Some(is_yes) } else { None }
}

fn are_close(wanted: f64, found: f64, error: f64) -> bool {
    // This lets a last digit be off by exactly the error, which it seldom is in binary.
    let error = error + 1e-15;
    if wanted.abs() > HUGE || found.abs() > HUGE {
        return wanted.min(found) > HUGE || wanted.max(found) < -HUGE;
    }
    let (one_end, other_end) = (wanted * (1.0 - error), wanted * (1.0 + error));
    (found - wanted).abs() <= error || (one_end.min(other_end)..=one_end.max(other_end)).contains(&found)
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| super::compare::is_space(byte)).filter(|word| !word.is_empty())
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

struct Pair<'a> {
    answer: Reader<'a>,
    output: Reader<'a>,
}

impl Pair<'_> {
    fn offsets(&self) -> [u64; 2] {
        [self.answer.offset(), self.output.offset()]
    }

    fn next_words<T>(&mut self, kind: &Kind<T>, agree: impl Fn(&T, &T) -> bool) -> Result<Decision> {
        if !self.answer.has_word()? {
            return Ok(Decision::BadAnswer(format!("it ends where {} is due", kind.name)));
        }
        let has_output = self.output.has_word()?;
        let offsets = self.offsets();
        let word = self.answer.word()?;
        let Some(wanted) = (kind.read)(word) else {
            let word = text::shorten(&String::from_utf8_lossy(word), 40);
            return Ok(Decision::BadAnswer(format!("`{word}` is not {}", kind.name)));
        };
        let found = if has_output { (kind.read)(self.output.word()?) } else { None };
        Ok(match found {
            Some(found) if agree(&wanted, &found) => Decision::Right,
            Some(_) => Decision::Wrong(offsets),
            None => Decision::Malformed(offsets),
        })
    }

    fn sequences<T: PartialEq>(&mut self, kind: &Kind<T>) -> Result<Decision> {
        loop {
            match (self.answer.has_word()?, self.output.has_word()?) {
                (false, false) => return Ok(Decision::Right),
                (true, true) => {}
                _ => return Ok(Decision::Wrong(self.offsets())),
            }
            let decision = self.next_words(kind, T::eq)?;
            if decision != Decision::Right {
                return Ok(decision);
            }
        }
    }

    fn big_integers(&mut self) -> Result<Decision> {
        let decision = self.next_words(&BIG_INTEGER, PartialEq::eq)?;
        if !matches!(decision, Decision::BadAnswer(_)) && self.answer.has_word()? {
            return Ok(Decision::BadAnswer("it has more than one word".to_owned()));
        }
        Ok(decision)
    }

    fn reals(&mut self, error: f64) -> Result<Decision> {
        while self.answer.has_word()? {
            let decision = self.next_words(&REAL, |&wanted, &found| are_close(wanted, found, error))?;
            if decision != Decision::Right {
                return Ok(decision);
            }
        }
        Ok(Decision::Right)
    }

    fn lines(&mut self, agree: fn(&[u8], &[u8]) -> bool) -> Result<Decision> {
        while self.answer.peek()?.is_some() {
            let starts = self.offsets();
            if self.answer.line()?.is_empty() && self.answer.peek()?.is_none() {
                break;
            }
            let (wanted, found) = (&self.answer.piece, self.output.line()?);
            if !agree(wanted, found) {
                let alike = wanted.iter().zip(found).take_while(|(a, b)| a == b).count();
                return Ok(Decision::Wrong(starts.map(|start| start + alike as u64)));
            }
        }
        Ok(Decision::Right)
    }
}

struct Reader<'a> {
    stream: Stream<'a>,
    chunk: Vec<u8>,
    position: usize,
    /// The bytes in earlier chunks.
    passed: u64,
    /// The last word or line.
    piece: Vec<u8>,
}

impl<'a> Reader<'a> {
    fn new(content: Content<'a>) -> Result<Self> {
        Ok(Self { stream: content.open()?, chunk: Vec::new(), position: 0, passed: 0, piece: Vec::new() })
    }

    fn offset(&self) -> u64 {
        self.passed + self.position as u64
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<u8>> {
        while self.position == self.chunk.len() {
            self.passed += self.chunk.len() as u64;
            self.position = 0;
            self.chunk.clear();
            if !self.stream.append_to(&mut self.chunk)? {
                return Ok(None);
            }
        }
        Ok(Some(self.chunk[self.position]))
    }

    fn take(&mut self) -> Result<Option<u8>> {
        let byte = self.peek()?;
        self.position += usize::from(byte.is_some());
        Ok(byte)
    }

    fn skip_byte_order_mark(&mut self) -> Result<()> {
        self.peek()?;
        if self.chunk.starts_with(BYTE_ORDER_MARK) {
            self.position = BYTE_ORDER_MARK.len();
        }
        Ok(())
    }

    /// Skips blanks, and says whether anything follows them.
    fn has_word(&mut self) -> Result<bool> {
        while self.peek()?.is_some_and(is_blank) {
            self.position += 1;
        }
        Ok(self.peek()?.is_some())
    }

    fn word(&mut self) -> Result<&[u8]> {
        self.piece.clear();
        while self.peek()?.is_some_and(|byte| !is_blank(byte)) {
            let rest = &self.chunk[self.position..];
            let length = rest.iter().position(|&byte| is_blank(byte)).unwrap_or(rest.len());
            self.piece.extend_from_slice(&rest[..length]);
            self.position += length;
        }
        Ok(&self.piece)
    }

    /// Past the end, every line is empty.
    fn line(&mut self) -> Result<&[u8]> {
        self.piece.clear();
        while let Some(mut byte) = self.take()? {
            if byte == b'\r' {
                // testlib drops a CR and takes what follows, which at the end is its own mark for that.
                byte = self.take()?.unwrap_or(0xff);
            }
            if byte == b'\n' {
                break;
            }
            self.piece.push(byte);
        }
        Ok(&self.piece)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use StockChecker::{BigInteger, Integers, Lines, Reals, Words, WordsByLine, YesOrNo, YesOrNos};

    /// Each row's exit code is that of the real checker in testlib 0.9.45.
    #[test]
    fn the_edges_are_those_of_testlib() {
        let rows = [
            (Reals(1e-6), "0.333333\n", "0.333334\n", 0),
            (Reals(1e-4), "0.1234\n", "0.1235\n", 0),
            (Reals(1e-4), "0.1234\n", "0.123501\n", 1),
            (Reals(1e-6), "1000000\n", "1.000001e6", 0),
            (Reals(1e-6), "1e301\n", "1e999", 0),
            (Reals(1e-6), "1\n", "nan\n", 2),
            (Reals(1e-6), "1\n", "1 1\n", 2),
            (Reals(1e-6), "none\n", "none\n", 3),
            (Lines, "a\n", "a\n \n", 0),
            (Lines, "a\nb\n", "a\r\nb", 0),
            (Lines, "a\n", "a \n", 1),
            (WordsByLine, "a b\n\n", " a\tb", 0),
            (WordsByLine, "a b\n", "a\nb\n", 1),
            (Words, "a\n", "\u{feff}a\n", 0),
            (Words, "a b\n", "a\x0bb\n", 1),
            (YesOrNo, "YES\n1 2\n", "yes\n", 0),
            (YesOrNo, "YES\n1 2\n", "YES\n1 2\n", 2),
            (YesOrNos, "YES NO\n", "Yes\nno", 0),
            (YesOrNos, "YES NO\n", "YES", 1),
            (Integers, "1.5\n", "1.5\n", 3),
            (Integers, "0\n", "-0\n", 2),
            (Integers, "9223372036854775808\n", "9223372036854775808\n", 3),
            (BigInteger, "9223372036854775808\n", "9223372036854775808\n", 0),
            (BigInteger, "1 2\n", "1 2\n", 3),
        ];
        for row @ (checker, answer, output, code) in rows {
            let [answer, output] = [answer, output].map(|text| Content::Bytes(text.as_bytes()));
            let got = match decide(checker, answer, output).unwrap() {
                Decision::Right => 0,
                Decision::Wrong(_) => 1,
                Decision::Malformed(_) => 2,
                Decision::BadAnswer(_) => 3,
            };
            assert_eq!(got, code, "{row:?}");
        }
    }
}
