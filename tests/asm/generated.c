/* Seeded programs and mutations through the public interfaces: what assembles must survive a round trip, and what
 * does not must say why. */
#include "harness/unit.h"

#include "base/file.h"
#include "format/body.h"
#include "format/opcodes.h"
#include "ilk/asm.h"
#include "ilk/dis.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file in memory, for interfaces that take a path. */
typedef struct scratch_file {
    int descriptor;
    char path[32];
} scratch_file;

static scratch_file scratch_with(const void *bytes, size_t size)
{
    scratch_file file = {.descriptor = memfd_create("scratch", 0)};
    (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    assert_int_equal(write(file.descriptor, bytes, size), size);
    return file;
}

static void count_errors(void *count, const ilk_diagnostic *diagnostic)
{
    assert_true(*diagnostic->message);
    *(uint32_t *)count += diagnostic->severity == ILK_ERROR;
}

static bool assemble(const buffer *text, ilk_asm_options options, ilk_assembly *out)
{
    uint32_t errors = 0;
    scratch_file file = scratch_with(text->bytes, text->size);
    options.paths = (const char *[]){file.path};
    options.path_count = 1;
    options.include_path = "../dis";
    options.reporter = (ilk_reporter){count_errors, &errors};
    bool is_assembled = ilk_assemble(&options, out) == ILK_OK;
    close(file.descriptor);
    assert_int_equal(is_assembled, !errors);
    return is_assembled;
}

static bool disassemble(const ilk_assembly *assembly, buffer *text)
{
    uint32_t errors = 0;
    scratch_file file = scratch_with(assembly->image, assembly->image_size);
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    bool is_done =
        ilk_disassemble(&(ilk_dis_options){
            .path = file.path, .stream = stream, .spells_attributes = true, .reporter = {count_errors, &errors}}) ==
        ILK_OK;
    assert_int_equal(fclose(stream), 0);
    close(file.descriptor);
    *text = (buffer){(uint8_t *)bytes, size, size};
    assert_int_equal(is_done, !errors);
    return is_done;
}

static const ilk_asm_options lenient = {.checks = ILK_CHECKS_OFF};

/* Returns the first method's body from the copy that the assembly's text makes. */
static method_body body_after_round_trip(arena *a, const ilk_assembly *assembly)
{
    buffer text;
    ilk_assembly copy;
    assert_true(disassemble(assembly, &text));
    assert_true(assemble(&text, lenient, &copy));
    image img;
    method_body body;
    assert_null(image_open_memory(&img, arena_copy(a, copy.image, copy.image_size), copy.image_size));
    assert_null(image_method_body(a, &img, 1, &body));
    ilk_assembly_free(&copy);
    buffer_free(&text);
    return body;
}

/* Closes the method that `text` has begun, and frees the text. */
static method_body body_of(arena *a, buffer *text, ilk_asm_options options)
{
    ilk_assembly assembly;
    buffer_add_text(text, "}");
    assert_true(assemble(text, options, &assembly));
    method_body body = body_after_round_trip(a, &assembly);
    ilk_assembly_free(&assembly);
    buffer_free(text);
    return body;
}

static buffer begin_method(void)
{
    buffer text = {0};
    buffer_add_text(&text, ".method static void M() {\n");
    return text;
}

TEST(any_bytes_come_back_as_code)
{
    random_source random = {1};
    arena a = {0};
    for (int round = 0; round < 200; round++) {
        uint8_t code[200];
        buffer text = begin_method();
        for (size_t i = 0; i < sizeof code; i++)
            buffer_printf(&text, ".emitbyte %u\n", code[i] = (uint8_t)random_u32(&random));
        assert_true(span_equals(body_of(&a, &text, lenient).code, (byte_span){code, sizeof code}));
    }
    arena_free(&a);
}

TEST(floats_keep_their_bits)
{
    enum { COUNT = 4000 };
    random_source random = {2};
    buffer text = begin_method();
    buffer code = {0};
    for (int i = 0; i < COUNT; i++) {
        /* Half have an exponent of all zeros or all ones. */
        uint32_t high = (random_u32(&random) & (i % 4 == 0 ? 0x800FFFFF : UINT32_MAX)) | (i % 4 == 1 ? 0x7FF00000 : 0);
        uint32_t low = random_u32(&random);
        buffer_printf(&text, "ldc.r4 float32(0x%08X) ldc.r8 float64(0x%08X%08X)\n", high, high, low);
        buffer_add_u8(&code, (uint8_t)cil_ops[CIL_LDC_R4].code);
        buffer_add_u32(&code, high);
        buffer_add_u8(&code, (uint8_t)cil_ops[CIL_LDC_R8].code);
        buffer_add_u64(&code, (uint64_t)high << 32 | low);
    }
    arena a = {0};
    assert_true(span_equals(body_of(&a, &text, lenient).code, (byte_span){code.bytes, (uint32_t)code.size}));
    buffer_free(&code);
    arena_free(&a);
}

TEST(short_branches_reach_their_labels_however_many_are_widened)
{
    enum { COUNT = 400 };
    random_source random = {3};
    arena a = {0};
    for (int round = 0; round < 40; round++) {
        uint32_t targets[COUNT];
        buffer text = begin_method();
        for (uint32_t i = 0; i < COUNT; i++) {
            /* The first round is a chain in which each branch just reaches, until the next one grows. */
            targets[i] = round ? (i + COUNT - 70 + random_below(&random, 140)) % COUNT : i + 64 < COUNT ? i + 64 : 0;
            buffer_printf(&text, "L%u: br.s L%u\n", i, targets[i]);
        }
        method_body body = body_of(&a, &text, (ilk_asm_options){.shortens_instructions = round % 2});
        cil_instruction branches[COUNT];
        for (uint32_t i = 0; i < COUNT; i++)
            assert_true(cil_decode(body.code, i ? branches[i - 1].next_offset : 0, &branches[i]));
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal(branches[i].target, branches[targets[i]].offset);
    }
    arena_free(&a);
}

TEST(clauses_keep_their_order_whether_or_not_they_nest)
{
    enum { CODE_BYTES = 9, CLAUSE_COUNT = 3 };
    random_source random = {4};
    arena a = {0};
    for (int round = 0; round < 1000; round++) {
        exception_clause clauses[CLAUSE_COUNT];
        buffer text = begin_method();
        buffer_add_text(&text, "nop nop nop nop nop nop nop nop nop\n");
        for (exception_clause *c = clauses; c < clauses + CLAUSE_COUNT; c++) {
            uint32_t reach = round % 2 ? 3 : (uint32_t)(c - clauses) + 1;
            *c = (exception_clause){.kind = CLAUSE_FINALLY, .try_start = random_below(&random, 4)};
            c->handler_start = c->try_end = c->try_start + 1 + random_below(&random, 2 * reach - 1);
            c->handler_end = c->handler_start + 1 + random_below(&random, CODE_BYTES - c->handler_start);
            buffer_printf(&text, ".try %u to %u finally handler %u to %u\n", c->try_start, c->try_end, c->handler_start,
                          c->handler_end);
        }
        method_body body = body_of(&a, &text, lenient);
        assert_int_equal(body.clause_count, CLAUSE_COUNT);
        assert_memory_equal(body.clauses, clauses, sizeof clauses);
    }
    arena_free(&a);
}

static int rounds(int usual)
{
    const char *factor = getenv("ILK_TEST_EFFORT");
    return usual * (factor ? (int)strtol(factor, NULL, 10) : 1);
}

static void mutate_text(random_source *random, const buffer *original, buffer *out)
{
    uint32_t size = (uint32_t)original->size;
    uint32_t cut = random_below(random, size);
    uint32_t resume = cut + random_below(random, 12);
    uint32_t piece = random_below(random, size - 30);
    buffer_add(out, original->bytes, cut);
    buffer_add(out, original->bytes + piece, random_below(random, 2) * random_below(random, 30));
    if (resume < size && random_below(random, 16))
        buffer_add(out, original->bytes + resume, size - resume);
}

TEST(a_mutated_source_assembles_or_is_refused)
{
    buffer original = {0};
    assert_true(file_read("../dis/grammar.il", &original));
    random_source random = {5};
    int accepted = 0;
    for (int round = 0; round < rounds(1500); round++) {
        buffer once = {0};
        buffer text = {0};
        mutate_text(&random, &original, &once);
        mutate_text(&random, round % 2 && once.size > 100 ? &once : &original, &text);
        ilk_assembly assembly;
        buffer_free(&once);
        if (assemble(&text, (ilk_asm_options){.checks = (ilk_asm_checks)(round % 3), .pdb = ILK_PDB_ALWAYS},
                     &assembly)) {
            assert_true(disassemble(&assembly, &once));
            accepted++;
        }
        ilk_assembly_free(&assembly);
        buffer_free(&once);
        buffer_free(&text);
    }
    assert_in_range(accepted, rounds(50), rounds(1000));
    buffer_free(&original);
}

TEST(a_damaged_image_disassembles_or_is_refused)
{
    buffer text = {0};
    ilk_assembly original;
    assert_true(file_read("../dis/grammar.il", &text));
    assert_true(assemble(&text, lenient, &original));
    buffer_free(&text);
    random_source random = {6};
    uint32_t size = (uint32_t)original.image_size;
    ilk_assembly damaged = {.image = memory_allocate(size, 1)};
    int refused = 0;
    for (int round = 0; round < rounds(2500); round++) {
        memcpy(damaged.image, original.image, size);
        damaged.image_size = round % 50 ? size : random_below(&random, size);
        for (uint32_t left = 1 + random_below(&random, 6); left > 0; left--)
            damaged.image[random_below(&random, size)] =
                (uint8_t)(random_u32(&random) >> 8 * (round % 2) & (round % 3 ? 0xFF : 0x1F));
        refused += !disassemble(&damaged, &text);
        buffer_free(&text);
    }
    assert_in_range(refused, rounds(100), rounds(2000));
    ilk_assembly_free(&damaged);
    ilk_assembly_free(&original);
}

TEST(deep_nesting_is_refused)
{
    static const char *const cases[][2] = {{"", ".class C {"},
                                           {"", ".namespace N {"},
                                           {".method void M() {", "{"},
                                           {".method void M() {", ".try {"},
                                           {".field ", "class C<"},
                                           {".field int32", "[,]"},
                                           {".field int32", "*"},
                                           {".field class A", "/A"},
                                           {".field ", "method "},
                                           {".field ", "int32 modopt("},
                                           {".field marshal(", "fixed array [1] "},
                                           {".custom void A::.ctor() = {", "object("}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer text = {0};
        buffer_add_text(&text, cases[i][0]);
        for (int depth = 0; depth < 70000; depth++)
            buffer_add_text(&text, cases[i][1]);
        buffer_add_text(&text, " name");
        ilk_assembly assembly;
        assert_false(assemble(&text, lenient, &assembly));
        buffer_free(&text);
    }
}

TEST(tables_too_large_for_short_indices_come_back)
{
    enum { COUNT = 66000 };
    buffer text = {0};
    for (int i = 0; i < COUNT; i++)
        buffer_printf(&text, ".method static void M%d(int32 p) { jmp void M%d(int32) }\n", i, COUNT - 1 - i);
    ilk_assembly assembly;
    assert_true(assemble(&text, lenient, &assembly));
    arena a = {0};
    assert_int_equal(load_u32(body_after_round_trip(&a, &assembly).code.bytes + 1),
                     token_make(TABLE_METHOD_DEF, COUNT));
    arena_free(&a);
    ilk_assembly_free(&assembly);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_come_back_as_code),
        cmocka_unit_test(floats_keep_their_bits),
        cmocka_unit_test(short_branches_reach_their_labels_however_many_are_widened),
        cmocka_unit_test(clauses_keep_their_order_whether_or_not_they_nest),
        cmocka_unit_test(a_mutated_source_assembles_or_is_refused),
        cmocka_unit_test(a_damaged_image_disassembles_or_is_refused),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(tables_too_large_for_short_indices_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
