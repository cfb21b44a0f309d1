//! Times of day, in one spelling.

/// "4:05" with `Some("pm")` is "16:05". `None` where the text is no time of day.
pub fn in_24_hours(text: &str, half_of_day: Option<&str>) -> Option<String> {
    let (hour, minutes) = text.split_once(':').or(half_of_day.map(|_| (text, "00")))?;
    if !minutes.split(':').all(|part| part.len() == 2 && part.parse::<u8>().is_ok()) {
        return None;
    }
    let hour = match (hour.parse::<u8>().ok()?, half_of_day) {
        (hour @ 1..=12, Some("am")) => hour % 12,
        (hour @ 1..=12, Some(_)) => hour % 12 + 12,
        (hour @ 0..=23, None) => hour,
        _ => return None,
    };
    Some(format!("{hour:02}:{minutes}"))
}
