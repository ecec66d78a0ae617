// 64-bit boards and recursion: reversi played against itself with alpha-beta search.
using System;

struct Board
{
    const ulong NotLeftEdge = 0xFEFEFEFEFEFEFEFE, NotRightEdge = 0x7F7F7F7F7F7F7F7F;

    public ulong Mine, Theirs;

    static ulong Shift(ulong discs, int direction)
    {
        switch (direction)
        {
            case 0: return discs << 1 & NotLeftEdge;
            case 1: return discs >> 1 & NotRightEdge;
            case 2: return discs << 8;
            case 3: return discs >> 8;
            case 4: return discs << 9 & NotLeftEdge;
            case 5: return discs << 7 & NotRightEdge;
            case 6: return discs >> 7 & NotLeftEdge;
            default: return discs >> 9 & NotRightEdge;
        }
    }

    public ulong Moves()
    {
        ulong moves = 0;
        for (int direction = 0; direction < 8; direction++)
            for (ulong line = Shift(Mine, direction) & Theirs; line != 0; line &= Theirs)
            {
                line = Shift(line, direction);
                moves |= line;
            }
        return moves & ~(Mine | Theirs);
    }

    public Board Pass() => new Board { Mine = Theirs, Theirs = Mine };

    public Board Play(ulong square)
    {
        ulong flipped = 0;
        for (int direction = 0; direction < 8; direction++)
        {
            ulong line = 0, next = Shift(square, direction);
            for (; (next & Theirs) != 0; next = Shift(next, direction))
                line |= next;
            if ((next & Mine) != 0)
                flipped |= line;
        }
        return new Board { Mine = Theirs & ~flipped, Theirs = Mine | flipped | square };
    }
}

static class Program
{
    const ulong Corners = 0x8100000000000081;
    static long positions;

    static int Count(ulong bits)
    {
        bits -= bits >> 1 & 0x5555555555555555;
        bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
        return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
    }

    static int Search(Board board, int depth, int alpha, int beta, out ulong best)
    {
        positions++;
        ulong moves = board.Moves(), reply;
        best = 0;
        if (depth == 0)
            return 4 * Count(moves) + Count(board.Mine) - Count(board.Theirs) + 30 * (Count(board.Mine & Corners) - Count(board.Theirs & Corners));
        if (moves == 0)
            return -Search(board.Pass(), depth - 1, -beta, -alpha, out reply);
        for (; moves != 0 && alpha < beta; moves &= moves - 1)
        {
            ulong square = moves & (~moves + 1);
            int score = -Search(board.Play(square), depth - 1, -beta, -alpha, out reply);
            if (score > alpha)
            {
                alpha = score;
                best = square;
            }
        }
        return alpha;
    }

    static void Main(string[] args)
    {
        int depth = args.Length > 0 ? int.Parse(args[0]) : 6;
        var board = new Board { Mine = 0x0000000810000000, Theirs = 0x0000001008000000 };
        while (board.Moves() != 0 || board.Pass().Moves() != 0)
        {
            ulong square;
            Search(board, depth, -10000, 10000, out square);
            board = square == 0 ? board.Pass() : board.Play(square);
        }
        Console.WriteLine($"{Count(board.Mine)} to {Count(board.Theirs)} after {positions} positions");
    }
}

// arguments: 3
// expect: 36 to 28 after 4369 positions
