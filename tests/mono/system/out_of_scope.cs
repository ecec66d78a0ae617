// What is out of scope says so by name, when a program asks for it in the usual way.
using System;
using System.Diagnostics;
using System.IO;
using System.IO.Ports;
using System.Net.NetworkInformation;
using System.Net.Security;
using System.Runtime.InteropServices;
using System.Runtime.Remoting.Proxies;
using System.Runtime.Remoting.Messaging;

static class Program
{
    class Proxy : RealProxy
    {
        public Proxy() : base(typeof(IDisposable)) { }
        public override IMessage Invoke(IMessage message) => null;
    }

    static void Refused(Func<object> action)
    {
        try {
            Console.WriteLine("allowed: " + action());
        } catch (Exception e) {
            Console.WriteLine(e.GetType().Name + ": " + e.Message);
        }
    }

    static void Main()
    {
        Refused(() => new Proxy().GetTransparentProxy());
        Refused(() => System.Security.SecurityManager.SecurityEnabled = true);
        Refused(() => Marshal.GetIUnknownForObject(new object()));
        Refused(() => AppDomain.CreateDomain("second"));
        Refused(() => new SslStream(new MemoryStream()));
        Refused(() => { new SerialPort("/dev/null").Open(); return "open"; });
        Refused(() => { NetworkChange.NetworkAddressChanged += (sender, e) => { }; return "listening"; });
        Refused(() => Process.GetCurrentProcess().MaxWorkingSet);
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}

// expect: PlatformNotSupportedException: ilk does not support remoting (System.Runtime.Remoting.Proxies.RealProxy::InternalGetTransparentProxy).
// expect: PlatformNotSupportedException: ilk does not support code access security (System.Security.SecurityManager::set_SecurityEnabled).
// expect: PlatformNotSupportedException: ilk does not support COM (System.Runtime.InteropServices.Marshal::GetIUnknownForObjectInternal).
// expect: PlatformNotSupportedException: ilk does not support secondary application domains (System.AppDomain::createDomain).
// expect: PlatformNotSupportedException: ilk does not support TLS, which needs Mono's native library (Mono.Net.Security.MonoTlsProviderFactory::IsBtlsSupported).
// expect: PlatformNotSupportedException: ilk does not support serial ports, which need Mono's POSIX helper (System.IO.Ports.SerialPortStream::open_serial).
// expect: PlatformNotSupportedException: ilk does not support network change events, which need Mono's POSIX helper (System.Net.NetworkInformation.LinuxNetworkChange::CreateNLSocket).
// expect: PlatformNotSupportedException: ilk does not support calls that only Windows has (Microsoft.Win32.NativeMethods::GetProcessWorkingSetSize).
