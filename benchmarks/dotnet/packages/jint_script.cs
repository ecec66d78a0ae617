// Jint, a JavaScript interpreter: classes, closures, arrays, maps, strings and JSON.
#:package Jint@4.18.0
using Jint;

const string Script = """
    class Account {
        constructor(name) { this.name = name; this.entries = []; }
        post(amount) { this.entries.push({ amount, number: this.entries.length }); }
        get balance() { return this.entries.reduce((sum, { amount }) => sum + amount, 0); }
    }

    function countPrimes(limit) {
        const composite = new Uint8Array(limit);
        let count = 0;
        for (let n = 2; n < limit; n++) {
            if (composite[n]) continue;
            count++;
            for (let multiple = n * n; multiple < limit; multiple += n) composite[multiple] = 1;
        }
        return count;
    }

    const fib = n => n < 2 ? n : fib(n - 1) + fib(n - 2);

    function report(text, seed) {
        const next = () => seed = seed * 16807 % 2147483647;
        const accounts = new Map();
        for (const word of text.split(' ')) {
            const name = word.slice(0, 3).toUpperCase();
            if (!accounts.has(name)) accounts.set(name, new Account(name));
            accounts.get(name).post(next() % 1000 - 400);
        }
        const rows = [...accounts.values()].map(account => ({ name: account.name, balance: account.balance }))
            .filter(row => row.balance > 0).sort((a, b) => b.balance - a.balance);
        const lines = JSON.parse(JSON.stringify(rows)).map(row => `${row.name.padEnd(5)}${row.balance}`);
        return `${countPrimes(3000)} ${fib(15)} ${lines.join(';')}`;
    }
    """;

string text = new Random(19).Words(1500);
var engine = new Engine().Execute(Script);
var checksum = new Checksum();
for (int round = Workload.Rounds(args, 61); round > 0; round--)
    checksum.Add(engine.Invoke("report", text, round).AsString());
Console.WriteLine(checksum);
