mod compiled;
mod erasures;
mod folded;
mod gates;
mod limits;
mod random;
mod readout;
pub mod reference;
mod rounds;
mod small_states;
mod spellings;
mod trees;

use fearless_simd::{Level, Simd};
use qcage::circuit::Circuit;
use qcage::sim::{self, Method, Options, Outcome};
use qcage::{Source, Unwatched, qasm};

use self::reference::Distribution;

fn read(program: &str) -> Circuit {
    let source = Source::new("test.qasm", format!("include \"qelib1.inc\";\n{program}"));
    qasm::read(&source, None, &Unwatched).unwrap_or_else(|error| panic!("{error}"))
}

fn exact(method: Option<Method>) -> Options {
    Options { method, shots: 0, top: Some(usize::MAX), ..Options::default() }
}

fn run(program: &str, options: &Options) -> Outcome {
    sim::run(&read(program), options, &Unwatched)
        .unwrap_or_else(|error| panic!("{error}\n{program}"))
}

fn refusal(program: &str, options: &Options) -> qcage::Error {
    sim::run(&read(program), options, &Unwatched).unwrap_err()
}

fn distribution(program: &str, options: &Options) -> Distribution {
    run(program, options).probabilities.into_iter().collect()
}

#[track_caller]
fn assert_close(found: &Distribution, expected: &Distribution, program: &str) {
    for key in found.keys().chain(expected.keys()) {
        let [found, expected] = [found, expected].map(|all| all.get(key).copied().unwrap_or(0.0));
        assert!((found - expected).abs() < 1e-11, "{key}: {found}, not {expected}, in\n{program}");
    }
}

/// Every set of vector instructions that this machine can run.
fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [best.as_sse4_2().map(Simd::level), best.as_avx2().map(Simd::level)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [best.as_neon().map(Simd::level)];
    let mut levels = vec![Level::baseline()];
    levels.extend(lesser.into_iter().flatten().chain([best]));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Checks `gates` against the reference at every SIMD level.
#[track_caller]
fn assert_gates_are_right(program: &str) {
    let expected = reference::distribution(&read(program));
    for simd in simd_levels() {
        let options = Options { simd, ..exact(Some(Method::Gates)) };
        assert_close(&distribution(program, &options), &expected, program);
    }
}
