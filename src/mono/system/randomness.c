#include "mono/system/randomness.h"

#include "mono/natives.h"

#include <errno.h>
#include <sys/random.h>

void fill_with_random_bytes(uint8_t *bytes, int32_t count)
{
    while (count > 0) {
        ssize_t filled = getrandom(bytes, (size_t)count, 0);
        if (filled < 0 && errno != EINTR)
            vm_throw_new("System.Security.Cryptography.CryptographicException", "getrandom: %s", strerror(errno));
        if (filled > 0) {
            bytes += filled;
            count -= (int32_t)filled;
        }
    }
}

/* The kernel's source needs no handle, but the class library takes 0 for a failure. */
static intptr_t open_random_source(void)
{
    return 1;
}

static intptr_t read_random_source(intptr_t handle, uint8_t *bytes, intptr_t count)
{
    fill_with_random_bytes(bytes, (int32_t)count);
    return handle;
}

const native random_natives[] = {
    CLASS("System.Security.Cryptography.RNGCryptoServiceProvider"),
    NATIVE("RngOpen", always_false), /* says that callers need no lock */
    NATIVE("RngInitialize", open_random_source),
    NATIVE("RngGetBytes", read_random_source),
    NATIVE("RngClose", do_nothing),
    END_OF_NATIVES,
};
