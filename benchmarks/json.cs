// Text in and out: writes a document as JSON and parses it back, over and over.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

static class JsonWriter
{
    static void WriteString(StringBuilder output, string text)
    {
        output.Append('"');
        foreach (char c in text)
            if (c == '"' || c == '\\')
                output.Append('\\').Append(c);
            else if (c < ' ' || c > '~')
                output.Append("\\u").Append(((int)c).ToString("x4"));
            else
                output.Append(c);
        output.Append('"');
    }

    public static StringBuilder Write(StringBuilder output, object value)
    {
        var members = value as Dictionary<string, object>;
        var items = value as List<object>;
        string separator = "";
        if (members != null)
        {
            output.Append('{');
            foreach (KeyValuePair<string, object> member in members)
            {
                WriteString(output.Append(separator), member.Key);
                Write(output.Append(": "), member.Value);
                separator = ", ";
            }
            output.Append('}');
        }
        else if (items != null)
        {
            output.Append('[');
            foreach (object item in items)
            {
                Write(output.Append(separator), item);
                separator = ", ";
            }
            output.Append(']');
        }
        else if (value is string)
            WriteString(output, (string)value);
        else if (value is bool)
            output.Append((bool)value ? "true" : "false");
        else
            output.Append(value == null ? "null" : Convert.ToString(value, CultureInfo.InvariantCulture));
        return output;
    }
}

class JsonReader
{
    readonly string text;
    readonly StringBuilder scratch = new StringBuilder();
    int position;

    public JsonReader(string text)
    {
        this.text = text;
    }

    char Peek()
    {
        while (char.IsWhiteSpace(text[position]))
            position++;
        return text[position];
    }

    bool Accept(char c)
    {
        bool matches = Peek() == c;
        if (matches)
            position++;
        return matches;
    }

    object ReadWord(string word, object value)
    {
        if (string.CompareOrdinal(text, position, word, 0, word.Length) != 0)
            throw new FormatException("expected " + word);
        position += word.Length;
        return value;
    }

    string ReadString()
    {
        Accept('"');
        scratch.Clear();
        for (char c; (c = text[position++]) != '"'; scratch.Append(c))
            if (c == '\\' && (c = text[position++]) == 'u')
            {
                c = (char)int.Parse(text.Substring(position, 4), NumberStyles.HexNumber);
                position += 4;
            }
        return scratch.ToString();
    }

    object ReadNumber()
    {
        int start = position;
        while (char.IsDigit(text[position]) || text[position] == '-' || text[position] == '.')
            position++;
        string digits = text.Substring(start, position - start);
        if (digits.IndexOf('.') < 0)
            return long.Parse(digits, CultureInfo.InvariantCulture);
        return double.Parse(digits, CultureInfo.InvariantCulture);
    }

    public object Read()
    {
        if (Accept('{'))
        {
            var members = new Dictionary<string, object>();
            for (; !Accept('}'); Accept(','))
            {
                string name = ReadString();
                Accept(':');
                members[name] = Read();
            }
            return members;
        }
        if (Accept('['))
        {
            var items = new List<object>();
            for (; !Accept(']'); Accept(','))
                items.Add(Read());
            return items;
        }
        switch (Peek())
        {
            case '"': return ReadString();
            case 't': return ReadWord("true", true);
            case 'f': return ReadWord("false", false);
            case 'n': return ReadWord("null", null);
            default: return ReadNumber();
        }
    }
}

static class Program
{
    static object NewRecord(Random random, int depth)
    {
        var children = new List<object>();
        for (int i = 0; i < depth; i++)
            children.Add(NewRecord(random, depth - 1));
        return new Dictionary<string, object>
        {
            ["id"] = (long)random.Next(),
            ["name"] = "item \"" + random.Next(1000) + "\" from the caf\u00e9 on the corner",
            ["price"] = random.Next(10000) / 4.0,
            ["inStock"] = random.Next(2) == 0,
            ["note"] = null,
            ["tags"] = new List<object> { "new", "sale", (long)depth },
            ["children"] = children,
        };
    }

    static void Main(string[] args)
    {
        int rounds = args.Length > 0 ? int.Parse(args[0]) : 70;
        object document = NewRecord(new Random(13), 6);
        string text = "";
        for (int round = 0; round < rounds; round++)
        {
            text = JsonWriter.Write(new StringBuilder(), document).ToString();
            document = new JsonReader(text).Read();
        }
        int digest = 0;
        foreach (char c in text)
            digest = digest * 31 + c;
        Console.WriteLine($"{text.Length} characters, digest {digest}");
    }
}

// arguments: 2
// expect: 327192 characters, digest 620029760
