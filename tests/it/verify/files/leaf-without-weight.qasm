// qcage format 2
// part: search
// start: tree
// iterations: 1
// puzzle:
//   problem
//   var a b in 0..1
//   a + b == 2
// layout:
//   bit 0: a = binary
//   bit 1: b = binary
// end
OPENQASM 2.0;
include "qelib1.inc";
gate g_prepare a,b,c {h a;x c;ry(pi/2) b;cx c,b;ry(-pi/2) b;}
gate g_oracle a,b,c {cz a,b;}
gate g_diffuser a,b,c {ry(pi/2) b;cx c,b;ry(-pi/2) b;x c;h a;x a;x b;cz a,b;x a;x b;h a;x c;ry(pi/2) b;cx c,b;ry(-pi/2) b;}
qreg q[3];creg c[2];
g_prepare q[0],q[1],q[2];g_oracle q[0],q[1],q[2];g_diffuser q[0],q[1],q[2];
measure q[0]->c[0];
measure q[1]->c[1];
