// Dates and numbers in the cultures that ilk has.
using System;
using System.Globalization;

static class Program
{
    static void Main()
    {
        var moment = new DateTime(2024, 2, 29, 15, 4, 5, DateTimeKind.Utc);
        foreach (string name in new[] { "", "en", "en-US", "en-GB", "de-DE", "fr-FR" }) {
            var culture = new CultureInfo(name);
            Console.WriteLine(string.Format(culture, "{0}|{1}|{2:F}|{2:g}|{3:N1}|{3:C}", culture.EnglishName, culture.Parent.Name, moment, -1234.56));
        }
        Console.WriteLine(double.Parse("1.234,5", new CultureInfo("de-DE")) == 1234.5);
        Console.WriteLine(DateTime.Parse("March 4, 2001", CultureInfo.GetCultureInfo(1033)).DayOfWeek + " " + new RegionInfo("en-US").ISOCurrencySymbol);
        Console.WriteLine(moment.ToLocalTime().ToUniversalTime() == moment && DateTime.Now.Year > 2020);
        try {
            new CultureInfo("zz-nowhere");
        } catch (CultureNotFoundException e) {
            Console.WriteLine(e.InvalidCultureName ?? "not found");
        }
    }
}

// expect: Invariant Language (Invariant Country)||Thursday, 29 February 2024 15:04:05|02/29/2024 15:04|-1,234.6|(¤1,234.56)
// expect: English||Thursday, February 29, 2024 3:04:05 PM|2/29/2024 3:04 PM|-1,234.6|($1,234.56)
// expect: English (United States)|en|Thursday, February 29, 2024 3:04:05 PM|2/29/2024 3:04 PM|-1,234.6|($1,234.56)
// expect: English (United Kingdom)|en|29 February 2024 15:04:05|29/02/2024 15:04|-1,234.6|-£1,234.56
// expect: German (Germany)|de|Donnerstag, 29. Februar 2024 15:04:05|29.02.2024 15:04|-1.234,6|-1.234,56 €
// expect: French (France)|fr|jeudi 29 février 2024 15:04:05|29/02/2024 15:04|-1 234,6|-1 234,56 €
// expect: True
// expect: Sunday USD
// expect: True
// expect: not found
