# No false alarm on what compilers emit.
source "$(dirname "$0")/../harness/script.sh"
library=/usr/lib/mono/4.5

omits : "$ilk" verify $library/{mscorlib,System,System.Core,System.Numerics}.dll $library/mcs.exe
omits : "$ilk" verify --cls $library/{System,System.Xml}.dll
omits : "$ilk" verify --safe $library/System.Xml.Linq.dll "$tests"/../examples/hello.il
