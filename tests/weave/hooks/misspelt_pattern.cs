// The file is its own output, and is left as it was.
// arguments: -m Cart::Totl --before Shop.Cart::Main
// expect-error: no method matches 'Cart::Totl'; did you mean 'Shop.Cart::Total'?
namespace Shop
{
    class Cart
    {
        static int Total() { return 0; }
        static void Main() { }
    }
}
