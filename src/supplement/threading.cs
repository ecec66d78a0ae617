// Locks and tasks.
using System.Collections.Generic;
using System.Linq;

namespace System.Threading
{
    public sealed class Lock
    {
        public struct Scope
        {
            internal Lock Held;

            public void Dispose()
            {
                Held?.Exit();
                Held = null;
            }
        }

        readonly object monitor = new object();

        public bool IsHeldByCurrentThread => Monitor.IsEntered(monitor);
        public void Enter() => Monitor.Enter(monitor);
        public bool TryEnter() => Monitor.TryEnter(monitor);
        public bool TryEnter(int milliseconds) => Monitor.TryEnter(monitor, milliseconds);
        public bool TryEnter(TimeSpan timeout) => Monitor.TryEnter(monitor, timeout);
        public void Exit() => Monitor.Exit(monitor);

        public Scope EnterScope()
        {
            Enter();
            return new Scope { Held = this };
        }
    }

    public static unsafe class InterlockedAdditions
    {
        public static int Or(ref int target, int bits)
        {
            int old;
            while (Interlocked.CompareExchange(ref target, (old = target) | bits, old) != old) { }
            return old;
        }

        public static int And(ref int target, int bits)
        {
            int old;
            while (Interlocked.CompareExchange(ref target, (old = target) & bits, old) != old) { }
            return old;
        }

        public static uint Add(ref uint target, uint amount)
        {
            fixed (uint* address = &target)
                return (uint)Interlocked.Add(ref *(int*)address, (int)amount);
        }

        public static ulong Add(ref ulong target, ulong amount)
        {
            fixed (ulong* address = &target)
                return (ulong)Interlocked.Add(ref *(long*)address, (long)amount);
        }

        public static uint Increment(ref uint target) => Add(ref target, 1);
        public static ulong Increment(ref ulong target) => Add(ref target, 1);
        public static uint Decrement(ref uint target) => Add(ref target, uint.MaxValue);
        public static ulong Decrement(ref ulong target) => Add(ref target, ulong.MaxValue);
    }

    public static class CancellationTokenSourceAdditions
    {
        // The token is cancelled by the time that this returns; its callbacks may still be running.
        public static Tasks.Task CancelAsync(CancellationTokenSource self)
        {
            Tasks.Task callbacks = Tasks.Task.Run(() => self.Cancel());
            SpinWait.SpinUntil(() => self.IsCancellationRequested || callbacks.IsCompleted);
            return callbacks;
        }
    }
}

namespace System.Threading.Tasks
{
    public static class TaskAdditions
    {
        public static void WaitAll(ReadOnlySpan<Task> tasks) => Task.WaitAll(tasks.ToArray());
        public static void WaitAll(IEnumerable<Task> tasks, CancellationToken token) => Task.WaitAll(tasks.ToArray(), token);
        public static Task WhenAll(ReadOnlySpan<Task> tasks) => Task.WhenAll(tasks.ToArray());
        public static Task<T[]> WhenAll<T>(ReadOnlySpan<Task<T>> tasks) => Task.WhenAll(tasks.ToArray());
        public static Task<Task> WhenAny(Task first, Task second) => Task.WhenAny(first, second);
        public static Task<Task> WhenAny(ReadOnlySpan<Task> tasks) => Task.WhenAny(tasks.ToArray());
        public static Task<Task<T>> WhenAny<T>(Task<T> first, Task<T> second) => Task.WhenAny(first, second);
        public static Task<Task<T>> WhenAny<T>(ReadOnlySpan<Task<T>> tasks) => Task.WhenAny(tasks.ToArray());

        public static Task WaitAsync(Task self, CancellationToken token) => WaitAsync(self, Timeout.InfiniteTimeSpan, token);
        public static Task WaitAsync(Task self, TimeSpan timeout) => WaitAsync(self, timeout, CancellationToken.None);
        public static Task WaitAsync(Task self, TimeSpan timeout, CancellationToken token) => Finished(self, timeout, token).Unwrap();

        // Gives the task once it has finished.
        internal static async Task<TTask> Finished<TTask>(TTask task, TimeSpan timeout, CancellationToken token) where TTask : Task
        {
            using (var timer = CancellationTokenSource.CreateLinkedTokenSource(token)) {
                Task first = await Task.WhenAny(task, Task.Delay(timeout, timer.Token)).ConfigureAwait(false);
                timer.Cancel();
                if (first == task)
                    return task;
            }
            throw token.IsCancellationRequested ? new TaskCanceledException(Task.FromCanceled(token)) : (Exception)new TimeoutException();
        }
    }

    public static class TaskAdditions<T>
    {
        public static Task<T> WaitAsync(Task<T> self, CancellationToken token) => WaitAsync(self, Timeout.InfiniteTimeSpan, token);
        public static Task<T> WaitAsync(Task<T> self, TimeSpan timeout) => WaitAsync(self, timeout, CancellationToken.None);
        public static Task<T> WaitAsync(Task<T> self, TimeSpan timeout, CancellationToken token) => TaskAdditions.Finished(self, timeout, token).Unwrap();
    }

    public static class ParallelAdditions
    {
        public static Task ForEachAsync<T>(IEnumerable<T> source, Func<T, CancellationToken, ValueTask> body) =>
            ForEachAsync(source, new ParallelOptions(), body);
        public static Task ForEachAsync<T>(IEnumerable<T> source, CancellationToken token, Func<T, CancellationToken, ValueTask> body) =>
            ForEachAsync(source, new ParallelOptions { CancellationToken = token }, body);

        public static async Task ForEachAsync<T>(IEnumerable<T> source, ParallelOptions options, Func<T, CancellationToken, ValueTask> body)
        {
            int workerCount = options.MaxDegreeOfParallelism > 0 ? options.MaxDegreeOfParallelism : Environment.ProcessorCount;
            using (IEnumerator<T> items = source.GetEnumerator())
            using (var stop = CancellationTokenSource.CreateLinkedTokenSource(options.CancellationToken))
                await Task.WhenAll(Enumerable.Range(0, workerCount).Select(_ => Task.Run(() => Work(items, stop, body)))).ConfigureAwait(false);
            options.CancellationToken.ThrowIfCancellationRequested();
        }

        // The first failure stops every worker.
        static async Task Work<T>(IEnumerator<T> items, CancellationTokenSource stop, Func<T, CancellationToken, ValueTask> body)
        {
            try {
                for (T item; !stop.IsCancellationRequested; await body(item, stop.Token).ConfigureAwait(false)) {
                    lock (items) {
                        if (!items.MoveNext())
                            return;
                        item = items.Current;
                    }
                }
            } catch {
                stop.Cancel();
                throw;
            }
        }
    }

    public static class ValueTaskAdditions
    {
        public static ValueTask get_CompletedTask() => default(ValueTask);
        public static ValueTask<T> FromResult<T>(T result) => new ValueTask<T>(result);
        public static ValueTask FromException(Exception exception) => new ValueTask(Task.FromException(exception));
    }

    public class TaskCompletionSource
    {
        readonly TaskCompletionSource<bool> source;

        public TaskCompletionSource() : this(TaskCreationOptions.None) { }
        public TaskCompletionSource(TaskCreationOptions options) { source = new TaskCompletionSource<bool>(options); }

        public Task Task => source.Task;
        public void SetResult() => source.SetResult(true);
        public void SetException(Exception exception) => source.SetException(exception);
        public void SetCanceled() => source.SetCanceled();
        public bool TrySetResult() => source.TrySetResult(true);
        public bool TrySetException(Exception exception) => source.TrySetException(exception);
        public bool TrySetCanceled() => source.TrySetCanceled();
        public bool TrySetCanceled(CancellationToken token) => source.TrySetCanceled(token);
    }
}
