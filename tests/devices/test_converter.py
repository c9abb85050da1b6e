import en_dtypes
import ml_dtypes
import numpy as np
import pytest

from ascert.conformance import certify
from ascert.devices.converter import Converter
from ascert.spec.language import UserError

pytestmark = pytest.mark.unmeasured

SCOPE = {"level": "functional", "profile": "cast", "tier": "full", "exclude": "uses:undeclared"}
E4M3 = ("float", "fp8_e4m3fn_t", "RINT")


def device_of(cast, function, saturates=False, keeps_nan=False, **options):
    device = Converter("d", saturates=saturates, keeps_nan=keeps_nan)
    assert device.cast(*cast, **options)(function) is function
    return device


def report_of(cast, *arguments, **options):
    return certify(device_of(cast, *arguments, **options), **SCOPE)


def to_e4m3(values):
    return values.astype(ml_dtypes.float8_e4m3fn)


def clamped(values):
    return to_e4m3(np.clip(values, -448, 448))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "right"),
    [
        (to_e4m3, (False, False)),
        (clamped, (True, True)),
        (lambda x: clamped(np.where(np.isnan(x), np.float32(0), x)), (True, False)),
    ],
)
def test_a_function_conforms_only_in_the_mode_that_it_has(function, right):
    for mode in ((False, False), (True, False), (True, True)):
        device = device_of(E4M3, function, *mode)
        report = certify(device, only="cast/float-to-e4m3fn/*/beyond-range", **SCOPE)
        assert report.verdict == ("conformant" if mode == right else "nonconformant"), mode


def test_hifloat8_of_en_dtypes_conforms():
    cast = ("float", "hifloat8_t", "ROUND")
    assert report_of(cast, lambda x: x.astype(en_dtypes.hifloat8)).verdict == "conformant"


def result(cast, function, src, **options):
    step = dict(zip(("srcType", "dstType", "roundMode"), cast, strict=True))
    return device_of(cast, function, **options).run([step | {"src": src}])[0]["data"]


ONE_AND_MINUS_TWO = "0000803f000000c0"
TO_INT16, TO_INT4 = ("float", "int16_t", "RINT"), ("half", "int4b_t", "RINT")


@pytest.mark.parametrize(
    ("cast", "function", "options", "src", "wanted"),
    [
        (E4M3, lambda x: to_e4m3(x).view(np.uint8), {}, ONE_AND_MINUS_TWO, "38c0"),
        (E4M3, lambda x: x, {}, ONE_AND_MINUS_TWO + "0000c07f", "38c07f"),
        (E4M3, int, {"scalar": True}, ONE_AND_MINUS_TWO, "38c0"),
        (E4M3, lambda x: x >> 24, {"takes_bits": True, "gives_bits": True}, "000000c0", "c0"),
        (E4M3, lambda _: 0x38, {"scalar": True, "gives_bits": True}, "00000000", "38"),
        (TO_INT16, np.rint, {}, ONE_AND_MINUS_TWO, "0100feff"),
        (TO_INT16, round, {"scalar": True}, ONE_AND_MINUS_TWO, "0100feff"),
        (TO_INT4, lambda x: x.astype(np.int8), {}, "003c00c0", "010e"),
    ],
)
def test_results_may_be_values_or_bits(cast, function, options, src, wanted):
    assert result(cast, function, src, **options) == wanted


@pytest.mark.parametrize(
    ("cast", "function", "options", "said"),
    [
        (E4M3, lambda x: x * 1.01, {}, "cannot hold"),
        (E4M3, lambda x: x * 1000, {}, "cannot hold"),
        (E4M3, lambda _: 256, {"scalar": True, "gives_bits": True}, "cannot hold"),
        (TO_INT16, lambda _: 40000, {"scalar": True}, "cannot hold"),
        (TO_INT16, lambda x: x * np.nan, {}, "cannot hold"),
        (("float", "hifloat8_t", "ROUND"), lambda x: x, {}, "gives_bits"),
        (E4M3, lambda x: x[:1], {}, "one number for each"),
        (E4M3, lambda _: None, {"scalar": True}, "one number for each"),
    ],
)
def test_the_adapter_does_none_of_the_work(cast, function, options, said):
    with pytest.raises(ValueError, match=said):
        result(cast, function, ONE_AND_MINUS_TWO, **options)


@pytest.mark.parametrize(
    ("cast", "said"),
    [
        (("float32", "half", "RINT"), "Did you mean `float`"),
        (("float", "e4m3fn", "RINT"), "Did you mean `fp8_e4m3fn_t`"),
        (("float", "fp8_e5m2_t"), "Valid: RINT"),
        (E4M3, "two functions"),
    ],
)
def test_a_conversion_that_the_rules_lack_is_named(cast, said):
    with pytest.raises(UserError, match=said):
        device_of(E4M3, to_e4m3).cast(*cast)
