//! Prints Markdown tables, a row as soon as it is measured.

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
