/* Fails each allocation of each public call in turn, and repeats the calls, watching for anything that is not given
 * back. The linker sends ilk's calls of the allocator here. */
#include "harness/unit.h"

#include "base/file.h"
#include "ilk/abi.h"
#include "ilk/dis.h"
#include "ilk/rewrite.h"
#include "ilk/verify.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#define SOURCE "../weave/shop.il"

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void counted_free(void *block) __asm__("__wrap_free");

static int64_t allocations_left = INT64_MAX, live_count;

/* Once memory has run out, it stays so. */
static bool is_refused(void)
{
    if (allocations_left-- > 0)
        return false;
    errno = ENOMEM;
    return true;
}

void *counted_malloc(size_t size)
{
    return is_refused() ? NULL : (live_count++, real_malloc(size));
}

void *counted_calloc(size_t count, size_t size)
{
    return is_refused() ? NULL : (live_count++, real_calloc(count, size));
}

void *counted_realloc(void *block, size_t size)
{
    return is_refused() ? NULL : (live_count += !block, real_realloc(block, size));
}

void counted_free(void *block)
{
    live_count -= block != NULL;
    real_free(block);
}

static char folder[] = "/tmp/ilk-memory-XXXXXX";
static const char *image_path, *output_path;
static arena paths;
static FILE *sink;
static uint32_t lack_count;

static void note_lack(void *context, const ilk_diagnostic *diagnostic)
{
    (void)context;
    lack_count += strcmp(diagnostic->message, "out of memory") == 0;
}

static const ilk_reporter reporter = {.report = note_lack};

static ilk_status assemble_to(const char *path)
{
    ilk_assembly assembly;
    ilk_asm_options options = {.paths = (const char *[]){SOURCE},
                               .path_count = 1,
                               .output_path = path,
                               .pdb = ILK_PDB_ALWAYS,
                               .reporter = reporter};
    ilk_status status = ilk_assemble(&options, &assembly);
    if (status == ILK_OK)
        status = ilk_assembly_save(&assembly, path, false, reporter);
    ilk_assembly_free(&assembly);
    return status;
}

static ilk_status assemble(void)
{
    return assemble_to(output_path);
}

static ilk_status build(void)
{
    ilk_assembly assembly;
    ilk_status status = ilk_build(&(ilk_run_options){.path = SOURCE, .reporter = reporter}, &assembly);
    ilk_assembly_free(&assembly);
    return status;
}

static ilk_status disassemble(void)
{
    return ilk_disassemble(&(ilk_dis_options){.path = image_path, .output_path = output_path, .reporter = reporter});
}

static ilk_status verify(void)
{
    return ilk_verify(&(ilk_verify_options){.path = image_path, .reporter = reporter});
}

static ilk_status explain(void)
{
    return ilk_explain(&(ilk_listing_options){
        .path = "../../examples/hello.il", .format = ILK_LISTING_JSON, .stream = sink, .reporter = reporter});
}

static ilk_status explain_word(void)
{
    return ilk_explain_word("ldelem.ref", &(ilk_listing_options){.stream = sink, .reporter = reporter});
}

static ilk_status show_abi(void)
{
    return ilk_show_abi(&(ilk_abi_options){.signature = "struct p { double x; int y; }; struct p f(struct p, float)",
                                           .omits_code = true,
                                           .listing = {.stream = sink, .reporter = reporter}});
}

static ilk_status rewrite(void)
{
    ilk_rewriter *r = ilk_rewriter_open(&(ilk_rewriter_options){.path = image_path, .reporter = reporter});
    ilk_selection methods = ilk_find_methods(r, "*");
    ilk_insert_before(r, methods, "$name call void [mscorlib]System.Console::Write(string)");
    ilk_add_declarations(r, ".class Added {}");
    ilk_status status = ilk_rewriter_save(r, output_path);
    ilk_rewriter_close(r);
    return status;
}

static ilk_status (*const calls[])(void) = {assemble, build,        disassemble, verify,
                                            explain,  explain_word, show_abi,    rewrite};

static size_t count_matches(const char *pattern)
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static size_t count_mapped_assemblies(void)
{
    buffer maps = {0};
    assert_true(file_read("/proc/self/maps", &maps));
    size_t count = 0;
    for (const char *at = buffer_text(&maps); (at = strstr(at, ".dll")); at++)
        count++;
    buffer_free(&maps);
    return count;
}

typedef struct resources {
    int64_t blocks;
    size_t descriptors;
} resources;

static resources resources_now(void)
{
    return (resources){live_count, count_matches("/proc/self/fd/*")};
}

static void assert_all_given_back(resources before)
{
    resources after = resources_now();
    assert_int_equal(after.blocks, before.blocks);
    assert_int_equal(after.descriptors, before.descriptors);
    assert_int_equal(count_mapped_assemblies(), 0);
    assert_int_equal(count_matches(arena_printf(&paths, "%s/.ilk-*", folder)), 0);
}

TEST(each_allocation_can_fail)
{
    enum { EACH_UP_TO = 150 }; /* later ones are sampled */
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_int_equal(calls[i](), ILK_OK);
        ilk_status status = ILK_OUT_OF_MEMORY;
        int64_t allowed = 0;
        for (; status != ILK_OK; allowed += 1 + allowed / EACH_UP_TO) {
            unlink(output_path);
            arena_reset(&paths);
            resources before = resources_now();
            lack_count = 0;
            allocations_left = allowed;
            status = calls[i]();
            allocations_left = INT64_MAX;
            assert_int_equal(status, lack_count ? ILK_OUT_OF_MEMORY : ILK_OK);
            assert_true(status == ILK_OK || access(output_path, F_OK) != 0);
            assert_all_given_back(before);
        }
        assert_true(allowed > 2);
    }
}

TEST(ten_thousand_rounds_leave_nothing)
{
    enum { ROUNDS = 10000, ROUNDS_PER_SLOW_CALL = 5 };
    ilk_asm_options source = {.paths = (const char *[]){"round.il"},
                              .path_count = 1,
                              .checks = ILK_CHECKS_OFF,
                              .text = ".assembly a {} .class C { .method static void f() { ldstr \"a\" pop ret } }"};
    arena_reset(&paths);
    resources before = resources_now();
    for (uint32_t round = 0; round < ROUNDS; round++) {
        ilk_assembly assembly;
        assert_int_equal(ilk_assemble(&source, &assembly), ILK_OK);
        ilk_dis_options image = {.path = "round.dll",
                                 .image = assembly.image,
                                 .image_size = assembly.image_size / (1 + round % 2),
                                 .stream = sink};
        assert_int_equal(ilk_disassemble(&image), round % 2 ? ILK_BAD_INPUT : ILK_OK);
        ilk_assembly_free(&assembly);
        if (round % ROUNDS_PER_SLOW_CALL == 0)
            assert_int_equal(calls[round / ROUNDS_PER_SLOW_CALL % COUNT_OF(calls)](), ILK_OK);
    }
    assert_all_given_back(before);
}

static int make_folder(void **state)
{
    static char image_text[sizeof folder + sizeof "/input.dll"], output_text[sizeof folder + sizeof "/output.dll"];
    (void)state;
    sink = fopen("/dev/null", "we");
    if (!sink || !mkdtemp(folder))
        return -1;
    (void)snprintf(image_text, sizeof image_text, "%s/input.dll", folder);
    (void)snprintf(output_text, sizeof output_text, "%s/output.dll", folder);
    image_path = image_text;
    output_path = output_text;
    arena_allocate(&paths, 1, 1);
    return assemble_to(image_path) == ILK_OK ? 0 : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    unlink(path_with_extension(&paths, image_path, ".pdb"));
    unlink(path_with_extension(&paths, output_path, ".pdb"));
    unlink(image_path);
    unlink(output_path);
    arena_free(&paths);
    return rmdir(folder) | fclose(sink);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_can_fail),
        cmocka_unit_test(ten_thousand_rounds_leave_nothing),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
