// Folds a program's results into one number, which every runtime must agree on.
sealed class Checksum
{
    ulong hash = 14695981039346656037;

    public void Add(long value) => hash = (hash ^ (ulong)value) * 1099511628211;

    // Long texts and buffers are sampled, so that checking them takes little of the time.
    public void Add(ReadOnlySpan<char> text)
    {
        Add(text.Length);
        for (int i = 0; i < text.Length; i += 1 + text.Length / 64)
            Add(text[i]);
    }

    public void Add(ReadOnlySpan<byte> bytes)
    {
        Add(bytes.Length);
        for (int i = 0; i < bytes.Length; i += 1 + bytes.Length / 64)
            Add(bytes[i]);
    }

    public override string ToString() => $"checksum {hash:x16}";
}
