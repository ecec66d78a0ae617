// HttpListener on the loopback, and each of the clients. Mono prints the same.
// skip-mode: gc-stress (for time)
using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Sockets;
using System.Threading.Tasks;

static class Program
{
    // HttpListener cannot be asked for any free port, and another program may take the one found.
    static HttpListener Listen(out string root)
    {
        for (;;) {
            var probe = new TcpListener(IPAddress.Loopback, 0);
            probe.Start();
            root = $"http://{probe.LocalEndpoint}/";
            probe.Stop();
            var listener = new HttpListener { Prefixes = { root } };
            try {
                listener.Start();
                return listener;
            } catch (SocketException e) when (e.SocketErrorCode == SocketError.AddressAlreadyInUse) {
            }
        }
    }

    static async Task Serve(HttpListener listener)
    {
        for (;;) {
            HttpListenerContext context = await listener.GetContextAsync();
            string path = context.Request.Url.AbsolutePath, body = await new StreamReader(context.Request.InputStream).ReadToEndAsync();
            if (path == "/silent")
                continue;
            if (path == "/moved")
                context.Response.Redirect("/here");
            if (path == "/missing")
                context.Response.StatusCode = 404;
            using (var writer = new StreamWriter(context.Response.OutputStream))
                await writer.WriteAsync($"{context.Request.HttpMethod} {path} {body.Length}" + (path == "/long" ? new string('x', 300000) : ""));
        }
    }

    static string Fetch(string url, int timeout = -1)
    {
        WebRequest request = WebRequest.Create(url);
        request.Timeout = timeout;
        try {
            using (WebResponse response = request.GetResponse())
                return new StreamReader(response.GetResponseStream()).ReadToEnd();
        } catch (WebException e) {
            using (e.Response)
                return $"{e.Status} {(e.Response as HttpWebResponse)?.StatusCode}".Trim();
        }
    }

    static void Main()
    {
        WebRequest.DefaultWebProxy = null;
        HttpListener listener = Listen(out string root);
        Task server = Serve(listener);

        Console.WriteLine(Fetch(root + "plain"));
        Console.WriteLine(Fetch(root + "moved"));
        Console.WriteLine(Fetch(root + "missing"));
        Console.WriteLine(Fetch(root + "long").Length);
        Console.WriteLine(new WebClient().UploadString(root + "upload", new string('u', 100000)));
        using (var client = new HttpClient(new HttpClientHandler { UseProxy = false })) {
            Console.WriteLine(client.PutAsync(root + "put", new StringContent("four")).Result.Content.ReadAsStringAsync().Result);
            Console.WriteLine(string.Join(", ", Task.WhenAll(Enumerable.Range(0, 4).Select(i => client.GetStringAsync(root + i))).Result));
        }
        Console.WriteLine(Fetch(root + "silent", 50));

        listener.Close();
        Console.WriteLine(server.ContinueWith(ended => ended.Status).Result);
    }
}

// expect: GET /plain 0
// expect: GET /here 0
// expect: ProtocolError NotFound
// expect: 300011
// expect: POST /upload 100000
// expect: PUT /put 4
// expect: GET /0 0, GET /1 0, GET /2 0, GET /3 0
// expect: Timeout
// expect: Faulted
