/* The instruction behind each method of System.Runtime.Intrinsics.X86. A name means the same in every class that has
 * it, so a method is found by its name and by its lane: the element type of its last operand. */
#include "dotnet/natives.h"
#include "dotnet/simd/simd.h"

typedef enum lane { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, LANE_COUNT } lane;

typedef struct instruction_row {
    const char *name; /* a last asterisk stands for any ending */
    jit_recipe recipe;
    bool has_immediate;
    uint8_t immediate;
    x86_instruction by_lane[LANE_COUNT]; /* the row is for the lanes that have one; or for all, if none has */
} instruction_row;

/* clang-format off */
#define BYTES(id)   [I8] = X86_##id, [U8] = X86_##id
#define WORDS(id)   [I16] = X86_##id, [U16] = X86_##id
#define DWORDS(id)  [I32] = X86_##id, [U32] = X86_##id
#define QWORDS(id)  [I64] = X86_##id, [U64] = X86_##id
#define INTEGERS(id) BYTES(id), WORDS(id), DWORDS(id), QWORDS(id)
#define SIZED(stem) BYTES(stem##B), WORDS(stem##W), DWORDS(stem##D), QWORDS(stem##Q)
#define PACKED(stem) [F32] = X86_##stem##PS, [F64] = X86_##stem##PD
#define SCALAR(stem) [F32] = X86_##stem##SS, [F64] = X86_##stem##SD
#define WIDENED(from, to, signed_lane) [signed_lane] = X86_VPMOVSX##from##to, [(signed_lane) + 1] = X86_VPMOVZX##from##to

#define ROW(name, ...)              {name, JIT_IN_ORDER, false, 0, {__VA_ARGS__}}
#define SWAPPED(name, ...)          {name, JIT_SWAPPED, false, 0, {__VA_ARGS__}}
#define WITH(name, immediate, ...)  {name, JIT_IN_ORDER, true, immediate, {__VA_ARGS__}}
#define RECIPE(name, recipe)        {name, JIT_##recipe, false, 0, {0}}
#define RECIPE_WITH(name, recipe, immediate) {name, JIT_##recipe, true, immediate, {0}}
#define ARITHMETIC(name, stem)      ROW(name, PACKED(stem)), ROW(name "Scalar", SCALAR(stem))
#define ROUNDING(name, mode)        WITH(name, mode, PACKED(VROUND)), WITH(name "Scalar", mode, SCALAR(VROUND))
#define COMPARISON(name, predicate) WITH("Compare" name, predicate, PACKED(VCMP)), \
                                    WITH("CompareScalar" name, predicate, SCALAR(VCMP))
#define RELATION(name, predicate)   COMPARISON(name, predicate), \
                                    RECIPE_WITH("CompareScalarOrdered" name, COMPARE_LOWEST, predicate), \
                                    RECIPE_WITH("CompareScalarUnordered" name, COMPARE_LOWEST, predicate)

/* The first row that fits is taken. */
static const instruction_row rows[] = {
    ARITHMETIC("Add", VADD),
    ARITHMETIC("Subtract", VSUB),
    ARITHMETIC("Multiply", VMUL),
    ARITHMETIC("Divide", VDIV),
    ARITHMETIC("Min", VMIN),
    ARITHMETIC("Max", VMAX),
    ARITHMETIC("Sqrt", VSQRT),
    ARITHMETIC("MultiplyAdd", VFMADD213),
    ARITHMETIC("MultiplySubtract", VFMSUB213),
    ARITHMETIC("MultiplyAddNegated", VFNMADD213),
    ARITHMETIC("MultiplySubtractNegated", VFNMSUB213),
    ROW("MultiplyAddSubtract", PACKED(VFMADDSUB213)),
    ROW("MultiplySubtractAdd", PACKED(VFMSUBADD213)),
    ROW("AddSubtract", PACKED(VADDSUB)),
    ROW("DotProduct", PACKED(VDP)),
    ROW("Reciprocal", [F32] = X86_VRCPPS),
    ROW("ReciprocalScalar", [F32] = X86_VRCPSS),
    ROW("ReciprocalSqrt", [F32] = X86_VRSQRTPS),
    ROW("ReciprocalSqrtScalar", [F32] = X86_VRSQRTSS),
    ROUNDING("Floor", X86_DOWNWARD),
    ROUNDING("Ceiling", X86_UPWARD),
    ROUNDING("RoundCurrentDirection", X86_AS_CONTROLLED),
    ROUNDING("RoundToNearestInteger", X86_TO_NEAREST),
    ROUNDING("RoundToNegativeInfinity", X86_DOWNWARD),
    ROUNDING("RoundToPositiveInfinity", X86_UPWARD),
    ROUNDING("RoundToZero", X86_TO_ZERO),

    ROW("Add", SIZED(VPADD)),
    ROW("Subtract", SIZED(VPSUB)),
    ROW("AddSaturate", [I8] = X86_VPADDSB, X86_VPADDUSB, X86_VPADDSW, X86_VPADDUSW),
    ROW("SubtractSaturate", [I8] = X86_VPSUBSB, X86_VPSUBUSB, X86_VPSUBSW, X86_VPSUBUSW),
    ROW("HorizontalAdd", WORDS(VPHADDW), DWORDS(VPHADDD), PACKED(VHADD)),
    ROW("HorizontalSubtract", WORDS(VPHSUBW), DWORDS(VPHSUBD), PACKED(VHSUB)),
    ROW("HorizontalAddSaturate", WORDS(VPHADDSW)),
    ROW("HorizontalSubtractSaturate", WORDS(VPHSUBSW)),
    ROW("Multiply", [I32] = X86_VPMULDQ, X86_VPMULUDQ),
    ROW("MultiplyLow", WORDS(VPMULLW), DWORDS(VPMULLD)),
    ROW("MultiplyHigh", [I16] = X86_VPMULHW, X86_VPMULHUW),
    ROW("MultiplyHighRoundScale", WORDS(VPMULHRSW)),
    ROW("MultiplyAddAdjacent", BYTES(VPMADDUBSW), WORDS(VPMADDWD)),
    ROW("Min", [I8] = X86_VPMINSB, X86_VPMINUB, X86_VPMINSW, X86_VPMINUW, X86_VPMINSD, X86_VPMINUD),
    ROW("Max", [I8] = X86_VPMAXSB, X86_VPMAXUB, X86_VPMAXSW, X86_VPMAXUW, X86_VPMAXSD, X86_VPMAXUD),
    ROW("MinHorizontal", WORDS(VPHMINPOSUW)),
    ROW("Abs", BYTES(VPABSB), WORDS(VPABSW), DWORDS(VPABSD)),
    ROW("Sign", BYTES(VPSIGNB), WORDS(VPSIGNW), DWORDS(VPSIGND)),
    ROW("Average", BYTES(VPAVGB), WORDS(VPAVGW)),
    ROW("SumAbsoluteDifferences", BYTES(VPSADBW)),
    ROW("MultipleSumAbsoluteDifferences", BYTES(VMPSADBW)),

    ROW("And", INTEGERS(VPAND), PACKED(VAND)),
    ROW("AndNot", INTEGERS(VPANDN), PACKED(VANDN)),
    ROW("Or", INTEGERS(VPOR), PACKED(VOR)),
    ROW("Xor", INTEGERS(VPXOR), PACKED(VXOR)),
    ROW("ShiftLeftLogical", WORDS(VPSLLW), DWORDS(VPSLLD), QWORDS(VPSLLQ)),
    ROW("ShiftLeftLogical", WORDS(VPSLLW_BYTE), DWORDS(VPSLLD_BYTE), QWORDS(VPSLLQ_BYTE)),
    ROW("ShiftRightLogical", WORDS(VPSRLW), DWORDS(VPSRLD), QWORDS(VPSRLQ)),
    ROW("ShiftRightLogical", WORDS(VPSRLW_BYTE), DWORDS(VPSRLD_BYTE), QWORDS(VPSRLQ_BYTE)),
    ROW("ShiftRightArithmetic", WORDS(VPSRAW), DWORDS(VPSRAD)),
    ROW("ShiftRightArithmetic", WORDS(VPSRAW_BYTE), DWORDS(VPSRAD_BYTE)),
    ROW("ShiftLeftLogicalVariable", DWORDS(VPSLLVD), QWORDS(VPSLLVQ)),
    ROW("ShiftRightLogicalVariable", DWORDS(VPSRLVD), QWORDS(VPSRLVQ)),
    ROW("ShiftRightArithmeticVariable", DWORDS(VPSRAVD)),
    ROW("ShiftLeftLogical128BitLane", INTEGERS(VPSLLDQ)),
    ROW("ShiftRightLogical128BitLane", INTEGERS(VPSRLDQ)),

    ROW("CompareEqual", SIZED(VPCMPEQ)),
    ROW("CompareGreaterThan", SIZED(VPCMPGT)),
    SWAPPED("CompareLessThan", SIZED(VPCMPGT)),
    ROW("Compare", PACKED(VCMP)),
    ROW("CompareScalar", SCALAR(VCMP)),
    RELATION("Equal", X86_IS_EQUAL),
    RELATION("NotEqual", X86_IS_NOT_EQUAL),
    RELATION("LessThan", X86_IS_LESS),
    RELATION("LessThanOrEqual", X86_IS_AT_MOST),
    RELATION("GreaterThan", X86_IS_GREATER),
    RELATION("GreaterThanOrEqual", X86_IS_AT_LEAST),
    COMPARISON("NotLessThan", X86_IS_NOT_LESS),
    COMPARISON("NotLessThanOrEqual", X86_IS_NOT_AT_MOST),
    COMPARISON("NotGreaterThan", X86_IS_NOT_GREATER),
    COMPARISON("NotGreaterThanOrEqual", X86_IS_NOT_AT_LEAST),
    COMPARISON("Ordered", X86_IS_ORDERED),
    COMPARISON("Unordered", X86_IS_UNORDERED),
    RECIPE("TestZ", TEST_NONE),
    RECIPE("TestC", TEST_ALL),
    RECIPE("TestNotZAndNotC", TEST_MIXED),
    ROW("MoveMask", BYTES(VPMOVMSKB), PACKED(VMOVMSK)),

    ROW("Shuffle", BYTES(VPSHUFB), DWORDS(VPSHUFD), PACKED(VSHUF)),
    ROW("ShuffleHigh", WORDS(VPSHUFHW)),
    ROW("ShuffleLow", WORDS(VPSHUFLW)),
    ROW("AlignRight", INTEGERS(VPALIGNR)),
    ROW("Permute", [F32] = X86_VPERMILPS_BYTE, X86_VPERMILPD_BYTE),
    ROW("PermuteVar", DWORDS(VPERMILPS), QWORDS(VPERMILPD)),
    SWAPPED("PermuteVar8x32", DWORDS(VPERMD)),
    ROW("Permute4x64", QWORDS(VPERMQ), [F64] = X86_VPERMQ),
    ROW("Permute2x128", INTEGERS(VPERM2I128), [F32] = X86_VPERM2I128, X86_VPERM2I128),
    ROW("Blend", WORDS(VPBLENDW), DWORDS(VPBLENDD), PACKED(VBLEND)),
    ROW("BlendVariable", INTEGERS(VPBLENDVB), PACKED(VBLENDV)),
    ROW("UnpackLow", BYTES(VPUNPCKLBW), WORDS(VPUNPCKLWD), DWORDS(VPUNPCKLDQ), QWORDS(VPUNPCKLQDQ), PACKED(VUNPCKL)),
    ROW("UnpackHigh", BYTES(VPUNPCKHBW), WORDS(VPUNPCKHWD), DWORDS(VPUNPCKHDQ), QWORDS(VPUNPCKHQDQ), PACKED(VUNPCKH)),
    ROW("PackSignedSaturate", WORDS(VPACKSSWB), DWORDS(VPACKSSDW)),
    ROW("PackUnsignedSaturate", WORDS(VPACKUSWB), DWORDS(VPACKUSDW)),
    ROW("MoveHighToLow", [F32] = X86_VMOVHLPS),
    ROW("MoveLowToHigh", [F32] = X86_VMOVLHPS),
    ROW("MoveAndDuplicate", [F64] = X86_VMOVDDUP),
    ROW("MoveLowAndDuplicate", [F32] = X86_VMOVSLDUP),
    ROW("MoveHighAndDuplicate", [F32] = X86_VMOVSHDUP),
    ROW("DuplicateEvenIndexed", [F32] = X86_VMOVSLDUP, X86_VMOVDDUP),
    ROW("DuplicateOddIndexed", [F32] = X86_VMOVSHDUP),
    ROW("MoveScalar", QWORDS(VMOVQ_LANE)),
    WITH("MoveScalar", 1, PACKED(VBLEND)),
    ROW("Insert", [F32] = X86_VINSERTPS),
    RECIPE("Insert*", SET_LANE),
    RECIPE("Extract", GET_LANE),
    RECIPE("ExtractVector128", GET_LANE),
    RECIPE("BroadcastScalarTo*", BROADCAST),
    RECIPE("BroadcastVector128ToVector256", BROADCAST_HALF),

    ROW("ConvertToInt32", [F32] = X86_VCVTSS2SI, X86_VCVTSD2SI),
    ROW("ConvertToInt64", [F32] = X86_VCVTSS2SI_64, X86_VCVTSD2SI_64),
    ROW("ConvertToInt32WithTruncation", [F32] = X86_VCVTTSS2SI, X86_VCVTTSD2SI),
    ROW("ConvertToInt64WithTruncation", [F32] = X86_VCVTTSS2SI_64, X86_VCVTTSD2SI_64),
    RECIPE("ConvertToInt*", GET_LANE),
    RECIPE("ConvertToUInt*", GET_LANE),
    ROW("ConvertScalarToVector128Single", [I32] = X86_VCVTSI2SS, [I64] = X86_VCVTSI2SS_64, [F64] = X86_VCVTSD2SS),
    ROW("ConvertScalarToVector128Double", [I32] = X86_VCVTSI2SD, [I64] = X86_VCVTSI2SD_64, [F32] = X86_VCVTSS2SD),
    RECIPE("ConvertScalarTo*", FROM_LOWEST),
#define CONVERSIONS(bits)                                                                                         \
    ROW("ConvertToVector" bits "Int16", WIDENED(B, W, I8)),                                                       \
    ROW("ConvertToVector" bits "Int32", WIDENED(B, D, I8), WIDENED(W, D, I16), [F32] = X86_VCVTPS2DQ, X86_VCVTPD2DQ), \
    ROW("ConvertToVector" bits "Int32WithTruncation", [F32] = X86_VCVTTPS2DQ, X86_VCVTTPD2DQ),                    \
    ROW("ConvertToVector" bits "Int64", WIDENED(B, Q, I8), WIDENED(W, Q, I16), WIDENED(D, Q, I32)),               \
    ROW("ConvertToVector" bits "Single", [I32] = X86_VCVTDQ2PS, [F64] = X86_VCVTPD2PS),                           \
    ROW("ConvertToVector" bits "Double", [I32] = X86_VCVTDQ2PD, [F32] = X86_VCVTPS2PD)
    CONVERSIONS("128"),
    CONVERSIONS("256"),

    RECIPE("LoadScalarVector128", FROM_LOWEST),
    RECIPE("LoadAndDuplicateToVector128", BROADCAST),
    RECIPE_WITH("LoadLow", SET_LANE, 0),
    RECIPE_WITH("LoadHigh", SET_LANE, 8),
    RECIPE("LoadVector*", LOAD),
    RECIPE("LoadAlignedVector*", LOAD),
    RECIPE("LoadDquVector*", LOAD),
    RECIPE("Store", STORE),
    RECIPE("StoreAligned", STORE),
    RECIPE("StoreNonTemporal", STORE),
    ROW("StoreAlignedNonTemporal", INTEGERS(VMOVNTPS), [F32] = X86_VMOVNTPS, X86_VMOVNTPS),
    RECIPE("StoreScalar", GET_LANE),
    RECIPE_WITH("StoreLow", GET_LANE, 0),
    RECIPE_WITH("StoreHigh", GET_LANE, 8),
    ROW("MaskLoad", DWORDS(VPMASKMOVD), QWORDS(VPMASKMOVQ), [F32] = X86_VPMASKMOVD, X86_VPMASKMOVQ),
    ROW("MaskStore", DWORDS(VPMASKMOVD_TO), QWORDS(VPMASKMOVQ_TO), [F32] = X86_VPMASKMOVD_TO, X86_VPMASKMOVQ_TO),
    RECIPE("Gather*", GATHER),
    ROW("Prefetch0", BYTES(PREFETCHT0)),
    ROW("Prefetch1", BYTES(PREFETCHT1)),
    ROW("Prefetch2", BYTES(PREFETCHT2)),
    ROW("PrefetchNonTemporal", BYTES(PREFETCHNTA)),

    ROW("Encrypt", BYTES(VAESENC)),
    ROW("EncryptLast", BYTES(VAESENCLAST)),
    ROW("Decrypt", BYTES(VAESDEC)),
    ROW("DecryptLast", BYTES(VAESDECLAST)),
    ROW("InverseMixColumns", BYTES(VAESIMC)),
    ROW("KeygenAssist", BYTES(VAESKEYGENASSIST)),
    ROW("CarrylessMultiply", QWORDS(VPCLMULQDQ)),

    ROW("PopCount", INTEGERS(POPCNT)),
    ROW("LeadingZeroCount", INTEGERS(LZCNT)),
    ROW("TrailingZeroCount", INTEGERS(TZCNT)),
    ROW("BitScanForward", INTEGERS(BSF)),
    ROW("BitScanReverse", INTEGERS(BSR)),
    ROW("Crc32", INTEGERS(CRC32)),
    ROW("AndNot", INTEGERS(ANDN)),
    ROW("ExtractLowestSetBit", INTEGERS(BLSI)),
    ROW("GetMaskUpToLowestSetBit", INTEGERS(BLSMSK)),
    ROW("ResetLowestSetBit", INTEGERS(BLSR)),
    SWAPPED("ZeroHighBits", INTEGERS(BZHI)),
    ROW("ParallelBitDeposit", INTEGERS(PDEP)),
    ROW("ParallelBitExtract", INTEGERS(PEXT)),
    RECIPE("BitFieldExtract", BIT_FIELD),
    RECIPE("MultiplyNoFlags", MULTIPLY_WIDE),
};
/* clang-format on */

static bool has_name(const instruction_row *row, const char *name)
{
    size_t length = strcspn(row->name, "*");
    return strncmp(row->name, name, length + !row->name[length]) == 0;
}

/* A pointer to void counts as one to bytes. */
static lane lane_of(const rt_type *type)
{
    static const lane lanes[] = {
        [RT_I1] = I8,  [RT_U1] = U8,  [RT_I2] = I16, [RT_U2] = U16, [RT_I4] = I32, [RT_U4] = U32,
        [RT_I8] = I64, [RT_U8] = U64, [RT_R4] = F32, [RT_R8] = F64, [RT_I] = I64,  [RT_U] = U64};
    type = type->kind == RT_POINTER ? type->element : type->kind == RT_STRUCT ? type->arguments[0] : type;
    return type->kind < COUNT_OF(lanes) ? lanes[type->kind] : I8;
}

static bool is_for_all_lanes(const instruction_row *row)
{
    return row->recipe != JIT_IN_ORDER && row->recipe != JIT_SWAPPED;
}

bool dotnet_find_instruction(rt_method *method, jit_instruction *instruction)
{
    const rt_signature *signature = rt_method_signature(method);
    if (!signature || signature->parameter_count == 0)
        return false;
    rt_type *const *last = &signature->parameters[signature->parameter_count - 1];
    bool has_vectors = signature->parameters[0]->kind == RT_POINTER || signature->parameters[0]->kind == RT_STRUCT;
    bool takes_immediate = has_vectors && (*last)->kind == RT_U1;
    lane operand_lane = lane_of(last[-takes_immediate]);
    for (const instruction_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        x86_instruction id = row->by_lane[operand_lane];
        uint8_t traits = x86_instructions[id].traits;
        bool fits = id && has_vectors == !(traits & X86_INTEGERS) &&
                    takes_immediate == ((traits & X86_IB) && !row->has_immediate);
        if ((fits || is_for_all_lanes(row)) && has_name(row, method->name)) {
            *instruction = (jit_instruction){row->recipe, id, row->has_immediate, row->immediate};
            return true;
        }
    }
    return false;
}
