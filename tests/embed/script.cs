using System.Linq;

public static class Script {
    public static int Fall(int seconds) => Enumerable.Range(1, seconds).Sum(second => second * Engine.Gravity());
}
