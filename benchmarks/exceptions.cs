// Throwing and catching: a bank that refuses transfers, through finally blocks, filters and rethrows.
using System;

class RefusedException : Exception
{
    public RefusedException(string message, int code, Exception cause = null) : base(message, cause)
    {
        Code = code;
    }

    public int Code { get; }
}

class Transaction : IDisposable
{
    public static int RolledBack;
    public bool IsCommitted;

    public void Dispose()
    {
        if (!IsCommitted)
            RolledBack++;
    }
}

class Bank
{
    readonly int[] balances = new int[100];

    public int Audits { get; private set; }

    void Withdraw(int account, int amount)
    {
        if (amount <= 0)
            throw new ArgumentOutOfRangeException(nameof(amount));
        if (balances[account] - amount < -300)
            throw new RefusedException("overdrawn", 1);
        balances[account] -= amount;
    }

    void Approve(int levels, int account, int amount)
    {
        try
        {
            if (levels == 0)
                Withdraw(account, amount);
            else
                Approve(levels - 1, account, amount);
        }
        finally
        {
            Audits++;
        }
    }

    public void Transfer(int from, int to, int amount)
    {
        using (var transaction = new Transaction())
        {
            try
            {
                Approve(amount & 3, from, amount);
            }
            catch (IndexOutOfRangeException e)
            {
                throw new RefusedException("no such account", 2, e);
            }
            catch (ArgumentException)
            {
                Audits++;
                throw;
            }
            balances[to] += amount;
            transaction.IsCommitted = true;
        }
    }
}

static class Program
{
    static void Main(string[] args)
    {
        int transfers = args.Length > 0 ? int.Parse(args[0]) : 200000;
        var random = new Random(15);
        var bank = new Bank();
        int overdrawn = 0, unknown = 0, invalid = 0;
        for (int i = 0; i < transfers; i++)
        {
            try
            {
                bank.Transfer(random.Next(110), random.Next(100), random.Next(-50, 500));
            }
            catch (RefusedException e) when (e.Code == 1)
            {
                overdrawn++;
            }
            catch (RefusedException)
            {
                unknown++;
            }
            catch (Exception)
            {
                invalid++;
            }
        }
        Console.WriteLine($"{overdrawn} overdrawn, {unknown} unknown, {invalid} invalid");
        Console.WriteLine($"{Transaction.RolledBack} rolled back, {bank.Audits} audits");
    }
}

// arguments: 1000
// expect: 415 overdrawn, 69 unknown, 107 invalid
// expect: 591 rolled back, 2605 audits
