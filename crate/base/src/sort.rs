//! One sort for the whole compiler. The standard library's is compiled again for each element type and key, at
//! about 2 KB of the page's download each time.

/// Sorts `items` by a number, keeping the order of those with equal ones.
pub fn sort_by_key<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if items.is_sorted_by_key(&key) {
        return;
    }
    let mut order: Vec<_> = items.iter().map(key).zip(0..).collect();
    arrange(&mut order, &mut |a, b| items.swap(a, b));
}

/// Sorts pairs of a key and a position, and makes the swaps that put the items in the same order.
#[inline(never)]
fn arrange(order: &mut [(u64, usize)], swap: &mut dyn FnMut(usize, usize)) {
    order.sort_unstable();
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place].1, place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for code in 0..4_u64.pow(6) {
            let mut items: Vec<_> = (0..6).map(|position| (code >> (2 * position) & 3, position)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
