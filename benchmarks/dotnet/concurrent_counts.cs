// Page views counted in parallel, with ConcurrentDictionary, ConcurrentQueue, Interlocked, Parallel and PLINQ.
using System.Collections.Concurrent;

var random = new Random(7);
var pages = Workload.Many(5000, _ => $"/{random.Word()}/{random.Word()}");
var views = Workload.Many(200_000, _ => new View(random.Next(20_000), pages[random.Skewed(pages.Length)], random.Skewed(3000)));
var twoThreads = new ParallelOptions { MaxDegreeOfParallelism = 2 };
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 71); round > 0; round--)
{
    var hits = new ConcurrentDictionary<string, int>();
    var visitors = new ConcurrentDictionary<int, Visitor>();
    var slow = new ConcurrentQueue<View>();
    Parallel.ForEach(views, twoThreads, view =>
    {
        hits.AddOrUpdate(view.Page, 1, static (_, count) => count + 1);
        Interlocked.Add(ref visitors.GetOrAdd(view.User, static _ => new Visitor()).Milliseconds, view.Milliseconds);
        if (view.Milliseconds > 1000)
            slow.Enqueue(view);
    });

    long slowHits = 0;
    while (slow.TryDequeue(out var view))
        slowHits += hits[view.Page];
    checksum.Add(slowHits);
    checksum.Add(visitors.Max(pair => pair.Value.Milliseconds));
    checksum.Add(views.AsParallel().WithDegreeOfParallelism(2)
        .Where(view => view.User % 4 == round % 4)
        .GroupBy(view => view.Page)
        .Sum(group => (long)group.Max(view => view.Milliseconds)));
}
Console.WriteLine(checksum);

readonly record struct View(int User, string Page, int Milliseconds);

sealed class Visitor
{
    public long Milliseconds;
}
