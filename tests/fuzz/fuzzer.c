/* libFuzzer's entry to the function of targets.h that the build names as TARGET. */
#include "format/pe.h"
#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    TARGET((byte_span){bytes, (uint32_t)size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
    if (size < 2 || load_u16(bytes) != PE_DOS_MAGIC || seed % 3 == 0)
        return LLVMFuzzerMutate(bytes, size, max_size);
    damage_image((byte_span){bytes, (uint32_t)size}, seed);
    return size;
}
