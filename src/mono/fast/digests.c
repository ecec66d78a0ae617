/* MD5, SHA-1 and SHA-256, with each block digested by a C library. The class library keeps the state, and does the
 * buffering and padding. Where the C library is missing, as in ilk32, the class library's own IL runs. */
#include "base/digest_blocks.h"
#include "mono/natives.h"

#ifdef __x86_64__

/* Does the bookkeeping of a ProcessBlock method, and returns the block. */
static const uint8_t *count_block(gc_object *self, const rt_array *input, int32_t offset)
{
    if (offset < 0 || offset > input->length - DIGEST_BLOCK_BYTES)
        vm_throw_default("System.IndexOutOfRangeException");
    FIELD(uint64_t, self, "count") += DIGEST_BLOCK_BYTES;
    return input->data + offset;
}

static uint32_t *state_of(const gc_object *self)
{
    return (uint32_t *)FIELD(rt_array *, self, "_H")->data;
}

static void process_md5(gc_object *self, const rt_array *input, int32_t offset)
{
    digest_md5_block(state_of(self), count_block(self, input, offset));
}

static void process_sha1(gc_object *self, const rt_array *input, int32_t offset)
{
    digest_sha1_block(state_of(self), count_block(self, input, offset));
}

static void transform_sha1(UNUSED uint32_t *schedule, uint32_t *state, const uint8_t *block)
{
    digest_sha1_block(state, block);
}

static void transform_sha256(UNUSED uint32_t *schedule, uint32_t *state, const uint8_t *block)
{
    digest_sha256_block(state, block);
}

static void choose_sha(rt_method *method, jit_implementation *implementation)
{
    if (!digest_load_sha_blocks())
        return;
    if (!method->is_static)
        implementation->function = (jit_c_function)process_sha1;
    else if (strcmp(method->owner->name, "SHA1Managed") == 0)
        implementation->function = (jit_c_function)transform_sha1;
    else
        implementation->function = (jit_c_function)transform_sha256;
}

const native digest_fast_paths[] = {
    CLASS("System.Security.Cryptography.MD5CryptoServiceProvider"),
    NATIVE("ProcessBlock", process_md5),

    CLASS("System.Security.Cryptography.SHA1Internal"),
    COMPUTED("ProcessBlock", choose_sha),

    CLASS("System.Security.Cryptography.SHA1Managed"),
    COMPUTED("SHATransform", choose_sha),

    CLASS("System.Security.Cryptography.SHA256Managed"),
    COMPUTED("SHATransform", choose_sha),
    END_OF_NATIVES,
};

#else

const native digest_fast_paths[] = {END_OF_NATIVES};

#endif
