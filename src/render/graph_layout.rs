//! Places a graph's vertices so that their distances on the page follow those along its edges.
//!
//! This is stress majorisation, one vertex at a time. It starts from a spiral, and its arithmetic
//! rounds alike on every platform, so a picture is the same bytes everywhere.

use std::collections::VecDeque;

use itertools::Itertools;
use num_complex::Complex64;

const ROUNDS: usize = 100;

/// The least length that is wanted of an edge. Vertices stay at least 1 apart.
const EDGE_LENGTH: f64 = 1.5;

/// Vertices are pushed this far off other vertices' edges, which would else seem to end at them.
/// Past so many pairs of a vertex and an edge, there is no room for that.
const CLEARANCE: f64 = 0.6;
const MAX_CLEARED_PAIRS: usize = 3000;

/// The positions, as x + iy, of which neither part is below 0.
pub fn place(count: usize, edges: &[[usize; 2]]) -> Vec<Complex64> {
    let distances = distances(count, edges);
    // A graph of small diameter needs longer edges, to have room for all its vertices.
    let mean = distances.iter().flatten().sum::<f64>() / (count * count) as f64;
    let edge = EDGE_LENGTH.max(1.3 * (count as f64).sqrt() / mean);
    let spiral = |at: usize| {
        let (sine, cosine) = libm::sincos(2.4 * at as f64);
        Complex64::new(cosine, sine) * (at as f64 + 0.5).sqrt()
    };
    let mut points = (0..count).map(spiral).collect_vec();
    for (round, own) in (0..ROUNDS).cartesian_product(0..count) {
        let (mut sum, mut total) = (Complex64::ZERO, 0.0);
        for (other, &distance) in distances[own].iter().enumerate().filter(|it| it.0 != own) {
            // Even weights first untangle the graph, and then near vertices count for more.
            let weight = if round < ROUNDS / 2 { 1.0 } else { 1.0 / (distance * distance) };
            let wanted = edge * distance;
            sum += (points[other] + direction(points[own] - points[other]).0 * wanted) * weight;
            total += weight;
        }
        points[own] = sum / total;
    }
    for round in 0..ROUNDS {
        // The last rounds only part the vertices, which matters more.
        if count * edges.len() <= MAX_CLEARED_PAIRS && round < ROUNDS * 9 / 10 {
            clear_edges(&mut points, edges);
        }
        for [a, b] in (0..count).array_combinations() {
            let (away, length) = direction(points[a] - points[b]);
            let push = away * (1.0 - length).max(0.0);
            (points[a], points[b]) = (points[a] + push, points[b] - push);
        }
    }
    let least = |part: fn(&Complex64) -> f64| points.iter().map(part).fold(f64::INFINITY, f64::min);
    let corner = Complex64::new(least(|it| it.re), least(|it| it.im));
    points.iter().map(|point| point - corner).collect()
}

fn clear_edges(points: &mut [Complex64], edges: &[[usize; 2]]) {
    for (vertex, &[a, b]) in (0..points.len()).cartesian_product(edges) {
        let (along, length) = direction(points[b] - points[a]);
        // Its distances along the edge and across it.
        let offset = (points[vertex] - points[a]) * along.conj();
        if vertex != a && vertex != b && 0.0 < offset.re && offset.re < length {
            let shortfall = (CLEARANCE - offset.im.abs()).max(0.0).copysign(offset.im);
            let push = along * Complex64::new(0.0, shortfall / 3.0);
            points[vertex] += push;
            [a, b].into_iter().for_each(|end| points[end] -= push / 2.0);
        }
    }
}

/// A unit vector, and the length.
fn direction(offset: Complex64) -> (Complex64, f64) {
    let length = offset.norm_sqr().sqrt();
    (if length > 0.0 { offset / length } else { Complex64::ONE }, length)
}

/// In edges. Vertices that no path joins count as a little further apart than the average.
fn distances(count: usize, edges: &[[usize; 2]]) -> Vec<Vec<f64>> {
    let mut neighbours = vec![vec![]; count];
    for &[a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let from = |start: usize| {
        let (mut row, mut queue) = (vec![None; count], VecDeque::from([(start, 0.0)]));
        row[start] = Some(0.0);
        while let Some((vertex, distance)) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if row[next].is_none() {
                    row[next] = Some(distance + 1.0);
                    queue.push_back((next, distance + 1.0));
                }
            }
        }
        row
    };
    let rows = (0..count).map(from).collect_vec();
    let joined = || rows.iter().flatten().flatten();
    let apart = joined().sum::<f64>() / joined().count() as f64 + 1.0;
    rows.iter().map(|row| row.iter().map(|it| it.unwrap_or(apart)).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vertices_keep_apart_and_a_ring_does_not_cross_itself() {
        let gap = |points: &[Complex64], [a, b]: [usize; 2]| (points[a] - points[b]).norm();
        let ring = (0..12).map(|at| [at, (at + 1) % 12]).collect_vec();
        let star = (1..60).map(|at| [0, at]).collect_vec();
        let clique = (0..20).array_combinations().collect_vec();
        for (count, edges) in [(12, &ring), (70, &star), (20, &clique)] {
            let points = place(count, edges);
            assert!((0..count).array_combinations().all(|pair| gap(&points, pair) > 0.99));
        }
        let points = place(12, &ring);
        assert!((0..6).all(|at| gap(&points, [at, at + 6]) > 3.0 * gap(&points, [at, at + 1])));
    }
}
