// Time zones, variables, randomness, keys, certificates, names and drives. Mono prints the same.
// skip-mode: gc-stress (for time)
using System;
using System.IO;
using System.Linq;
using System.Runtime.Versioning;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Threading.Tasks;

static class Program
{
    const string Certificate =
        "MIIB9DCCAV2gAwIBAgIURPz0INsaVH43yoNmJicn7ganWl8wDQYJKoZIhvcNAQELBQAwDDEKMAgGA1UEAwwBdDAeFw0yNzAxMDIxNjIwM" +
        "ThaFw0yNzAyMDExNjIwMThaMAwxCjAIBgNVBAMMAXQwgZ8wDQYJKoZIhvcNAQEBBQADgY0AMIGJAoGBAL/vOtBtZ3cAYVf3D5HE/pUNIs" +
        "qGHQeT7CpLM+iiPLjtkyNHalEaCP9JxCXWPY77HKbqbAeyDXpV2CfBPztWDmxk2UJ6sKEwahIcI2hHKpVm3FKZjuI4fVa3IjpOS9w3nFs" +
        "k1vwKfy32il/rygppGcrUO0rnb4GFKFVBfmeP80aVAgMBAAGjUzBRMB0GA1UdDgQWBBQ9UE/ECHk9eSpe+L+NZ3Dj6o98VzAfBgNVHSME" +
        "GDAWgBQ9UE/ECHk9eSpe+L+NZ3Dj6o98VzAPBgNVHRMBAf8EBTADAQH/MA0GCSqGSIb3DQEBCwUAA4GBAAKM9stceSjkUwzAaRQXOB+nk" +
        "YTy3ZdlboW+R6Vgx3vY1vWD8j/FKDb1d2DfjDGDOhFOEpEjEbWs2OeRJoOYzGPhbXnKzCapiRSgLcCTkJlndLk1SDGsI2pWKWTND8BotB" +
        "OPgOdbPO4njW4JKO86GQ8E7UW6mqFeZ7BxR5qqlULS";

    static void TimeZones()
    {
        Environment.SetEnvironmentVariable("TZ", "Europe/Berlin");
        var summer = new DateTime(2020, 7, 1, 0, 0, 0, DateTimeKind.Utc);
        Console.WriteLine(TimeZoneInfo.Local.Id + " " + summer.ToLocalTime().ToString("o") + " " + summer.AddMonths(6).ToLocalTime().ToString("o"));
        Console.WriteLine(TimeZone.CurrentTimeZone.GetDaylightChanges(2020).Start.ToString("s"));
        Console.WriteLine(TimeZoneInfo.ConvertTimeBySystemTimeZoneId(summer, "America/New_York").ToString("s"));
    }

    static void Variables()
    {
        Task writer = Task.Run(() => {
            for (int i = 0; i < 4000; i++)
                Environment.SetEnvironmentVariable("CHANGING_" + i % 200, i / 200 % 2 == 0 ? "set" : null);
        });
        bool isSteady = true;
        while (!writer.IsCompleted)
            isSteady &= (string)Environment.GetEnvironmentVariables()["TZ"] == "Europe/Berlin";
        Console.WriteLine($"{isSteady} {Environment.GetEnvironmentVariable("CHANGING_7") == null}");
    }

    static void Randomness()
    {
        var bytes = new byte[1 << 20];
        RandomNumberGenerator.Create().GetBytes(bytes);
        Console.WriteLine(bytes.Skip(bytes.Length - 20000).Distinct().Count() + " " + (Guid.NewGuid() != Guid.NewGuid()));
    }

    static void Keys()
    {
        string home = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        Environment.SetEnvironmentVariable("XDG_CONFIG_HOME", home);
        var container = new CspParameters { KeyContainerName = "test" };
        byte[] signature = new RSACryptoServiceProvider(384, container).SignData(new byte[1], "SHA1");
        Console.WriteLine(new RSACryptoServiceProvider(container).VerifyData(new byte[1], "SHA1", signature));
        Console.WriteLine(Directory.GetFiles(home, "*", SearchOption.AllDirectories).Length);
        Directory.Delete(home, true);

        var certificate = new X509Certificate2(Convert.FromBase64String(Certificate));
        Console.WriteLine(certificate.Subject + " " + certificate.PublicKey.Key.KeySize);
    }

    static void Main()
    {
        TimeZones();
        Variables();
        Randomness();
        Keys();
        Console.WriteLine(VersioningHelper.MakeVersionSafeName("name", ResourceScope.Machine, ResourceScope.AppDomain).Split('_')[2]);
        string[] drives = Environment.GetLogicalDrives();
        Console.WriteLine(drives.Contains("/") + " " + drives.Contains("/proc") + " " + (new DriveInfo("/").TotalSize > 0));
    }
}

// expect: Europe/Berlin 2020-07-01T02:00:00.0000000+02:00 2021-01-01T01:00:00.0000000+01:00
// expect: 2020-03-29T02:00:00
// expect: 2020-06-30T20:00:00
// expect: True True
// expect: 256 True
// expect: True
// expect: 1
// expect: CN=t 1024
// expect: r9
// expect: True False True
