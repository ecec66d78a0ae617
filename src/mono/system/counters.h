/* The categories of PerformanceCounter, and their counters. */
#ifndef ILK_MONO_SYSTEM_COUNTERS_H
#define ILK_MONO_SYSTEM_COUNTERS_H

#include "base/vec.h"

/* Some of PerformanceCounterType. */
typedef enum counter_type {
    ITEMS_32 = 0x10000,
    ITEMS_64 = 0x10100,
    RATE_32 = 0x10410400,
    RATE_64 = 0x10410500,
    TIMER = 0x20510500,
    INVERSE_TIMER = 0x21510500,
} counter_type;

typedef struct counter_value {
    const char *instance;
    int64_t number; /* guarded by the mutex of counters.c */
} counter_value;

typedef struct counter {
    const char *name;
    counter_type type;
    int64_t (*read)(const char *instance, int detail); /* NULL for a counter that the program defined */
    int detail;
    VEC(counter_value *) values;
} counter;

typedef VEC(const char *) name_list;

typedef struct category {
    const char *name, *help;
    counter *counters; /* ends with an entry that has no name */
    void (*list_instances)(arena *memory, name_list *names);
    bool is_built_in;
} category;

/* The list ends with an entry that has no name. */
extern const category built_in_categories[];

#endif
