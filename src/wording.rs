//! Numbers as people read them.

/// A measure to five figures, or to the hundredth if it is large, with no needless zeros.
pub fn rounded(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e15).contains(&value.abs()) {
        return format!("{value:.4e}");
    }
    let decimals = (4.0 - value.abs().log10().floor()).clamp(2.0, 10.0) as usize;
    format!("{:.decimals$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}

/// A count with commas between its thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// The counts that are not zero, as in "1 hole, 2 open edges and 3 flipped faces".
pub fn listed<const N: usize>(counts: [(usize, &str); N]) -> Option<String> {
    let counted = |(count, noun)| format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" });
    let mut phrases: Vec<String> = counts.into_iter().filter(|(count, _)| *count > 0).map(counted).collect();
    let last = phrases.pop()?;
    Some(if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) })
}
