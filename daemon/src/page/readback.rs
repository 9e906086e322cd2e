//! Telling a value that the page reformatted from one that it rejected.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Same,
    Reformatted,
    Rejected,
}

/// `loose_spacing` is for editors, which turn line breaks into paragraphs.
pub fn judge(typed: &str, held: &str, before: &str, loose_spacing: bool) -> Verdict {
    if typed == held || loose_spacing && typed.split_whitespace().eq(held.split_whitespace()) {
        return Verdict::Same;
    }
    let (wanted, kept, old) = (essence(typed), essence(held), essence(before));
    let is_kept = match (number_in(typed), number_in(held)) {
        (Some(typed), Some(held)) if typed == held => true,
        // Without its sign or its point it is another number, however alike the digits.
        (Some(_), Some(_)) if typed.trim().starts_with('-') || typed.contains('.') => false,
        // A cleared field may fall back to an empty mask or a default.
        _ if typed.trim().is_empty() => kept.is_empty() || held != before,
        _ if wanted.is_empty() => held.contains(typed.trim()),
        _ => {
            let was_appended = !old.is_empty() && (kept == old.clone() + &wanted || kept == wanted.clone() + &old);
            let was_ignored = held == before && kept != wanted && !is_decorated(&kept, &wanted);
            kept.contains(&wanted) && !was_appended && !was_ignored
        }
    };
    if is_kept { Verdict::Reformatted } else { Verdict::Rejected }
}

/// What is left without the punctuation, spacing and case that masks change.
fn essence(text: &str) -> String {
    let is_content = |character: &char| character.is_alphanumeric() || *character >= '\u{2600}';
    text.chars().filter(is_content).flat_map(char::to_lowercase).collect()
}

/// Whether a mask could have added the rest, such as a country code or two decimals.
fn is_decorated(kept: &str, wanted: &str) -> bool {
    let length = wanted.chars().count();
    kept.strip_prefix(wanted) == Some("00")
        || length >= 7 && kept.ends_with(wanted) && kept.chars().count() <= length + 3
}

fn number_in(text: &str) -> Option<f64> {
    let bare: String = text.chars().filter(|character| !" ,$€£¥%\u{a0}".contains(*character)).collect();
    // Longer runs are identifiers, which a float would round.
    bare.parse().ok().filter(|number: &f64| number.is_finite() && bare.len() <= 15)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_reformat() {
        for (typed, held, before) in [
            ("5551234567", "(555) 123-4567", ""),
            ("5551234567", "+1 555 123 4567", "+1 555 123 4567"),
            ("ab12", "AB 12", "AB 12"),
            ("1200.5", "$1,200.50", ""),
            ("007", "7", ""),
            ("Li", "Lima", ""),
            ("", "(___) ___", "(555) 1__"),
            ("", "0", "12"),
        ] {
            assert_eq!(judge(typed, held, before, false), Verdict::Reformatted, "{typed} as {held}");
        }
    }

    #[test]
    fn lost_or_leftover_text_is_a_rejection() {
        for (typed, held, before) in [
            ("abc123", "123", ""),
            ("toolong", "tool", ""),
            ("new", "old", "old"),
            ("old", "golden", "golden"),
            ("new", "oldnew", "old"),
            ("1.5", "15", ""),
            ("-5", "5", ""),
            ("hi 👋", "hi", ""),
            ("!!", "", ""),
            ("", "stuck", "stuck"),
            ("12345678901234567891", "12345678901234567890", ""),
        ] {
            assert_eq!(judge(typed, held, before, false), Verdict::Rejected, "{typed} as {held}");
        }
    }
}
