// Reflection as frameworks use it: a serialiser led by attributes, a container that wires services, and a dispatcher.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

[AttributeUsage(AttributeTargets.Property)]
class ColumnAttribute : Attribute
{
    public readonly string Name;

    public ColumnAttribute(string name) { Name = name; }
}

enum Status { Open, Paid, Shipped }

class Address
{
    public string Town { get; set; }
    [Column("zip")] public int PostCode { get; set; }
}

class Order
{
    [Column("id")] public long Number { get; set; }
    public Status Status { get; set; }
    public double Weight { get; set; }
    public bool IsGift { get; set; }
    public Address Destination { get; set; }
}

static class Mapper
{
    static readonly Dictionary<PropertyInfo, string> Names = new Dictionary<PropertyInfo, string>();

    static string NameOf(PropertyInfo property)
    {
        string name;
        if (!Names.TryGetValue(property, out name))
            Names[property] = name = property.GetCustomAttribute<ColumnAttribute>()?.Name ?? property.Name;
        return name;
    }

    static bool IsNested(Type type) => type.IsClass && type != typeof(string);

    public static Hashtable Flatten(object source)
    {
        var row = new Hashtable();
        foreach (PropertyInfo property in source.GetType().GetProperties())
        {
            object value = property.GetValue(source);
            row[NameOf(property)] =
                IsNested(property.PropertyType) ? Flatten(value) : (object)Convert.ToString(value, CultureInfo.InvariantCulture);
        }
        return row;
    }

    public static object Restore(Type type, object stored)
    {
        if (type.IsEnum)
            return Enum.Parse(type, (string)stored);
        if (!IsNested(type))
            return Convert.ChangeType(stored, type, CultureInfo.InvariantCulture);
        object target = Activator.CreateInstance(type);
        foreach (PropertyInfo property in type.GetProperties())
            property.SetValue(target, Restore(property.PropertyType, ((Hashtable)stored)[NameOf(property)]));
        return target;
    }
}

class Tariff
{
    public int PerKilo = 3;
}

class Warehouse
{
    readonly Tariff tariff;

    public Warehouse(Tariff tariff) { this.tariff = tariff; }

    public long OnOpen(Order order) => order.Number % 7;
    public long OnPaid(Order order) => (long)order.Weight * tariff.PerKilo;
    public long OnShipped(Order order) => order.Destination.PostCode + (order.IsGift ? 5 : 0);
}

static class Program
{
    static object Resolve(Type type)
    {
        ConstructorInfo constructor = type.GetConstructors()[0];
        return constructor.Invoke(constructor.GetParameters().Select(parameter => Resolve(parameter.ParameterType)).ToArray());
    }

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 100000;
        long total = 0;
        for (int i = 0; i < count; i++)
        {
            var order = new Order
            {
                Number = i, Status = (Status)(i % 3), Weight = i % 400 / 8.0, IsGift = i % 5 == 0,
                Destination = new Address { Town = "Town" + i % 50, PostCode = 1000 + i % 900 },
            };
            var copy = (Order)Mapper.Restore(typeof(Order), Mapper.Flatten(order));
            object service = Resolve(typeof(Warehouse));
            total += (long)service.GetType().GetMethod("On" + copy.Status).Invoke(service, new object[] { copy });
            total += (int)typeof(Tariff).GetField("PerKilo").GetValue(new Tariff());
        }
        Console.WriteLine($"total: {total}");
    }
}

// arguments: 100
// expect: total: 35650
