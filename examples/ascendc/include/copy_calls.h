// DataCopy and DataCopyPad. Included by kernel_operator.h.
#pragma once

namespace AscendC {

struct DataCopyParams {
    DataCopyParams(uint16_t blocks, uint16_t units, uint16_t srcUnits, uint16_t dstUnits)
        : count(blocks), length(units * 32), srcGap(srcUnits * 32), dstGap(dstUnits * 32)
    {}
    uint32_t count, length, srcGap, dstGap;
};

struct DataCopyExtParams {
    DataCopyExtParams(uint16_t blocks, uint32_t bytes, int64_t src, int64_t dst, uint32_t)
        : count(blocks), length(bytes), srcGap(src), dstGap(dst)
    {}
    uint32_t count, length;
    int64_t srcGap, dstGap;
};

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams(bool given, uint8_t before, uint8_t after, T fill)
        : isPad(given), left(before * sizeof(T)), right(after * sizeof(T)), value(fill)
    {}
    bool isPad;
    unsigned left, right;
    T value;
};

template <typename T>
void SetPadValue(T value) { stand_in::SetPad(&value, sizeof value); }

template <typename T>
void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from, const DataCopyParams& p)
{
    stand_in::Transfer(
        {DataCopyMVType::OUT_TO_UB, stand_in::TYPE<T>, from.bytes, to.bytes, p.count, p.length, p.srcGap, p.dstGap});
}

template <typename T>
void DataCopy(const GlobalTensor<T>& to, const LocalTensor<T>& from, const DataCopyParams& p)
{
    stand_in::Transfer(
        {DataCopyMVType::UB_TO_OUT, stand_in::TYPE<T>, to.bytes, from.bytes, p.count, p.length, p.dstGap, p.srcGap});
}

// From L1 to the bias table.
template <typename T>
void DataCopy(const LocalTensor<T>& to, const LocalTensor<T>& from, const DataCopyParams& p)
{
    stand_in::Require(p.count == 1 && p.length % 64 == 0, "a bias moves in one block of whole 64-byte units");
    stand_in::MoveBias(to.bytes, from.bytes, p.length);
}

template <typename T, PaddingMode mode>
void DataCopyPad(const LocalTensor<T>& to, const GlobalTensor<T>& from, const DataCopyExtParams& p,
                 const DataCopyPadExtParams<T>& pad)
{
    if (pad.isPad) {
        SetPadValue(pad.value);
    }
    stand_in::Transfer({DataCopyMVType::OUT_TO_UB, stand_in::TYPE<T>, from.bytes, to.bytes, p.count, p.length, p.srcGap,
                        p.dstGap * 32, mode == PaddingMode::Compact, pad.isPad, pad.left, pad.right});
}

template <typename T, PaddingMode mode>
void DataCopyPad(const GlobalTensor<T>& to, const LocalTensor<T>& from, const DataCopyExtParams& p)
{
    stand_in::Transfer({DataCopyMVType::UB_TO_OUT, stand_in::TYPE<T>, to.bytes, from.bytes, p.count, p.length, p.dstGap,
                        p.srcGap * 32, mode == PaddingMode::Compact});
}

}  // namespace AscendC
