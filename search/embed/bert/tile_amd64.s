#include "textflag.h"

// Each of the tile's six rows is summed in two registers of eight floats.

#define START(offset, left, right) \
	VBROADCASTSS offset(DX), left; \
	VMOVAPS      left, right

#define ADD(weight, scratch, left, right) \
	VBROADCASTSS weight, scratch;    \
	VFMADD231PS  Y12, scratch, left; \
	VFMADD231PS  Y13, scratch, right

#define STORE(left, right) \
	VMOVUPS left, (DI);    \
	VMOVUPS right, 32(DI); \
	LEAQ    (DI)(R8*4), DI

// func tileAVX2(out, a, b, bias *float32, outDown, aDown, aAcross, bDown, depth int)
TEXT ·tileAVX2(SB), NOSPLIT, $0-72
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ bias+24(FP), DX
	MOVQ outDown+32(FP), R8
	MOVQ aDown+40(FP), R9
	MOVQ aAcross+48(FP), R10
	MOVQ bDown+56(FP), R11
	MOVQ depth+64(FP), CX
	SHLQ $2, R10
	SHLQ $2, R11
	LEAQ (SI)(R9*8), AX
	LEAQ (AX)(R9*4), AX // SI walks rows 0 to 2 of a, and AX rows 3 to 5

	START(0, Y0, Y1)
	START(4, Y2, Y3)
	START(8, Y4, Y5)
	START(12, Y6, Y7)
	START(16, Y8, Y9)
	START(20, Y10, Y11)

step:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ADD((SI), Y14, Y0, Y1)
	ADD((SI)(R9*4), Y15, Y2, Y3)
	ADD((SI)(R9*8), Y14, Y4, Y5)
	ADD((AX), Y15, Y6, Y7)
	ADD((AX)(R9*4), Y14, Y8, Y9)
	ADD((AX)(R9*8), Y15, Y10, Y11)
	ADDQ    R10, SI
	ADDQ    R10, AX
	ADDQ    R11, BX
	DECQ    CX
	JNZ     step

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET
