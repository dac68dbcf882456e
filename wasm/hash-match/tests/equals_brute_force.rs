//! Whatever the list, the query and the limit, the index answers as the plain scan does.

use fastrand::Rng;
use selvedge_hash_match::{DIMENSIONS, Hash, Index, Match, Role, plain};
use std::array::from_fn;

const WIDEST: u32 = 3060 * 3060;
/// Neighbours either side of a likely cut, where the sieve's bounds are tight.
const EDGES: [u8; 8] = [0, 63, 64, 127, 128, 191, 192, 255];

type Shape = fn(&mut Rng) -> Hash;

fn uniform(rng: &mut Rng) -> Hash {
    from_fn(|_| rng.u8(..))
}

fn edges(rng: &mut Rng) -> Hash {
    from_fn(|_| EDGES[rng.usize(..EDGES.len())])
}

fn clustered(rng: &mut Rng) -> Hash {
    let centre = uniform(&mut Rng::with_seed(rng.u64(..8)));
    centre.map(|value| (value / 2).saturating_add_signed(rng.i8(-20..=20)))
}

/// So few different hashes that most searches end in a tie.
fn repetitive(rng: &mut Rng) -> Hash {
    from_fn(|at| if at < 4 { rng.u8(..3) * 100 } else { 7 })
}

/// Moves a few dimensions a long way, which puts the whole distance where the sieve looks.
fn mutate(mut hash: Hash, rng: &mut Rng) -> Hash {
    for _ in 0..rng.usize(..12) {
        hash[rng.usize(..DIMENSIONS)] = if rng.bool() {
            edges(rng)[0]
        } else {
            rng.u8(..)
        };
    }
    hash
}

fn check(shape: Shape, len: usize, queries: usize, rng: &mut Rng) {
    let hashes: Vec<Hash> = (0..len).map(|_| shape(rng)).collect();
    let mut index = Index::default();
    // A search between two appends leaves the rows in several runs.
    let mut rest = &hashes[..];
    while !rest.is_empty() {
        let piece = rng.usize(rest.len() * 3 / 4..rest.len()) + 1;
        index.append(rest.split_off(..piece).unwrap(), Role::Entry);
        if rng.bool() {
            index.nearest(&hashes[0], 0, Role::Entry);
        }
    }
    let mut live: Vec<(u32, &Hash)> = (0..).zip(&hashes).collect();
    for _ in 0..len.min(200) / 4 {
        index.remove(live.remove(rng.usize(..live.len())).0);
    }

    let query = |_| mutate(hashes[rng.usize(..len)], rng);
    let queries: Vec<Hash> = (0..queries).map(query).collect();
    let widest = |query| plain::nearest(live.iter().copied(), query, WIDEST);
    let truths: Vec<Match> = queries.iter().filter_map(widest).collect();
    let within = |truth: &Match, limit| (truth.squared_distance <= limit).then_some(*truth);

    for limit in [0, 220 * 220, rng.u32(..400_000), WIDEST, u32::MAX] {
        for (query, truth) in queries.iter().zip(&truths) {
            let found = index.nearest(query, limit, Role::Entry);
            assert_eq!(found, within(truth, limit), "limit {limit}");
        }
    }
    for (query, truth) in queries.iter().zip(&truths) {
        let exact = truth.squared_distance;
        for limit in [exact, exact.saturating_sub(1)] {
            assert_eq!(
                index.nearest(query, limit, Role::Entry),
                within(truth, limit)
            );
        }
        assert_eq!(index.find(query).is_some(), exact == 0);
    }
}

#[test]
fn on_short_lists() {
    let mut rng = Rng::with_seed(1);
    for shape in [uniform as Shape, edges, clustered, repetitive] {
        for len in [1, 2, 65, 511, 512, 513, 1000, 5000] {
            check(shape, len, 30, &mut rng);
        }
    }
}

#[test]
fn across_cells_and_segments() {
    let mut rng = Rng::with_seed(2);
    for shape in [uniform as Shape, edges, clustered, repetitive] {
        check(shape, 33_000 + rng.usize(..1000), 12, &mut rng);
    }
}

#[test]
fn when_the_votes_prove_exactly_the_limit() {
    // Half the rows are 128 in four dimensions and half are 127, so the cuts are at 128. From a
    // query of zeros there, the bound of a row of the first half equals its distance.
    let row = |value, rest| from_fn(|at| if at < 4 { value } else { rest });
    let mut index = Index::default();
    index.append(&[row(128, 0), row(127, 255)], Role::Entry);
    let (query, exact) = ([0; DIMENSIONS], 4 * 128 * 128);
    assert!(index.nearest(&query, exact, Role::Entry).is_some());
    assert!(index.nearest(&query, exact - 1, Role::Entry).is_none());
}

#[test]
fn a_variant_matches_only_when_asked_for_and_is_never_looked_up() {
    let (entry, variant) = ([0; DIMENSIONS], [1; DIMENSIONS]);
    let mut index = Index::default();
    index.append(&[entry], Role::Entry);
    index.append(&[variant], Role::Variant);
    let mut position = |role| index.nearest(&variant, WIDEST, role).map(|it| it.position);
    assert_eq!(position(Role::Entry), Some(0));
    assert_eq!(position(Role::Variant), Some(1));
    assert_eq!(index.find(&variant), None);
}

#[test]
fn an_index_with_nothing_left_matches_nothing() {
    let (mut index, hash) = (Index::default(), [0; DIMENSIONS]);
    assert_eq!(index.nearest(&hash, WIDEST, Role::Variant), None);
    index.append(&[hash], Role::Entry);
    index.remove(0);
    assert_eq!(index.nearest(&hash, WIDEST, Role::Variant), None);
}
