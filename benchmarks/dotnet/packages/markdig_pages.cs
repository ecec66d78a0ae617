// Markdig: a site's Markdown pages parsed, searched for links, and rendered as HTML.
#:package Markdig@1.6.0
using Markdig;
using Markdig.Syntax;
using Markdig.Syntax.Inlines;

var random = new Random(20);
string Section(int number) => $"""
    ## {random.Words(3)}

    {random.Words(20)} **{random.Words(2)}** and *{random.Word()}*, `{random.Word()}<T>` & [{random.Words(2)}](/{random.Word()} "title").
    {random.Words(25)} ~~{random.Word()}~~ https://example.org/{number}

    - [x] {random.Words(6)}
    - {random.Words(8)}
      1. {random.Words(4)}

    > {random.Words(15)}

    | Name | Count |
    | --- | ---: |
    | {random.Word()} | {random.Next(1000)} |

    ```csharp
    var {random.Word()} = "{random.Words(3)}";
    ```

    """;

var pages = Workload.Many(40, _ => string.Join('\n', Workload.Many(random.Next(3, 15), Section)));
var pipeline = new MarkdownPipelineBuilder().UseAdvancedExtensions().Build();
var checksum = new Checksum();
for (int round = Workload.Rounds(args, 130); round > 0; round--)
{
    foreach (string page in pages)
    {
        var document = Markdown.Parse(page, pipeline);
        checksum.Add(document.Descendants<LinkInline>().Count());
        checksum.Add(document.ToHtml(pipeline));
    }
}
Console.WriteLine(checksum);
