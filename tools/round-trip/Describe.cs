// Prints a digest of what each assembly means, read by System.Reflection.Metadata: every definition, with each token
// replaced by the name of what it stands for. Two files with one digest differ only in layout. It shares no code with
// ilk, so it shows a loss that ilk's reader and writer would agree on.
//
// Usage: Describe [--full] ASSEMBLY...     --full prints the description itself, to find a difference in.
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;
using System.Text;

sealed class Describer(PEReader pe) : ISignatureTypeProvider<string, object>
{
    static readonly Dictionary<int, OperandType> Operands = typeof(OpCodes).GetFields()
        .Select(field => (OpCode)field.GetValue(null)).ToDictionary(op => (int)(ushort)op.Value, op => op.OperandType);

    readonly MetadataReader md = pe.GetMetadataReader(MetadataReaderOptions.None);
    readonly Dictionary<EntityHandle, string> names = [];
    readonly StringBuilder text = new();

    static void Main(string[] arguments)
    {
        foreach (string path in arguments.Where(argument => argument != "--full")) {
            using var pe = new PEReader(File.OpenRead(path));
            string description = new Describer(pe).Describe();
            string digest = Convert.ToHexString(SHA1.HashData(Encoding.UTF8.GetBytes(description)));
            Console.WriteLine(arguments[0] == "--full" ? description : $"{digest} {Path.GetFileName(path)}");
        }
    }

    string Show(object item) => item switch {
        StringHandle handle => md.GetString(handle),
        BlobHandle handle => Convert.ToHexString(md.GetBlobBytes(handle)),
        EntityHandle handle => Name(handle),
        MethodSignature<string> s =>
            Join(s.Header.RawValue, s.GenericParameterCount, s.RequiredParameterCount, s.ReturnType, s.ParameterTypes),
        Enum flags => flags.ToString("X"),
        string plain => plain,
        System.Collections.IEnumerable items => "(" + string.Join(",", items.Cast<object>().Select(Show)) + ")",
        _ => item?.ToString(),
    };

    string Join(params object[] items) => string.Join(" ", items.Select(Show));

    void Line(EntityHandle owner, params object[] items)
    {
        text.AppendLine(Join(owner.Kind.ToString(), Join(items)));
        foreach (var attribute in md.GetCustomAttributes(owner).Select(md.GetCustomAttribute))
            text.AppendLine(Join("attribute", attribute.Constructor, attribute.Value));
    }

    string Name(EntityHandle handle)
    {
        if (!names.TryGetValue(handle, out string name))
            names[handle] = name = handle.IsNil ? "nil" : Spell(handle);
        return name;
    }

    string Spell(EntityHandle handle)
    {
        switch (handle.Kind) {
        case HandleKind.TypeDefinition:
            var type = md.GetTypeDefinition((TypeDefinitionHandle)handle);
            return Join(Name(type.GetDeclaringType()), type.Namespace, type.Name);
        case HandleKind.TypeReference:
            var reference = md.GetTypeReference((TypeReferenceHandle)handle);
            return Join(reference.ResolutionScope, reference.Namespace, reference.Name);
        case HandleKind.TypeSpecification:
            return md.GetTypeSpecification((TypeSpecificationHandle)handle).DecodeSignature(this, null);
        case HandleKind.FieldDefinition:
            var field = md.GetFieldDefinition((FieldDefinitionHandle)handle);
            return Join(Name(field.GetDeclaringType()), field.Name, field.DecodeSignature(this, null));
        case HandleKind.MethodDefinition:
            var method = md.GetMethodDefinition((MethodDefinitionHandle)handle);
            return Join(Name(method.GetDeclaringType()), method.Name, method.DecodeSignature(this, null));
        case HandleKind.MemberReference:
            var member = md.GetMemberReference((MemberReferenceHandle)handle);
            bool isField = member.GetKind() == MemberReferenceKind.Field;
            return Join(member.Parent, member.Name,
                isField ? member.DecodeFieldSignature(this, null) : member.DecodeMethodSignature(this, null));
        case HandleKind.MethodSpecification:
            var instance = md.GetMethodSpecification((MethodSpecificationHandle)handle);
            return Join(instance.Method, instance.DecodeSignature(this, null));
        case HandleKind.StandaloneSignature:
            var signature = md.GetStandaloneSignature((StandaloneSignatureHandle)handle);
            bool isCall = signature.GetKind() == StandaloneSignatureKind.Method;
            return Show(isCall ? signature.DecodeMethodSignature(this, null) : signature.DecodeLocalSignature(this, null));
        case HandleKind.ModuleReference:
            return Show(md.GetModuleReference((ModuleReferenceHandle)handle).Name);
        default:
            return MetadataTokens.GetToken(handle).ToString("X");
        }
    }

    string Describe()
    {
        DescribeManifest();
        foreach (var type in md.TypeDefinitions)
            DescribeType(type);
        return text.ToString();
    }

    void DescribeManifest()
    {
        CorHeader cli = pe.PEHeaders.CorHeader;
        Line(EntityHandle.ModuleDefinition, md.GetModuleDefinition().Name, md.MetadataVersion,
            cli.EntryPointTokenOrRelativeVirtualAddress);
        if (md.IsAssembly) {
            var a = md.GetAssemblyDefinition();
            Line(EntityHandle.AssemblyDefinition, a.Name, a.Version, a.Culture, a.Flags, a.HashAlgorithm, a.PublicKey,
                Security(a.GetDeclarativeSecurityAttributes()));
        }
        foreach (var (handle, a) in md.AssemblyReferences.Select(h => (h, md.GetAssemblyReference(h))))
            Line(handle, a.Name, a.Version, a.Culture, a.Flags, a.PublicKeyOrToken, a.HashValue);
        foreach (var (handle, f) in md.AssemblyFiles.Select(h => (h, md.GetAssemblyFile(h))))
            Line(handle, f.Name, f.ContainsMetadata, f.HashValue);
        foreach (var (handle, e) in md.ExportedTypes.Select(h => (h, md.GetExportedType(h))))
            Line(handle, e.Namespace, e.Name, e.Attributes, e.Implementation, e.GetTypeDefinitionId());
        foreach (var (handle, r) in md.ManifestResources.Select(h => (h, md.GetManifestResource(h)))) {
            int rva = cli.ResourcesDirectory.RelativeVirtualAddress + (int)r.Offset;
            Line(handle, r.Name, r.Attributes, r.Implementation,
                r.Implementation.IsNil ? Data(rva + 4, pe.GetSectionData(rva).GetReader().ReadInt32()) : r.Offset);
        }
    }

    string Data(int rva, int size) => Convert.ToHexString(pe.GetSectionData(rva).GetReader().ReadBytes(size));

    string Security(DeclarativeSecurityAttributeHandleCollection sets) =>
        Show(sets.Select(md.GetDeclarativeSecurityAttribute).Select(set => Join(set.Action, set.PermissionSet)));

    string Constant(ConstantHandle handle) =>
        handle.IsNil ? "" : Join(md.GetConstant(handle).TypeCode, md.GetConstant(handle).Value);

    void DescribeGenerics(GenericParameterHandleCollection parameters)
    {
        foreach (var (handle, p) in parameters.Select(h => (h, md.GetGenericParameter(h)))) {
            Line(handle, p.Index, p.Name, p.Attributes);
            foreach (var constraint in p.GetConstraints())
                Line(constraint, md.GetGenericParameterConstraint(constraint).Type);
        }
    }

    void DescribeType(TypeDefinitionHandle self)
    {
        var type = md.GetTypeDefinition(self);
        var overrides = type.GetMethodImplementations().Select(md.GetMethodImplementation)
            .Select(impl => Join(impl.MethodBody, impl.MethodDeclaration)).Order(StringComparer.Ordinal);
        Line(self, Name(self), type.Attributes, type.BaseType, type.GetLayout().Size, type.GetLayout().PackingSize,
            Security(type.GetDeclarativeSecurityAttributes()), overrides);
        DescribeGenerics(type.GetGenericParameters());
        foreach (var handle in type.GetInterfaceImplementations())
            Line(handle, md.GetInterfaceImplementation(handle).Interface);
        foreach (var (handle, f) in type.GetFields().Select(h => (h, md.GetFieldDefinition(h))))
            Line(handle, Name(handle), f.Attributes, f.GetOffset(), f.GetMarshallingDescriptor(),
                Constant(f.GetDefaultValue()), f.GetRelativeVirtualAddress() == 0 ? "" : FieldData(f));
        foreach (var handle in type.GetMethods())
            DescribeMethod(handle);
        foreach (var (handle, p) in type.GetProperties().Select(h => (h, md.GetPropertyDefinition(h))))
            Line(handle, p.Name, p.Attributes, p.DecodeSignature(this, null), Constant(p.GetDefaultValue()),
                Methods([p.GetAccessors().Getter, p.GetAccessors().Setter, .. p.GetAccessors().Others]));
        foreach (var (handle, e) in type.GetEvents().Select(h => (h, md.GetEventDefinition(h))))
            Line(handle, e.Name, e.Attributes, e.Type,
                Methods([e.GetAccessors().Adder, e.GetAccessors().Remover, e.GetAccessors().Raiser, .. e.GetAccessors().Others]));
    }

    string Methods(MethodDefinitionHandle[] methods) => Show(methods.Select(method => Name(method)));

    string FieldData(FieldDefinition field)
    {
        BlobReader signature = md.GetBlobReader(field.Signature);
        signature.ReadByte();
        int size = signature.ReadSignatureTypeCode() switch {
            SignatureTypeCode.Int64 or SignatureTypeCode.UInt64 or SignatureTypeCode.Double => 8,
            SignatureTypeCode.Int32 or SignatureTypeCode.UInt32 or SignatureTypeCode.Single => 4,
            SignatureTypeCode.Int16 or SignatureTypeCode.UInt16 or SignatureTypeCode.Char => 2,
            SignatureTypeCode.TypeHandle when signature.ReadTypeHandle() is { Kind: HandleKind.TypeDefinition } type =>
                md.GetTypeDefinition((TypeDefinitionHandle)type).GetLayout().Size,
            _ => 1,
        };
        return Data(field.GetRelativeVirtualAddress(), size);
    }

    void DescribeMethod(MethodDefinitionHandle self)
    {
        var method = md.GetMethodDefinition(self);
        var import = method.GetImport();
        Line(self, Name(self), method.Attributes, method.ImplAttributes, Name(import.Module), import.Name,
            import.Attributes, Security(method.GetDeclarativeSecurityAttributes()));
        DescribeGenerics(method.GetGenericParameters());
        foreach (var (handle, p) in method.GetParameters().Select(h => (h, md.GetParameter(h))))
            Line(handle, p.SequenceNumber, p.Name, p.Attributes, p.GetMarshallingDescriptor(), Constant(p.GetDefaultValue()));
        if (method.RelativeVirtualAddress == 0)
            return;
        MethodBodyBlock body = pe.GetMethodBody(method.RelativeVirtualAddress);
        text.AppendLine(Join(body.MaxStack, body.LocalVariablesInitialized, Name(body.LocalSignature),
            body.ExceptionRegions.Select(r => Join(r.Kind, r.TryOffset, r.TryLength, r.HandlerOffset, r.HandlerLength,
                r.FilterOffset, r.CatchType))));
        for (BlobReader code = body.GetILReader(); code.RemainingBytes > 0;) {
            int op = code.ReadByte();
            op = op == 0xFE ? op << 8 | code.ReadByte() : op;
            text.Append(op).Append(' ').AppendLine(ReadOperand(ref code, Operands[op]));
        }
    }

    string ReadOperand(ref BlobReader code, OperandType type) => type switch {
        OperandType.InlineNone => "",
        OperandType.InlineString => string.Concat(
            md.GetUserString(MetadataTokens.UserStringHandle(code.ReadInt32())).Select(unit => $"{(int)unit:X4}")),
        OperandType.InlineField or OperandType.InlineMethod or OperandType.InlineSig or OperandType.InlineTok
            or OperandType.InlineType => Name(MetadataTokens.EntityHandle(code.ReadInt32())),
        _ => Convert.ToHexString(code.ReadBytes(type switch {
            OperandType.InlineSwitch => 4 * code.ReadInt32(),
            OperandType.InlineI8 or OperandType.InlineR => 8,
            OperandType.InlineI or OperandType.InlineBrTarget or OperandType.ShortInlineR => 4,
            OperandType.InlineVar => 2,
            _ => 1,
        })),
    };

    public string GetPrimitiveType(PrimitiveTypeCode code) => code.ToString();
    public string GetTypeFromDefinition(MetadataReader _, TypeDefinitionHandle type, byte kind) => Join(kind, Name(type));
    public string GetTypeFromReference(MetadataReader _, TypeReferenceHandle type, byte kind) => Join(kind, Name(type));
    public string GetTypeFromSpecification(MetadataReader _, object context, TypeSpecificationHandle type, byte kind) => Name(type);
    public string GetSZArrayType(string element) => element + "[]";
    public string GetArrayType(string element, ArrayShape shape) => Join(element, shape.Rank, shape.Sizes, shape.LowerBounds);
    public string GetByReferenceType(string element) => element + "&";
    public string GetPointerType(string element) => element + "*";
    public string GetPinnedType(string element) => element + " pinned";
    public string GetGenericInstantiation(string type, ImmutableArray<string> arguments) => Join(type, arguments);
    public string GetGenericTypeParameter(object context, int index) => "!" + index;
    public string GetGenericMethodParameter(object context, int index) => "!!" + index;
    public string GetFunctionPointerType(MethodSignature<string> signature) => $"method({Show(signature)})";
    public string GetModifiedType(string modifier, string type, bool isRequired) => Join(type, isRequired, modifier);
}
