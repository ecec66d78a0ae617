// Requests through async middleware to a repository that mostly answers at once: Task, ValueTask, async streams,
// AsyncLocal, cancellation tokens and the occasional exception.
var repository = new Repository(Order.Sample(2000));
var user = new AsyncLocal<int>();
Handler handler = ShowOrders;
foreach (var middleware in new Func<Handler, Handler>[] { WithDeadline, WithUser, WithErrors })
    handler = middleware(handler);

var random = new Random(10);
var checksum = new Checksum();
using var shutdown = new CancellationTokenSource();
for (int round = Workload.Rounds(args, 130_000); round > 0; round--)
{
    var requests = Workload.Many(32, _ => new Request(random.Next(100), random.Next(1993)));
    foreach (var response in await Task.WhenAll(requests.Select(request => handler(request, shutdown.Token))))
        checksum.Add(response.Status + response.Units);
}
Console.WriteLine(checksum);

async Task<Response> ShowOrders(Request request, CancellationToken token)
{
    int units = 0;
    await foreach (var order in repository.Page(request.First, 8).WithCancellation(token))
        units += order.Lines[0].Quantity;
    if (request.First == 404)
        throw new KeyNotFoundException($"order {request.First} is archived");
    return new Response(200, units + user.Value);
}

Handler WithUser(Handler next) => async (request, token) =>
{
    user.Value = request.User;
    return request.User == 0 ? new Response(401, 0) : await next(request, token);
};

static Handler WithDeadline(Handler next) => async (request, token) =>
{
    using var deadline = CancellationTokenSource.CreateLinkedTokenSource(token);
    return await next(request, deadline.Token).ConfigureAwait(false);
};

static Handler WithErrors(Handler next) => async (request, token) =>
{
    try
    {
        return await next(request, token);
    }
    catch (KeyNotFoundException)
    {
        return new Response(404, 0);
    }
};

delegate Task<Response> Handler(Request request, CancellationToken token);
sealed record Request(int User, int First);
sealed record Response(int Status, int Units);

sealed class Repository(Order[] orders)
{
    public async IAsyncEnumerable<Order> Page(int first, int count, [System.Runtime.CompilerServices.EnumeratorCancellation] CancellationToken token = default)
    {
        for (int id = first; id < first + count; id++)
            yield return await Find(id, token);
    }

    async ValueTask<Order> Find(int id, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        if (id % 32 == 0)
            await Task.Yield();
        return orders[id];
    }
}
