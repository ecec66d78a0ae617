// Compiled into each program of the folder above.
using System;
using System.ComponentModel;
using System.Net.Sockets;

static class Outcomes
{
    // Prints what the action gives, or how it failed.
    public static void Show(string label, Func<object> action)
    {
        object result;
        try {
            result = action();
        } catch (SocketException e) {
            result = e.SocketErrorCode;
        } catch (Win32Exception e) {
            result = "error " + e.NativeErrorCode;
        } catch (Exception e) {
            result = e.GetType().Name;
        }
        Console.WriteLine(label + ": " + result);
    }
}
