/* The C interface of ascert, for C99 and C++11 or later:  ascert certify --target lib:./model.so
 *
 * A library defines ascert_hello, ascert_power_on, and the function of each step that it has.
 * A case that needs any other step counts as not run. Calls come from one thread, and each
 * completes its step before it returns. Pointers in `step` and `reply` last for that call only.
 */
#ifndef ASCERT_H
#define ASCERT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define ASCERT_ABI_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Enumerators. Fields hold them in a uint8_t, since `type` may be sent a bad one. ---- */

enum { ASCERT_PATH_UB_TO_OUT, ASCERT_PATH_OUT_TO_UB };
enum { ASCERT_MEM_GM, ASCERT_MEM_UB };
enum { ASCERT_MODE_NORMAL, ASCERT_MODE_COMPACT };
enum { ASCERT_FROM_L0C, ASCERT_FROM_L1 };
enum { ASCERT_SAT_SAT, ASCERT_SAT_NO_SAT, ASCERT_SAT_UNKNOWN };
enum {
    ASCERT_ROUND_RINT, ASCERT_ROUND_ROUND, ASCERT_ROUND_FLOOR, ASCERT_ROUND_CEIL,
    ASCERT_ROUND_TRUNC, ASCERT_ROUND_ODD, ASCERT_ROUND_HYBRID, ASCERT_ROUND_UNKNOWN
};
enum {
    ASCERT_DTYPE_INT8, ASCERT_DTYPE_UINT8, ASCERT_DTYPE_INT16, ASCERT_DTYPE_UINT16,
    ASCERT_DTYPE_INT32, ASCERT_DTYPE_UINT32, ASCERT_DTYPE_INT64, ASCERT_DTYPE_UINT64,
    ASCERT_DTYPE_HALF, ASCERT_DTYPE_BFLOAT16, ASCERT_DTYPE_FLOAT, ASCERT_DTYPE_DOUBLE,
    ASCERT_DTYPE_HIFLOAT8, ASCERT_DTYPE_E4M3FN, ASCERT_DTYPE_E5M2, ASCERT_DTYPE_E8M0
};
enum {
    ASCERT_KIND_UNSTATED, ASCERT_KIND_RANGE, ASCERT_KIND_ALIGNMENT, ASCERT_KIND_BITS,
    ASCERT_KIND_ENUM, ASCERT_KIND_STATE, ASCERT_KIND_BOUNDS, ASCERT_KIND_UNSUPPORTED
};

/* A set of enumerators is the OR of their bits. */
#define ASCERT_BIT(enumerator) (UINT32_C(1) << (enumerator))

static inline unsigned ascert_dtype_size(uint8_t dtype) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 1, 1, 1, 1};
    return sizes[dtype];
}

/* ---- What the device says of itself. Zero or NULL gives a field its default. ---- */

typedef struct {
    uint8_t srcType, dstType;
    uint32_t roundModes; /* a set */
} ascert_conversion;

typedef struct {
    uint32_t abi; /* ASCERT_ABI_VERSION */
    const char *name, *version;
    const char *product; /* default: "ascend950" */
    bool checks;         /* it refuses invalid calls; otherwise it is sent none */
    bool aborts;         /* it refuses by dying, as an assertion does */
    bool noPowerOn;      /* the protocol's `powerOn: false` */
    uint64_t gmBytes;    /* GM addresses stay below this; default: 2^44 */
    uint32_t dtypes, paths, modes;  /* sets; default: all */
    const ascert_conversion *casts; /* default: all */
    uint32_t castCount;
    const char *emulated; /* what the adapter does on the device's behalf */
    const char *build;    /* which build this is */
} ascert_device;

/* Called once. The result must stay valid, so make it static. */
const ascert_device *ascert_hello(void);

/* Called before each program: CTRL at its default, loop mode off, no pad value set. */
void ascert_power_on(void);

/* ---- The answer to one step ---- */

typedef enum {
    ASCERT_OK,
    ASCERT_REFUSED, /* the call changed nothing, and the program goes on */
    ASCERT_STOPPED, /* refused, and the program ends here */
    ASCERT_SKIPPED  /* the whole program counts as not run */
} ascert_status;

typedef struct {
    uint8_t *data; /* read, Cast, Add, Sub, Mul and Mmad write exactly `size` bytes here */
    uint64_t size;
    int64_t value; /* GetCtrlSpr sets this */
    uint8_t kind;  /* the rest is for the helpers below; text is UTF-8 */
    char param[32], message[256], warning[256];
} ascert_reply;

/* `kind` and `param` are judged if given: ASCERT_KIND_UNSTATED and NULL leave them out. */
static inline ascert_status ascert_refuse(ascert_reply *reply, uint8_t kind, const char *param,
                                          const char *message) {
    reply->kind = kind;
    snprintf(reply->param, sizeof reply->param, "%s", param ? param : "");
    snprintf(reply->message, sizeof reply->message, "%s", message ? message : "");
    return ASCERT_REFUSED;
}

static inline ascert_status ascert_skip(ascert_reply *reply, const char *reason) {
    ascert_refuse(reply, ASCERT_KIND_UNSTATED, NULL, reason);
    return ASCERT_SKIPPED;
}

/* A warning is never a failure. */
static inline void ascert_warn(ascert_reply *reply, const char *text) {
    snprintf(reply->warning, sizeof reply->warning, "%s", text ? text : "");
}

/* ---- The steps. Fields mean what they do in the protocol. ---- */

/* Little-endian elements, densely packed and aligned to their type. `size` counts bytes. */
typedef struct {
    const uint8_t *data;
    uint64_t size;
} ascert_bytes;

typedef struct { uint8_t mem; uint64_t addr; ascert_bytes data; } ascert_write_step;
typedef struct { uint8_t mem; uint64_t addr, size; uint8_t byte; } ascert_fill_step;
typedef struct { uint8_t mem; uint64_t addr, size; } ascert_read_step;
ascert_status ascert_write(const ascert_write_step *step, ascert_reply *reply);
ascert_status ascert_fill(const ascert_fill_step *step, ascert_reply *reply);
ascert_status ascert_read(const ascert_read_step *step, ascert_reply *reply);

typedef struct { int8_t startBit, endBit; int64_t value; } ascert_SetCtrlSpr_step;
typedef struct { int8_t startBit, endBit; } ascert_GetCtrlSpr_step, ascert_ResetCtrlSpr_step;
ascert_status ascert_SetCtrlSpr(const ascert_SetCtrlSpr_step *step, ascert_reply *reply);
ascert_status ascert_GetCtrlSpr(const ascert_GetCtrlSpr_step *step, ascert_reply *reply);
ascert_status ascert_ResetCtrlSpr(const ascert_ResetCtrlSpr_step *step, ascert_reply *reply);
ascert_status ascert_InitSocState(ascert_reply *reply);

typedef struct {
    uint8_t type;
    uint32_t loop1Size, loop2Size;
    uint64_t loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride;
} ascert_SetLoopModePara_step;
typedef struct { uint8_t type; } ascert_ResetLoopModePara_step;
ascert_status ascert_SetLoopModePara(const ascert_SetLoopModePara_step *step, ascert_reply *reply);
ascert_status ascert_ResetLoopModePara(const ascert_ResetLoopModePara_step *step,
                                       ascert_reply *reply);

typedef struct { uint8_t dtype; uint64_t paddingValue; } ascert_SetPadValue_step;
typedef struct {
    uint8_t type, dtype;
    uint64_t dst, src;
    uint16_t blockCount;
    uint32_t blockLen;
    int64_t srcStride, dstStride;
    uint8_t mode;
    bool isPad; /* from here on, zero in a UB_TO_OUT copy */
    uint8_t leftPadding, rightPadding;
    uint64_t paddingValue;
} ascert_DataCopyPad_step;
typedef struct {
    uint8_t type, dtype;
    uint64_t dst, src;
    uint16_t blockCount, blockLen, srcGap, dstGap;
} ascert_DataCopy_step;
ascert_status ascert_SetPadValue(const ascert_SetPadValue_step *step, ascert_reply *reply);
ascert_status ascert_DataCopyPad(const ascert_DataCopyPad_step *step, ascert_reply *reply);
ascert_status ascert_DataCopy(const ascert_DataCopy_step *step, ascert_reply *reply);

typedef struct { uint8_t dtype; } ascert_SetAtomicAdd_step, ascert_SetAtomicMax_step,
    ascert_SetAtomicMin_step, ascert_SetAtomicType_step;
typedef struct { uint8_t from, dtype; uint64_t dst; ascert_bytes data; } ascert_CopyOut_step;
ascert_status ascert_SetAtomicAdd(const ascert_SetAtomicAdd_step *step, ascert_reply *reply);
ascert_status ascert_SetAtomicMax(const ascert_SetAtomicMax_step *step, ascert_reply *reply);
ascert_status ascert_SetAtomicMin(const ascert_SetAtomicMin_step *step, ascert_reply *reply);
ascert_status ascert_SetAtomicType(const ascert_SetAtomicType_step *step, ascert_reply *reply);
ascert_status ascert_DisableDmaAtomic(ascert_reply *reply);
ascert_status ascert_DataCacheCleanAndInvalid(ascert_reply *reply);
ascert_status ascert_CopyOut(const ascert_CopyOut_step *step, ascert_reply *reply);

/* A sweep calls Cast, Add, Sub and Mul with millions of elements at a time. */
typedef struct { uint8_t srcType, dstType, roundMode, satMode; ascert_bytes src; } ascert_Cast_step;
typedef struct { uint8_t dtype; ascert_bytes src0, src1; } ascert_Add_step, ascert_Sub_step,
    ascert_Mul_step;
typedef struct { uint8_t aType, bType; uint16_t m, n, k; ascert_bytes a, b; } ascert_Mmad_step;
ascert_status ascert_Cast(const ascert_Cast_step *step, ascert_reply *reply);
ascert_status ascert_Add(const ascert_Add_step *step, ascert_reply *reply);
ascert_status ascert_Sub(const ascert_Sub_step *step, ascert_reply *reply);
ascert_status ascert_Mul(const ascert_Mul_step *step, ascert_reply *reply);
ascert_status ascert_Mmad(const ascert_Mmad_step *step, ascert_reply *reply);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
