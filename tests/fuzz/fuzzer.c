/* libFuzzer's entry to the function of targets.h that the build names as TARGET. */
#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    TARGET((byte_span){bytes, (uint32_t)size});
    return 0;
}
