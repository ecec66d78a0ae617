// The program that patches.cs is applied to.
using System;
using System.Collections.Generic;

namespace Shop
{
    class Basket
    {
        int owner = 7;
        public int Owner() { return owner; }
    }

    class Cart : Basket
    {
        int discount = 5;
        static string currency = "EUR";
        readonly int[] slots = { 1, 2 };

        public Cart(string name) { Console.WriteLine("cart " + name); }
        public int Total(int cents) { return cents - discount; }
        public static string Currency { get { return currency; } }
        public static int Divide(int a, int b) { return a / b; }
        public static void Fail(string message) { throw new InvalidOperationException(message); }
        public static bool Parse(string text, out int value) { return int.TryParse(text, out value); }
        public static string Join(string text, int number) { return text + number; }
        public ref int Slot(int index) { return ref slots[index]; }
        public static T First<T>(List<T> items) { return items[0]; }
    }

    struct Money
    {
        public long cents;
        public Money Plus(Money other) { return new Money { cents = cents + other.cents }; }
    }

    class Shelf<T>
    {
        T item;
        public void Put(T value) { item = value; }
    }

    static class Program
    {
        static void Main()
        {
            var cart = new Cart("mine");
            Console.WriteLine(cart.Total(100) + " " + cart.Total(-1) + " " + cart.Owner() + " " + Cart.Currency);
            Console.WriteLine(Cart.Divide(6, 3) + " " + Cart.Divide(1, 0));
            try { Cart.Fail("sold out"); }
            catch (Exception e) { Console.WriteLine(e.GetType().Name + " " + e.InnerException.Message); }
            int value;
            Console.WriteLine(Cart.Parse("12", out value) + " " + value + " " + Cart.Join("a", 1));
            Console.WriteLine(cart.Slot(1));
            Console.WriteLine(Cart.First(new List<double> { 2.5 }) > 2 && Cart.First(new List<string> { "x" }) == "x");
            var money = new Money { cents = 1 };
            Console.WriteLine(money.Plus(new Money { cents = 10 }).cents + " " + money.cents);
            var shelf = new Shelf<int>();
            shelf.Put(3);
            shelf.Put(4);
            Console.WriteLine(new[] { 9, 8, 7, 6 }[cart.Owner() - 7]);
        }
    }
}
