// The gates that Quantinuum's hqslib1.inc has beyond qelib1.inc, up to a global phase.

gate Rz(angle) q { rz(angle) q; }

// A rotation about the axis that lies phi from X towards Y.
gate U1q(theta, phi) q { u3(theta, phi - pi/2, pi/2 - phi) q; }

gate ZZ a, b { rzz(pi/2) a, b; }
gate RZZ(theta) a, b { rzz(theta) a, b; }
gate Rxxyyzz(xx, yy, zz) a, b {
  rxx(xx) a, b;
  sx a; sx b; rzz(yy) a, b; sxdg a; sxdg b;
  rzz(zz) a, b;
}
gate cs c, t { cp(pi/2) c, t; }
gate csdg c, t { cp(-pi/2) c, t; }
