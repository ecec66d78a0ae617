// Threads that are blocked in the system: collections neither wait for them nor disturb them, closing a socket or
// aborting them wakes them, and they do not keep the process alive.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO.Pipes;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;

static class Program
{
    static Socket Bound(SocketType type)
    {
        var socket = new Socket(AddressFamily.InterNetwork, type, ProtocolType.IP);
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        if (type == SocketType.Stream)
            socket.Listen(4);
        return socket;
    }

    static Socket Connected(out Socket peer)
    {
        using (Socket listener = Bound(SocketType.Stream)) {
            var client = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            client.Connect(listener.LocalEndPoint);
            peer = listener.Accept();
            return client;
        }
    }

    class Caller
    {
        public readonly Thread Thread;
        public Exception Failure;

        public Caller(Action call)
        {
            Thread = new Thread(() => {
                try {
                    call();
                } catch (Exception e) {
                    Failure = e;
                }
            }) { IsBackground = true };
            Thread.Start();
        }

        public void CollectUntilDone()
        {
            while (!Thread.Join(1))
                GC.Collect(0);
        }
    }

    // The call may begin after the socket is closed, on a busy machine.
    static void Wake(string label, Socket socket, Action<Socket> call)
    {
        var caller = new Caller(() => call(socket));
        for (int i = 0; i < 5; i++) {
            Thread.Sleep(2);
            GC.Collect();
        }
        bool wasBlocked = caller.Thread.IsAlive;
        socket.Close();
        caller.Thread.Join();
        bool isInterrupted = caller.Failure is ObjectDisposedException || (caller.Failure as SocketException)?.SocketErrorCode == SocketError.Interrupted;
        Console.WriteLine($"{label}: {wasBlocked} {(isInterrupted ? "woken" : caller.Failure?.ToString())}");
    }

    static void Abort(string label, Action call)
    {
        var started = new ManualResetEvent(false);
        var caller = new Caller(() => {
            started.Set();
            call();
        });
        started.WaitOne();
        Thread.Sleep(10);
        caller.Thread.Abort();
        caller.Thread.Join();
        Console.WriteLine($"{label}: {caller.Failure.GetType().Name}");
    }

    static void Main()
    {
        Socket peer;
        var bytes = new byte[1];
        Wake("accept", Bound(SocketType.Stream), s => s.Accept());
        Wake("receive", Connected(out peer), s => s.Receive(bytes));
        Wake("datagram", Bound(SocketType.Dgram), s => s.Receive(bytes));
        Wake("send", Connected(out peer), s => { for (var block = new byte[1 << 20];;) s.Send(block); });
        Wake("poll", Bound(SocketType.Stream), s => s.Poll(-1, SelectMode.SelectRead));
        Wake("select", Bound(SocketType.Stream), s => Socket.Select(new List<Socket> { s }, null, null, -1));
        Wake("pending accept", Bound(SocketType.Stream), s => s.EndAccept(s.BeginAccept(null, null)));
        Wake("pending receive", Connected(out peer), s => s.EndReceive(s.BeginReceive(bytes, 0, 1, SocketFlags.None, null, null)));

        Abort("accept", () => Bound(SocketType.Stream).Accept());
        using (var pipe = new AnonymousPipeServerStream(PipeDirection.In))
            Abort("pipe", () => pipe.ReadByte());
        using (Process child = Process.Start(new ProcessStartInfo("cat") { UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true })) {
            Abort("child's output", () => child.StandardOutput.ReadLine());
            child.Kill();
        }

        // Each collection interrupts the call, which must not start its timeout afresh.
        Socket quiet = Connected(out peer);
        quiet.ReceiveTimeout = 100;
        var patient = new Caller(() => quiet.Receive(bytes));
        patient.CollectUntilDone();
        Console.WriteLine("timeout: " + ((SocketException)patient.Failure).SocketErrorCode);
        var poller = new Caller(() => Console.WriteLine("poll timeout: " + quiet.Poll(50000, SelectMode.SelectRead)));
        poller.CollectUntilDone();

        // Nor may it cut a send short.
        Socket sender = Connected(out peer);
        var data = new byte[12 << 20];
        for (int i = 0; i < data.Length; i += 1000)
            data[i] = (byte)(i / 1000);
        var parts = Enumerable.Range(0, 1536).Select(i => new ArraySegment<byte>(data, i << 13, 1 << 13)).ToList();
        new Caller(() => {
            Console.WriteLine("sent: " + sender.Send(parts));
            sender.Close();
        });
        var chunk = new byte[1 << 18];
        int total = 0, wrong = 0;
        for (int count; (count = peer.Receive(chunk)) > 0; total += count) {
            GC.Collect(0);
            for (int i = (1000 - total % 1000) % 1000; i < count; i += 1000)
                wrong += chunk[i] == data[total + i] ? 0 : 1;
        }
        Console.WriteLine($"received: {total} {wrong}");

        Socket abandoned = Bound(SocketType.Stream);
        abandoned.BeginAccept(null, null);
        new Caller(() => abandoned.Accept());
    }
}

// expect: accept: True woken
// expect: receive: True woken
// expect: datagram: True woken
// expect: send: True woken
// expect: poll: True woken
// expect: select: True woken
// expect: pending accept: True woken
// expect: pending receive: True woken
// expect: accept: ThreadAbortException
// expect: pipe: ThreadAbortException
// expect: child's output: ThreadAbortException
// expect: timeout: TimedOut
// expect: poll timeout: False
// expect: sent: 12582912
// expect: received: 12582912 0
