/* The PE container's constants, and the header fields that a person may choose (ECMA-335 II.25). */
#ifndef ILK_FORMAT_PE_H
#define ILK_FORMAT_PE_H

#include "base/memory.h"

enum {
    PE_DOS_MAGIC = 0x5A4D,
    PE_HEADER_POINTER_OFFSET = 0x3C,
    PE_SIGNATURE = 0x4550,
    PE_MAGIC_32 = 0x10B,
    PE_MAGIC_64 = 0x20B,
    PE_SECTION_HEADER_BYTES = 40,
    PE_DEBUG_ENTRY_BYTES = 28,
    CLI_HEADER_BYTES = 72,
    METADATA_SIGNATURE = 0x424A5342,
    GUID_BYTES = 16,

    PE_SUBSYSTEM_CONSOLE = 3,
    PE_DEFAULT_FILE_ALIGNMENT = 0x200,
    PE_DEFAULT_IMAGE_BASE = 0x400000,
    PE_DEFAULT_STACK_RESERVE = 0x100000,
};

#define DEFAULT_RUNTIME_VERSION "v4.0.30319"

enum pe_machine { PE_MACHINE_X86 = 0x14C, PE_MACHINE_ARM = 0x1C4, PE_MACHINE_X64 = 0x8664, PE_MACHINE_ARM64 = 0xAA64 };

enum pe_characteristics {
    PE_RELOCS_STRIPPED = 0x1,
    PE_EXECUTABLE = 0x2,
    PE_LARGE_ADDRESSES = 0x20,
    PE_32_BIT_MACHINE = 0x100,
    PE_DLL = 0x2000
};

enum pe_dll_characteristics {
    PE_HIGH_ENTROPY_VA = 0x20,
    PE_DYNAMIC_BASE = 0x40,
    PE_NX_COMPATIBLE = 0x100,
    PE_NO_SEH = 0x400,
    PE_APP_CONTAINER = 0x1000,
    PE_TERMINAL_SERVER_AWARE = 0x8000,
};

typedef enum pe_directory {
    PE_DIRECTORY_IMPORTS = 1,
    PE_DIRECTORY_RESOURCES = 2,
    PE_DIRECTORY_CERTIFICATES = 4, /* Authenticode; it gives an offset in the file, and not an RVA */
    PE_DIRECTORY_RELOCATIONS = 5,
    PE_DIRECTORY_DEBUG = 6,
    PE_DIRECTORY_THREAD_LOCALS = 9,
    PE_DIRECTORY_IMPORT_ADDRESSES = 12,
    PE_DIRECTORY_CLI = 14,
    PE_DIRECTORY_COUNT = 16,
} pe_directory;

typedef struct pe_range {
    uint32_t rva, size;
} pe_range;

typedef struct pe_section {
    char name[8];
    uint32_t size, rva, file_size, file_offset;
    uint32_t unused[3], flags;
} pe_section;
_Static_assert(sizeof(pe_section) == PE_SECTION_HEADER_BYTES, "this is the layout of II.25.3");

#define PE_SECTION_WRITABLE 0x80000000U

typedef struct pe_settings {
    bool is_64_bit;
    uint16_t machine, characteristics, dll_characteristics;
    uint16_t subsystem, subsystem_major, subsystem_minor;
    uint32_t file_alignment;
    uint64_t image_base, stack_reserve;
    uint32_t cli_flags;
} pe_settings;

#endif
