// Names and strings that a browser or a terminal would act on, if they were not kept as text.

.assembly extern mscorlib {}
.assembly markup {}

.method static void '<b>bold</b>\033[31m'()
{
    .entrypoint
    .locals init (string '<u>underlined</u>')
    ldstr "</script><!--<script><i>italic</i> &amp;"
    stloc.0
    ldloc.0
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}
