#include "textflag.h"

// Each of the tile's six rows is summed in four registers of four floats.

#define START(s0, s1, s2, s3) \
	VLD1R.P 4(R3), [s0.S4]; \
	VMOV    s0.B16, s1.B16; \
	VMOV    s0.B16, s2.B16; \
	VMOV    s0.B16, s3.B16

#define SUM(row, scratch, s0, s1, s2, s3) \
	VLD1R.P (row)(R6), [scratch.S4];   \
	VFMLA   V24.S4, scratch.S4, s0.S4; \
	VFMLA   V25.S4, scratch.S4, s1.S4; \
	VFMLA   V26.S4, scratch.S4, s2.S4; \
	VFMLA   V27.S4, scratch.S4, s3.S4

#define STORE(s0, s1, s2, s3) \
	VST1.P [s0.S4, s1.S4, s2.S4, s3.S4], (R0)(R4)

// func tileNEON(out, a, b, bias *float32, outDown, aDown, aAcross, bDown, depth int)
TEXT ·tileNEON(SB), NOSPLIT, $0-72
	MOVD out+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD bias+24(FP), R3
	MOVD outDown+32(FP), R4
	MOVD aDown+40(FP), R5
	MOVD aAcross+48(FP), R6
	MOVD bDown+56(FP), R7
	MOVD depth+64(FP), R8
	LSL  $2, R4
	LSL  $2, R6
	LSL  $2, R7
	ADD  R5<<2, R1, R9 // R1 and R9 to R13 walk the six rows of a
	ADD  R5<<2, R9, R10
	ADD  R5<<2, R10, R11
	ADD  R5<<2, R11, R12
	ADD  R5<<2, R12, R13

	START(V0, V1, V2, V3)
	START(V4, V5, V6, V7)
	START(V8, V9, V10, V11)
	START(V12, V13, V14, V15)
	START(V16, V17, V18, V19)
	START(V20, V21, V22, V23)

step:
	VLD1.P (R2)(R7), [V24.S4, V25.S4, V26.S4, V27.S4]
	SUM(R1, V28, V0, V1, V2, V3)
	SUM(R9, V29, V4, V5, V6, V7)
	SUM(R10, V30, V8, V9, V10, V11)
	SUM(R11, V31, V12, V13, V14, V15)
	SUM(R12, V28, V16, V17, V18, V19)
	SUM(R13, V29, V20, V21, V22, V23)
	SUBS   $1, R8
	BNE    step

	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	STORE(V16, V17, V18, V19)
	STORE(V20, V21, V22, V23)
	RET
