package misc

// Memory segments and arenas are the library's own code over Unsafe. Calls to and from C need a
// linker, and with none Linker.nativeLinker throws UnsupportedOperationException.

//java:static jdk/internal/vm/ForeignLinkerSupport.isSupported0()Z
func hasForeignLinker() bool { return false }

//java:unsupported jdk/internal/foreign/abi/UpcallLinker.makeUpcallStub(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/UpcallLinker.registerNatives()V there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/UpcallStubs.freeUpcallStub0(J)Z there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/UpcallStubs.registerNatives()V there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/NativeEntryPoint.makeDowncallStub(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/NativeEntryPoint.freeDowncallStub0(J)Z there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/NativeEntryPoint.registerNatives()V there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.init()Z there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.sizeofCif()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.createClosure(JLjava/lang/Object;[J)I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.freeClosure(JJ)V there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.doDowncall(JJJJLjava/lang/Object;JI[Ljava/lang/Object;I)V there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_prep_cif(JIIJJ)I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_prep_cif_var(JIIIJJ)I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_get_struct_offsets(IJJ)I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_default_abi()I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_struct()S there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_void()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_uint8()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_sint8()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_uint16()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_sint16()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_uint32()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_sint32()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_uint64()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_sint64()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_float()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_double()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_type_pointer()J there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_sizeof_short()I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_sizeof_int()I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_sizeof_long()I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.ffi_sizeof_wchar()I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.alignof_long_long()I there is no linker for C functions
//java:unsupported jdk/internal/foreign/abi/fallback/LibFallback.alignof_double()I there is no linker for C functions
