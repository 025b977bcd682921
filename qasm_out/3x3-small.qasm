// qcage format 1
// part: search
// iterations: 3
// success probability: 1.000000000
// puzzle:
//   kenken 3
//   3* r1c1 r1c2 r2c1
//   1- r1c3 r2c3
//   8+ r2c2 r3c1 r3c2 r3c3
// layout:
//   no bits: r1c1 r1c2 r2c1 = 3,1,1
//   bits 0-1: r1c3 r2c3 = 2,3 2,1 3,2 1,2
//   bits 2-3: r2c2 r3c1 r3c2 r3c3 = 2,1,3,2 2,2,3,1 2,3,1,2 2,2,1,3
// end
OPENQASM 2.0;
include "qelib1.inc";

gate g_prepare q0,q1,q2,q3 {
  h q0;
  h q1;
  h q2;
  h q3;
}

gate g_rccx q0,q1,q2 {
  h q2;
  t q2;
  cx q1,q2;
  tdg q2;
  cx q0,q2;
  t q2;
  cx q1,q2;
  tdg q2;
  h q2;
}

gate g_oracle q0,q1,q2,q3,q4,q5,q6,q7 {
  cx q1,q4;
  g_rccx q0,q1,q6;
  cx q6,q7;
  cx q0,q6;
  x q4;
  x q7;
  g_rccx q4,q7,q5;
  cx q2,q7;
  x q6;
  x q7;
  g_rccx q6,q7,q4;
  x q2;
  x q3;
  g_rccx q2,q3,q6;
  g_rccx q6,q3,q7;
  x q4;
  x q7;
  u1(45791*pi/262144) q5;
  u1(45791*pi/262144) q4;
  u1(45791*pi/262144) q7;
  cx q4,q7;
  u1(-45791*pi/262144) q7;
  cx q5,q7;
  u1(45791*pi/262144) q7;
  cx q4,q7;
  u1(-45791*pi/262144) q7;
  cx q5,q7;
  cx q5,q4;
  u1(-45791*pi/262144) q4;
  cx q5,q4;
  x q7;
  x q4;
  g_rccx q6,q3,q7;
  g_rccx q2,q3,q6;
  x q3;
  x q2;
  g_rccx q6,q7,q4;
  x q7;
  x q6;
  cx q2,q7;
  g_rccx q4,q7,q5;
  x q7;
  x q4;
  cx q0,q6;
  cx q6,q7;
  g_rccx q0,q1,q6;
  cx q1,q4;
}

gate g_diffuser q0,q1,q2,q3,q4,q5,q6,q7 {
  h q3;
  h q2;
  h q1;
  h q0;
  x q0;
  x q1;
  g_rccx q0,q1,q4;
  x q2;
  x q3;
  u1(45791*pi/262144) q4;
  u1(45791*pi/262144) q2;
  u1(45791*pi/262144) q3;
  cx q2,q3;
  u1(-45791*pi/262144) q3;
  cx q4,q3;
  u1(45791*pi/262144) q3;
  cx q2,q3;
  u1(-45791*pi/262144) q3;
  cx q4,q3;
  cx q4,q2;
  u1(-45791*pi/262144) q2;
  cx q4,q2;
  x q3;
  x q2;
  g_rccx q0,q1,q4;
  x q1;
  x q0;
  h q0;
  h q1;
  h q2;
  h q3;
}

gate g_iteration q0,q1,q2,q3,q4,q5,q6,q7 {
  g_oracle q0,q1,q2,q3,q4,q5,q6,q7;
  g_diffuser q0,q1,q2,q3,q4,q5,q6,q7;
}

qreg search[4];
qreg ancilla[4];
creg result[4];

g_prepare search[0],search[1],search[2],search[3];
g_iteration search[0],search[1],search[2],search[3],ancilla[0],ancilla[1],ancilla[2],ancilla[3];
g_iteration search[0],search[1],search[2],search[3],ancilla[0],ancilla[1],ancilla[2],ancilla[3];
g_iteration search[0],search[1],search[2],search[3],ancilla[0],ancilla[1],ancilla[2],ancilla[3];
measure search[0] -> result[0];
measure search[1] -> result[1];
measure search[2] -> result[2];
measure search[3] -> result[3];
