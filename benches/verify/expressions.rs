//! Random problems with expressions and objectives, as text. Each has a solution.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub fn any(random: &mut ChaCha8Rng) -> String {
    let lines = match random.random_range(0..8) {
        0 | 1 => knapsack(random),
        2 | 3 => quadratic(random),
        4 => tour(random),
        5 => factors(random),
        _ => mixed(random),
    };
    format!("problem\n{}\n", lines.join("\n"))
}

fn variables(count: usize, range: &str) -> String {
    format!("var {} in {range}", (0..count).map(|at| format!("x{at}")).join(" "))
}

fn knapsack(random: &mut ChaCha8Rng) -> Vec<String> {
    let (count, most) = (random.random_range(4..=40), *[10, 100, 1000].choose(random).unwrap());
    let mut sum =
        || (0..count).map(|at| format!("{}*x{at}", random.random_range(1..=most))).join(" + ");
    let (weight, value) = (sum(), sum());
    let capacity = random.random_range(most..=count * most / 3);
    vec![variables(count, "0..1"), format!("{weight} <= {capacity}"), format!("maximize {value}")]
}

/// A weighted cut, or a QUBO.
fn quadratic(random: &mut ChaCha8Rng) -> Vec<String> {
    let (count, is_cut) = (random.random_range(4..=22), random.random());
    let is_edge = |&[a, b]: &[usize; 2]| b == a + 1 || random.random_ratio(1, 4);
    let edges = (0..count).array_combinations().filter(is_edge).collect_vec();
    let term = |[a, b]: [usize; 2]| match (is_cut, random.random_range(1..20)) {
        (true, weight) => format!("+ {weight}*(x{a} != x{b})"),
        (false, weight) => format!("{} {weight}*x{a}*x{b}", ['+', '-'].choose(random).unwrap()),
    };
    vec![variables(count, "0..1"), format!("maximize 0 {}", edges.into_iter().map(term).join(" "))]
}

fn tour(random: &mut ChaCha8Rng) -> Vec<String> {
    let count = random.random_range(3..=6);
    let distances = (0..count * count).map(|_| random.random_range(1..100)).join(", ");
    let leg = |at| format!("[{distances}][{count}*x{at} + x{}]", (at + 1) % count);
    vec![
        variables(count, &format!("0..{}", count - 1)),
        format!("distinct {}", (0..count).map(|at| format!("x{at}")).join(" ")),
        format!("minimize {}", (0..count).map(leg).join(" + ")),
    ]
}

fn factors(random: &mut ChaCha8Rng) -> Vec<String> {
    let most = (1_u32 << random.random_range(3..=11)) - 1;
    let product = random.random_range(2..=most) * random.random_range(2..=most);
    vec![variables(2, &format!("2..{most}")), format!("x0 * x1 == {product}")]
}

/// Small formulas over many variables, each of which holds on a planted board.
fn mixed(random: &mut ChaCha8Rng) -> Vec<String> {
    let count = random.random_range(3..=16);
    let planted = (0..count).map(|_| random.random_range(1..=9_i64)).collect_vec();
    let statement = |_| {
        let [a, b, c] = [(); 3].map(|()| random.random_range(0..count));
        let [x, y, z] = [a, b, c].map(|at| planted[at]);
        let statements = [
            format!("x{a} * x{b} - x{c} == {}", x * y - z),
            format!("(3*x{a} - x{b}) / x{c} >= {}", (3 * x - y) / z),
            format!("(x{a} * x{b}) % x{c} == {}", x * y % z),
            format!("max(x{a}, x{b}) - min(x{b}, x{c}) <= {}", x.max(y) - y.min(z)),
            format!("abs(x{a} - x{b}) == {} or x{c} > 5", (x - y).abs()),
        ];
        statements.choose(random).unwrap().clone()
    };
    [variables(count, "1..9")].into_iter().chain((0..count).map(statement)).collect()
}
