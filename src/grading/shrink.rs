//! Shrinks a failing list of calls to a short list that still shows the fault.

/// The maximum number of shorter lists to try, so that a very long script cannot take minutes.
const TRIES: usize = 3000;

/// The shrinker tries to remove chunks of up to this many items at every offset. Four calls are a
/// detour of x: a move away and a move back, each followed by `get_game_state`.
const DETOUR: usize = 4;

/// Shrinks a list by removing chunks of consecutive items, from large chunks down to single items.
///
/// `attempt` gets the list with one chunk removed. If the fault still shows, `attempt` returns that
/// list or an even shorter one. The last item is never removed. Unless the limit on tries is
/// reached, removing any single item from the result would hide the fault.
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
        // Removing single items may have made a move and its reverse adjacent. So try chunks of
        // `DETOUR` items again.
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
