// XML: a catalogue is written, streamed back, loaded as a tree, queried with XPath, edited and saved.
using System;
using System.IO;
using System.Text;
using System.Xml;

static class Program
{
    static readonly string[] Words = "river stone night garden winter glass & letter <old> caf\u00e9 harbour".Split(' ');
    static uint state = 5;

    static int Next(int limit)
    {
        state = state * 1664525 + 1013904223;
        return (int)(state >> 8) % limit;
    }

    static string Phrase(int length) => length == 1 ? Words[Next(Words.Length)] : Phrase(1) + " " + Phrase(length - 1);

    static byte[] WriteCatalogue(int count)
    {
        var stream = new MemoryStream();
        using (var writer = XmlWriter.Create(stream, new XmlWriterSettings { Indent = true, Encoding = new UTF8Encoding(false) }))
        {
            writer.WriteStartElement("catalogue");
            for (int i = 0; i < count; i++)
            {
                writer.WriteStartElement("book");
                writer.WriteAttributeString("id", "b" + i);
                writer.WriteAttributeString("year", XmlConvert.ToString(1900 + Next(120)));
                writer.WriteElementString("title", Phrase(3));
                writer.WriteElementString("price", XmlConvert.ToString(Next(4000) / 4.0));
                writer.WriteElementString("summary", Phrase(12));
                writer.WriteEndElement();
            }
        }
        return stream.ToArray();
    }

    static double SumPrices(byte[] catalogue)
    {
        double sum = 0;
        using (var reader = XmlReader.Create(new MemoryStream(catalogue)))
            while (reader.ReadToFollowing("price"))
                sum += reader.ReadElementContentAsDouble();
        return sum;
    }

    static int MarkBargains(byte[] catalogue, out int savedLength)
    {
        var document = new XmlDocument();
        document.Load(new MemoryStream(catalogue));
        int count = 0;
        foreach (XmlElement book in document.SelectNodes("/catalogue/book[@year > 1950 and price < 300][contains(title, 'river')]"))
        {
            book.SetAttribute("bargain", "yes");
            book.AppendChild(document.CreateElement("note")).InnerText = book["title"].InnerText.ToUpperInvariant();
            count++;
        }
        savedLength = document.OuterXml.Length;
        return count;
    }

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 4000;
        long bargains = 0, characters = 0;
        double prices = 0;
        for (int round = 0; round < 15; round++)
        {
            byte[] catalogue = WriteCatalogue(count);
            int savedLength;
            prices += SumPrices(catalogue);
            bargains += MarkBargains(catalogue, out savedLength);
            characters += savedLength;
        }
        Console.WriteLine($"prices {prices:F2}, {bargains} bargains, {characters} characters");
    }
}

// arguments: 20
// expect: prices 154822.75, 11 bargains, 58199 characters
