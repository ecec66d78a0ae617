#include "dis/excerpt.h"

#include "dis/disassembler.h"

struct excerpter {
    disassembler d;
    ilk_dis_options options;
};

excerpter *excerpt_open(const image *img)
{
    excerpter *e = memory_allocate(1, sizeof *e);
    e->d = (disassembler){.options = &e->options, .img = *img, .il_offset = NO_IL_OFFSET};
    buffer_grow(&e->d.out, 0); /* the printers take pointers into it, even where damage leaves them nothing to print */
    index_names(&e->d);
    index_classes(&e->d);
    return e;
}

void excerpt_close(excerpter *e)
{
    buffer_free(&e->d.out);
    arena_free(&e->d.scratch);
    arena_free(&e->d.arena);
    memory_free(e);
}

void excerpt_enter(excerpter *e, md_token method, const method_debug_info *symbols)
{
    disassembler *d = &e->d;
    enter_method(d, token_row(method));
    uint32_t type_row = image_list_owner(&d->img, COLUMN_TYPE_DEF_METHODS, token_row(method));
    d->class_generics = generic_names(d, &d->scratch, token_make(TABLE_TYPE_DEF, type_row));
    d->locals = (name_list){symbols->local_names, symbols->local_count};
}

const char *excerpt_argument_name(const excerpter *e, uint32_t index)
{
    return index < e->d.arguments.count ? e->d.arguments.names[index] : NULL;
}

const char *excerpt_operand(arena *a, excerpter *e, const cil_instruction *instruction)
{
    disassembler *d = &e->d;
    cil_operand operand = cil_ops[instruction->op].operand;
    d->out.size = d->line_start = 0;
    d->has_failed = false;
    if (operand == CIL_OPERAND_INT32 || operand == CIL_OPERAND_INT64)
        put_decimal(d, instruction->integer);
    else if (operand != CIL_OPERAND_NONE)
        put_lone_operand(d, instruction);

    char *line = arena_allocate(a, d->out.size + 1, 1), *end = line;
    for (const char *at = buffer_text(&d->out); *at;) {
        if (*at != '\n') {
            *end++ = *at++;
            continue;
        }
        at += strspn(at, "\n ");
        if (end > line && !strchr("( ", end[-1]))
            *end++ = ' ';
    }
    return line;
}
