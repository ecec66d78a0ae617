// Sorting and searching numbers, strings, structs and objects, by each kind of comparer.
var random = new Random(8);
var names = Workload.Many(20_000, _ => random.Words(2));
var employees = Workload.Many(20_000, id => new Employee(id, names[id], random.Next(40), random.Next(30_000, 150_000)));
var releases = Workload.Many(20_000, _ => new Release(random.Next(12), random.Next(30), random.Next(200)));
var numbers = Workload.Many(50_000, _ => random.Next());
var weights = Workload.Many(50_000, _ => random.NextDouble());
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 110); round > 0; round--)
{
    int probe = round * 131 % 20_000;

    int[] sorted = [.. numbers];
    sorted.AsSpan().Sort();
    foreach (int number in numbers.AsSpan(0, 10_000))
        checksum.Add(Array.BinarySearch(sorted, number));

    double[] keys = [.. weights];
    Array.Sort(keys, sorted);
    checksum.Add(sorted[probe]);

    string[] directory = [.. names];
    Array.Sort(directory, round % 2 == 0 ? StringComparer.Ordinal : StringComparer.OrdinalIgnoreCase);
    checksum.Add(directory[probe]);

    List<Release> history = [.. releases];
    history.Sort();
    checksum.Add(history[probe].Patch);

    List<Employee> payroll = [.. employees];
    payroll.Sort((a, b) => a.Salary != b.Salary ? b.Salary.CompareTo(a.Salary) : a.Id.CompareTo(b.Id));
    checksum.Add(payroll[probe].Id);

    var chart = employees.OrderBy(each => each.Department).ThenBy(each => each.Name, StringComparer.Ordinal).ToArray();
    checksum.Add(chart[probe].Id);
}
Console.WriteLine(checksum);

sealed record Employee(int Id, string Name, int Department, int Salary);

readonly record struct Release(int Major, int Minor, int Patch) : IComparable<Release>
{
    public int CompareTo(Release other) => (Major, Minor, Patch).CompareTo((other.Major, other.Minor, other.Patch));
}
