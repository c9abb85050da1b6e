// The steps of the cube core: Mmad, and the copy from L0C to GM.
// Its buffers have no scalar access, so operands and results move by DMA with atomics suspended.
// Loop mode is never set on this core.
#pragma once

#include "harness.h"

namespace ascert {

constexpr uint32_t FRACTAL_ROWS = {{ calls.FRACTAL_ROWS }}, FRACTAL_WIDTH = {{ calls.FRACTAL_WIDTH }};

__aicore__ inline uint32_t RoundUp(uint64_t size, uint32_t unit) { return (size + unit - 1) / unit * unit; }

// Returns the code to resume with. It is read anew each time, so a change made by Mmad still shows.
__aicore__ inline int64_t SuspendAtomics()
{
    const int64_t code = AscendC::GetCtrlSpr<{{ atomics.bits | join(", ") }}>();
    if (code != {{ atomics.code_of("disabled") }}) {
        AscendC::SetCtrlSpr<{{ atomics.bits | join(", ") }}>({{ atomics.code_of("disabled") }});
    }
    return code;
}

__aicore__ inline void ResumeAtomics(int64_t code)
{
    Barrier();
    if (code != {{ atomics.code_of("disabled") }}) {
        AscendC::SetCtrlSpr<{{ atomics.bits | join(", ") }}>(code);
    }
}

// Copies from GM to the start of L1. The last use of L1 must be complete.
template <typename T>
__aicore__ inline AscendC::LocalTensor<T> Stage(AscendC::TPosition position, __gm__ uint8_t* from, uint32_t bytes)
{
    AscendC::LocalTensor<T> staged(position, 0, bytes / sizeof(T));
    AscendC::DataCopy(staged, InGm<T>(from), AscendC::DataCopyParams(1, bytes / FRACTAL_WIDTH, 0, 0));
    Order<AscendC::HardEvent::MTE2_MTE1>();
    return staged;
}

// The exporter has laid the matrix out in fractals, so both moves keep its order.
template <typename T>
__aicore__ inline AscendC::LocalTensor<T> LoadMatrix(
    AscendC::TPosition inL1, AscendC::TPosition inL0, __gm__ uint8_t* from, uint64_t rows, uint64_t depth)
{
    const uint32_t paddedRows = RoundUp(rows, FRACTAL_ROWS), rowBytes = RoundUp(depth * sizeof(T), FRACTAL_WIDTH);
    AscendC::LocalTensor<T> matrix(inL0, 0, paddedRows * rowBytes / sizeof(T));
    AscendC::LoadData2DParamsV2 shape;
    shape.mStep = paddedRows / FRACTAL_ROWS;
    shape.kStep = rowBytes / FRACTAL_WIDTH;
    shape.srcStride = shape.mStep;
    shape.dstStride = shape.mStep;
    AscendC::LoadData(matrix, Stage<T>(inL1, from, paddedRows * rowBytes), shape);
    Order<AscendC::HardEvent::MTE1_MTE2>();
    Order<AscendC::HardEvent::MTE1_M>();
    return matrix;
}

template <typename T>
__aicore__ inline AscendC::LocalTensor<T> InL0C(uint64_t m, uint64_t n)
{
    return AscendC::LocalTensor<T>(AscendC::TPosition::CO1, 0, RoundUp(m, FRACTAL_ROWS) * RoundUp(n, FRACTAL_ROWS));
}

__aicore__ inline AscendC::MmadParams Dimensions(uint64_t m, uint64_t n, uint64_t k)
{
    AscendC::MmadParams params;
    params.m = m;
    params.n = n;
    params.k = k;
    params.disableGemv = true;  // or a single row would be read in another layout
    return params;
}

// Row by row. A row must be a multiple of 32 bytes.
template <typename T, typename To = T>
__aicore__ inline void StoreL0C(__gm__ uint8_t* to, uint64_t m, uint64_t n, QuantMode_t conversion = QuantMode_t::NoQuant)
{
    AscendC::FixpipeParamsArch3510<AscendC::CO2Layout::ROW_MAJOR> params;
    params.mSize = m;
    params.nSize = n;
    params.srcStride = RoundUp(m, FRACTAL_ROWS);
    params.dstStride = n;
    params.quantPre = conversion;
    Order<AscendC::HardEvent::M_FIX>();
    AscendC::Fixpipe(InGm<To>(to), InL0C<T>(m, n), params);
}

// Arguments: m, n, k, A, the transpose of B, reply. The reply's rows are padded to whole fractals.
template <typename C, typename A, typename B>
__aicore__ inline void Multiply(const Step& s)
{
    int64_t atomics = SuspendAtomics();
    auto a = LoadMatrix<A>(AscendC::TPosition::A1, AscendC::TPosition::A2, s.input + s[3], s[0], s[2]);
    auto b = LoadMatrix<B>(AscendC::TPosition::B1, AscendC::TPosition::B2, s.input + s[4], s[1], s[2]);
    ResumeAtomics(atomics);
    AscendC::Mmad(InL0C<C>(s[0], s[1]), a, b, Dimensions(s[0], s[1], s[2]));
    Order<AscendC::HardEvent::M_S>();
    atomics = SuspendAtomics();
    StoreL0C<C>(s.output + s[5], s[0], RoundUp(s[1], FRACTAL_ROWS));
    ResumeAtomics(atomics);
}

// Only Mmad writes L0C. An integer product of zeros, with the data as its bias, leaves every bit as
// it is, which a float product would not do for -0, Inf or NaN.
__aicore__ inline void LoadL0C(__gm__ uint8_t* data, uint64_t count, __gm__ uint8_t* zeros)
{
    const uint32_t n = RoundUp(count, FRACTAL_ROWS), bytes = n * sizeof(int32_t);
    const int64_t atomics = SuspendAtomics();
    auto a = LoadMatrix<int8_t>(AscendC::TPosition::A1, AscendC::TPosition::A2, zeros, FRACTAL_ROWS, FRACTAL_WIDTH);
    auto b = LoadMatrix<int8_t>(AscendC::TPosition::B1, AscendC::TPosition::B2, zeros, n, FRACTAL_WIDTH);
    AscendC::LocalTensor<int32_t> bias(AscendC::TPosition::C2, 0, n);
    AscendC::DataCopy(
        bias, Stage<int32_t>(AscendC::TPosition::C1, data, bytes),
        AscendC::DataCopyParams(1, bytes / FRACTAL_WIDTH, 0, 0));
    Order<AscendC::HardEvent::MTE1_M>();
    AscendC::MmadParams params = Dimensions(FRACTAL_ROWS, n, FRACTAL_WIDTH);
    params.cmatrixInitVal = false;
    AscendC::Mmad(InL0C<int32_t>(FRACTAL_ROWS, n), a, b, bias, params);
    ResumeAtomics(atomics);
}

// Arguments: destination, elements, data, zeros.
template <typename T>
__aicore__ inline void CopyFromL0C(const Step& s)
{
    LoadL0C(s.input + s[2], s[1], s.input + s[3]);
    StoreL0C<T>(s.arena + s[0], 1, s[1]);
}

// The same arguments. The data goes in parts that fit the bias table.
template <typename To, QuantMode_t conversion>
__aicore__ inline void ConvertFromL0C(const Step& s)
{
    constexpr uint64_t most = {{ calls.BIAS_BYTES }} / sizeof(float);
    for (uint64_t done = 0; done < s[1]; done += most) {
        const uint64_t count = s[1] - done < most ? s[1] - done : most;
        LoadL0C(s.input + s[2] + done * sizeof(float), count, s.input + s[3]);
        StoreL0C<float, To>(s.arena + s[0] + done * sizeof(To), 1, count, conversion);
        Barrier();
    }
}

}  // namespace ascert
