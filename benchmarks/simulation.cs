// Interfaces, events and closures: parcels pass through a sorting office, driven by a calendar of actions.
using System;
using System.Collections.Generic;

class Calendar
{
    readonly Queue<Action>[] ticks = new Queue<Action>[64];

    public Calendar()
    {
        for (int i = 0; i < ticks.Length; i++)
            ticks[i] = new Queue<Action>();
    }

    public int Now { get; private set; }

    public void After(int delay, Action action) => ticks[(Now + delay) % ticks.Length].Enqueue(action);

    public void RunUntil(int end)
    {
        for (; Now < end; Now++)
            for (Queue<Action> due = ticks[Now % ticks.Length]; due.Count > 0;)
                due.Dequeue()();
    }
}

class Parcel
{
    public int Posted, Grams, Postcode;
}

interface IStation
{
    void Receive(Parcel parcel);
}

interface ITariff
{
    int Price(Parcel parcel);
}

class FlatRate : ITariff
{
    public int Price(Parcel parcel) => 120;
}

class ByWeight : ITariff
{
    public int Price(Parcel parcel) => parcel.Grams / 25;
}

class ByDistance : ITariff
{
    public int Price(Parcel parcel) => Math.Abs(parcel.Postcode - 5000) / 100;
}

class Belt : IStation
{
    public Calendar Calendar;
    public int Length;
    public IStation Next;

    public void Receive(Parcel parcel) => Calendar.After(Length, () => Next.Receive(parcel));
}

class Sorter : IStation
{
    public Func<Parcel, int> Choose;
    public IList<IStation> Exits;

    public void Receive(Parcel parcel) => Exits[Choose(parcel) % Exits.Count].Receive(parcel);
}

class Clerk : IStation
{
    readonly Queue<Parcel> waiting = new Queue<Parcel>();
    public Calendar Calendar;
    public IStation Next;

    public void Receive(Parcel parcel)
    {
        waiting.Enqueue(parcel);
        if (waiting.Count == 1)
            Begin();
    }

    void Begin() => Calendar.After(1 + waiting.Peek().Grams / 2000, Finish);

    void Finish()
    {
        Next.Receive(waiting.Dequeue());
        if (waiting.Count > 0)
            Begin();
    }
}

class Dock : IStation
{
    public event Action<Parcel> Loaded;

    public void Receive(Parcel parcel) => Loaded?.Invoke(parcel);
}

static class Program
{
    static IStation BuildOffice(Calendar calendar, Dock dock, int depth)
    {
        if (depth == 0)
            return new Clerk { Calendar = calendar, Next = dock };
        var exits = new List<IStation>();
        for (int i = 0; i < 3; i++)
            exits.Add(new Belt { Calendar = calendar, Length = 2 + 5 * i, Next = BuildOffice(calendar, dock, depth - 1) });
        int divisor = (int)Math.Pow(3, depth);
        return new Sorter { Choose = parcel => parcel.Postcode / divisor, Exits = exits };
    }

    static void Main(string[] args)
    {
        int duration = args.Length > 0 ? int.Parse(args[0]) : 250000;
        var random = new Random(19);
        var calendar = new Calendar();
        var dock = new Dock();
        IEnumerable<ITariff> tariffs = new ITariff[] { new FlatRate(), new ByWeight(), new ByDistance() };
        long delivered = 0, waited = 0, revenue = 0;
        dock.Loaded += parcel => delivered++;
        dock.Loaded += parcel => waited += calendar.Now - parcel.Posted;
        dock.Loaded += parcel =>
        {
            foreach (ITariff tariff in tariffs)
                revenue += tariff.Price(parcel);
        };

        IStation entrance = BuildOffice(calendar, dock, 3);
        Action post = null;
        post = () =>
        {
            for (int i = 0; i < 10; i++)
                entrance.Receive(new Parcel { Posted = calendar.Now, Grams = random.Next(5000), Postcode = random.Next(10000) });
            calendar.After(1, post);
        };
        post();
        calendar.RunUntil(duration);
        Console.WriteLine($"{delivered} delivered, {waited} ticks waited, revenue {revenue}");
    }
}

// arguments: 500
// expect: 4759 delivered, 115373 ticks waited, revenue 1156572
