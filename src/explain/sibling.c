/* A question's `note` is the syntax, and an answer's is whether it succeeded. */
#include "explain/sibling.h"

#include "types/types.h"

static sibling siblings[SIBLING_SERVICE_COUNT] = {
    [SIBLING_DECODES] = {.arguments = {"native", "--" DECODING_OPTION}},
    [SIBLING_WRITES_CALLS] = {.arguments = {"abi", "--" SEQUENCE_OPTION}},
};

bool ask_sibling(sibling_service service, ilk_syntax syntax, byte_span question, buffer *answer)
{
    sibling_message reply = {.content = *answer};
    bool has_answered = sibling_ask(&siblings[service], syntax, question.bytes, question.size, &reply);
    *answer = reply.content;
    arena memory = {0};
    if (!has_answered)
        rt_fail(RT_NOT_SUPPORTED, "this machine code needs the program %s", sibling_path(&memory));
    else if (!reply.note)
        rt_fail(RT_NOT_SUPPORTED, "%s", buffer_text(answer));
    arena_free(&memory);
    return has_answered && reply.note;
}

void dismiss_siblings(void)
{
    for (size_t i = 0; i < COUNT_OF(siblings); i++)
        sibling_dismiss(&siblings[i]);
}

static void answer_question(const void *context, const sibling_message *question, sibling_message *answer)
{
    sibling_replier *const *reply = context;
    arena scratch = {0};
    answer->note = (*reply)(&scratch, question->note == ILK_SYNTAX_ATT ? ILK_SYNTAX_ATT : ILK_SYNTAX_INTEL,
                            (byte_span){question->content.bytes, (uint32_t)question->content.size}, &answer->content);
    if (!answer->note) {
        answer->content.size = 0;
        buffer_add_text(&answer->content, rt_last_error().message);
    }
    arena_free(&scratch);
}

void serve_sibling(sibling_replier *reply)
{
    sibling_serve(answer_question, &reply);
    dismiss_siblings();
}
