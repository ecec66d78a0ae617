#include "format/strong_name.h"

#include "base/rsa.h"

enum {
    ALGORITHM_RSA_SIGNATURE = 0x2400,
    PUBLIC_BLOB_START = 0x0206, /* the type and version */
    PRIVATE_BLOB_START = 0x0207,
    RSA_PUBLIC_MAGIC = 0x31415352,
    RSA_PRIVATE_MAGIC = 0x32415352,

    KEY_HEADER_BYTES = 12,
    BLOB_NUMBERS_OFFSET = 12, /* of the bits, exponent and modulus */
    BLOB_MODULUS_OFFSET = 20,
    STANDARD_KEY_BYTES = 16, /* the key of II.6.2.1.3, which stands for a platform's own */
};

/* Returns the key's bit count, exponent and modulus, or an empty span if the blob is not of that kind. */
static byte_span public_numbers(cursor blob, uint32_t start, uint32_t magic)
{
    bool is_of_kind = cursor_u32(&blob) == start;
    cursor_u32(&blob);
    is_of_kind &= cursor_u32(&blob) == magic;
    cursor numbers = blob;
    uint32_t modulus_bytes = cursor_u32(&blob) / 8;
    if (!is_of_kind || !modulus_bytes)
        return (byte_span){0};
    return cursor_take(&numbers, BLOB_MODULUS_OFFSET - BLOB_NUMBERS_OFFSET + (uint64_t)modulus_bytes);
}

static byte_span numbers_of_public_key(byte_span public_key)
{
    return public_numbers(cursor_at(public_key, KEY_HEADER_BYTES), PUBLIC_BLOB_START, RSA_PUBLIC_MAGIC);
}

bool strong_name_read_key(arena *a, byte_span file, strong_name_key *out)
{
    byte_span numbers = public_numbers(cursor_over(file), PRIVATE_BLOB_START, RSA_PRIVATE_MAGIC);
    if (!numbers.size) {
        *out = (strong_name_key){.public_key = file};
        return (numbers_of_public_key(file).size || file.size == STANDARD_KEY_BYTES) &&
               load_u32(file.bytes + KEY_HEADER_BYTES - 4) == file.size - KEY_HEADER_BYTES;
    }
    uint32_t headers[] = {ALGORITHM_RSA_SIGNATURE, HASH_ALGORITHM_SHA1,     BLOB_NUMBERS_OFFSET + numbers.size,
                          PUBLIC_BLOB_START,       ALGORITHM_RSA_SIGNATURE, RSA_PUBLIC_MAGIC};
    uint32_t size_bytes = sizeof headers + numbers.size;
    uint8_t *public_key = ARENA_ARRAY(a, uint8_t, size_bytes);
    memcpy(public_key, headers, sizeof headers);
    memcpy(public_key + sizeof headers, numbers.bytes, numbers.size);
    *out = (strong_name_key){{public_key, size_bytes}, file};
    return true;
}

bool strong_name_keys_match(byte_span public_key, byte_span other)
{
    byte_span numbers = numbers_of_public_key(public_key);
    return numbers.size ? span_equals(numbers, numbers_of_public_key(other)) : span_equals(public_key, other);
}

uint32_t strong_name_signature_bytes(byte_span public_key)
{
    enum { HEADERS_BYTES = KEY_HEADER_BYTES + BLOB_MODULUS_OFFSET, STANDARD_SIGNATURE_BYTES = 128 };
    if (!public_key.size)
        return 0;
    return numbers_of_public_key(public_key).size ? public_key.size - HEADERS_BYTES : STANDARD_SIGNATURE_BYTES;
}

bool strong_name_has_signature(const image *img)
{
    byte_span signature = image_range(img, img->strong_name);
    for (uint32_t i = 0; i < signature.size; i++)
        if (signature.bytes[i])
            return true;
    return false;
}

/* Returns the name of the hash algorithm that a public key asks for, or NULL if strong names do not use that
 * algorithm. */
static const char *digest_name_of(byte_span public_key)
{
    enum { SHA256 = 0x800C, SHA384, SHA512 };
    cursor c = cursor_at(public_key, 4);
    switch (cursor_u32(&c)) {
    case 0:
    case HASH_ALGORITHM_SHA1:
        return "SHA1";
    case SHA256:
        return "SHA256";
    case SHA384:
        return "SHA384";
    case SHA512:
        return "SHA512";
    default:
        return NULL;
    }
}

/* Appends the bytes that the signature covers. First come the headers, without their padding and with zeros for what
 * Authenticode would change later. Then comes each section, less the signature itself. */
static void add_signed_content(buffer *out, const image *img, byte_span signature)
{
    enum { OPTIONAL_HEADER_OFFSET = 24, CHECKSUM_OFFSET = 64, DIRECTORIES_OFFSET_32 = 96, DIRECTORIES_OFFSET_64 = 112 };
    const uint8_t *file = img->file.bytes;
    size_t headers_bytes = (size_t)(img->section_headers.bytes + img->section_headers.size - file);
    uint8_t *headers = memcpy(buffer_extend(out, headers_bytes), file, headers_bytes);
    uint8_t *optional_header = headers + load_u32(file + PE_HEADER_POINTER_OFFSET) + OPTIONAL_HEADER_OFFSET;
    uint8_t *directories = optional_header + (img->settings.is_64_bit ? DIRECTORIES_OFFSET_64 : DIRECTORIES_OFFSET_32);
    store_u32(optional_header + CHECKSUM_OFFSET, 0);
    memset(directories + PE_DIRECTORY_CERTIFICATES * sizeof(pe_range), 0, sizeof(pe_range));

    pe_section section;
    for (uint32_t offset = 0; offset < img->section_headers.size; offset += sizeof section) {
        memcpy(&section, img->section_headers.bytes + offset, sizeof section);
        cursor rest = cursor_over(image_range(img, (pe_range){section.rva, section.file_size}));
        uintptr_t before_bytes = (uintptr_t)signature.bytes - (uintptr_t)rest.at;
        if (before_bytes < rest.left) {
            buffer_add(out, rest.at, before_bytes);
            cursor_take(&rest, before_bytes + signature.size);
        }
        buffer_add(out, rest.at, rest.left);
    }
}

static const char *sign(const image *img, uint8_t *file, byte_span pair)
{
    byte_span public_key = image_blob(img, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
    byte_span room = image_range(img, img->strong_name);
    const char *digest_name = digest_name_of(public_key);
    if (!digest_name)
        return "the assembly's public key names a hash other than SHA-1, SHA-256, SHA-384 and SHA-512";
    if (!room.size || room.size != strong_name_signature_bytes(public_key))
        return "the assembly's room for a signature does not fit its public key";

    buffer content = {0};
    add_signed_content(&content, img, room);
    uint8_t *signature = memory_allocate(room.size, 1);
    const char *problem = rsa_sign(pair.bytes, pair.size, digest_name, &content, signature, room.size);
    uint8_t *little_endian = file + (room.bytes - img->file.bytes);
    for (uint32_t i = 0; i < room.size; i++)
        little_endian[i] = signature[room.size - 1 - i];
    memory_free(signature);
    buffer_free(&content);
    return problem;
}

const char *strong_name_sign(uint8_t *file, size_t size_bytes, byte_span pair)
{
    image img;
    const char *problem = image_open_memory(&img, file, size_bytes);
    if (problem)
        return problem;
    problem = sign(&img, file, pair);
    image_close(&img);
    return problem;
}
