//! Reduced ordered binary decision diagrams: equal functions are the same node.

use rustc_hash::FxHashMap;

use crate::index::index_type;

index_type! {
    /// A Boolean function, as a place in [`Diagrams::nodes`].
    Function
}

impl Function {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    /// Higher variables are tested first. A constant has 0.
    variable: usize,
    /// What the function is where the variable is 0, and where it is 1.
    cases: [Function; 2],
}

/// Each operation gives `None` once the diagrams have grown too large.
pub struct Diagrams {
    nodes: Vec<Node>,
    known: FxHashMap<Node, Function>,
    choices: FxHashMap<[Function; 3], Function>,
    variables: usize,
}

impl Diagrams {
    const MAX_CHOICES: usize = 1 << 21;
    /// This bounds the recursion.
    const MAX_VARIABLES: usize = 1 << 10;

    pub fn new() -> Self {
        let constant = |function| Node { variable: 0, cases: [function; 2] };
        let nodes = vec![constant(Function::FALSE), constant(Function::TRUE)];
        Self { nodes, known: FxHashMap::default(), choices: FxHashMap::default(), variables: 0 }
    }

    pub fn new_variable(&mut self) -> Option<Function> {
        self.variables += 1;
        let node = Node { variable: self.variables, cases: [Function::FALSE, Function::TRUE] };
        (self.variables <= Self::MAX_VARIABLES).then(|| self.intern(node))
    }

    pub fn not(&mut self, a: Function) -> Option<Function> {
        self.choose(a, Function::FALSE, Function::TRUE)
    }

    pub fn and(&mut self, a: Function, b: Function) -> Option<Function> {
        self.choose(a, b, Function::FALSE)
    }

    pub fn xor(&mut self, a: Function, b: Function) -> Option<Function> {
        let not_b = self.not(b)?;
        self.choose(a, not_b, b)
    }

    /// `then` where `test` holds, and `otherwise` elsewhere.
    fn choose(&mut self, test: Function, then: Function, otherwise: Function) -> Option<Function> {
        let arguments = [test, then, otherwise];
        if test == Function::TRUE || then == otherwise {
            return Some(then);
        } else if test == Function::FALSE {
            return Some(otherwise);
        } else if let Some(&result) = self.choices.get(&arguments) {
            return Some(result);
        } else if self.choices.len() >= Self::MAX_CHOICES {
            return None;
        }
        let nodes = arguments.map(|function| (function, self.nodes[function.index()]));
        let variable = nodes.iter().map(|(_, node)| node.variable).max()?;
        let mut case = |value: usize| {
            let [test, then, otherwise] =
                nodes.map(
                    |(whole, node)| {
                        if node.variable == variable { node.cases[value] } else { whole }
                    },
                );
            self.choose(test, then, otherwise)
        };
        let cases = [case(0)?, case(1)?];
        let result =
            if cases[0] == cases[1] { cases[0] } else { self.intern(Node { variable, cases }) };
        self.choices.insert(arguments, result);
        Some(result)
    }

    fn intern(&mut self, node: Node) -> Function {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Function::new(self.nodes.len() - 1)
        })
    }
}
