// qcage format 1
// part: search
// iterations: 2
// success probability: 1.000000000
// puzzle:
//   iq-digits
//   + . + 4 + 4 + 9 + 9 +
//   .   .   4   9   9   9
//   + . + 4 + 2 + 9 + 7 +
//   .   .   2   2   2   7
//   + . + 3 + . + 2 + . +
//   1   3   .   .   .   7
//   + . + 3 + . + 6 + . +
//   1   3   6   6   6   .
//   + . + 3 + 6 + 6 + . +
// layout:
//   bits 0-1: piece0 = 13 1 6
//   no bits: piece1 = 29
//   no bits: piece2 = 11
//   no bits: piece3 = 51
//   no bits: piece4 = 2
//   bit 2: piece5 = 5 31
//   no bits: piece6 = 59
//   no bits: piece7 = 35
//   no bits: piece8 = 5
//   no bits: piece9 = 6
// end
OPENQASM 2.0;
include "qelib1.inc";

gate g_prepare q0,q1,q2 {
  ry(1.2309594173407745) q1;
  x q1;
  ry(pi/4) q0;
  cx q1,q0;
  ry(-pi/4) q0;
  x q1;
  h q2;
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

gate g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15 {
  cx q1,q3;
  cx q0,q3;
  cx q3,q4;
  cx q2,q3;
  cx q1,q5;
  cx q2,q5;
  cx q0,q6;
  cx q2,q0;
  cx q2,q7;
  cx q2,q8;
  cx q2,q9;
  cx q4,q10;
  cx q2,q11;
  cx q4,q12;
  cx q4,q13;
  cx q5,q14;
  g_rccx q7,q8,q15;
  x q10;
  g_rccx q9,q10,q8;
  x q12;
  g_rccx q11,q12,q10;
  x q13;
  g_rccx q13,q2,q12;
  x q12;
  x q4;
  g_rccx q12,q4,q11;
  x q10;
  x q11;
  g_rccx q10,q11,q9;
  x q8;
  x q9;
  g_rccx q8,q9,q7;
  g_rccx q14,q5,q12;
  x q12;
  x q1;
  g_rccx q12,q1,q2;
  x q6;
  g_rccx q3,q6,q10;
  x q10;
  g_rccx q10,q0,q4;
  x q2;
  x q4;
  g_rccx q2,q4,q13;
  x q7;
  x q13;
  u1(17911*pi/131072) q15;
  u1(17911*pi/131072) q7;
  u1(17911*pi/131072) q13;
  cx q7,q13;
  u1(-17911*pi/131072) q13;
  cx q15,q13;
  u1(17911*pi/131072) q13;
  cx q7,q13;
  u1(-17911*pi/131072) q13;
  cx q15,q13;
  cx q15,q7;
  u1(-17911*pi/131072) q7;
  cx q15,q7;
  x q13;
  x q7;
  g_rccx q2,q4,q13;
  x q4;
  x q2;
  g_rccx q10,q0,q4;
  x q10;
  g_rccx q3,q6,q10;
  x q6;
  g_rccx q12,q1,q2;
  x q1;
  x q12;
  g_rccx q14,q5,q12;
  g_rccx q8,q9,q7;
  x q9;
  x q8;
  g_rccx q10,q11,q9;
  x q11;
  x q10;
  g_rccx q12,q4,q11;
  x q4;
  x q12;
  g_rccx q13,q2,q12;
  x q13;
  g_rccx q11,q12,q10;
  x q12;
  g_rccx q9,q10,q8;
  x q10;
  g_rccx q7,q8,q15;
  cx q5,q14;
  cx q4,q13;
  cx q4,q12;
  cx q2,q11;
  cx q4,q10;
  cx q2,q9;
  cx q2,q8;
  cx q2,q7;
  cx q2,q0;
  cx q0,q6;
  cx q2,q5;
  cx q1,q5;
  cx q2,q3;
  cx q3,q4;
  cx q0,q3;
  cx q1,q3;
}

gate g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15 {
  h q2;
  x q1;
  ry(pi/4) q0;
  cx q1,q0;
  ry(-pi/4) q0;
  x q1;
  ry(-1.2309594173407745) q1;
  x q0;
  x q1;
  x q2;
  u1(17911*pi/131072) q0;
  u1(17911*pi/131072) q1;
  u1(17911*pi/131072) q2;
  cx q1,q2;
  u1(-17911*pi/131072) q2;
  cx q0,q2;
  u1(17911*pi/131072) q2;
  cx q1,q2;
  u1(-17911*pi/131072) q2;
  cx q0,q2;
  cx q0,q1;
  u1(-17911*pi/131072) q1;
  cx q0,q1;
  x q2;
  x q1;
  x q0;
  ry(1.2309594173407745) q1;
  x q1;
  ry(pi/4) q0;
  cx q1,q0;
  ry(-pi/4) q0;
  x q1;
  h q2;
}

gate g_iteration q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15 {
  g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15;
  g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15;
}

qreg search[3];
qreg ancilla[13];
creg result[3];

g_prepare search[0],search[1],search[2];
g_iteration search[0],search[1],search[2],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4],ancilla[5],ancilla[6],ancilla[7],ancilla[8],ancilla[9],ancilla[10],ancilla[11],ancilla[12];
g_iteration search[0],search[1],search[2],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4],ancilla[5],ancilla[6],ancilla[7],ancilla[8],ancilla[9],ancilla[10],ancilla[11],ancilla[12];
measure search[0] -> result[0];
measure search[1] -> result[1];
measure search[2] -> result[2];
