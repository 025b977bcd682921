// qcage format 1
// part: search
// iterations: 8
// success probability: 1.000000000
// puzzle:
//   kenken 3
//   3+ r1c1 r1c2
//   6* r1c3 r2c2 r2c3
//   3* r2c1 r3c1
//   1- r3c2 r3c3
// layout:
//   bit 0: r1c1 r1c2 = 1,2 2,1
//   bits 1-3: r1c3 r2c2 r2c3 = 2,3,1 1,3,2 3,2,1 3,1,2 1,2,3 2,1,3
//   bit 4: r2c1 r3c1 = 1,3 3,1
//   bits 5-6: r3c2 r3c3 = 1,2 2,1 2,3 3,2
// end
OPENQASM 2.0;
include "qelib1.inc";

gate g_prepare q0,q1,q2,q3,q4,q5,q6 {
  h q0;
  h q1;
  ry(1.2309594173407745) q3;
  x q3;
  ry(pi/4) q2;
  cx q3,q2;
  ry(-pi/4) q2;
  x q3;
  h q4;
  h q5;
  h q6;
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

gate g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11 {
  cx q2,q7;
  x q1;
  g_rccx q1,q3,q9;
  cx q3,q10;
  cx q2,q10;
  x q1;
  x q10;
  g_rccx q1,q10,q11;
  cx q11,q9;
  cx q1,q11;
  x q9;
  g_rccx q7,q9,q8;
  cx q4,q2;
  cx q6,q4;
  x q2;
  x q4;
  g_rccx q2,q4,q9;
  x q9;
  g_rccx q9,q0,q7;
  g_rccx q5,q6,q10;
  x q6;
  g_rccx q5,q6,q11;
  x q11;
  g_rccx q10,q11,q2;
  x q7;
  x q2;
  u1(47109*pi/262144) q8;
  u1(47109*pi/262144) q7;
  u1(47109*pi/262144) q2;
  cx q7,q2;
  u1(-47109*pi/262144) q2;
  cx q8,q2;
  u1(47109*pi/262144) q2;
  cx q7,q2;
  u1(-47109*pi/262144) q2;
  cx q8,q2;
  cx q8,q7;
  u1(-47109*pi/262144) q7;
  cx q8,q7;
  x q2;
  x q7;
  g_rccx q10,q11,q2;
  x q11;
  g_rccx q5,q6,q11;
  x q6;
  g_rccx q5,q6,q10;
  g_rccx q9,q0,q7;
  x q9;
  g_rccx q2,q4,q9;
  x q4;
  x q2;
  cx q6,q4;
  cx q4,q2;
  g_rccx q7,q9,q8;
  x q9;
  cx q1,q11;
  cx q11,q9;
  g_rccx q1,q10,q11;
  x q10;
  x q1;
  cx q2,q10;
  cx q3,q10;
  g_rccx q1,q3,q9;
  x q1;
  cx q2,q7;
}

gate g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11 {
  h q6;
  h q5;
  h q4;
  x q3;
  ry(pi/4) q2;
  cx q3,q2;
  ry(-pi/4) q2;
  x q3;
  ry(-1.2309594173407745) q3;
  h q1;
  h q0;
  x q0;
  x q1;
  g_rccx q0,q1,q8;
  x q2;
  g_rccx q8,q2,q7;
  x q3;
  x q4;
  g_rccx q3,q4,q9;
  x q5;
  x q6;
  g_rccx q5,q6,q10;
  u1(47109*pi/262144) q7;
  u1(47109*pi/262144) q9;
  u1(47109*pi/262144) q10;
  cx q9,q10;
  u1(-47109*pi/262144) q10;
  cx q7,q10;
  u1(47109*pi/262144) q10;
  cx q9,q10;
  u1(-47109*pi/262144) q10;
  cx q7,q10;
  cx q7,q9;
  u1(-47109*pi/262144) q9;
  cx q7,q9;
  g_rccx q5,q6,q10;
  x q6;
  x q5;
  g_rccx q3,q4,q9;
  x q4;
  x q3;
  g_rccx q8,q2,q7;
  x q2;
  g_rccx q0,q1,q8;
  x q1;
  x q0;
  h q0;
  h q1;
  ry(1.2309594173407745) q3;
  x q3;
  ry(pi/4) q2;
  cx q3,q2;
  ry(-pi/4) q2;
  x q3;
  h q4;
  h q5;
  h q6;
}

gate g_iteration q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11 {
  g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11;
  g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11;
}

qreg search[7];
qreg ancilla[5];
creg result[7];

g_prepare search[0],search[1],search[2],search[3],search[4],search[5],search[6];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
g_iteration search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4];
measure search[0] -> result[0];
measure search[1] -> result[1];
measure search[2] -> result[2];
measure search[3] -> result[3];
measure search[4] -> result[4];
measure search[5] -> result[5];
measure search[6] -> result[6];
