/* Writing the edited assembly, with its symbols in the form that they came in, and saying what it has lost. */
#include "weave/rewriter.h"

#include "asm/saving.h"
#include "asm/signing.h"
#include "base/file.h"

static write_options choose_write_options(ilk_rewriter *r, const char *path)
{
    if (!r->as->has_line_directives)
        return (write_options){0};
    return (write_options){.pdb_name = choose_pdb_name(&r->as->arena, path, r->options.path),
                           .embeds_pdb = !r->is_for_loading && pdb_is_embedded(r->img),
                           .has_pdb_checksum = !r->is_for_loading && pdb_has_checksum(r->img)};
}

/* Whether the input already is what was asked for, so that it can be copied byte for byte. */
static bool is_input_the_result(ilk_rewriter *r, const write_options *how, const strong_name_key *key)
{
    const image *img = r->img;
    if (r->is_edited || !r->had_hooks_already || r->symbols.is_mdb)
        return false;
    const char *pdb_name = pdb_recorded_name(&r->as->arena, img);
    bool names_its_pdb = !how->pdb_name || pdb_is_embedded(img) || (pdb_name && strcmp(pdb_name, how->pdb_name) == 0);
    bool has_key = strong_name_keys_match(key->public_key, image_blob(img, COLUMN_ASSEMBLY_PUBLIC_KEY, 1)) &&
                   (!key->pair.size || img->settings.cli_flags & CLI_STRONG_NAME_SIGNED);
    return names_its_pdb && (!key->public_key.size || has_key);
}

static ilk_assembly copy_input(ilk_rewriter *r, const write_options *how, const strong_name_key *key)
{
    buffer file = {0};
    buffer pdb = {0};
    buffer_add(&file, r->img->file.bytes, r->img->file.size);
    if (how->pdb_name && !how->embeds_pdb)
        buffer_add(&pdb, r->symbols.pdb.file.bytes, r->symbols.pdb.file.size);
    ilk_assembly copy = {file.bytes, file.size, pdb.bytes, pdb.size};
    sign_assembly(r->as, key, &copy);
    return copy;
}

static void warn_of_losses(ilk_rewriter *r, const strong_name_key *key)
{
    assembler *as = r->as;
    if (strong_name_has_signature(r->img) && !key->pair.size)
        asm_warning(as, NULL,
                    "the output loses the strong name's signature; to sign it anew, give the key pair with --key");
    if (r->img->directories[PE_DIRECTORY_CERTIFICATES].size)
        asm_warning(as, NULL, "the output loses the Authenticode signature, which only its publisher can renew");
    const char *pdb_path = path_with_extension(&as->arena, r->options.path, ".pdb");
    if (!as->has_line_directives && pdb_recorded_name(&as->arena, r->img) && pdb_is_of_windows(pdb_path))
        asm_warning(as, NULL, "the output has no symbols, since '%s' is a Windows PDB; compile with -debug:portable",
                    pdb_path);
}

static ilk_assembly write_assembly(ilk_rewriter *r, const char *path, const strong_name_key *key)
{
    write_options how = choose_write_options(r, path);
    if (is_input_the_result(r, &how, key))
        return copy_input(r, &how, key);
    ilk_assembly written = write_signed(r->as, &how, key);
    if (!has_failed(r) && r->options.verification != ILK_VERIFY_NONE)
        verify_output(r, (byte_span){written.image, (uint32_t)written.image_size});
    if (!has_failed(r) && !r->is_for_loading)
        warn_of_losses(r, key);
    return written;
}

ilk_status rewriter_write(ilk_rewriter *rewriter, const char *path, ilk_assembly *out)
{
    assembler *as = rewriter->as;
    *out = (ilk_assembly){0};
    if (can_edit(rewriter) && rewriter->is_from_source && is_same_file(path, rewriter->options.path))
        asm_error(as, NULL, "the output would overwrite this source");
    if (has_failed(rewriter))
        return conclude(rewriter);
    resolve_references(as);
    strong_name_key key = adopt_key(as, rewriter->options.key_path);
    if (has_failed(rewriter))
        return conclude(rewriter);

    rewriter->is_written = true;
    *out = write_assembly(rewriter, path, &key);
    if (has_failed(rewriter))
        ilk_assembly_free(out);
    conclude(rewriter);
    attempt_untrack(out->image);
    attempt_untrack(out->pdb);
    return has_failed(rewriter) ? ILK_BAD_INPUT : ILK_OK;
}
