ilk_add_program_tests(. MODES default optimised)

# The programs in sdk/ are built by the .NET 10 SDK's compiler, if $DOTNET or the PATH leads to one.
find_program(DOTNET NAMES $ENV{DOTNET} dotnet)
if(DOTNET)
  file(REAL_PATH ${DOTNET} dotnet_root)
  cmake_path(GET dotnet_root PARENT_PATH dotnet_root)
  file(GLOB compilers ${dotnet_root}/sdk/10.*/Roslyn/bincore/csc.dll)
  file(GLOB packs ${dotnet_root}/packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0)
endif()
if(compilers AND packs)
  list(GET compilers -1 compiler)
  list(GET packs -1 pack)
  file(GLOB references ${pack}/*.dll)
  list(TRANSFORM references PREPEND -r:)
  set(csharp_compiler ${CMAKE_COMMAND} -E env DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    ${DOTNET} ${compiler} -nologo -nullable:annotations ${references})
  ilk_add_program_tests(sdk MODES default optimised)
endif()
