// qcage format 1
// part: search
// iterations: 1
// puzzle:
//   kenken 2
//   3+ r1c1 r1c2
//   2  r2c1
//   1  r2c2
// layout:
//   bit 0: r1c1 = binary
//   bit 1: r1c2 = binary
//   bit 2: r2c1 = binary
//   bit 3: r2c2 = binary
// end
OPENQASM 2.0;
include "qelib1.inc";

gate g_prepare q0,q1,q2,q3 {
  h q0;
  h q1;
  h q2;
  h q3;
}

gate g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16 {
  // cage 3+ at r1c1
  ccx q0,q1,q11;
  cx q1,q0;
  x q11;
  ccx q11,q0,q10;
  x q11;
  cx q1,q0;
  ccx q0,q1,q11;
  // cage 2 at r2c1
  cx q2,q12;
  // cage 1 at r2c2
  cx q3,q13;
  x q13;
  // row 1: r1c1 and r1c2 differ
  cx q1,q0;
  cx q0,q14;
  cx q1,q0;
  // row 2: r2c1 and r2c2 differ
  cx q2,q15;
  cx q3,q15;
  // column 1: r1c1 and r2c1 differ
  cx q0,q16;
  cx q2,q16;
  // column 2: r1c2 and r2c2 differ
  cx q1,q11;
  cx q3,q11;
  // the AND of the checks
  ccx q10,q12,q4;
  ccx q13,q14,q5;
  ccx q15,q16,q6;
  ccx q11,q4,q7;
  ccx q5,q6,q8;
  ccx q7,q8,q9;
  // the phase, where every check has passed
  z q9;
  // the mirror image, which clears the ancillas
  ccx q7,q8,q9;
  ccx q5,q6,q8;
  ccx q11,q4,q7;
  ccx q15,q16,q6;
  ccx q13,q14,q5;
  ccx q10,q12,q4;
  cx q3,q11;
  cx q1,q11;
  cx q2,q16;
  cx q0,q16;
  cx q3,q15;
  cx q2,q15;
  cx q1,q0;
  cx q0,q14;
  cx q1,q0;
  x q13;
  cx q3,q13;
  cx q2,q12;
  ccx q0,q1,q11;
  cx q1,q0;
  x q11;
  ccx q11,q0,q10;
  x q11;
  cx q1,q0;
  ccx q0,q1,q11;
}

gate g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16 {
  h q3;
  h q2;
  h q1;
  h q0;
  x q0;
  x q1;
  x q2;
  x q3;
  ccx q0,q1,q4;
  ccx q2,q3,q5;
  ccx q4,q5,q6;
  z q6;
  ccx q4,q5,q6;
  ccx q2,q3,q5;
  ccx q0,q1,q4;
  x q3;
  x q2;
  x q1;
  x q0;
  h q0;
  h q1;
  h q2;
  h q3;
}

gate g_iteration q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16 {
  g_oracle q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16;
  g_diffuser q0,q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16;
}

qreg search[4];
qreg ancilla[13];
creg result[4];

g_prepare search[0],search[1],search[2],search[3];
g_iteration search[0],search[1],search[2],search[3],ancilla[0],ancilla[1],ancilla[2],ancilla[3],ancilla[4],ancilla[5],ancilla[6],ancilla[7],ancilla[8],ancilla[9],ancilla[10],ancilla[11],ancilla[12];
measure search[0] -> result[0];
measure search[1] -> result[1];
measure search[2] -> result[2];
measure search[3] -> result[3];
