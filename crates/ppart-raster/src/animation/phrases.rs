//! Picks, among the palette indices that would look right, those that compress best.
//!
//! A GIF's LZW coder spends one code on each phrase that it has met before. This keeps the same dictionary as the
//! coder will, and at each step takes the longest phrase whose pixels are all good enough. The result is only a
//! list of indices, so if the two dictionaries ever differed, the file would be larger but still right.

/// One code for each index, one to clear the dictionary and one to end the data.
const FIRST_CODES: usize = 258;
/// The coder starts afresh when it has more codes than this.
const MAX_CODES: usize = 4096;
/// How many phrases one search may try beyond the length of its best, which keeps the work linear in the pixels.
const SPARE_TRIES: usize = 256;

/// A phrase: a shorter one, and one more index.
#[derive(Clone, Copy)]
struct Phrase {
    last: u8,
    prefix: Option<usize>,
    /// The phrases that add one index to this one, as a linked list.
    first_longer: Option<usize>,
    next_sibling: Option<usize>,
}

/// A phrase that suits the pixels where the search began.
#[derive(Clone, Copy)]
struct Match {
    code: usize,
    length: usize,
    error: u64,
}

/// An index for each of `pixels` pixels.
///
/// `error` says how wrong an index is for a pixel, or `None` if it will not do. A phrase begins with one of the
/// pixel's `openings`, the last of which must always do.
pub fn choose(
    pixels: usize,
    openings: impl Fn(usize) -> [u8; 2],
    error: impl Fn(usize, u8) -> Option<u32>,
) -> Vec<u8> {
    let single =
        |code: usize| Phrase { last: code as u8, prefix: None, first_longer: None, next_sibling: None };
    let fresh = || (0..FIRST_CODES).map(single).collect::<Vec<_>>();
    let mut phrases = fresh();
    let mut indices = Vec::with_capacity(pixels);
    let mut previous: Option<usize> = None;
    let mut pending = Vec::new();
    while indices.len() < pixels {
        let start = indices.len();
        // The code that the coder is about to add will fill its dictionary, and both are then forgotten.
        if phrases.len() == MAX_CODES {
            (phrases, previous) = (fresh(), None);
        }
        let openings = openings(start);
        pending.clear();
        pending.extend(openings.iter().rev().filter_map(|&index| {
            Some(Match { code: index.into(), length: 1, error: error(start, index)?.into() })
        }));
        let error_after =
            |length: usize, index| if start + length < pixels { error(start + length, index) } else { None };
        let code = longest_match(&phrases, &mut pending, error_after).unwrap_or(openings[1].into());

        let backwards = std::iter::successors(Some(code), |&code| phrases[code].prefix);
        indices.extend(backwards.map(|code| phrases[code].last));
        indices[start..].reverse();
        if let Some(prefix) = previous {
            let added = phrases.len();
            let next_sibling = phrases[prefix].first_longer.replace(added);
            phrases.push(Phrase {
                last: indices[start],
                prefix: Some(prefix),
                first_longer: None,
                next_sibling,
            });
        }
        previous = Some(code);
    }
    indices
}

/// The code of the longest phrase that grows from one of the `pending` matches, and of those the least wrong.
fn longest_match(
    phrases: &[Phrase],
    pending: &mut Vec<Match>,
    error_after: impl Fn(usize, u8) -> Option<u32>,
) -> Option<usize> {
    let mut best = *pending.last()?;
    let mut tries = 0;
    while let Some(found) = pending.pop() {
        if found.length > best.length || (found.length == best.length && found.error < best.error) {
            best = found;
        }
        tries += 1;
        if tries > SPARE_TRIES + 8 * best.length {
            break;
        }
        let mut longer = phrases[found.code].first_longer;
        while let Some(code) = longer {
            if let Some(error) = error_after(found.length, phrases[code].last) {
                pending.push(Match { code, length: found.length + 1, error: found.error + u64::from(error) });
            }
            longer = phrases[code].next_sibling;
        }
    }
    Some(best.code)
}
