// Sensor readings through a pipeline of channels: two producers, two workers, a batcher and a consumer.
using System.Threading.Channels;

var checksum = new Checksum();
for (int round = Workload.Rounds(args, 160); round > 0; round--)
{
    var raw = Channel.CreateBounded<string>(256);
    var parsed = Channel.CreateUnbounded<Reading>(new() { SingleReader = true });
    var batches = Channel.CreateBounded<List<Reading>>(new BoundedChannelOptions(8) { SingleReader = true, SingleWriter = true });
    var stages = Task.WhenAll(
        Stage(raw.Writer, 2, worker => Produce(raw.Writer, seed: round * 2 + worker)),
        Stage(parsed.Writer, 2, _ => Parse(raw.Reader, parsed.Writer)),
        Stage(batches.Writer, 1, _ => Batch(parsed.Reader, batches.Writer)));

    var totals = new long[64];
    await foreach (var batch in batches.Reader.ReadAllAsync())
    {
        foreach (var (sensor, value) in batch)
            totals[sensor] += value;
    }
    await stages;
    foreach (long total in totals)
        checksum.Add(total);
}
Console.WriteLine(checksum);

static async Task Stage<T>(ChannelWriter<T> output, int workers, Func<int, Task> work)
{
    await Task.WhenAll(Workload.Many(workers, worker => Task.Run(() => work(worker))));
    output.Complete();
}

static async Task Produce(ChannelWriter<string> output, int seed)
{
    var random = new Random(seed);
    for (int i = 0; i < 50_000; i++)
        await output.WriteAsync($"{random.Next(64)}={random.Next(-50, 1000)}");
}

static async Task Parse(ChannelReader<string> input, ChannelWriter<Reading> output)
{
    await foreach (string line in input.ReadAllAsync())
    {
        int equals = line.IndexOf('=');
        var reading = new Reading(int.Parse(line.AsSpan(0, equals)), int.Parse(line.AsSpan(equals + 1)));
        if (reading.Value >= 0)
            await output.WriteAsync(reading);
    }
}

static async Task Batch(ChannelReader<Reading> input, ChannelWriter<List<Reading>> output)
{
    while (await input.WaitToReadAsync())
    {
        List<Reading> batch = [];
        while (batch.Count < 100 && input.TryRead(out var reading))
            batch.Add(reading);
        await output.WriteAsync(batch);
    }
}

readonly record struct Reading(int Sensor, int Value);
