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
gate g_prepare a,b,c,d {h c;h a;h b;}
gate g_oracle a,b,c,d {ccx a,b,d; cz d,c; ccx a,b,d;}
gate g_diffuser a,b,c,d {h a;h b;h c;x a;x b;x c;ccx a,b,d; cz d,c; ccx a,b,d;x a;x b;x c;h a;h b;h c;}
qreg q[4];creg c[2];
g_prepare q[0],q[1],q[2],q[3];g_oracle q[0],q[1],q[2],q[3];g_diffuser q[0],q[1],q[2],q[3];
measure q[0]->c[0];
measure q[1]->c[1];
