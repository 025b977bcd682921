//! A colouring problem as its graph. An edge whose ends have one colour stands out.

use itertools::Itertools;
use svg::Node;

use super::canvas::{self, FAINT, INK, MARGIN, MUTED, TINT, circle, strokes, text, text_width};
use crate::model::{Comparison, Constraint, Relation};
use crate::puzzle::problem::{Assignment, Problem};
use crate::render::{graph_layout, palette};

/// A larger graph would be a blot, and slow to place.
const MAX_VERTICES: usize = 500;
const MAX_NAME_CHARACTERS: usize = 12;

const CLASH: &str = "#cf222e";
const NAME_SIZE: usize = 12;
const MIN_RADIUS: usize = 17;
const GAP: usize = 10;
const CAPTION: usize = 28;

pub struct Graph<'a> {
    problem: &'a Problem,
    edges: Vec<[usize; 2]>,
}

impl<'a> Graph<'a> {
    /// `None` unless the variables share a range, every constraint is `a != b`, and it can be drawn.
    pub fn of(problem: &'a Problem) -> Option<Self> {
        if problem.is_extended() {
            return None;
        }
        let variables = problem.model().variables();
        let fits = variables.len() <= MAX_VERTICES
            && variables.iter().all(|it| it.name.chars().count() <= MAX_NAME_CHARACTERS)
            && variables.iter().map(|it| (it.lowest, it.size)).all_equal();
        let edges: Vec<_> =
            problem.model().constraints().iter().map(edge).collect::<Option<_>>()?;
        (fits && !edges.is_empty()).then_some(Self { problem, edges })
    }

    pub fn draw(&self, colouring: Option<&Assignment>) -> String {
        let (vertices, numbers) =
            (self.problem.model().variables(), colouring.map(Assignment::numbers));
        let radii = vertices.iter().map(|it| text_width(&it.name, NAME_SIZE) / 2 + 3);
        let radius = radii.fold(MIN_RADIUS, usize::max);
        let pixels = |part: f64| MARGIN + radius + (part * (2 * radius + GAP) as f64) as usize;
        let points = graph_layout::place(vertices.len(), &self.edges).into_iter();
        let points = points.map(|it| (pixels(it.re), CAPTION + pixels(it.im))).collect_vec();

        let (clashes, others): (Vec<_>, Vec<_>) =
            self.edges.iter().partition(|&&[a, b]| numbers.is_some_and(|it| it[a] == it[b]));
        let title = format!(
            "Vertices: {}. Edges: {}. Colours: {}.",
            vertices.len(),
            self.edges.len(),
            vertices[0].size
        );
        let far = points.iter().fold((0, 0), |far, it| (it.0.max(far.0), it.1.max(far.1)));
        let width = (far.0 + radius).max(MARGIN + text_width(&title, NAME_SIZE)) + MARGIN;
        let mut page = canvas::page(&title, (width, far.1 + radius + MARGIN));
        page.append(text((MARGIN, MARGIN + 4), NAME_SIZE, &title).set("text-anchor", "start"));
        for (edges, colour, thickness) in [(others, FAINT, 1), (clashes, CLASH, 4)] {
            if !edges.is_empty() {
                let lines = edges.into_iter().map(|ends: &[usize; 2]| ends.map(|it| points[it]));
                page.append(strokes(lines, colour, thickness));
            }
        }
        let colours = numbers.into_iter().flatten().sorted().dedup().collect_vec();
        for (at, (vertex, &(x, y))) in vertices.iter().zip(&points).enumerate() {
            let Some(number) = numbers.map(|numbers| numbers[at]) else {
                page.append(circle((x, y), radius, TINT).set("stroke", MUTED));
                page.append(text((x, y), NAME_SIZE, &vertex.name));
                continue;
            };
            let fill = palette::of_colouring(colours.partition_point(|&&other| other < number));
            page.append(circle((x, y), radius, &fill).set("stroke", INK));
            page.append(text((x, y - 6), NAME_SIZE - 2, &vertex.name));
            page.append(
                text((x, y + 7), NAME_SIZE, &number.to_string()).set("font-weight", "bold"),
            );
        }
        canvas::finish(&page)
    }
}

fn edge(constraint: &Constraint) -> Option<[usize; 2]> {
    let Constraint::Clause(parts) = constraint else { return None };
    let [Comparison { terms, relation: Relation::NotEqual, bound: 0 }] = &parts[..] else {
        return None;
    };
    let &[(a, first), (b, second)] = &terms[..] else { return None };
    (first == -second).then_some([a.index(), b.index()])
}
