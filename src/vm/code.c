#include "vm/code.h"

#include "vm/unit_state.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MIN_CODE_BYTES = VM_ENTRY_AREA_BYTES + (16 << 20),
    MAX_CODE_BYTES = sizeof(void *) == 8 ? 256 << 20 : 128 << 20,
    COMMIT_STEP_BYTES = 64 << 10,
    CACHE_LINE_BYTES = 64,
    CODE_COUNT_LIMIT = 1 << 22,
};

typedef struct area {
    size_t used, committed, end; /* offsets */
} area;

static struct {
    const uint8_t *executable;
    uint8_t *writable;
    size_t size_bytes;
    area areas[VM_CODE_AREA_COUNT];
    arena tables;
    VEC(const uint8_t *) free_entries;
    const vm_code **codes; /* by address */
    _Atomic uint32_t code_count;
    FILE *perf_map;
    uint8_t *copy_for_fork; /* the used part of each area, one after the other */
} memory;

/* The first mapping may go anywhere below 2 GB. After a fork, the new one must replace it at the same address. */
static void *map_low(int protection, int flags, int file)
{
    flags |= MAP_SHARED | (memory.executable ? MAP_FIXED : MAP_32BIT);
    return mmap((void *)memory.executable, memory.size_bytes, protection, flags, file, 0);
}

static bool map_file_twice(int file)
{
    bool is_sized = ftruncate(file, memory.size_bytes) == 0;
    memory.executable = is_sized ? map_low(PROT_READ | PROT_EXEC, 0, file) : MAP_FAILED;
    memory.writable = mmap(NULL, memory.size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    (void)close(file);
    return memory.executable != MAP_FAILED && memory.writable != MAP_FAILED;
}

/* The fallback for when `ulimit -f` forbids a memory file. It is not the default because Valgrind cannot follow it. */
static bool map_shared_memory_twice(void)
{
    void *low = map_low(PROT_READ | PROT_WRITE, MAP_ANONYMOUS | MAP_NORESERVE, -1);
    memory.executable = low;
    memory.writable = low == MAP_FAILED ? low : mremap(low, 0, memory.size_bytes, MREMAP_MAYMOVE);
    return memory.writable != MAP_FAILED && mprotect(low, memory.size_bytes, PROT_READ | PROT_EXEC) == 0;
}

/* Even a child that skips the handlers of pthread_atfork must not be able to write its parent's code. */
static bool map_twice(void)
{
    struct rlimit file_size;
    bool can_be_file = getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur >= memory.size_bytes;
    int file = can_be_file ? memfd_create("ilk-code", MFD_CLOEXEC) : -1;
    if (!(file >= 0 ? map_file_twice(file) : map_shared_memory_twice()))
        return false;
    (void)madvise(memory.writable, memory.size_bytes, MADV_DONTFORK);
    return true;
}

bool vm_start_code_memory(bool writes_perf_map)
{
    size_t share_bytes = align_up(memory_address_space_bytes() / 8, COMMIT_STEP_BYTES);
    memory.size_bytes = share_bytes > MAX_CODE_BYTES   ? MAX_CODE_BYTES
                        : share_bytes < MIN_CODE_BYTES ? MIN_CODE_BYTES
                                                       : share_bytes;
    memory.codes = mmap(NULL, CODE_COUNT_LIMIT * sizeof *memory.codes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory.codes == MAP_FAILED || !map_twice()) {
        rt_fail(RT_NOT_SUPPORTED, "cannot map memory for compiled code: %s", strerror(errno));
        return false;
    }
    memory.areas[VM_ENTRY_AREA].end = VM_ENTRY_AREA_BYTES;
    memory.areas[VM_METHOD_AREA] = (area){VM_ENTRY_AREA_BYTES, VM_ENTRY_AREA_BYTES, memory.size_bytes};

    if (!writes_perf_map)
        return true;
    const char *path = arena_printf(&memory.tables, "/tmp/perf-%d.map", getpid());
    /* An earlier process with this pid may have left a map. Opening it in place could follow another user's symlink. */
    (void)unlink(path);
    memory.perf_map = fopen(path, "wxe");
    if (!memory.perf_map)
        (void)fprintf(stderr, "ilk: warning: cannot write %s: %s\n", path, strerror(errno));
    return true;
}

static size_t used_bytes_of(vm_code_area area_id)
{
    return memory.areas[area_id].used - (area_id == VM_METHOD_AREA ? VM_ENTRY_AREA_BYTES : 0);
}

/* The copy is made before the fork, because afterwards the parent may patch calls to code that the child lacks. */
void vm_copy_code_for_fork(void)
{
    size_t entry_bytes = used_bytes_of(VM_ENTRY_AREA), method_bytes = used_bytes_of(VM_METHOD_AREA);
    memory.copy_for_fork = malloc(entry_bytes + method_bytes);
    if (!memory.copy_for_fork)
        return;
    memcpy(memory.copy_for_fork, memory.writable, entry_bytes);
    memcpy(memory.copy_for_fork + entry_bytes, memory.writable + VM_ENTRY_AREA_BYTES, method_bytes);
}

void vm_settle_code_after_fork(bool is_child)
{
    if (is_child) {
        if (!memory.copy_for_fork || !map_twice())
            memory_exhausted();
        size_t entry_bytes = used_bytes_of(VM_ENTRY_AREA);
        memcpy(memory.writable, memory.copy_for_fork, entry_bytes);
        memcpy(memory.writable + VM_ENTRY_AREA_BYTES, memory.copy_for_fork + entry_bytes,
               used_bytes_of(VM_METHOD_AREA));
        memory.perf_map = NULL; /* its file name has the parent's pid */
    }
    free(memory.copy_for_fork);
}

/* Populating pages in batches is cheaper than a fault for each page in each mapping. If madvise fails, no harm is
 * done. */
static void commit(area *space)
{
    for (; space->committed < space->used; space->committed += COMMIT_STEP_BYTES)
        (void)madvise(memory.writable + space->committed, COMMIT_STEP_BYTES, MADV_POPULATE_WRITE);
}

static uint8_t *writable(const uint8_t *address)
{
    return memory.writable + (address - memory.executable);
}

static bool can_redirect_all(const jit_code *code, size_t offset)
{
    for (const jit_fixup *fixup = code->fixups; fixup < code->fixups + code->fixup_count; fixup++)
        if (fixup->kind == JIT_CALLS_METHOD && !vm_can_patch_call(memory.executable + offset + fixup->code_offset))
            return false;
    return true;
}

/* A call site that straddles a cache line cannot be backpatched, and may cost an extra jump for ever. So optimised code
 * is placed, if possible, at an offset where none does. */
static size_t choose_offset(size_t least, const jit_code *code)
{
    size_t first = align_up(least, code->alignment_bytes);
    for (size_t offset = first; code->tier == JIT_OPTIMISED && offset < first + CACHE_LINE_BYTES;
         offset += code->alignment_bytes)
        if (can_redirect_all(code, offset))
            return offset;
    return first;
}

static const uint8_t *take(vm_code_area area_id, size_t offset, size_t size_bytes)
{
    area *space = &memory.areas[area_id];
    if (offset + size_bytes > space->end || memory.code_count == CODE_COUNT_LIMIT)
        memory_exhausted();
    space->used = offset + size_bytes;
    if (area_id == VM_METHOD_AREA)
        commit(space);
    return memory.executable + offset;
}

const uint8_t *vm_take_code_pages(size_t size_bytes)
{
    uintptr_t base = (uintptr_t)memory.executable;
    return take(VM_METHOD_AREA, align_up(base + memory.areas[VM_METHOD_AREA].used, VM_SLAB_ALIGNMENT) - base,
                size_bytes);
}

/* A block starts on a cache line, as code memory does. */
static const uint8_t *take_for_unit(rt_unit *unit, const jit_code *code)
{
    size_t offset = choose_offset(0, code);
    const uint8_t *block = vm_take_block(VM_CODE_SPACE, &(size_t){offset + code->size_bytes});
    vm_code *record = ARENA_NEW(&unit->memory, vm_code);
    *record = (vm_code){block + offset, code->size_bytes, .unit = unit, .next_in_unit = vm_unit_state(unit)->codes};
    vm_unit_state(unit)->codes = record;
    vm_set_block_owner(block, record);
    return record->start;
}

void vm_free_code(const vm_code *code)
{
    enum { BREAKPOINT = 0xCC };
    memset(writable(code->start), BREAKPOINT, code->size_bytes);
    vm_give_back_block((const void *)((uintptr_t)code->start / VM_BLOCK_ALIGNMENT * VM_BLOCK_ALIGNMENT));
}

void vm_free_entry_code(const uint8_t *entry)
{
    VEC_PUSH(NULL, &memory.free_entries, entry);
}

static const uint8_t *find_room(rt_unit *unit, vm_code_area area_id, const jit_code *code)
{
    if (area_id == VM_ENTRY_AREA && memory.free_entries.count)
        return VEC_POP(&memory.free_entries);
    if (area_id == VM_METHOD_AREA && unit)
        return take_for_unit(unit, code);
    return take(area_id, choose_offset(memory.areas[area_id].used, code), code->size_bytes);
}

const uint8_t *vm_place_code(rt_unit *unit, vm_code_area area_id, const jit_code *code)
{
    const uint8_t *start = find_room(unit, area_id, code);
    memcpy(writable(start), code->bytes, code->size_bytes);
    for (uint32_t i = 0; i < code->fixup_count; i++) {
        const jit_fixup *fixup = &code->fixups[i];
        if (fixup->kind == JIT_CALLS_ADDRESS) {
            vm_patch_call(start + fixup->code_offset, fixup->address);
        } else if (fixup->kind == JIT_OWN_ADDRESS) {
            uint32_t address;
            memcpy(&address, code->bytes + fixup->code_offset, sizeof address);
            address += (uint32_t)(uintptr_t)start;
            memcpy(writable(start + fixup->code_offset), &address, sizeof address);
        }
    }
    return start;
}

size_t vm_entry_area_offset(uintptr_t address)
{
    size_t offset = address - (uintptr_t)memory.executable;
    return offset < memory.areas[VM_ENTRY_AREA].used ? offset : SIZE_MAX;
}

void vm_patch_call(const uint8_t *displacement, const uint8_t *target)
{
    typedef int32_t unaligned_int32 __attribute__((aligned(1)));
    *(volatile unaligned_int32 *)writable(displacement) = (int32_t)(target - (displacement + sizeof(int32_t)));
}

/* A store is atomic as long as it lies within one cache line. */
bool vm_can_patch_call(const uint8_t *displacement)
{
    return (uintptr_t)displacement % CACHE_LINE_BYTES <= CACHE_LINE_BYTES - sizeof(int32_t);
}

static void add_to_perf_map(const vm_code *code, jit_tier tier, const jit_request *request)
{
    buffer name = {0};
    rt_print_method(&name, request->method);
    if (request->enters_loop)
        buffer_printf(&name, " [loop at IL_%04x]", request->loop_offset);
    (void)fprintf(memory.perf_map, "%zx %x %s%s\n", (size_t)code->start, code->size_bytes, buffer_text(&name),
                  tier == JIT_FIRST_TIER ? " [first tier]" : "");
    (void)fflush(memory.perf_map);
    buffer_free(&name);
}

void vm_register_code(const uint8_t *start, const jit_code *code, const jit_request *request)
{
    rt_unit *unit = request->method->unit;
    arena *tables = unit ? &unit->memory : &memory.tables;
    vm_code *kept = unit ? vm_block_at(start).owner : ARENA_NEW(tables, vm_code);
    kept->start = start;
    kept->size_bytes = code->size_bytes;
    kept->unwind = code->unwind;
    jit_unwind_info *info = &kept->unwind;
    info->sites = arena_copy(tables, info->sites, info->site_count * sizeof *info->sites);
    info->origins = arena_copy(tables, info->origins, info->origin_count * sizeof *info->origins);
    info->clauses = arena_copy(tables, info->clauses, info->clause_count * sizeof *info->clauses);
    kept->method = request->method;
    if (!unit) {
        memory.codes[memory.code_count] = kept;
        atomic_store_explicit(&memory.code_count, memory.code_count + 1, memory_order_release);
    }
    if (memory.perf_map)
        add_to_perf_map(kept, code->tier, request);
}

const vm_code *vm_code_at(const uint8_t *address)
{
    if ((uintptr_t)address - (uintptr_t)memory.executable >= memory.size_bytes)
        return NULL;
    uint32_t low = 0;
    for (uint32_t high = memory.code_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (memory.codes[middle]->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const vm_code *code = low > 0 ? memory.codes[low - 1] : NULL;
    if (code && address < code->start + code->size_bytes)
        return code;
    code = vm_block_at(address).owner;
    return code && code->method && (size_t)(address - code->start) < code->size_bytes ? code : NULL;
}

const jit_site *vm_site_at(const vm_code *code, const uint8_t *address)
{
    uint32_t low = 0;
    for (uint32_t high = code->unwind.site_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (code->start + code->unwind.sites[middle].code_offset <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &code->unwind.sites[low - 1] : NULL;
}
