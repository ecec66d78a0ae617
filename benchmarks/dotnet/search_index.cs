// A text search engine on Dictionary, HashSet, the frozen collections and PriorityQueue.
using System.Collections.Frozen;

var random = new Random(4);
var vocabulary = Workload.Many(20_000, _ => random.Word());
string Term(int _) => vocabulary[random.Skewed(vocabulary.Length)];
var documents = Workload.Many(2000, _ => Workload.Many(random.Next(20, 120), Term));
var queries = Workload.Many(1500, _ => Workload.Many(random.Next(2, 5), Term));
var stopWords = vocabulary[..12].ToFrozenSet(StringComparer.OrdinalIgnoreCase);
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 32); round > 0; round--)
{
    var index = BuildIndex();
    foreach (string[] query in queries)
        Search(index, query);
}
Console.WriteLine(checksum);

FrozenDictionary<string, List<Posting>> BuildIndex()
{
    Dictionary<string, List<Posting>> index = [];
    Dictionary<string, int> counts = [];
    for (int id = 0; id < documents.Length; id++)
    {
        counts.Clear();
        foreach (string word in documents[id])
        {
            if (!stopWords.Contains(word))
                counts[word] = counts.GetValueOrDefault(word) + 1;
        }
        foreach (var (word, count) in counts)
        {
            if (!index.TryGetValue(word, out var postings))
                index[word] = postings = [];
            postings.Add(new(id, count));
        }
    }
    return index.ToFrozenDictionary();
}

void Search(IReadOnlyDictionary<string, List<Posting>> index, IEnumerable<string> query)
{
    Dictionary<int, int> scores = [];
    HashSet<int>? withEveryTerm = null;
    foreach (string term in query)
    {
        if (!index.TryGetValue(term, out var postings))
            continue;
        HashSet<int> found = [];
        foreach (var (document, count) in postings)
        {
            scores[document] = scores.GetValueOrDefault(document) + count * documents.Length / postings.Count;
            found.Add(document);
        }
        withEveryTerm ??= found;
        withEveryTerm.IntersectWith(found);
    }

    var best = new PriorityQueue<int, (int Score, int Document)>();
    foreach (var (document, score) in scores)
    {
        if (best.Count < 10)
            best.Enqueue(document, (score, document));
        else
            best.EnqueueDequeue(document, (score, document));
    }
    while (best.TryDequeue(out int document, out _))
        checksum.Add(document);
    checksum.Add(withEveryTerm?.Count ?? 0);
}

readonly record struct Posting(int Document, int Count);
