/* The JIT's helpers for what a 32-bit machine cannot do to an int64 in a few instructions. */
#ifndef ILK_VM_INT64_H
#define ILK_VM_INT64_H

#include <stdint.h>

/* Compiled code has already checked for division by zero and overflow. */
int64_t vm_divide_int64(int64_t a, int64_t b);
uint64_t vm_divide_uint64(uint64_t a, uint64_t b);
int64_t vm_remainder_int64(int64_t a, int64_t b);
uint64_t vm_remainder_uint64(uint64_t a, uint64_t b);
/* These throw on overflow. */
int64_t vm_multiply_int64(int64_t a, int64_t b);
uint64_t vm_multiply_uint64(uint64_t a, uint64_t b);

float vm_int64_to_float32(int64_t value);
double vm_int64_to_float64(int64_t value);
int64_t vm_float64_to_int64(double value);

/* Each returns the old value. */
int64_t vm_compare_exchange_int64(_Atomic int64_t *location, int64_t value, int64_t comparand);
int64_t vm_exchange_int64(_Atomic int64_t *location, int64_t value);
int64_t vm_fetch_add_int64(_Atomic int64_t *location, int64_t amount);
/* Volatile accesses, which are atomic whatever the location's alignment. */
int64_t vm_load_int64(_Atomic int64_t *location);
void vm_store_int64(_Atomic int64_t *location, int64_t value);

#endif
