"""What the fixed cases and the fuzzer build their programs from."""
