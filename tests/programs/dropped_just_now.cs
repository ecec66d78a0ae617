// What a method has only just handed to a call, and then dropped, is gone after the next collection.
using System;
using System.Runtime.CompilerServices;

class Tenant
{
    public static int Departures;
    ~Tenant() { Departures++; }
}

class House
{
    Tenant tenant;

    [MethodImpl(MethodImplOptions.NoInlining)]
    void Let() { GC.SuppressFinalize(tenant = new Tenant()); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    void Vacate()
    {
        GC.ReRegisterForFinalize(tenant);
        tenant = null;
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    static void Main()
    {
        var house = new House();
        house.Let();
        house.Vacate();
        Console.WriteLine(Tenant.Departures); // expect: 1
    }
}
