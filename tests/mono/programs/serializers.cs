// Libraries that lean on reflection and on Reflection.Emit.
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.Serialization.Formatters.Binary;
using System.Xml.Serialization;

[Serializable]
public class Order
{
    [XmlAttribute] public DayOfWeek Day = DayOfWeek.Monday;
    public List<double> Prices = new List<double>();
    public string Name { get; set; }
}

static class Program
{
    static void Main()
    {
        var order = new Order { Name = "tea", Prices = { 1.5, 2 } };
        var bytes = new MemoryStream();
        new BinaryFormatter().Serialize(bytes, order);
        bytes.Position = 0;
        order = (Order)new BinaryFormatter().Deserialize(bytes);

        var serializer = new XmlSerializer(typeof(Order));
        var text = new StringWriter();
        serializer.Serialize(text, order);
        order = (Order)serializer.Deserialize(new StringReader(text.ToString().Replace("Monday", "Friday")));

        dynamic late = order;
        Console.WriteLine(late.Day + " " + late.Name.Length + " " + (late.Prices[0] + 1));
    }
}

// expect: Friday 3 2.5
