/* Looking through folders for an assembly's file. The class library decides which folders, and in what order. */
#ifndef ILK_TYPES_PROBING_H
#define ILK_TYPES_PROBING_H

#include "base/vec.h"
#include "types/world.h"

/* The state of one search. Set `name` and zero the rest; free `scratch` afterwards. */
typedef struct rt_probing {
    const char *name;
    arena scratch;
    VEC(const char *) folders; /* those tried, for the error */
    const char *found_path;
} rt_probing;

/* Records a folder as tried. Returns false if it had been tried already. */
bool rt_note_probed_folder(rt_probing *probing, const char *folder);
/* These look for NAME.dll and NAME.exe, and say whether `found_path` is set. */
bool rt_probe_folder(rt_probing *probing, const char *folder);
/* Probes the world's search paths, and then the folder of `requester`, unless that is NULL or in the class library. */
bool rt_probe_beside_program(rt_probing *probing, const rt_world *world, const rt_assembly *requester);

/* Fails with RT_MISSING_ASSEMBLY, and lists the folders. */
void rt_fail_probing(const rt_probing *probing, const rt_assembly *requester);

/* The folder part of a path, without a final '/'. */
const char *rt_folder_of(arena *a, const char *absolute_path);

#endif
