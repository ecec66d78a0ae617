// The edit of `ilk weave IN -o OUT --with HOOKS --before Hooks::Before --after Hooks::After`, made with Mono.Cecil:
// each method passes its name to a guarded hook on entry, and to another from a finally. Usage: cecil IN OUT HOOKS
using System;
using System.Linq;
using Mono.Cecil;
using Mono.Cecil.Cil;

static class Weaver
{
    static readonly OpCode[] longBranches = typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null))
        .Where(op => op.OperandType == OperandType.InlineBrTarget).ToArray();

    static MethodDefinition AddGuard(TypeDefinition guards, MethodReference hook)
    {
        var guard = new MethodDefinition(hook.Name, MethodAttributes.Assembly | MethodAttributes.Static, hook.ReturnType);
        guard.Parameters.Add(new ParameterDefinition(guards.Module.TypeSystem.String));
        guards.Methods.Add(guard);
        FieldDefinition isInside = guards.Fields[0];
        ILProcessor il = guard.Body.GetILProcessor();
        Instruction start = il.Create(OpCodes.Ldc_I4_1), handler = il.Create(OpCodes.Ldc_I4_0), done = il.Create(OpCodes.Ret);
        il.Emit(OpCodes.Ldsfld, isInside);
        il.Emit(OpCodes.Brtrue_S, done);
        il.Append(start);
        il.Emit(OpCodes.Stsfld, isInside);
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Call, hook);
        il.Emit(OpCodes.Leave_S, done);
        il.Append(handler);
        il.Emit(OpCodes.Stsfld, isInside);
        il.Emit(OpCodes.Endfinally);
        il.Append(done);
        AddFinally(guard.Body, start, handler, done);
        return guard;
    }

    static void AddFinally(MethodBody body, Instruction start, Instruction handler, Instruction end)
    {
        body.ExceptionHandlers.Add(new ExceptionHandler(ExceptionHandlerType.Finally) {
            TryStart = start, TryEnd = handler, HandlerStart = handler, HandlerEnd = end });
    }

    // Branches are only widened, and not made short again, which spares Cecil some of ilk's work.
    static void Weave(MethodDefinition method, MethodReference before, MethodReference after)
    {
        MethodBody body = method.Body;
        ILProcessor il = body.GetILProcessor();
        string name = method.DeclaringType.FullName + "::" + method.Name;
        VariableDefinition result = null;
        if (method.ReturnType.MetadataType != MetadataType.Void) {
            body.Variables.Add(result = new VariableDefinition(method.ReturnType));
            body.InitLocals = true;
        }
        Instruction[] old = body.Instructions.ToArray();
        Instruction handler = il.Create(OpCodes.Ldstr, name);
        Instruction exit = result == null ? il.Create(OpCodes.Ret) : il.Create(OpCodes.Ldloc, result);

        body.Instructions.Clear();
        il.Emit(OpCodes.Ldstr, name);
        il.Emit(OpCodes.Call, before);
        foreach (Instruction instruction in old) {
            il.Append(instruction);
            OpCode op = instruction.OpCode;
            if (op.OperandType == OperandType.ShortInlineBrTarget) {
                instruction.OpCode = op.Code == Code.Leave_S ? OpCodes.Leave : longBranches[op.Code - Code.Br_S];
            } else if (op.Code == Code.Tail) {
                instruction.OpCode = OpCodes.Nop;
            } else if (op.Code == Code.Ret) {
                instruction.OpCode = result == null ? OpCodes.Leave : OpCodes.Stloc;
                instruction.Operand = (object)result ?? exit;
                if (result != null)
                    il.Emit(OpCodes.Leave, exit);
            }
        }
        il.Append(handler);
        il.Emit(OpCodes.Call, after);
        il.Emit(OpCodes.Endfinally);
        il.Append(exit);
        if (result != null)
            il.Emit(OpCodes.Ret);
        foreach (ExceptionHandler clause in body.ExceptionHandlers)
            clause.HandlerEnd = clause.HandlerEnd ?? handler;
        AddFinally(body, old[0], handler, exit);
    }

    static void Main(string[] arguments)
    {
        ModuleDefinition module = ModuleDefinition.ReadModule(arguments[0]);
        MethodDefinition[] methods = module.GetTypes().SelectMany(type => type.Methods).Where(m => m.HasBody).ToArray();

        var guards = new TypeDefinition("", "<Hooks>", TypeAttributes.Abstract | TypeAttributes.Sealed, module.TypeSystem.Object);
        module.Types.Add(guards);
        guards.Fields.Add(new FieldDefinition("isInside", FieldAttributes.Static, module.TypeSystem.Boolean));
        MethodReference threadStatic = module.GetType("System.ThreadStaticAttribute")?.Methods[0]
            ?? module.Import(typeof(ThreadStaticAttribute).GetConstructor(Type.EmptyTypes));
        guards.Fields[0].CustomAttributes.Add(new CustomAttribute(threadStatic));
        TypeDefinition hooks = ModuleDefinition.ReadModule(arguments[2]).GetType("Hooks");
        MethodReference before = AddGuard(guards, module.Import(hooks.Methods.Single(m => m.Name == "Before")));
        MethodReference after = AddGuard(guards, module.Import(hooks.Methods.Single(m => m.Name == "After")));

        foreach (MethodDefinition method in methods)
            Weave(method, before, after);
        module.Write(arguments[1]);
    }
}
