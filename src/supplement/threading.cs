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
