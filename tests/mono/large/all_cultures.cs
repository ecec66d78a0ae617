// Every culture can be made, reads back the numbers and dates that it writes, and has its parent and its region.
using System;
using System.Globalization;

static class Program
{
    static readonly DateTime Moment = new DateTime(2024, 2, 29, 15, 4, 5);

    static bool IsWhole(CultureInfo culture)
    {
        const decimal amount = -1234567m;
        string digitsOnly = culture.DateTimeFormat.ShortDatePattern;
        return CultureInfo.GetCultureInfo(culture.Name.ToUpperInvariant()).LCID == culture.LCID
            && (culture.Parent.LCID != culture.LCID || culture.Name == "" || culture.Name.StartsWith("zh-CH"))
            && (culture.IsNeutralCulture || culture.Name == "" || new RegionInfo(culture.Name).ISOCurrencySymbol.Length == 3)
            && decimal.Parse(amount.ToString("F3", culture), culture) == amount
            && amount.ToString("C", culture).Contains(culture.NumberFormat.CurrencySymbol)
            && Moment.ToString("F", culture).Contains("05")
            && DateTime.ParseExact(Moment.ToString(digitsOnly, culture), digitsOnly, culture) == Moment.Date;
    }

    static void Main()
    {
        CultureInfo[] all = CultureInfo.GetCultures(CultureTypes.AllCultures);
        Console.WriteLine(all.Length >= 340);
        foreach (CultureInfo culture in all)
            if (!IsWhole(culture))
                Console.WriteLine(culture.Name + " is not whole");

        foreach (string name in "es-ES pt-BR ru-RU ja-JP zh-TW hi-IN tr-TR de-CH sv nl-NL sr-Latn-RS".Split(' ')) {
            var culture = new CultureInfo(name);
            Console.WriteLine(string.Format(culture, "{0} {1} {2}|{3:D}|{3:d}|{4:N}|{4:C}|{5:P0}|{6}", culture.LCID,
                                            culture.Parent, culture.TextInfo.ANSICodePage, Moment, -1234567.8, 0.25,
                                            culture.TextInfo.ToUpper("i")));
        }
        Console.WriteLine(Moment.ToString("d", new CultureInfo("th-TH")) + " " + CultureInfo.CreateSpecificCulture("it"));
        var region = new RegionInfo("JP");
        Console.WriteLine($"{region.EnglishName} {region.NativeName} {region.GeoId} {region.ThreeLetterISORegionName}");
    }
}

// expect: True
// expect: 3082 es 1252|jueves, 29 de febrero de 2024|29/02/2024|-1.234.567,80|-1.234.567,80 €|25 %|I
// expect: 1046 pt 1252|quinta-feira, 29 de fevereiro de 2024|29/02/2024|-1.234.567,80|-R$ 1.234.567,80|25%|I
// expect: 1049 ru 1251|29 февраля 2024 г.|29.02.2024|-1 234 567,80|-1 234 567,80 ₽|25%|I
// expect: 1041 ja 932|2024年2月29日|2024/02/29|-1,234,567.80|-￥1,234,568|25%|I
// expect: 1028 zh-CHT 950|2024年2月29日|2024/2/29|-1,234,567.80|-$1,234,567.80|25%|I
// expect: 1081 hi 0|29 फ़रवरी 2024|29-02-2024|-12,34,567.80|₹ -12,34,567.80|25 %|I
// expect: 1055 tr 1254|29 Şubat 2024 Perşembe|29.02.2024|-1.234.567,80|-1.234.567,80 ₺|%25|İ
// expect: 2055 de 1252|Donnerstag, 29. Februar 2024|29.02.2024|-1'234'567.80|CHF-1'234'567.80|25 %|I
// expect: 29  1252|den 29 februari 2024|2024-02-29|-1 234 567,80|-1.234.567,80 kr|25 %|I
// expect: 1043 nl 1252|donderdag 29 februari 2024|29-2-2024|-1.234.567,80|€ -1.234.567,80|25 %|I
// expect: 9242 sr-Latn 1250|četvrtak, 29. februar 2024.|29.2.2024.|-1.234.567,80|-1.234.568 RSD|25%|I
// expect: 29/2/2567 it-IT
// expect: Japan 日本 122 JPN
