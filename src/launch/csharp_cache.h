/* Keeps what a C# compiler made of a file, for as long as compiling it again would give the same. */
#ifndef ILK_LAUNCH_CSHARP_CACHE_H
#define ILK_LAUNCH_CSHARP_CACHE_H

#include "cache/key.h"
#include "dotnet/host/installation.h"
#include "launch/csharp.h"

typedef struct csharp_job {
    const char *cache_folder; /* NULL if there is no cache */
    const char *path;
    bool is_library;
    csharp_surroundings around;
    const char *mcs;          /* NULL unless it is tried */
    const dotnet_sdk *sdk;    /* NULL unless its compiler makes the result, after any try of mcs has failed */
    buffer *output, *symbols; /* both empty; `symbols` is NULL if none are wanted */
} csharp_job;

/* The state of a job's inputs before the compiler has read them. */
typedef struct csharp_inputs {
    cache_key key, source_stamp;
} csharp_inputs;

/* Fills the job's buffers if it can. Either way, free `inputs` afterwards. */
bool csharp_recall(const csharp_job *job, csharp_inputs *inputs);
/* Stores the job's buffers, unless an input has changed since csharp_recall. */
void csharp_remember(const csharp_job *job, const csharp_inputs *inputs);
void csharp_inputs_free(csharp_inputs *inputs);

#endif
