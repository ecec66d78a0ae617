.assembly Plugin {}
