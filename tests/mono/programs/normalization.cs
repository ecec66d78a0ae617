// The four normal forms of Unicode.
using System;
using System.Linq;
using System.Text;

static class Program
{
    static readonly NormalizationForm[] Forms = {
        NormalizationForm.FormC, NormalizationForm.FormD, NormalizationForm.FormKC, NormalizationForm.FormKD };

    static string Codes(string text) => string.Join(" ", text.Select(c => ((int)c).ToString("X")));

    static void Main()
    {
        foreach (string text in new[] { "plain", "\u212B", "\u1E9B\u0323", "q\u0307\u0323", "\uD55C\u1100\u1161\u11A8",
                                        "\uFB01\u00B2", "\u0958", "\U0001D15E\U000110AB", "\u0301e\uD800" })
            Console.WriteLine(string.Join(" | ", Forms.Select(form => Codes(text.Normalize(form)))));

        // Normalizing settles a text, and the result does not depend on which equivalent text it starts from.
        var random = new Random(1);
        const string alphabet = "aeAs \u00E9\u0300\u0301\u0316\u0323\u0307\u0327\u1E69\u1100\u1161\u11A8\uAC00\uFB03\u0344";
        int settled = 0, changed = 0;
        for (int i = 0; i < 100; i++) {
            string text = new string(new char[8].Select(_ => alphabet[random.Next(alphabet.Length)]).ToArray());
            string apart = text.Normalize(NormalizationForm.FormD);
            if (Forms.All(form => text.Normalize(form).IsNormalized(form) && apart.Normalize(form) == text.Normalize(form)))
                settled++;
            if (!text.IsNormalized())
                changed++;
        }
        Console.WriteLine(settled + " " + (changed > 50));
    }
}

// expect: 70 6C 61 69 6E | 70 6C 61 69 6E | 70 6C 61 69 6E | 70 6C 61 69 6E
// expect: C5 | 41 30A | C5 | 41 30A
// expect: 1E9B 323 | 17F 323 307 | 1E69 | 73 323 307
// expect: 71 323 307 | 71 323 307 | 71 323 307 | 71 323 307
// expect: D55C AC01 | 1112 1161 11AB 1100 1161 11A8 | D55C AC01 | 1112 1161 11AB 1100 1161 11A8
// expect: FB01 B2 | FB01 B2 | 66 69 32 | 66 69 32
// expect: 915 93C | 915 93C | 915 93C | 915 93C
// expect: D834 DD57 D834 DD65 D804 DCAB | D834 DD57 D834 DD65 D804 DCA5 D804 DCBA | D834 DD57 D834 DD65 D804 DCAB | D834 DD57 D834 DD65 D804 DCA5 D804 DCBA
// expect: 301 65 D800 | 301 65 D800 | 301 65 D800 | 301 65 D800
// expect: 100 True
