//! Prints Markdown tables, a row as soon as it is measured.

use crate::timing::{geometric_means, lowest_ratio};

/// Starts a table whose first column is text and whose others are figures.
pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

pub fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

/// A time in seconds, to about three digits.
pub fn time(seconds: f64) -> String {
    let (value, unit) = if seconds < 1e-3 { (seconds * 1e6, "µs") } else { (seconds * 1e3, "ms") };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

pub fn ratio(value: f64) -> String {
    format!("{value:.1}x")
}

/// Our time, a peer's, and how many times ours goes into it.
pub fn comparison(ours: f64, theirs: f64) -> [String; 3] {
    [time(ours), time(theirs), ratio(theirs / ours)]
}

/// The row for those of `total` inputs that both sides take, unless there are none. Each has our time, the peer's, and
/// its size.
pub fn beside_peer(name: &str, total: usize, figures: &[[f64; 3]]) {
    if !figures.is_empty() {
        let [ours, theirs, size] = geometric_means(figures);
        let [ours, theirs, mean] = comparison(ours, theirs);
        let count = format!("{} of {total}", figures.len());
        row(name, &[count, format!("{size:.0}"), ours, theirs, mean, ratio(lowest_ratio(figures))]);
    }
}
