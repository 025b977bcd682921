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
//   bits 0-1: piece0 = 6 1 13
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

gate g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16 {
  cx q1,q3;
  cx q0,q3;
  cx q3,q4;
  cx q3,q5;
  cx q2,q4;
  cx q2,q5;
  cx q0,q6;
  cx q2,q6;
  cx q0,q7;
  cx q2,q7;
  cx q1,q8;
  cx q2,q8;
  cx q1,q9;
  cx q2,q10;
  cx q1,q11;
  cx q1,q12;
  cx q2,q13;
  cx q2,q14;
  cx q2,q15;
  g_rccx q6,q7,q16;
  x q0;
  x q8;
  g_rccx q0,q8,q7;
  x q4;
  g_rccx q3,q4,q8;
  x q5;
  g_rccx q5,q9,q4;
  x q4;
  g_rccx q4,q10,q3;
  x q8;
  x q3;
  g_rccx q8,q3,q0;
  x q7;
  x q0;
  g_rccx q7,q0,q6;
  g_rccx q11,q12,q4;
  g_rccx q13,q1,q10;
  x q4;
  x q10;
  g_rccx q4,q10,q9;
  g_rccx q14,q15,q3;
  x q3;
  g_rccx q3,q2,q8;
  x q9;
  x q8;
  g_rccx q9,q8,q5;
  x q6;
  x q5;
  u1(17911*pi/131072) q16;
  u1(17911*pi/131072) q6;
  u1(17911*pi/131072) q5;
  cx q6,q5;
  u1(-17911*pi/131072) q5;
  cx q16,q5;
  u1(17911*pi/131072) q5;
  cx q6,q5;
  u1(-17911*pi/131072) q5;
  cx q16,q5;
  cx q16,q6;
  u1(-17911*pi/131072) q6;
  cx q16,q6;
  x q5;
  x q6;
  g_rccx q9,q8,q5;
  x q8;
  x q9;
  g_rccx q3,q2,q8;
  x q3;
  g_rccx q14,q15,q3;
  g_rccx q4,q10,q9;
  x q10;
  x q4;
  g_rccx q13,q1,q10;
  g_rccx q11,q12,q4;
  g_rccx q7,q0,q6;
  x q0;
  x q7;
  g_rccx q8,q3,q0;
  x q3;
  x q8;
  g_rccx q4,q10,q3;
  x q4;
  g_rccx q5,q9,q4;
  x q5;
  g_rccx q3,q4,q8;
  x q4;
  g_rccx q0,q8,q7;
  x q8;
  x q0;
  g_rccx q6,q7,q16;
  cx q2,q15;
  cx q2,q14;
  cx q2,q13;
  cx q1,q12;
  cx q1,q11;
  cx q2,q10;
  cx q1,q9;
  cx q2,q8;
  cx q1,q8;
  cx q2,q7;
  cx q0,q7;
  cx q2,q6;
  cx q0,q6;
  cx q2,q5;
  cx q2,q4;
  cx q3,q5;
  cx q3,q4;
  cx q0,q3;
  cx q1,q3;
}

gate g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16 {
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

gate g_iteration q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16 {
  g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16;
  g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16;
}

qreg search[3];
qreg ancilla[14];
creg result[3];

g_prepare search[0],search[1],search[2];
g_iteration search[0],search[1],search[2],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4],ancilla[5],ancilla[6],ancilla[7],ancilla[8],ancilla[9],ancilla[10],ancilla[11],ancilla[12],ancilla[13];
g_iteration search[0],search[1],search[2],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4],ancilla[5],ancilla[6],ancilla[7],ancilla[8],ancilla[9],ancilla[10],ancilla[11],ancilla[12],ancilla[13];
measure search[0] -> result[0];
measure search[1] -> result[1];
measure search[2] -> result[2];
