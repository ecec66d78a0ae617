/* The memory of units, which is used again once they are unloaded. A slab is a run of pages cut into blocks of one
 * size, and a table by page leads from any address to the owner of its block.
 *
 * Taking and giving back need the world's lock. Looking up needs none, and may be done in a signal handler. */
#ifndef ILK_VM_SLABS_H
#define ILK_VM_SLABS_H

#include <stddef.h>

typedef enum vm_space {
    VM_METADATA_SPACE,
    VM_LOW_SPACE,  /* below 2 GB */
    VM_CODE_SPACE, /* in code memory; the owner of a block is its vm_code */
    VM_SPACE_COUNT,
    VM_NO_SPACE = VM_SPACE_COUNT,
} vm_space;

enum { VM_BLOCK_ALIGNMENT = 64, VM_SLAB_ALIGNMENT = 16 * 1024 };

/* Rounds `*size_bytes` up to the size of the block, which is not zeroed and has no owner yet. */
void *vm_take_block(vm_space space, size_t *size_bytes) __attribute__((returns_nonnull));
void vm_set_block_owner(const void *block, void *owner);
void vm_give_back_block(const void *block);

typedef struct vm_block {
    vm_space space; /* VM_NO_SPACE outside all slabs */
    void *owner;    /* NULL if the block is free */
} vm_block;
vm_block vm_block_at(const void *address);

/* The total size of the blocks that are taken. */
size_t vm_taken_block_bytes(void);

#endif
