/* The disassembler: a .NET assembly to ILAsm text, in UTF-8, that assembles back to the same thing. */
#ifndef ILK_DIS_H
#define ILK_DIS_H

#include "ilk/common.h"

/* Bits that stand for the accessibilities of types and members. */
typedef enum ilk_access {
    ILK_ACCESS_PRIVATE_SCOPE = 1 << 0,
    ILK_ACCESS_PRIVATE = 1 << 1,
    ILK_ACCESS_FAMILY_AND_ASSEMBLY = 1 << 2,
    ILK_ACCESS_ASSEMBLY = 1 << 3,
    ILK_ACCESS_FAMILY = 1 << 4,
    ILK_ACCESS_FAMILY_OR_ASSEMBLY = 1 << 5,
    ILK_ACCESS_PUBLIC = 1 << 6,
} ilk_access;

/* Zero is the default of every field but the path. */
typedef struct ilk_dis_options {
    const char *path;
    const uint8_t *image; /* if not NULL, this is read instead, and `path` only names it */
    size_t image_size;
    const char *output_path; /* written whole or not at all; if NULL, the text goes to `stream` */
    FILE *stream;

    /* What to print. Any of these makes the text an excerpt. */
    ilk_method_filter methods;
    const char *class_name; /* Namespace.Outer/Inner */
    uint32_t access;        /* ilk_access bits; 0 for all */
    bool omits_code, omits_attributes;

    bool omits_lines; /* does not look for a PDB */
    /* Keeps to what Microsoft's ilasm reads: resources are saved as files beside `output_path`, and the machine, the
     * runtime's version and the order of classes are left to options. */
    bool suits_other_assemblers;
    bool has_raw_clauses; /* exception clauses as ranges of labels, and never as blocks */
    bool has_type_list;   /* even where the order of the text is that of the table */
    bool declares_ahead;  /* opens every class once before any is filled */
    bool quotes_all_names;
    bool spells_attributes;                        /* in words, and not in hexadecimal */
    bool shows_bytes, shows_tokens, shows_headers; /* as comments */
    ilk_reporter reporter;
} ilk_dis_options;

ILK_API ilk_status ilk_disassemble(const ilk_dis_options *options);

#endif
