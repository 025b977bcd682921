//! Small random models with every kind of constraint.

use itertools::Itertools;
use qcage::model::{
    Arithmetic, Comparison, Constraint, Demand, Model, Operator, Packing, Relation, ResourceId,
    Value, Variable, VariableId, WeightedSum,
};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn random_model(seed: u64) -> Model {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (count, digits) = (random.random_range(1..=6), random.random_range(2..=4));
    let is_grid = random.random_ratio(1, 3);
    let variable = |id| match is_grid {
        true => Variable { name: format!("v{id}"), lowest: 1, size: digits },
        false => Variable {
            name: format!("v{id}"),
            lowest: random.random_range(-2..=2),
            size: random.random_range(1..=5),
        },
    };
    let variables = (0..count).map(variable).collect_vec();
    let count = random.random_range(0..=5);
    let constraints = (0..count).map(|_| constraint(&variables, is_grid, random)).collect();
    Model::new(variables, constraints).unwrap()
}

fn constraint(variables: &[Variable], is_grid: bool, random: &mut ChaCha8Rng) -> Constraint {
    let count = random.random_range(1..=variables.len().max(2));
    let scope = (0..variables.len()).map(VariableId::new).sample(random, count);
    let size = |id: &VariableId| variables[id.index()].size;
    match random.random_range(0..10) {
        0..=1 => Constraint::AllDifferent(scope),
        2..=4 if is_grid => {
            use Operator::*;
            let count = random.random_range(1..=2);
            let operators = [Add, Subtract, Multiply, Divide].into_iter().sample(random, count);
            let target = random.random_range(1..=12) / random.random_range(1..=3) + 1;
            Constraint::Arithmetic(Arithmetic { operators, target, variables: scope })
        }
        2 => {
            let weights = |id| (id, (0..size(&id)).map(|_| random.random_range(0..4)).collect());
            let terms = scope.iter().copied().map(weights).collect();
            Constraint::Sum(WeightedSum {
                target: random.random_range(0..=2 * count as u32),
                terms,
            })
        }
        3 => {
            let demands = [Demand::ExactlyOnce, Demand::AtMostOnce, Demand::AtMostOnce];
            let mut claims =
                |_| (0..3).map(ResourceId).filter(|_| random.random_ratio(1, 4)).collect();
            let claims = scope.iter().map(|id| (*id, (0..size(id)).map(&mut claims).collect()));
            Constraint::Packing(Packing { demands: demands.into(), claims: claims.collect() })
        }
        5 => {
            let rows =
                scope.iter().map(|id| (0..size(id)).map(Value::new)).multi_cartesian_product();
            let rows = rows.filter(|_| random.random_ratio(3, 5)).collect();
            Constraint::Table { variables: scope, rows }
        }
        _ => {
            let count = *[0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3].choose(random).unwrap();
            Constraint::Clause((0..count).map(|_| comparison(variables, random)).collect())
        }
    }
}

/// It may name a variable twice, or none.
fn comparison(variables: &[Variable], random: &mut ChaCha8Rng) -> Comparison {
    let count = random.random_range(0..=5);
    let mut term =
        |_| (VariableId::new(random.random_range(0..variables.len())), random.random_range(-3..=4));
    Comparison {
        terms: (0..count).map(&mut term).collect(),
        relation: *Relation::ALL.choose(random).unwrap(),
        bound: random.random_range(-3..=6),
    }
}

pub fn brute_force(model: &Model) -> Vec<Vec<Value>> {
    let boards = model.variables().iter().map(Variable::values).multi_cartesian_product();
    boards.filter(|values| model.accepts(values)).collect()
}
