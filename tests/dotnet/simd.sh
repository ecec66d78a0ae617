# Every method of the vector types and the x86 instruction sets gives .NET's bits in both tiers, and so do random programs.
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

# SEEDS='1 2 3' METHODS=200 makes a longer search. With one processor, code is optimised the moment that it is hot.
for seed in ${SEEDS:-1}; do
    "$tests/dotnet/simd/random_methods.py" $seed "${METHODS:-60}" >random.cs
    "$tests/dotnet/build-program" "$ilk" "$DOTNET_ROOT" random.cs built
    on_dotnet built/random.dll >expected.txt
    for options in "" "--tier first" "--tier optimised"; do
        taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$ilk" run $options built/random.dll | diff expected.txt -
    done
done
