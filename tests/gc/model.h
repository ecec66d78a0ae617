/* Random changes to a graph in the collected heap, mirrored in plain memory and compared with it. */
#ifndef ILK_TESTS_GC_MODEL_H
#define ILK_TESTS_GC_MODEL_H

#include <stdint.h>

/* Runs a graph on each of so many new threads, and returns how many objects were found to differ from the model. */
uint32_t count_model_differences(uint64_t seed, uint32_t thread_count, uint32_t step_count);

#endif
