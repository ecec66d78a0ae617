#include "asm/signing.h"

#include "asm/grammar.h"

static void set_public_key(assembler *as, const char *path, byte_span public_key)
{
    module *m = &as->module;
    uint32_t *cell = module_cell(m, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
    /* A key pair does not say which hash to use, so if the assembly already has a public key that matches, that is
     * kept. */
    if (strong_name_keys_match(public_key, heap_blob(&m->md.blobs, *cell)))
        return;
    if (*cell)
        asm_warning(as, NULL, "'%s' is not the key that the assembly had, so its public key token changes", path);
    *cell = heap_add_blob(&m->md.blobs, public_key);
    *module_cell(m, COLUMN_ASSEMBLY_FLAGS, 1) |= ASSEMBLY_ATTR_PUBLIC_KEY;
}

strong_name_key adopt_key(assembler *as, const char *path)
{
    strong_name_key key;
    if (!path || !read_named_file(as, path, NULL))
        return (strong_name_key){0};
    if (!strong_name_read_key(&as->arena, take_bytes(as, &as->arena, 0), &key)) {
        asm_error(as, NULL, "'%s' is not a strong name's key pair or public key, as 'sn -k' and 'sn -p' write them",
                  path);
        return (strong_name_key){0};
    }
    if (!as->assembly_name) {
        asm_error(as, NULL, "a module with no .assembly cannot have a strong name");
        return (strong_name_key){0};
    }
    set_public_key(as, path, key.public_key);
    if (key.pair.size)
        as->module.settings.cli_flags |= CLI_STRONG_NAME_SIGNED;
    return key;
}

void sign_assembly(assembler *as, const strong_name_key *key, ilk_assembly *written)
{
    const char *problem = key->pair.size ? strong_name_sign(written->image, written->image_size, key->pair) : NULL;
    if (problem)
        asm_error(as, NULL, "cannot sign the assembly: %s", problem);
}

ilk_assembly write_signed(assembler *as, const write_options *how, const strong_name_key *key)
{
    buffer file = {0};
    buffer pdb = {0};
    const char *problem = module_write(&as->module, how, &file, &pdb);
    ilk_assembly written = {file.bytes, file.size, pdb.bytes, pdb.size};
    if (problem)
        asm_error(as, NULL, "%s", problem);
    else
        sign_assembly(as, key, &written);
    return written;
}
