// qcage format 1
// part: oracle
// puzzle:
//   kenken 3
//   3+ r1c1 r1c2
//   6* r1c3 r2c2 r2c3
//   3* r2c1 r3c1
//   1- r3c2 r3c3
// layout:
//   bit 0: r1c1 r1c2 = 2,1 1,2
//   bits 1-3: r1c3 r2c2 r2c3 = 1,2,3 1,3,2 3,2,1 3,1,2 2,1,3 2,3,1
//   bit 4: r2c1 r3c1 = 3,1 1,3
//   bits 5-6: r3c2 r3c3 = 2,3 2,1 3,2 1,2
// end
OPENQASM 2.0;
include "qelib1.inc";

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

gate g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10 {
  g_rccx q2,q3,q7;
  cx q3,q10;
  x q7;
  x q10;
  g_rccx q7,q10,q9;
  cx q2,q7;
  x q7;
  g_rccx q9,q7,q8;
  cx q2,q10;
  cx q4,q10;
  cx q5,q4;
  x q10;
  x q4;
  g_rccx q10,q4,q7;
  x q7;
  x q0;
  g_rccx q7,q0,q9;
  x q1;
  g_rccx q1,q3,q10;
  x q1;
  g_rccx q1,q2,q4;
  cx q1,q4;
  cx q1,q10;
  cx q6,q10;
  x q5;
  g_rccx q5,q6,q4;
  x q10;
  x q4;
  g_rccx q10,q4,q7;
  x q9;
  x q7;
  t q8;
  t q9;
  t q7;
  cx q9,q7;
  tdg q7;
  cx q8,q7;
  t q7;
  cx q9,q7;
  tdg q7;
  cx q8,q7;
  cx q8,q9;
  tdg q9;
  cx q8,q9;
  x q7;
  x q9;
  g_rccx q10,q4,q7;
  x q4;
  x q10;
  g_rccx q5,q6,q4;
  x q5;
  cx q6,q10;
  cx q1,q10;
  cx q1,q4;
  g_rccx q1,q2,q4;
  x q1;
  g_rccx q1,q3,q10;
  x q1;
  g_rccx q7,q0,q9;
  x q0;
  x q7;
  g_rccx q10,q4,q7;
  x q4;
  x q10;
  cx q5,q4;
  cx q4,q10;
  cx q2,q10;
  g_rccx q9,q7,q8;
  x q7;
  cx q2,q7;
  g_rccx q7,q10,q9;
  x q10;
  x q7;
  cx q3,q10;
  g_rccx q2,q3,q7;
}

qreg search[7];
qreg ancilla[4];

g_oracle search[0],search[1],search[2],search[3],search[4],search[5],search[6],ancilla[0],ancilla[1],ancilla[2],ancilla[3];
