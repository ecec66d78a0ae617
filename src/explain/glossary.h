/* What the directives, keywords and built-in types of ILAsm mean. */
#ifndef ILK_EXPLAIN_GLOSSARY_H
#define ILK_EXPLAIN_GLOSSARY_H

#include "format/keywords.h"

typedef struct keyword_meaning {
    const char *clause; /* of ECMA-335; NULL for what came after it */
    const char *meaning;
    const char *example;
} keyword_meaning;

/* Every directive has a meaning; a rare keyword's is NULL. */
extern const keyword_meaning keyword_meanings[KEYWORD_COUNT];

typedef struct built_in_type {
    const char *name, *other_name; /* in ILAsm */
    const char *library_name, *csharp_name, *basic_name;
    const char *size, *values, *stack_type;
    const char *suffix; /* in opcodes */
    bool is_cls_compliant;
} built_in_type;

/* Ends with a NULL name. */
extern const built_in_type built_in_types[];

#endif
