// An application's state as records of immutable collections, changed by a reducer, with undo.
using System.Collections.Immutable;

var random = new Random(6);
var labels = Workload.Many(30, _ => random.Word());
var checksum = new Checksum();

for (int session = Workload.Rounds(args, 120); session > 0; session--)
{
    var board = new Board([], [], []);
    ImmutableStack<Board> history = [];
    for (int step = 0; step < 20_000; step++)
    {
        int id = random.Next(2000);
        if (step % 17 == 16)
        {
            history = history.Pop(out board);
            continue;
        }
        history = (step % 1000 == 0 ? [] : history).Push(board);
        board = board.Apply(random.Next(8) switch
        {
            < 3 => new Open(id, random.Pick(labels)),
            < 5 => new Label(id, random.Pick(labels)),
            < 7 => new Postpone(id, random.Next(30)),
            _ => new Close(id),
        });
    }
    foreach (var (due, id) in board.Schedule)
        checksum.Add(due + board.Cards[id].Labels.Length);
    checksum.Add(board.Log.Count(change => change is Close));
}
Console.WriteLine(checksum);

abstract record Change(int Id);
sealed record Open(int Id, string Title) : Change(Id);
sealed record Label(int Id, string Name) : Change(Id);
sealed record Postpone(int Id, int Days) : Change(Id);
sealed record Close(int Id) : Change(Id);

sealed record Card(string Title, int Due, ImmutableArray<string> Labels);

sealed record Board(ImmutableDictionary<int, Card> Cards, ImmutableSortedSet<(int Due, int Id)> Schedule, ImmutableList<Change> Log)
{
    public Board Apply(Change change)
    {
        var next = (change, Cards.GetValueOrDefault(change.Id)) switch
        {
            (Open(var id, var title), null) => Put(id, new Card(title, id % 90, [])),
            (Label(var id, var name), { } card) when !card.Labels.Contains(name) =>
                this with { Cards = Cards.SetItem(id, card with { Labels = card.Labels.Add(name) }) },
            (Postpone(var id, > 0 and var days), { } card) => Remove(id, card).Put(id, card with { Due = card.Due + days }),
            (Close(var id), { } card) => Remove(id, card),
            _ => this,
        };
        return ReferenceEquals(next, this) ? this : next with { Log = (Log.Count < 500 ? Log : Log.RemoveAt(0)).Add(change) };
    }

    Board Put(int id, Card card) => this with { Cards = Cards.Add(id, card), Schedule = Schedule.Add((card.Due, id)) };

    Board Remove(int id, Card card) => this with { Cards = Cards.Remove(id), Schedule = Schedule.Remove((card.Due, id)) };
}
