/* Limits beyond which ilk refuses input that the format allows, so that no input takes time or memory out of all
 * proportion to its size. docs/limits.md states each. */
#ifndef ILK_FORMAT_LIMITS_H
#define ILK_FORMAT_LIMITS_H

enum {
    MAX_SECTIONS_READ = 96, /* as in Windows */
    MAX_METHOD_INSTRUCTIONS = 2000000,
    MAX_CLAUSE_NESTING = 4000,   /* the try blocks and handlers around one instruction; ILAsm's blocks nest as deep */
    MAX_CLAUSES_AROUND = 20000,  /* the same, counting a try block once for each of its handlers */
    MAX_JOINED_VALUES = 2000000, /* on the stack at the branches of a method that is compiled, added up */
    MAX_CLASS_NESTING = 500,
    MAX_WRITTEN_RANK = 1024, /* of an array in a signature; one that is loaded has far fewer */
    MAX_INHERITANCE_DEPTH = 500,
    MAX_INTERFACES = 4000,          /* of one type, with those that it inherits */
    MAX_REFERENCE_FIELDS = 1 << 20, /* of one type, with those of the structs in it */
    MAX_GENERIC_NESTING = 5000,     /* of the type arguments that running code makes */
    MAX_CONSTRUCTED_TYPES = 500000, /* instances, arrays and pointers, in one world */
};

#endif
