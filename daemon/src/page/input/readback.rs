//! Telling a value that the page reformatted from one that it rejected.

/// Marks that an input mask may insert, or remove and put back elsewhere.
const SEPARATORS: &str = "-()/.,:+_";
/// Marks that an input mask may drop altogether without changing the meaning.
const SPACERS: &str = "-()+";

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
    if loose_spacing && as_plain_prose(typed) == as_plain_prose(held) && held != before {
        return Verdict::Reformatted;
    }
    let (wanted, kept, old) = (without(SEPARATORS, typed), without(SEPARATORS, held), without(SEPARATORS, before));
    let is_kept = match (number_in(typed), number_in(held)) {
        // Numbers are compared by value, since 1.5 and 15 have the same digits.
        (Some(typed), Some(held)) => typed == held,
        // A cleared field may fall back to an empty mask or a default.
        _ if typed.trim().is_empty() => kept.is_empty() || held != before,
        _ if wanted.is_empty() => held.contains(typed.trim()),
        _ if is_iso_date(typed) => digit_groups(typed) == digit_groups(held),
        _ => {
            let was_appended = !old.is_empty() && (kept == old.clone() + &wanted || kept == wanted.clone() + &old);
            let was_ignored = held == before && kept != wanted && !is_decorated(&kept, &wanted);
            let lost_punctuation = without(SPACERS, typed) != wanted && without(SPACERS, held) == kept;
            let lost_ending =
                typed.trim_end().chars().next_back().is_some_and(|last| "-+".contains(last) && !held.contains(last));
            let is_mangled_prose = loose_spacing && without("", typed) != without("", held);
            kept.contains(&wanted)
                && !(was_appended || was_ignored || lost_punctuation || lost_ending || is_mangled_prose)
        }
    };
    if is_kept { Verdict::Reformatted } else { Verdict::Rejected }
}

/// The text in lower case, without spacing and without these marks.
fn without(marks: &str, text: &str) -> String {
    let stays = |character: &char| !character.is_whitespace() && !marks.contains(*character);
    text.chars().filter(stays).flat_map(char::to_lowercase).collect()
}

/// Editors curl quotes, lengthen dashes and turn Markdown's marks into formatting as one types.
fn as_plain_prose(text: &str) -> String {
    let text = text.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace(['–', '—'], "--").replace('…', "...");
    let lines = text.lines().map(|line| line.trim_start_matches(['#', '>', '-', '*', ' ']));
    lines.flat_map(str::chars).filter(|mark| !mark.is_whitespace() && !"*_`~\u{200b}\u{feff}".contains(*mark)).collect()
}

/// Whether `kept` is `wanted` with a short prefix that a mask could have added, such as a country code.
fn is_decorated(kept: &str, wanted: &str) -> bool {
    let length = wanted.chars().count();
    length >= 7 && kept.ends_with(wanted) && kept.chars().count() <= length + 3
}

fn number_in(text: &str) -> Option<f64> {
    let bare = without("$€£¥%", text);
    // A comma that does not group thousands may be a decimal one.
    let groups_thousands =
        bare.split(',').skip(1).all(|rest| digit_groups(rest).first().is_some_and(|group| group.len() == 3));
    // A phone number is not a quantity, and nor is a run of digits so long that a float would round it.
    let is_quantity = groups_thousands && !bare.starts_with('+') && bare.len() <= 15;
    bare.replace(',', "").parse().ok().filter(|number: &f64| is_quantity && number.is_finite())
}

fn digit_groups(text: &str) -> Vec<&str> {
    text.split(|character: char| !character.is_ascii_digit()).filter(|group| !group.is_empty()).collect()
}

fn is_iso_date(text: &str) -> bool {
    text.len() == 10 && digit_groups(text).iter().map(|group| group.len()).eq([4, 2, 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_reformat() {
        for (typed, held, before) in [
            ("5551234567", "(555) 123-4567", ""),
            ("(555) 123-4567", "5551234567", ""),
            ("5551234567", "+1 555 123 4567", "+1 555 123 4567"),
            ("ab12", "AB 12", "AB 12"),
            ("1200.5", "$1,200.50", ""),
            ("12", "12.00", "12.00"),
            ("2031-03-09", "2031/03/09", ""),
            ("007", "7", ""),
            ("Li", "Lima", ""),
            ("", "(___) ___", "(555) 1__"),
            ("", "0", "12"),
        ] {
            assert_eq!(judge(typed, held, before, false), Verdict::Reformatted, "{typed} as {held}");
        }
    }

    #[test]
    fn lost_moved_or_leftover_text_is_a_rejection() {
        for (typed, held, before) in [
            ("abc123", "123", ""),
            ("hello!!!", "hello", ""),
            ("c++", "c", ""),
            ("a.b@c.com", "abccom", ""),
            ("new", "old", "old"),
            ("old", "golden", "golden"),
            ("new", "oldnew", "old"),
            ("1.5", "15", ""),
            ("12,50", "1250", ""),
            ("-5", "5", ""),
            ("1", "10", "50"),
            ("25", "$0.25", ""),
            ("2020-12-25", "20/20/1225", ""),
            ("hi 👋", "hi", ""),
            ("..", "", ""),
            ("", "stuck", "stuck"),
            ("12345678901234567891", "12345678901234567890", ""),
        ] {
            assert_eq!(judge(typed, held, before, false), Verdict::Rejected, "{typed} as {held}");
        }
        assert_eq!(judge("it's **so** -- yes", "it’s so — yes", "", true), Verdict::Reformatted);
        assert_eq!(judge("a lot.", "a l.ot", "", true), Verdict::Rejected);
    }
}
