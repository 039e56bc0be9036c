//! Shortens a list of calls that shows a fault.

/// How many shorter lists to try at most, so that a very long script cannot take minutes.
const TRIES: usize = 3000;

/// The longest run that is tried at every place. A detour of x is two moves and two questions.
const DETOUR: usize = 4;

/// Removes runs of items, from long runs down to single items, for as long as `attempt` agrees.
///
/// `attempt` gets a list with one run left out. It returns that list, or an even shorter one, if
/// the fault still shows. The last item is never left out. Unless the tries run out, no single item
/// of the result can go.
pub fn shrink<T: Copy>(
    mut best: Vec<T>,
    mut attempt: impl FnMut(Vec<T>) -> Option<Vec<T>>,
) -> Vec<T> {
    let mut tries = 0..TRIES;
    let mut size = best.len().next_power_of_two();
    while size > 0 {
        let length = best.len();
        let mut end = length.saturating_sub(1);
        while end > 0 && tries.next().is_some() {
            let fewer = [&best[..end.saturating_sub(size)], &best[end..]].concat();
            let shorter =
                attempt(fewer).filter(|items| !items.is_empty() && items.len() < best.len());
            let stride = if shorter.is_some() || size > DETOUR { size } else { 1 };
            best = shorter.unwrap_or(best);
            end = end.saturating_sub(stride).min(best.len() - 1);
        }
        // Single items that went may have brought the two halves of a detour together.
        size = if size == 1 && best.len() < length { DETOUR } else { size / 2 };
    }
    best
}

#[test]
fn shrink_keeps_only_the_needed_items_and_the_last() {
    let has_fault = |items: &Vec<u32>| [3, 400, 401].iter().all(|needed| items.contains(needed));
    assert_eq!(
        shrink((0..1000).collect(), |items| Some(items).filter(has_fault)),
        [3, 400, 401, 999]
    );
}
