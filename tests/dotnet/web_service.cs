// A service with a minimal API and a controller, which asks itself a few questions over HTTPS and then stops.
using System;
using System.ComponentModel.DataAnnotations;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Http.Json;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Mvc;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;

var certificate = new CertificateRequest("CN=localhost", ECDsa.Create(), HashAlgorithmName.SHA256)
                      .CreateSelfSigned(DateTimeOffset.Now.AddDays(-1), DateTimeOffset.Now.AddDays(1));
var builder = WebApplication.CreateBuilder();
builder.Logging.ClearProviders();
builder.WebHost.ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0, port => port.UseHttps(certificate)));
builder.Services.AddSingleton<Shop>().AddControllers();

await using var app = builder.Build();
app.MapGet("/plain", () => "hello");
app.MapGet("/find/{id}", (int id, Shop shop) => shop.Find(id));
app.MapGet("/fail", (Shop shop) => shop.Fail());
app.MapControllers();
await app.StartAsync();

using var client = new HttpClient(new HttpClientHandler {
    UseProxy = false,
    ServerCertificateCustomValidationCallback = (_, given, _, _) => given.Thumbprint == certificate.Thumbprint,
}) { BaseAddress = new(app.Urls.Single()) };
await Ask(HttpVersion.Version11, "/plain");
await Ask(HttpVersion.Version11, "/find/7");
await Ask(HttpVersion.Version20, "/items/8");
await Ask(HttpVersion.Version20, "/items", new Item(9, 1));
await Ask(HttpVersion.Version20, "/items", new Item(0, 1));
await Ask(HttpVersion.Version11, "/fail");
await app.StopAsync();

async Task Ask(Version version, string path, Item posted = null)
{
    using var answer = await client.SendAsync(new(posted == null ? HttpMethod.Get : HttpMethod.Post, path) {
        Version = version,
        Content = posted == null ? null : JsonContent.Create(posted),
    });
    string type = answer.Content.Headers.ContentType?.MediaType;
    string body = answer.IsSuccessStatusCode ? await answer.Content.ReadAsStringAsync() : "";
    Console.WriteLine($"{answer.Version} {(int)answer.StatusCode} {type} {body}".TrimEnd());
}

public record Item([Range(1, 99)] int Id, double Price);

public class Shop
{
    public Item Find(int id) => new(id, id / 4.0);

    public string Fail() => throw new InvalidOperationException("closed");
}

[ApiController, Route("items")]
public class ItemsController(Shop shop) : ControllerBase
{
    [HttpGet("{id}")]
    public Item Get(int id) => shop.Find(id);

    [HttpPost]
    public async Task<string> Post(Item item)
    {
        await Task.Yield();
        return $"stored {item.Id}";
    }
}

static class Log
{
    public static void Before(string name, object[] arguments) =>
        Console.WriteLine($"hooked {name}({string.Join(", ", arguments)})");
}
