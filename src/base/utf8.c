#include "base/utf8.h"

static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000, 0x110000};

uint32_t utf8_decode(const char *text, uint32_t *code_point)
{
    uint32_t value = *code_point = (uint8_t)text[0];
    if (value < 0x80)
        return 1;
    if (value < 0xC0 || value >= 0xF8)
        return 0;
    uint32_t length = value < 0xE0 ? 2 : value < 0xF0 ? 3 : 4;
    value &= 0x7FU >> length;
    for (uint32_t i = 1; i < length; i++) {
        if (!utf8_is_continuation(text[i]))
            return 0;
        value = value << 6 | ((uint8_t)text[i] & 0x3F);
    }
    if (value < smallest_of_length[length] || value >= smallest_of_length[length + 1] || is_surrogate(value))
        return 0;
    *code_point = value;
    return length;
}

void utf8_add(buffer *out, uint32_t code_point)
{
    static const uint8_t lead_bits[] = {0, 0, 0xC0, 0xE0, 0xF0};
    uint32_t length = 1;
    while (length < 4 && code_point >= smallest_of_length[length + 1])
        length++;
    uint8_t *bytes = buffer_extend(out, length);
    for (uint32_t i = length - 1; i > 0; i--, code_point >>= 6)
        bytes[i] = 0x80 | (code_point & 0x3F);
    bytes[0] = (uint8_t)(lead_bits[length] | code_point);
}

bool is_wide_space(uint32_t code_point)
{
    switch (code_point) {
    case 0x85:
    case 0xA0:
    case 0x1680:
    case 0x200E:
    case 0x200F:
    case 0x2028:
    case 0x2029:
    case 0x202F:
    case 0x205F:
    case 0x2060:
    case 0x3000:
    case 0xFEFF:
        return true;
    default:
        return code_point >= 0x2000 && code_point <= 0x200B;
    }
}
