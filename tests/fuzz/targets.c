#include "fuzz/targets.h"

#include "base/output_file.h"
#include "base/utf8.h"
#include "format/image.h"
#include "ilk/abi.h"
#include "ilk/dis.h"
#include "ilk/rewrite.h"
#include "ilk/verify.h"
#include "mono/loading/library.h"
#include "types/load_everything.h"

#include <stdlib.h>
#include <unistd.h>

/* In a scratch folder, which is made the current one. */
#define IMAGE_PATH "input.dll"
#define PDB_PATH "input.pdb"
#define MDB_PATH "input.dll.mdb"
#define SOURCE_PATH "input.il"
#define SUBJECT_PATH "subject.dll"

static const char subject_text[] =
    ".assembly extern mscorlib {} .assembly subject {}\n"
    ".class public Shop.Cart`1<T> { .field public int32 count .class nested public Line {\n"
    "  .method public static void Enter(string name, object[] arguments) { ret } }\n"
    "  .method public int32 Total(bool taxed, !T item) { .locals init (int32 sum)\n"
    "    .try { ldarg.0 ldfld int32 class Shop.Cart`1<!T>::count stloc sum leave done } finally { endfinally }\n"
    "    done: ldloc sum ret } }\n"
    ".method static void main() { ldstr \"a\" call void [mscorlib]System.Console::Write(string) ret }\n";

static const char hooks_text[] =
    ".class public FuzzHooks { .method public static void Before(string n, object[] a) { ret }"
    ".method public static void After(string n, object r) { ret } }";

static uint32_t error_count;

static void require(bool holds, const char *promise)
{
    if (!holds) {
        (void)fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static void require_printable(const char *text, size_t size)
{
    for (const char *at = text; at < text + size;) {
        uint32_t code_point, length = utf8_decode(at, &code_point);
        bool is_spacing = code_point == '\t' || code_point == '\n' || (code_point == '\r' && at[1] == '\n');
        if (!length || (is_control(code_point) && !is_spacing)) {
            (void)fprintf(stderr, "%.*s\n", (int)(at - text), text);
            require(false, "what follows that text is printable");
        }
        at += length;
    }
}

static void note_diagnostic(void *context, const ilk_diagnostic *diagnostic)
{
    (void)context;
    error_count += diagnostic->severity == ILK_ERROR;
    require_printable(diagnostic->message, strlen(diagnostic->message));
    if (diagnostic->excerpt)
        require_printable(diagnostic->excerpt, strlen(diagnostic->excerpt));
    if (getenv("ILK_FUZZ_VERBOSE"))
        ilk_stream_reporter(stderr).report(stderr, diagnostic);
}

static const ilk_reporter reporter = {.report = note_diagnostic};

static bool succeeds(ilk_status status)
{
    require(status != ILK_OUT_OF_MEMORY, "a small input needs little memory");
    require(status == ILK_OK || error_count, "a failure is reported");
    error_count = 0;
    return status == ILK_OK;
}

typedef struct capture {
    FILE *stream;
    char *text;
    size_t size;
} capture;

static FILE *start_capture(capture *c)
{
    return c->stream = open_memstream(&c->text, &c->size);
}

static bool prints(capture *c, ilk_status status)
{
    require(fclose(c->stream) == 0, "the output is kept");
    require_printable(c->text, c->size);
    free(c->text);
    return succeeds(status);
}

static void save(const char *path, byte_span contents)
{
    require(file_write(path, contents.bytes, contents.size), "the scratch folder takes a file");
}

static char scratch_folder[] = "/tmp/ilk-fuzz-XXXXXX";

static void remove_scratch_folder(void)
{
    static const char *const paths[] = {IMAGE_PATH, PDB_PATH, MDB_PATH, SOURCE_PATH, SUBJECT_PATH};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        unlink(paths[i]);
    require(rmdir(scratch_folder) == 0, "no other file is written");
}

static void enter_scratch_folder(void)
{
    static bool is_entered;
    if (is_entered)
        return;
    is_entered = true;
    require(mkdtemp(scratch_folder) && chdir(scratch_folder) == 0 && atexit(remove_scratch_folder) == 0,
            "there is a scratch folder");
    ilk_assembly subject;
    ilk_asm_options source = {.paths = (const char *[]){"subject.il"}, .path_count = 1, .text = subject_text};
    require(ilk_assemble(&source, &subject) == ILK_OK, "the subject assembles");
    save(SUBJECT_PATH, (byte_span){subject.image, (uint32_t)subject.image_size});
    ilk_assembly_free(&subject);
}

/* Options come from the input's size, so that every kind is tried and a finding can be replayed. */
static bool disassemble(byte_span file, uint32_t choices, ilk_method_filter methods)
{
    capture c;
    ilk_dis_options options = {.path = IMAGE_PATH,
                               .image = file.bytes,
                               .image_size = file.size,
                               .stream = start_capture(&c),
                               .methods = methods,
                               .spells_attributes = choices & 1,
                               .shows_bytes = choices & 2,
                               .shows_headers = choices & 2,
                               .shows_tokens = choices & 2,
                               .has_raw_clauses = choices % 7 == 0,
                               .suits_other_assemblers = choices % 5 == 0,
                               .reporter = reporter};
    return prints(&c, ilk_disassemble(&options));
}

static void explain(const char *path, uint32_t choices, ilk_method_filter methods)
{
    capture c;
    ilk_listing_options options = {.path = path,
                                   .methods = methods,
                                   .format = choices & 1 ? ILK_LISTING_JSON : ILK_LISTING_TEXT,
                                   .stream = start_capture(&c),
                                   .reporter = reporter};
    prints(&c, choices % 8 < 6 ? ilk_explain(&options)
                               : ilk_show_abi(&(ilk_abi_options){.omits_code = true, .listing = options}));
}

static ilk_rewriter *open_rewriter(const char *path)
{
    return ilk_rewriter_open(&(ilk_rewriter_options){.path = path, .reporter = reporter});
}

static void finish_rewriting(ilk_rewriter *r)
{
    ilk_assembly woven;
    succeeds(ilk_rewriter_write(r, "woven.dll", &woven));
    ilk_assembly_free(&woven);
    ilk_rewriter_close(r);
}

static void weave(uint32_t choices)
{
    ilk_rewriter *r = open_rewriter(IMAGE_PATH);
    ilk_selection methods = ilk_find_methods(r, "*");
    if (choices % 3) {
        ilk_add_declarations(r, hooks_text);
        ilk_insert_hooks(r, methods, &(ilk_hook_methods){.before = "FuzzHooks::Before", .after = "FuzzHooks::After"});
    } else {
        ilk_add_catch(r, methods, "[mscorlib]System.Exception", "$args pop");
        ilk_redirect(r, methods, choices & 1 ? ILK_CALLS : ILK_READS, "*", "$proceed");
    }
    finish_rewriting(r);
}

static void load_types(byte_span file)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library});
    require(world, "the class library loads");
    rt_assembly *assembly = rt_load_assembly_bytes(world, file.bytes, file.size, IMAGE_PATH);
    require(!assembly || !load_everything(assembly).silent_failure_count, "a failure to load has a reason");
    rt_close_world(world);
}

static void inspect(byte_span file, byte_span symbols, uint32_t choices)
{
    save(IMAGE_PATH, file);
    save(PDB_PATH, symbols);
    save(MDB_PATH, symbols);
    disassemble(file, choices, (ilk_method_filter){0});
    succeeds(ilk_verify(&(ilk_verify_options){
        .path = IMAGE_PATH, .checks_safety = choices & 1, .checks_cls = true, .reporter = reporter}));
    explain(IMAGE_PATH, choices, (ilk_method_filter){0});
    weave(choices);
    load_types(file);
}

fuzzed_files split_input(byte_span input)
{
    const uint8_t *mark = input.size ? memmem(input.bytes, input.size, SYMBOLS_MARK, strlen(SYMBOLS_MARK)) : NULL;
    cursor c = cursor_over(input);
    byte_span file = cursor_take(&c, mark ? (size_t)(mark - input.bytes) : input.size);
    cursor_take(&c, mark ? strlen(SYMBOLS_MARK) : 0);
    return (fuzzed_files){file, cursor_rest(&c)};
}

void fuzz_image(byte_span input)
{
    enter_scratch_folder();
    fuzzed_files files = split_input(input);
    image img;
    if (image_open_memory(&img, files.assembly.bytes, files.assembly.size))
        return;
    image_close(&img);
    inspect(files.assembly, files.symbols, input.size);
}

static void try_signature(const char *text, uint32_t choices)
{
    capture c;
    ilk_listing_options listing = {
        .format = (ilk_listing_format)(choices % 3), .stream = start_capture(&c), .reporter = reporter};
    prints(&c, ilk_show_abi(&(ilk_abi_options){.signature = text, .omits_code = true, .listing = listing}));
}

static void try_pattern(const char *text, uint32_t choices)
{
    explain(SUBJECT_PATH, choices, (ilk_method_filter){.includes = &text, .include_count = 1});
    capture c;
    ilk_listing_options listing = {
        .format = (ilk_listing_format)(choices % 2), .stream = start_capture(&c), .reporter = reporter};
    prints(&c, ilk_explain_word(text, &listing));
    ilk_rewriter *r = open_rewriter(SUBJECT_PATH);
    ilk_redirect(r, ilk_find_methods(r, "*"), (ilk_use)(choices % 4), text, "$proceed");
    finish_rewriting(r);
}

static void try_edit(const char *text, uint32_t choices)
{
    static ilk_status (*const edits[])(ilk_rewriter *, ilk_selection, const char *) = {
        ilk_insert_before, ilk_insert_after, ilk_replace_body, ilk_add_members};
    ilk_rewriter *r = open_rewriter(SUBJECT_PATH);
    size_t kind = choices % COUNT_OF(edits);
    edits[kind](r, edits[kind] == ilk_add_members ? ilk_find_types(r, "Shop*") : ilk_find_methods(r, "*"), text);
    finish_rewriting(r);
}

static void try_source(byte_span input)
{
    save(SOURCE_PATH, input);
    ilk_asm_options options = {.paths = (const char *[]){SOURCE_PATH},
                               .path_count = 1,
                               .output_path = IMAGE_PATH,
                               .checks = ILK_CHECKS_WARN,
                               .pdb = input.size & 1 ? ILK_PDB_ALWAYS : ILK_PDB_AUTO,
                               .shortens_instructions = input.size & 2,
                               .folds_bodies = input.size & 4,
                               .reporter = reporter};
    ilk_assembly assembly;
    if (!succeeds(ilk_assemble(&options, &assembly)))
        return;
    enum { LARGEST_INSPECTED_BYTES = 1 << 20 }; /* one line of `.data` can make many more */
    if (assembly.image_size < LARGEST_INSPECTED_BYTES)
        inspect((byte_span){assembly.image, (uint32_t)assembly.image_size},
                (byte_span){assembly.pdb, (uint32_t)assembly.pdb_size}, input.size);
    ilk_assembly_free(&assembly);
}

void fuzz_text(byte_span input)
{
    static const struct {
        const char *prefix;
        void (*try)(const char *text, uint32_t choices);
    } kinds[] = {{"abi:", try_signature}, {"pattern:", try_pattern}, {"edit:", try_edit}};
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i].prefix);
        if (input.size >= length && memcmp(input.bytes, kinds[i].prefix, length) == 0) {
            char *text = strndup((const char *)input.bytes + length, input.size - length);
            kinds[i].try(text, input.size);
            free(text);
            return;
        }
    }
    try_source(input);
}
