// TCP, UDP and Unix sockets on the loopback, in each style of call.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.NetworkInformation;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using static Outcomes;

static class Program
{
    static void Try(string label, Action action) => Show(label, () => { action(); return "done"; });
    static byte[] Bytes(string text) => Encoding.ASCII.GetBytes(text);
    static Socket Tcp() => new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
    static Socket Udp() => new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);

    static Socket Bound(Socket socket)
    {
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        return socket;
    }

    static string Read(Socket socket, int count, SocketFlags flags = SocketFlags.None)
    {
        var bytes = new byte[count];
        return Encoding.ASCII.GetString(bytes, 0, socket.Receive(bytes, flags));
    }

    static void WithPair(Action<Socket, Socket> action)
    {
        using (Socket listener = Bound(Tcp()), client = Tcp()) {
            listener.Listen(1);
            client.Connect(listener.LocalEndPoint);
            using (Socket server = listener.Accept())
                action(client, server);
        }
    }

    static void Streams(Socket client, Socket server)
    {
        Show("ends", () => client.LocalEndPoint.Equals(server.RemoteEndPoint) + " " + ((IPEndPoint)client.RemoteEndPoint).Address);
        Show("idle", () => server.Poll(0, SelectMode.SelectRead) + " " + server.Poll(0, SelectMode.SelectWrite) + " " + server.Poll(0, SelectMode.SelectError));
        client.Send(new List<ArraySegment<byte>> { new ArraySegment<byte>(Bytes("xhello"), 1, 5), new ArraySegment<byte>(Bytes(" world")) });
        List<Socket> readable = new List<Socket> { client, server }, failed = new List<Socket> { client };
        Socket.Select(readable, null, failed, -1);
        Show("select", () => readable.Count + " " + (readable[0] == server) + " " + failed.Count);
        Show("available", () => server.Available);
        Show("peek", () => Read(server, 4, SocketFlags.Peek));
        byte[] head = new byte[6], tail = new byte[20];
        Show("scatter", () => server.Receive(new[] { new ArraySegment<byte>(head), new ArraySegment<byte>(tail) }) + " " + (char)tail[0]);
        Socket.Select(readable, null, null, 1000);
        Show("select nothing", () => readable.Count);
        Show("bad flags", () => Read(server, 1, SocketFlags.Truncated));

        server.Blocking = false;
        Show("non-blocking", () => Read(server, 1));
        server.Blocking = true;

        string path = Path.GetTempFileName();
        File.WriteAllText(path, "file");
        client.SendFile(path, Bytes("<"), Bytes(">"), TransmitFileOptions.UseDefaultWorkerThread);
        File.Delete(path);
        Try("missing file", () => client.SendFile(path));
        client.Shutdown(SocketShutdown.Send);
        Show("to the end", () => new StreamReader(new NetworkStream(server)).ReadToEnd());
        Try("send after shutdown", () => client.Send(new byte[1]));
    }

    static void Timeouts(Socket client, Socket server)
    {
        server.ReceiveTimeout = 20;
        Show("receive timeout", () => Read(server, 1));
        Show("still connected", () => server.Connected);
        client.SendTimeout = 20;
        client.SendBufferSize = 4096;
        Try("send timeout", () => { for (var block = new byte[1 << 16];;) client.Send(block); });
    }

    static void Reset(Socket client, Socket server)
    {
        client.LingerState = new LingerOption(true, 0);
        client.Close();
        Show("reset", () => Read(server, 1));
    }

    static void Failures()
    {
        // Bound and not listening, so the port is this test's, and refuses.
        using (Socket deaf = Bound(Tcp()), taken = Bound(Udp())) {
            Try("refused", () => Tcp().Connect(deaf.LocalEndPoint));
            Try("refused later", () => Tcp().ConnectAsync(deaf.LocalEndPoint).GetAwaiter().GetResult());
            var eager = Tcp();
            eager.Blocking = false;
            Try("connect without blocking", () => eager.Connect(deaf.LocalEndPoint));
            eager.Poll(-1, SelectMode.SelectWrite);
            Show("its error", () => (SocketError)eager.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error) + " " + eager.Connected);
            Try("accept without listening", () => deaf.Accept());
            Try("receive unconnected", () => Read(Tcp(), 1));
            deaf.Listen(1);
            Try("port in use", () => Tcp().Bind(deaf.LocalEndPoint));
            Try("datagram port in use", () => Udp().Bind(taken.LocalEndPoint));
            Try("too large", () => Udp().SendTo(new byte[70000], taken.LocalEndPoint));
        }
        Try("wrong protocol", () => new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Udp));
    }

    static void Options()
    {
        using (Socket s = Tcp(), u = Udp()) {
            Func<string> all = () => string.Join(" ", s.NoDelay, s.Ttl == 9, s.ReceiveTimeout, s.LingerState.Enabled, s.LingerState.LingerTime,
                s.ExclusiveAddressUse, s.DontFragment, u.EnableBroadcast, u.MulticastLoopback, u.ReceiveBufferSize == 32768);
            Console.WriteLine(all());
            s.NoDelay = s.ExclusiveAddressUse = s.DontFragment = u.EnableBroadcast = true;
            s.Ttl = 9;
            s.ReceiveTimeout = 2000;
            s.LingerState = new LingerOption(true, 7);
            u.MulticastLoopback = false;
            u.ReceiveBufferSize = 32768;
            Console.WriteLine(all());
            Show("as bytes", () => BitConverter.ToString(s.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.ReceiveTimeout, 4)));
            s.ReceiveTimeout = int.MaxValue;
            Show("longest timeout", () => s.ReceiveTimeout);
            Show("type", () => (SocketType)u.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Type));
            s.IOControl(IOControlCode.KeepAliveValues, new[] { 1, 5000, 1000 }.SelectMany(BitConverter.GetBytes).ToArray(), null);
            Show("keep alive", () => s.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.KeepAlive));
            const SocketOptionName Time = (SocketOptionName)3, RetryCount = (SocketOptionName)16, Interval = (SocketOptionName)17; // .NET's
            s.SetSocketOption(SocketOptionLevel.Tcp, RetryCount, 4);
            Show("its terms", () => string.Join(" ", new[] { Time, RetryCount, Interval }.Select(name => s.GetSocketOption(SocketOptionLevel.Tcp, name))));
        }
    }

    static async Task Datagrams()
    {
        using (UdpClient a = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0)), b = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0))) {
            var target = (IPEndPoint)b.Client.LocalEndPoint;
            Task<UdpReceiveResult> pending = b.ReceiveAsync();
            await a.SendAsync(Bytes("one"), 3, target);
            UdpReceiveResult first = await pending;
            Show("datagram", () => Encoding.ASCII.GetString(first.Buffer) + " " + first.RemoteEndPoint.Equals(a.Client.LocalEndPoint));
            a.Send(new byte[0], 0, target);
            a.Send(Bytes("three"), 5, target);
            IPEndPoint sender = null;
            Show("empty, then cut short", () => b.Receive(ref sender).Length + " " + Read(b.Client, 2));
        }
    }

    static async Task Echo(TcpClient peer)
    {
        using (peer)
            await peer.GetStream().CopyToAsync(peer.GetStream());
    }

    static async Task<bool> Converse(int port, int seed)
    {
        var sent = new byte[1 + seed * seed * 3000];
        new Random(seed).NextBytes(sent);
        using (var client = new TcpClient()) {
            await client.ConnectAsync(IPAddress.Loopback, port);
            var received = new MemoryStream();
            Task reading = client.GetStream().CopyToAsync(received);
            await client.GetStream().WriteAsync(sent, 0, sent.Length);
            client.Client.Shutdown(SocketShutdown.Send);
            await reading;
            return received.ToArray().SequenceEqual(sent);
        }
    }

    static async Task ManyClients()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        Task<bool>[] clients = Enumerable.Range(0, 12).Select(i => Converse(((IPEndPoint)listener.LocalEndpoint).Port, i)).ToArray();
        var servers = new List<Task>();
        while (servers.Count < clients.Length)
            servers.Add(Echo(await listener.AcceptTcpClientAsync()));
        Console.WriteLine("echoed: " + (await Task.WhenAll(clients)).Count(same => same));
        listener.Stop();
    }

    static SocketAsyncEventArgs Complete(Func<SocketAsyncEventArgs, bool> start, SocketAsyncEventArgs e)
    {
        var done = new ManualResetEvent(false);
        e.Completed += (sender, args) => done.Set();
        if (start(e))
            done.WaitOne();
        return e;
    }

    static void EventArguments()
    {
        using (Socket listener = Bound(Tcp()), client = Tcp()) {
            listener.Listen(2);
            Complete(client.ConnectAsync, new SocketAsyncEventArgs { RemoteEndPoint = listener.LocalEndPoint });
            Socket server = Complete(listener.AcceptAsync, new SocketAsyncEventArgs()).AcceptSocket;
            client.EndSend(client.BeginSend(Bytes("event"), 0, 5, SocketFlags.None, null, null));
            var receive = new SocketAsyncEventArgs();
            receive.SetBuffer(new byte[10], 2, 8);
            Complete(server.ReceiveAsync, receive);
            Show("event", () => receive.SocketError + " " + Encoding.ASCII.GetString(receive.Buffer, 2, receive.BytesTransferred));

            client.Disconnect(true);
            Show("disconnected", () => Read(server, 1).Length);
            client.Connect(listener.LocalEndPoint);
            listener.Accept().Send(Bytes("again"));
            Show("reused", () => Read(client, 5));
        }
    }

    class UnixEndPoint : EndPoint
    {
        public string Path;
        public override AddressFamily AddressFamily => AddressFamily.Unix;

        public override SocketAddress Serialize()
        {
            var address = new SocketAddress(AddressFamily, Path.Length + 3);
            for (int i = 0; i < Path.Length; i++)
                address[2 + i] = (byte)Path[i];
            return address;
        }

        public override EndPoint Create(SocketAddress address) => new UnixEndPoint {
            Path = string.Concat(Enumerable.Range(2, address.Size - 2).Select(i => (char)address[i])).TrimEnd('\0')
        };
    }

    static void Unix()
    {
        Func<Socket> open = () => new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.IP);
        var place = new UnixEndPoint { Path = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()) };
        using (Socket listener = open(), client = open()) {
            Try("no such path", () => open().Connect(place));
            listener.Bind(place);
            listener.Listen(1);
            client.Connect(place);
            File.Delete(place.Path);
            listener.Accept().Send(Bytes("local"));
            Show("unix", () => Read(client, 5) + " " + (((UnixEndPoint)client.RemoteEndPoint).Path == place.Path));
        }
    }

    static void Names()
    {
        Show("localhost", () => Dns.GetHostAddresses("localhost").Contains(IPAddress.Loopback));
        Show("by address", () => Dns.GetHostEntry("127.0.0.1").AddressList.Any(IPAddress.IsLoopback));
        Show("later", () => Dns.GetHostEntryAsync("localhost").Result.AddressList.All(IPAddress.IsLoopback));
        NetworkInterface loopback = NetworkInterface.GetAllNetworkInterfaces().First(i => i.NetworkInterfaceType == NetworkInterfaceType.Loopback);
        Show("interface", () => loopback.Name + " " + loopback.GetIPProperties().UnicastAddresses.First(a => a.Address.Equals(IPAddress.Loopback)).IPv4Mask);
    }

    static void Main()
    {
        WithPair(Streams);
        WithPair(Timeouts);
        WithPair(Reset);
        Failures();
        Options();
        Datagrams().Wait();
        ManyClients().Wait();
        EventArguments();
        Unix();
        Names();
    }
}

// expect: ends: True 127.0.0.1
// expect: idle: False True False
// expect: select: 1 True 0
// expect: available: 11
// expect: peek: hell
// expect: scatter: 11 w
// expect: select nothing: 0
// expect: bad flags: OperationNotSupported
// expect: non-blocking: WouldBlock
// expect: missing file: FileNotFoundException
// expect: to the end: <file>
// expect: send after shutdown: Shutdown
// expect: receive timeout: TimedOut
// expect: still connected: True
// expect: send timeout: TimedOut
// expect: reset: ConnectionReset
// expect: refused: ConnectionRefused
// expect: refused later: ConnectionRefused
// expect: connect without blocking: WouldBlock
// expect: its error: ConnectionRefused False
// expect: accept without listening: InvalidArgument
// expect: receive unconnected: NotConnected
// expect: port in use: AddressAlreadyInUse
// expect: datagram port in use: AddressAlreadyInUse
// expect: too large: MessageSize
// expect: wrong protocol: ProtocolNotSupported
// expect: False False 0 False 0 False False False True False
// expect: True True 2000 True 7 True True True False True
// expect: as bytes: D0-07-00-00
// expect: longest timeout: 2147483647
// expect: type: Dgram
// expect: keep alive: 1
// expect: its terms: 5 4 1
// expect: datagram: one True
// expect: empty, then cut short: 0 th
// expect: echoed: 12
// expect: event: Success event
// expect: disconnected: 0
// expect: reused: again
// expect: no such path: ConnectionRefused
// expect: unix: local True
// expect: localhost: True
// expect: by address: True
// expect: later: True
// expect: interface: lo 255.0.0.0
