public class Token { }
public interface IRoot { }
public class Root : IRoot { }
public interface IFlag { }
