//! Fits `time = start-up + c · size^exponent` to the last few points.

use crate::model::Point;

/// Much smaller times are ruled by lower terms. Too few are ruled by the last cache that was outgrown.
const RANGE_OF_TIMES: f64 = 128.0;
const LEAST_POINTS: usize = 3;
/// The least time beyond start-up that stands clear of noise.
const LEAST_MS: f64 = 1.0;
/// Two points are enough only when they are this slow.
const LEAST_MS_OF_A_PAIR: f64 = 50.0;

#[derive(Clone, Copy, Debug)]
pub struct Curve {
    pub exponent: f64,
    start_up: f64,
    last: Point,
}

impl Curve {
    /// The time at a size, in milliseconds.
    pub fn at(self, size: u128) -> f64 {
        self.start_up
            + (self.last.cpu_ms - self.start_up) * (size as f64 / self.last.size as f64).powf(self.exponent)
    }
}

fn start_up(points: &[Point]) -> f64 {
    points.iter().map(|point| point.cpu_ms).fold(f64::INFINITY, f64::min)
}

/// Whether a time says more about the program than about its start-up.
pub fn is_telling(cpu_ms: f64, points: &[Point]) -> bool {
    let start_up = start_up(points);
    cpu_ms - start_up >= LEAST_MS.max(start_up / 2.0)
}

/// Least squares on the logarithms, or nothing if the times are too small.
pub fn fit(points: &[Point]) -> Option<Curve> {
    let (start_up, last) = (start_up(points), *points.last()?);
    let telling = points.iter().rev().take_while(|point| point.size > 0 && is_telling(point.cpu_ms, points));
    let work = |point: &Point| point.cpu_ms - start_up;
    let logs: Vec<(f64, f64)> = (telling.enumerate())
        .take_while(|(taken, point)| *taken < LEAST_POINTS || work(point) * RANGE_OF_TIMES >= work(&last))
        .map(|(_, point)| ((point.size as f64).ln(), work(point).ln()))
        .collect();
    if logs.len() < if work(&last) < LEAST_MS_OF_A_PAIR { LEAST_POINTS } else { 2 } {
        return None;
    }
    let mean = logs.iter().map(|(x, _)| x).sum::<f64>() / logs.len() as f64;
    let covariance: f64 = logs.iter().map(|(x, y)| (x - mean) * y).sum();
    let exponent = covariance / logs.iter().map(|(x, _)| (x - mean).powi(2)).sum::<f64>();
    if exponent.is_finite() { Some(Curve { exponent: exponent.max(0.0), start_up, last }) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Cost = fn(f64) -> f64;

    /// Doubling sizes up to 2^17, where the work takes `top` ms, with 8% of noise.
    fn points(start_up: f64, top: f64, cost: Cost) -> Vec<Point> {
        let point = |bits: usize| {
            let work = top * cost((1u32 << bits).into()) / cost((1 << 17).into());
            let cpu_ms = (start_up + work) * [1.0, 1.08, 1.02, 1.05][bits % 4];
            Point { size: 1 << bits, cpu_ms, memory_kib: 0 }
        };
        (0..=17).map(point).collect()
    }

    #[test]
    fn finds_the_exponent_behind_start_up_and_noise() {
        let costs: [(f64, Cost); 5] = [
            (0.5, f64::sqrt),
            (1.0, |n| n),
            (1.0, |n| n * n.log2()),
            (2.0, |n| n * n + 50.0 * n),
            (3.0, |n| n.powi(3)),
        ];
        for (truth, cost) in costs {
            for (start_up, top) in [(0.6, 150.0), (15.0, 600.0), (60.0, 1900.0)] {
                let exponent = fit(&points(start_up, top, cost)).unwrap().exponent;
                assert!((exponent - truth).abs() < 0.15, "{exponent} for {truth} after {start_up} ms");
            }
        }
    }

    #[test]
    fn extrapolates() {
        let predicted = fit(&points(1.0, 400.0, |n| n * n)).unwrap().at(10 << 17);
        assert!((36_000.0..48_000.0).contains(&predicted), "{predicted}");
    }

    #[test]
    fn small_times_give_no_fit() {
        assert!(fit(&[]).is_none());
        assert!(fit(&points(0.6, 1.5, |n| n)).is_none());
        assert!(fit(&points(60.0, 20.0, |n| n * n)).is_none());
    }
}
