# Every method of the vector types and the x86 instruction sets gives .NET's bits, in both tiers.
source "$(dirname "$0")/../harness/script.sh"

grep -qw avx2 /proc/cpuinfo || { echo "skipped: the processor lacks AVX2"; exit 77; }

# .NET's optimiser folds a few of these wrongly, and its precompiled code does not fuse multiplications.
on_dotnet() {
    DOTNET_JITMinOpts=1 DOTNET_ReadyToRun=0 DOTNET_EnableAVX512=0 "$DOTNET_ROOT/dotnet" "$@"
}

# Even unoptimised, .NET takes the wrong lane from a constant that Sse41.Insert is given.
without_insertps() {
    grep -v 'Sse41 .*Single\] Insert('
}

"$tests/dotnet/build-program" "$ilk" "$DOTNET_ROOT" "$tests/dotnet/simd/every_method.cs" methods
on_dotnet methods/every_method.dll | without_insertps >expected.txt
(($(wc -l <expected.txt) > 6000))
for tier in first optimised; do
    "$ilk" run --tier $tier methods/every_method.dll | without_insertps | diff expected.txt -
done
