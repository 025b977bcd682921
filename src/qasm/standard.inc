// The gates of Qiskit's qelib1.inc that are not primitives of the circuit IR.
// Each has Qiskit's matrix, with its global phase.

gate cy c, t { sdg t; cx c, t; s t; }
gate ch c, t { ry(-pi/4) t; cz c, t; ry(pi/4) t; }
gate crz(a) c, t { rz(a/2) t; cx c, t; rz(-a/2) t; cx c, t; }
gate cry(a) c, t { ry(a/2) t; cx c, t; ry(-a/2) t; cx c, t; }
gate crx(a) c, t { rx(a/2) t; cz c, t; rx(-a/2) t; cz c, t; }
gate csx c, t { h t; cp(pi/2) c, t; h t; }

// u3(theta, phi, lambda) is p(phi) ry(theta) p(lambda), with no phase left over.
gate cu3(theta, phi, lambda) c, t { cp(lambda) c, t; cry(theta) c, t; cp(phi) c, t; }
gate cu(theta, phi, lambda, gamma) c, t { p(gamma) c; cu3(theta, phi, lambda) c, t; }

gate swap a, b { cx a, b; cx b, a; cx a, b; }
gate cswap c, a, b { cx b, a; ccx c, a, b; cx b, a; }
gate rzz(theta) a, b { cx a, b; rz(theta) b; cx a, b; }
gate rxx(theta) a, b { cx a, b; rx(theta) a; cx a, b; }

// Maslov's relative-phase Toffoli with three controls (arXiv 1508.03273).
gate rc3x a, b, c, d {
  h d; t d; cx c, d; tdg d; h d;
  cx a, d; t d; cx b, d; tdg d; cx a, d; t d; cx b, d; tdg d;
  h d; t d; cx c, d; tdg d; h d;
}

// A phase on n controls, from its halves on fewer (Barenco et al., quant-ph/9503016, lemma 7.5).
// Names that start with an underscore are hidden from programs.
gate _c2p(a) c0, c1, t {
  cp(a/2) c1, t; cx c0, c1; cp(-a/2) c1, t; cx c0, c1; cp(a/2) c0, t;
}
gate _c3p(a) c0, c1, c2, t {
  cp(a/2) c2, t; ccx c0, c1, c2; cp(-a/2) c2, t; ccx c0, c1, c2; _c2p(a/2) c0, c1, t;
}
gate c3x c0, c1, c2, t { h t; _c3p(pi) c0, c1, c2, t; h t; }
gate c3sqrtx c0, c1, c2, t { h t; _c3p(pi/2) c0, c1, c2, t; h t; }
gate c4x c0, c1, c2, c3, t {
  h t;
  cp(pi/2) c3, t; c3x c0, c1, c2, c3; cp(-pi/2) c3, t; c3x c0, c1, c2, c3;
  _c3p(pi/2) c0, c1, c2, t;
  h t;
}
