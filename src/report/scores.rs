//! Scores in words, for the terminal and the page alike.

use crate::model::{Against, Difference, Scorecard, Trend};
use crate::support::text;

/// "1,234,568", "12.35" or "0.001235": a small number keeps four digits.
pub fn number(value: f64) -> String {
    let size = value.abs();
    let sign = if value < 0.0 { "-" } else { "" };
    if size >= 1000.0 || size.fract() == 0.0 {
        return format!("{sign}{}", text::grouped(size.round() as u128));
    }
    let decimals = (3.0 - size.log10().floor()).min(12.0) as usize;
    format!("{sign}{}", format!("{size:.decimals$}").trim_end_matches('0').trim_end_matches('.'))
}

pub fn number_or_dash(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), number)
}

fn signed(value: f64) -> String {
    if value > 0.0 { format!("+{}", number(value)) } else { number(value) }
}

/// "+12 a seed (+3 to +21)".
pub fn difference(difference: &Difference) -> String {
    let mean = signed(difference.mean);
    match (difference.low, difference.high) {
        (Some(low), Some(high)) => format!("{mean} a seed ({} to {})", signed(low), signed(high)),
        _ => format!("{mean} a seed"),
    }
}

/// "+12 a seed (+3 to +21) on 100 seeds, with 95% confidence".
pub fn comparison(against: &Against) -> String {
    let confidence = match against.difference {
        Difference { low: Some(low), high: Some(high), trend: Trend::Unclear, .. } if low * high > 0.0 => {
            ", but too few of them differ"
        }
        Difference { low: Some(_), .. } => ", with 95% confidence",
        _ => "",
    };
    format!(
        "{} on {}{confidence}",
        difference(&against.difference),
        text::count(against.difference.seeds, "seed")
    )
}

/// "total 1,200, mean 12, 98.50% of the best known".
pub fn totals(Scorecard { own, .. }: &Scorecard) -> String {
    let (total, mean) = (number_or_dash(own.total), number_or_dash(own.mean()));
    format!("total {total}, mean {mean}, {:.2}% of the best known", own.relative)
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_the_digits_that_matter() {
        let values = [0.0, -7.0, 1234567.8, 12.3456, -0.00123456, 100.04, 999.99];
        assert_eq!(values.map(super::number), ["0", "-7", "1,234,568", "12.35", "-0.001235", "100", "1000"]);
    }
}
