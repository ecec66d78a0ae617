/* Unloading: the life and death of units (types/units.h). docs/internals/unloading.md lists all that may point into
 * one.
 *
 * A unit lives as long as its keeper, which is an object in the heap. The keeper is reached from
 *   - each object of one of the unit's types, through its descriptor;
 *   - each word of a stack or register that points into the unit's code or memory, so C needs only a local rt_type *;
 *   - the keeper of each unit that keeps this one;
 *   - each object that has been tied to the unit.
 * It in turn holds the unit's statics and System.Type objects. A while after the keeper is collected, the unit is
 * freed. Meanwhile its objects are gone already, so whoever finds a unit in a table must ask vm_keeper_of first.
 *
 * Each function takes a NULL unit for the world, which lasts. None throws or runs managed code. */
#ifndef ILK_VM_UNLOADING_H
#define ILK_VM_UNLOADING_H

#include "gc/gc.h"
#include "types/units.h"

typedef enum vm_unit_kind {
    /* For a dynamic method. Nothing shows whether it is gone, so a hot caller may keep it in order to inline it. */
    VM_METHOD_UNIT,
    VM_STUB_UNIT,
    VM_ASSEMBLY_UNIT,
} vm_unit_kind;

/* A new unit, which only the caller's pointer keeps. This may collect, and unload others. It gives NULL for assemblies
 * after vm_keep_all_assemblies. */
rt_unit *vm_new_unit(vm_unit_kind kind);

/* For tools that search the loaded assemblies. */
void vm_keep_all_assemblies(void);

/* NULL if the unit is dead. The keeper never moves. */
gc_object *vm_keeper_of(const rt_unit *unit);

/* The unit whose memory or code holds an address, or NULL. */
rt_unit *vm_unit_at(const void *address);
/* Likewise, but only for what rt_allocate_in and the loader allocate. */
rt_unit *vm_unit_of_metadata(const void *address);

/* Makes a unit live as long as an object. */
void vm_tie_to_unit(gc_object *object, rt_unit *unit);

/* Makes an object live as long as a unit. Returns a handle for reading it, which the unit owns. */
gc_handle vm_hold_in_unit(rt_unit *unit, gc_object *object);

/* A handle that the unit frees. It must be weak, and must not be freed by anyone else. */
void vm_give_handle_to_unit(rt_unit *unit, gc_handle handle);

/* A zeroed object that never moves, so that code may hold its address. It and its unit keep each other alive. */
gc_object *vm_new_fixed_object(rt_unit *unit, const gc_descriptor *descriptor);

/* Has `action` called, under the world's lock, just before the unit is freed. It must not use any object. */
void vm_when_unloaded(rt_unit *unit, void (*action)(void *context), void *context);

/* A word in which the class library's binding may keep what it has for the unit. It is under the world's lock. */
void **vm_binding_data_of(rt_unit *unit);

/* Whether the unit is among those that are being freed now. For use in an action of vm_when_unloaded. */
bool vm_is_being_unloaded(const rt_unit *unit);

/* Counts the times that units have been freed. A cache of addresses is stale once this has changed. */
extern _Atomic uint32_t vm_unloading_count;

/* Calls `visit` for each assembly of each live unit, under the world's lock. */
void vm_each_unloadable_assembly(void (*visit)(rt_assembly *assembly, void *context), void *context);

/* Frees the units that the collector has found dead. It costs little if there has been no full collection. */
void vm_unload_dead_units(void);

#endif
