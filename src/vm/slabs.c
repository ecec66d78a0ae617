#include "vm/slabs.h"
#include "base/vec.h"
#include "vm/code.h"

#include <sys/mman.h>

enum {
    PAGE_BYTES = VM_SLAB_ALIGNMENT,
    REGION_BYTES = 4 << 20,
    RELEASED_BLOCK_BYTES = 256 * 1024, /* a free block of data this big goes back to the system */
    STEPS_PER_DOUBLING = 4,
    CLASS_COUNT = 32 * STEPS_PER_DOUBLING,
    /* The page table has two levels, and covers the 47 bits of a user's address. */
    PAGES_PER_DIRECTORY = 1 << 17,
    DIRECTORY_COUNT = sizeof(void *) == 8 ? 1 << 16 : 2,
};

typedef struct slab {
    uintptr_t start;
    size_t block_bytes;
    vm_space space;
    void *_Atomic owners[]; /* by block, and one more for the bytes after the last */
} slab;

typedef slab *_Atomic page_entry;
typedef VEC(const void *) block_list;

static page_entry *_Atomic directories[DIRECTORY_COUNT];
static size_t taken_bytes;

static struct {
    block_list free_blocks[CLASS_COUNT];
    uintptr_t cursor, limit; /* what is left of the latest region */
} spaces[VM_SPACE_COUNT];

static slab *slab_at(const void *address)
{
    uintptr_t page = (uintptr_t)address / PAGE_BYTES;
    page_entry *directory =
        page / PAGES_PER_DIRECTORY < DIRECTORY_COUNT ? directories[page / PAGES_PER_DIRECTORY] : NULL;
    return directory ? directory[page % PAGES_PER_DIRECTORY] : NULL;
}

static void *_Atomic *owner_cell(slab *s, const void *address)
{
    return &s->owners[((uintptr_t)address - s->start) / s->block_bytes];
}

vm_block vm_block_at(const void *address)
{
    slab *s = slab_at(address);
    return s ? (vm_block){s->space, *owner_cell(s, address)} : (vm_block){VM_NO_SPACE, NULL};
}

static uint32_t log2_below(size_t size_bytes)
{
    return 63 - (uint32_t)__builtin_clzll(size_bytes - 1);
}

/* A block that shares no page takes whole ones. */
static size_t block_bytes_for(size_t size_bytes)
{
    if (size_bytes > INT32_MAX)
        memory_exhausted();
    size_bytes = align_up(size_bytes, VM_BLOCK_ALIGNMENT);
    size_bytes = align_up(size_bytes, ((size_t)1 << log2_below(size_bytes)) / STEPS_PER_DOUBLING);
    return size_bytes > PAGE_BYTES / 2 ? align_up(size_bytes, PAGE_BYTES) : size_bytes;
}

static block_list *free_list_of(vm_space space, size_t block_bytes)
{
    uint32_t log = log2_below(block_bytes);
    size_t step = (block_bytes - 1) / (((size_t)1 << log) / STEPS_PER_DOUBLING) % STEPS_PER_DOUBLING;
    return &spaces[space].free_blocks[(size_t)log * STEPS_PER_DOUBLING + step];
}

static void *reserve_region(vm_space space, size_t size_bytes)
{
    if (space == VM_LOW_SPACE)
        return memory_reserve_low(size_bytes);
    void *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        memory_exhausted();
    return start;
}

static uintptr_t take_pages(vm_space space, size_t size_bytes)
{
    if (space == VM_CODE_SPACE)
        return (uintptr_t)vm_take_code_pages(size_bytes);
    if (size_bytes > spaces[space].limit - spaces[space].cursor) {
        size_t region_bytes = align_up(size_bytes, REGION_BYTES);
        spaces[space].cursor = align_up((uintptr_t)reserve_region(space, region_bytes + PAGE_BYTES), PAGE_BYTES);
        spaces[space].limit = spaces[space].cursor + region_bytes;
    }
    spaces[space].cursor += size_bytes;
    return spaces[space].cursor - size_bytes;
}

static void add_slab(vm_space space, size_t block_bytes)
{
    size_t size_bytes = align_up(block_bytes, PAGE_BYTES), block_count = size_bytes / block_bytes;
    slab *added = memory_allocate(1, sizeof *added + (block_count + 1) * sizeof *added->owners);
    added->start = take_pages(space, size_bytes);
    added->block_bytes = block_bytes;
    added->space = space;
    for (uintptr_t page = added->start / PAGE_BYTES; page < added->start / PAGE_BYTES + size_bytes / PAGE_BYTES;
         page++) {
        if (!directories[page / PAGES_PER_DIRECTORY])
            directories[page / PAGES_PER_DIRECTORY] = memory_allocate(PAGES_PER_DIRECTORY, sizeof(page_entry));
        directories[page / PAGES_PER_DIRECTORY][page % PAGES_PER_DIRECTORY] = added;
    }
    while (block_count-- > 0)
        VEC_PUSH(NULL, free_list_of(space, block_bytes), (const void *)(added->start + block_count * block_bytes));
}

void *vm_take_block(vm_space space, size_t *size_bytes)
{
    *size_bytes = block_bytes_for(*size_bytes);
    block_list *list = free_list_of(space, *size_bytes);
    if (!list->count)
        add_slab(space, *size_bytes);
    taken_bytes += *size_bytes;
    return (void *)VEC_POP(list);
}

void vm_set_block_owner(const void *block, void *owner)
{
    *owner_cell(slab_at(block), block) = owner;
}

void vm_give_back_block(const void *block)
{
    slab *s = slab_at(block);
    *owner_cell(s, block) = NULL;
    taken_bytes -= s->block_bytes;
    if (s->space != VM_CODE_SPACE && s->block_bytes >= RELEASED_BLOCK_BYTES)
        (void)madvise((void *)block, s->block_bytes, MADV_DONTNEED);
#ifdef __SANITIZE_ADDRESS__
    /* It is never used again, so that any access to it is caught. */
    ASAN_POISON_MEMORY_REGION(block, s->block_bytes);
#else
    VEC_PUSH(NULL, free_list_of(s->space, s->block_bytes), block);
#endif
}

size_t vm_taken_block_bytes(void)
{
    return taken_bytes;
}
