package classfile

// The opcodes of JVMS 6.5.
const (
	OpNop Opcode = iota
	OpAconstNull
	OpIconstM1
	OpIconst0
	OpIconst1
	OpIconst2
	OpIconst3
	OpIconst4
	OpIconst5
	OpLconst0
	OpLconst1
	OpFconst0
	OpFconst1
	OpFconst2
	OpDconst0
	OpDconst1
	OpBipush
	OpSipush
	OpLdc
	OpLdcW
	OpLdc2W
	OpIload
	OpLload
	OpFload
	OpDload
	OpAload
	OpIload0
	OpIload1
	OpIload2
	OpIload3
	OpLload0
	OpLload1
	OpLload2
	OpLload3
	OpFload0
	OpFload1
	OpFload2
	OpFload3
	OpDload0
	OpDload1
	OpDload2
	OpDload3
	OpAload0
	OpAload1
	OpAload2
	OpAload3
	OpIaload
	OpLaload
	OpFaload
	OpDaload
	OpAaload
	OpBaload
	OpCaload
	OpSaload
	OpIstore
	OpLstore
	OpFstore
	OpDstore
	OpAstore
	OpIstore0
	OpIstore1
	OpIstore2
	OpIstore3
	OpLstore0
	OpLstore1
	OpLstore2
	OpLstore3
	OpFstore0
	OpFstore1
	OpFstore2
	OpFstore3
	OpDstore0
	OpDstore1
	OpDstore2
	OpDstore3
	OpAstore0
	OpAstore1
	OpAstore2
	OpAstore3
	OpIastore
	OpLastore
	OpFastore
	OpDastore
	OpAastore
	OpBastore
	OpCastore
	OpSastore
	OpPop
	OpPop2
	OpDup
	OpDupX1
	OpDupX2
	OpDup2
	OpDup2X1
	OpDup2X2
	OpSwap
	OpIadd
	OpLadd
	OpFadd
	OpDadd
	OpIsub
	OpLsub
	OpFsub
	OpDsub
	OpImul
	OpLmul
	OpFmul
	OpDmul
	OpIdiv
	OpLdiv
	OpFdiv
	OpDdiv
	OpIrem
	OpLrem
	OpFrem
	OpDrem
	OpIneg
	OpLneg
	OpFneg
	OpDneg
	OpIshl
	OpLshl
	OpIshr
	OpLshr
	OpIushr
	OpLushr
	OpIand
	OpLand
	OpIor
	OpLor
	OpIxor
	OpLxor
	OpIinc
	OpI2l
	OpI2f
	OpI2d
	OpL2i
	OpL2f
	OpL2d
	OpF2i
	OpF2l
	OpF2d
	OpD2i
	OpD2l
	OpD2f
	OpI2b
	OpI2c
	OpI2s
	OpLcmp
	OpFcmpl
	OpFcmpg
	OpDcmpl
	OpDcmpg
	OpIfeq
	OpIfne
	OpIflt
	OpIfge
	OpIfgt
	OpIfle
	OpIfIcmpeq
	OpIfIcmpne
	OpIfIcmplt
	OpIfIcmpge
	OpIfIcmpgt
	OpIfIcmple
	OpIfAcmpeq
	OpIfAcmpne
	OpGoto
	OpJsr
	OpRet
	OpTableswitch
	OpLookupswitch
	OpIreturn
	OpLreturn
	OpFreturn
	OpDreturn
	OpAreturn
	OpReturn
	OpGetstatic
	OpPutstatic
	OpGetfield
	OpPutfield
	OpInvokevirtual
	OpInvokespecial
	OpInvokestatic
	OpInvokeinterface
	OpInvokedynamic
	OpNew
	OpNewarray
	OpAnewarray
	OpArraylength
	OpAthrow
	OpCheckcast
	OpInstanceof
	OpMonitorenter
	OpMonitorexit
	OpWide
	OpMultianewarray
	OpIfnull
	OpIfnonnull
	OpGotoW
	OpJsrW
)

var opcodes = [256]OpcodeInfo{
	OpNop:             {"nop", "", "", FormNone, 1, Void, 0, 0},
	OpAconstNull:      {"aconst_null", "", "L", FormNone, 1, Reference, 0, 0},
	OpIconstM1:        {"iconst_m1", "", "I", FormImplicitValue, 1, Int, -1, 0},
	OpIconst0:         {"iconst_0", "", "I", FormImplicitValue, 1, Int, 0, 0},
	OpIconst1:         {"iconst_1", "", "I", FormImplicitValue, 1, Int, 1, 0},
	OpIconst2:         {"iconst_2", "", "I", FormImplicitValue, 1, Int, 2, 0},
	OpIconst3:         {"iconst_3", "", "I", FormImplicitValue, 1, Int, 3, 0},
	OpIconst4:         {"iconst_4", "", "I", FormImplicitValue, 1, Int, 4, 0},
	OpIconst5:         {"iconst_5", "", "I", FormImplicitValue, 1, Int, 5, 0},
	OpLconst0:         {"lconst_0", "", "J", FormImplicitValue, 1, Long, 0, 0},
	OpLconst1:         {"lconst_1", "", "J", FormImplicitValue, 1, Long, 1, 0},
	OpFconst0:         {"fconst_0", "", "F", FormImplicitValue, 1, Float, 0, 0},
	OpFconst1:         {"fconst_1", "", "F", FormImplicitValue, 1, Float, 1, 0},
	OpFconst2:         {"fconst_2", "", "F", FormImplicitValue, 1, Float, 2, 0},
	OpDconst0:         {"dconst_0", "", "D", FormImplicitValue, 1, Double, 0, 0},
	OpDconst1:         {"dconst_1", "", "D", FormImplicitValue, 1, Double, 1, 0},
	OpBipush:          {"bipush", "", "I", FormByte, 2, Int, 0, 0},
	OpSipush:          {"sipush", "", "I", FormShort, 3, Int, 0, 0},
	OpLdc:             {"ldc", "", "", FormPoolByte, 2, Void, 0, FlagThrows | FlagVariable},
	OpLdcW:            {"ldc_w", "", "", FormPool, 3, Void, 0, FlagThrows | FlagVariable},
	OpLdc2W:           {"ldc2_w", "", "", FormPool, 3, Void, 0, FlagThrows | FlagVariable},
	OpIload:           {"iload", "", "I", FormLocal, 2, Int, 0, FlagLoads},
	OpLload:           {"lload", "", "J", FormLocal, 2, Long, 0, FlagLoads},
	OpFload:           {"fload", "", "F", FormLocal, 2, Float, 0, FlagLoads},
	OpDload:           {"dload", "", "D", FormLocal, 2, Double, 0, FlagLoads},
	OpAload:           {"aload", "", "L", FormLocal, 2, Reference, 0, FlagLoads},
	OpIload0:          {"iload_0", "", "I", FormImplicitLocal, 1, Int, 0, FlagLoads},
	OpIload1:          {"iload_1", "", "I", FormImplicitLocal, 1, Int, 1, FlagLoads},
	OpIload2:          {"iload_2", "", "I", FormImplicitLocal, 1, Int, 2, FlagLoads},
	OpIload3:          {"iload_3", "", "I", FormImplicitLocal, 1, Int, 3, FlagLoads},
	OpLload0:          {"lload_0", "", "J", FormImplicitLocal, 1, Long, 0, FlagLoads},
	OpLload1:          {"lload_1", "", "J", FormImplicitLocal, 1, Long, 1, FlagLoads},
	OpLload2:          {"lload_2", "", "J", FormImplicitLocal, 1, Long, 2, FlagLoads},
	OpLload3:          {"lload_3", "", "J", FormImplicitLocal, 1, Long, 3, FlagLoads},
	OpFload0:          {"fload_0", "", "F", FormImplicitLocal, 1, Float, 0, FlagLoads},
	OpFload1:          {"fload_1", "", "F", FormImplicitLocal, 1, Float, 1, FlagLoads},
	OpFload2:          {"fload_2", "", "F", FormImplicitLocal, 1, Float, 2, FlagLoads},
	OpFload3:          {"fload_3", "", "F", FormImplicitLocal, 1, Float, 3, FlagLoads},
	OpDload0:          {"dload_0", "", "D", FormImplicitLocal, 1, Double, 0, FlagLoads},
	OpDload1:          {"dload_1", "", "D", FormImplicitLocal, 1, Double, 1, FlagLoads},
	OpDload2:          {"dload_2", "", "D", FormImplicitLocal, 1, Double, 2, FlagLoads},
	OpDload3:          {"dload_3", "", "D", FormImplicitLocal, 1, Double, 3, FlagLoads},
	OpAload0:          {"aload_0", "", "L", FormImplicitLocal, 1, Reference, 0, FlagLoads},
	OpAload1:          {"aload_1", "", "L", FormImplicitLocal, 1, Reference, 1, FlagLoads},
	OpAload2:          {"aload_2", "", "L", FormImplicitLocal, 1, Reference, 2, FlagLoads},
	OpAload3:          {"aload_3", "", "L", FormImplicitLocal, 1, Reference, 3, FlagLoads},
	OpIaload:          {"iaload", "LI", "I", FormNone, 1, Int, 0, FlagThrows},
	OpLaload:          {"laload", "LI", "J", FormNone, 1, Long, 0, FlagThrows},
	OpFaload:          {"faload", "LI", "F", FormNone, 1, Float, 0, FlagThrows},
	OpDaload:          {"daload", "LI", "D", FormNone, 1, Double, 0, FlagThrows},
	OpAaload:          {"aaload", "LI", "L", FormNone, 1, Reference, 0, FlagThrows},
	OpBaload:          {"baload", "LI", "I", FormNone, 1, Byte, 0, FlagThrows},
	OpCaload:          {"caload", "LI", "I", FormNone, 1, Char, 0, FlagThrows},
	OpSaload:          {"saload", "LI", "I", FormNone, 1, Short, 0, FlagThrows},
	OpIstore:          {"istore", "I", "", FormLocal, 2, Int, 0, FlagStores},
	OpLstore:          {"lstore", "J", "", FormLocal, 2, Long, 0, FlagStores},
	OpFstore:          {"fstore", "F", "", FormLocal, 2, Float, 0, FlagStores},
	OpDstore:          {"dstore", "D", "", FormLocal, 2, Double, 0, FlagStores},
	OpAstore:          {"astore", "L", "", FormLocal, 2, Reference, 0, FlagStores},
	OpIstore0:         {"istore_0", "I", "", FormImplicitLocal, 1, Int, 0, FlagStores},
	OpIstore1:         {"istore_1", "I", "", FormImplicitLocal, 1, Int, 1, FlagStores},
	OpIstore2:         {"istore_2", "I", "", FormImplicitLocal, 1, Int, 2, FlagStores},
	OpIstore3:         {"istore_3", "I", "", FormImplicitLocal, 1, Int, 3, FlagStores},
	OpLstore0:         {"lstore_0", "J", "", FormImplicitLocal, 1, Long, 0, FlagStores},
	OpLstore1:         {"lstore_1", "J", "", FormImplicitLocal, 1, Long, 1, FlagStores},
	OpLstore2:         {"lstore_2", "J", "", FormImplicitLocal, 1, Long, 2, FlagStores},
	OpLstore3:         {"lstore_3", "J", "", FormImplicitLocal, 1, Long, 3, FlagStores},
	OpFstore0:         {"fstore_0", "F", "", FormImplicitLocal, 1, Float, 0, FlagStores},
	OpFstore1:         {"fstore_1", "F", "", FormImplicitLocal, 1, Float, 1, FlagStores},
	OpFstore2:         {"fstore_2", "F", "", FormImplicitLocal, 1, Float, 2, FlagStores},
	OpFstore3:         {"fstore_3", "F", "", FormImplicitLocal, 1, Float, 3, FlagStores},
	OpDstore0:         {"dstore_0", "D", "", FormImplicitLocal, 1, Double, 0, FlagStores},
	OpDstore1:         {"dstore_1", "D", "", FormImplicitLocal, 1, Double, 1, FlagStores},
	OpDstore2:         {"dstore_2", "D", "", FormImplicitLocal, 1, Double, 2, FlagStores},
	OpDstore3:         {"dstore_3", "D", "", FormImplicitLocal, 1, Double, 3, FlagStores},
	OpAstore0:         {"astore_0", "L", "", FormImplicitLocal, 1, Reference, 0, FlagStores},
	OpAstore1:         {"astore_1", "L", "", FormImplicitLocal, 1, Reference, 1, FlagStores},
	OpAstore2:         {"astore_2", "L", "", FormImplicitLocal, 1, Reference, 2, FlagStores},
	OpAstore3:         {"astore_3", "L", "", FormImplicitLocal, 1, Reference, 3, FlagStores},
	OpIastore:         {"iastore", "LII", "", FormNone, 1, Int, 0, FlagThrows},
	OpLastore:         {"lastore", "LIJ", "", FormNone, 1, Long, 0, FlagThrows},
	OpFastore:         {"fastore", "LIF", "", FormNone, 1, Float, 0, FlagThrows},
	OpDastore:         {"dastore", "LID", "", FormNone, 1, Double, 0, FlagThrows},
	OpAastore:         {"aastore", "LIL", "", FormNone, 1, Reference, 0, FlagThrows},
	OpBastore:         {"bastore", "LII", "", FormNone, 1, Byte, 0, FlagThrows},
	OpCastore:         {"castore", "LII", "", FormNone, 1, Char, 0, FlagThrows},
	OpSastore:         {"sastore", "LII", "", FormNone, 1, Short, 0, FlagThrows},
	OpPop:             {"pop", "a", "", FormNone, 1, Void, 0, FlagShuffles},
	OpPop2:            {"pop2", "ab", "", FormNone, 1, Void, 0, FlagShuffles},
	OpDup:             {"dup", "a", "aa", FormNone, 1, Void, 0, FlagShuffles},
	OpDupX1:           {"dup_x1", "ab", "bab", FormNone, 1, Void, 0, FlagShuffles},
	OpDupX2:           {"dup_x2", "abc", "cabc", FormNone, 1, Void, 0, FlagShuffles},
	OpDup2:            {"dup2", "ab", "abab", FormNone, 1, Void, 0, FlagShuffles},
	OpDup2X1:          {"dup2_x1", "abc", "bcabc", FormNone, 1, Void, 0, FlagShuffles},
	OpDup2X2:          {"dup2_x2", "abcd", "cdabcd", FormNone, 1, Void, 0, FlagShuffles},
	OpSwap:            {"swap", "ab", "ba", FormNone, 1, Void, 0, FlagShuffles},
	OpIadd:            {"iadd", "II", "I", FormNone, 1, Int, 0, 0},
	OpLadd:            {"ladd", "JJ", "J", FormNone, 1, Long, 0, 0},
	OpFadd:            {"fadd", "FF", "F", FormNone, 1, Float, 0, 0},
	OpDadd:            {"dadd", "DD", "D", FormNone, 1, Double, 0, 0},
	OpIsub:            {"isub", "II", "I", FormNone, 1, Int, 0, 0},
	OpLsub:            {"lsub", "JJ", "J", FormNone, 1, Long, 0, 0},
	OpFsub:            {"fsub", "FF", "F", FormNone, 1, Float, 0, 0},
	OpDsub:            {"dsub", "DD", "D", FormNone, 1, Double, 0, 0},
	OpImul:            {"imul", "II", "I", FormNone, 1, Int, 0, 0},
	OpLmul:            {"lmul", "JJ", "J", FormNone, 1, Long, 0, 0},
	OpFmul:            {"fmul", "FF", "F", FormNone, 1, Float, 0, 0},
	OpDmul:            {"dmul", "DD", "D", FormNone, 1, Double, 0, 0},
	OpIdiv:            {"idiv", "II", "I", FormNone, 1, Int, 0, FlagThrows},
	OpLdiv:            {"ldiv", "JJ", "J", FormNone, 1, Long, 0, FlagThrows},
	OpFdiv:            {"fdiv", "FF", "F", FormNone, 1, Float, 0, 0},
	OpDdiv:            {"ddiv", "DD", "D", FormNone, 1, Double, 0, 0},
	OpIrem:            {"irem", "II", "I", FormNone, 1, Int, 0, FlagThrows},
	OpLrem:            {"lrem", "JJ", "J", FormNone, 1, Long, 0, FlagThrows},
	OpFrem:            {"frem", "FF", "F", FormNone, 1, Float, 0, 0},
	OpDrem:            {"drem", "DD", "D", FormNone, 1, Double, 0, 0},
	OpIneg:            {"ineg", "I", "I", FormNone, 1, Int, 0, 0},
	OpLneg:            {"lneg", "J", "J", FormNone, 1, Long, 0, 0},
	OpFneg:            {"fneg", "F", "F", FormNone, 1, Float, 0, 0},
	OpDneg:            {"dneg", "D", "D", FormNone, 1, Double, 0, 0},
	OpIshl:            {"ishl", "II", "I", FormNone, 1, Int, 0, 0},
	OpLshl:            {"lshl", "JI", "J", FormNone, 1, Long, 0, 0},
	OpIshr:            {"ishr", "II", "I", FormNone, 1, Int, 0, 0},
	OpLshr:            {"lshr", "JI", "J", FormNone, 1, Long, 0, 0},
	OpIushr:           {"iushr", "II", "I", FormNone, 1, Int, 0, 0},
	OpLushr:           {"lushr", "JI", "J", FormNone, 1, Long, 0, 0},
	OpIand:            {"iand", "II", "I", FormNone, 1, Int, 0, 0},
	OpLand:            {"land", "JJ", "J", FormNone, 1, Long, 0, 0},
	OpIor:             {"ior", "II", "I", FormNone, 1, Int, 0, 0},
	OpLor:             {"lor", "JJ", "J", FormNone, 1, Long, 0, 0},
	OpIxor:            {"ixor", "II", "I", FormNone, 1, Int, 0, 0},
	OpLxor:            {"lxor", "JJ", "J", FormNone, 1, Long, 0, 0},
	OpIinc:            {"iinc", "", "", FormIncrement, 3, Int, 0, FlagLoads | FlagStores},
	OpI2l:             {"i2l", "I", "J", FormNone, 1, Long, 0, 0},
	OpI2f:             {"i2f", "I", "F", FormNone, 1, Float, 0, 0},
	OpI2d:             {"i2d", "I", "D", FormNone, 1, Double, 0, 0},
	OpL2i:             {"l2i", "J", "I", FormNone, 1, Int, 0, 0},
	OpL2f:             {"l2f", "J", "F", FormNone, 1, Float, 0, 0},
	OpL2d:             {"l2d", "J", "D", FormNone, 1, Double, 0, 0},
	OpF2i:             {"f2i", "F", "I", FormNone, 1, Int, 0, 0},
	OpF2l:             {"f2l", "F", "J", FormNone, 1, Long, 0, 0},
	OpF2d:             {"f2d", "F", "D", FormNone, 1, Double, 0, 0},
	OpD2i:             {"d2i", "D", "I", FormNone, 1, Int, 0, 0},
	OpD2l:             {"d2l", "D", "J", FormNone, 1, Long, 0, 0},
	OpD2f:             {"d2f", "D", "F", FormNone, 1, Float, 0, 0},
	OpI2b:             {"i2b", "I", "I", FormNone, 1, Byte, 0, 0},
	OpI2c:             {"i2c", "I", "I", FormNone, 1, Char, 0, 0},
	OpI2s:             {"i2s", "I", "I", FormNone, 1, Short, 0, 0},
	OpLcmp:            {"lcmp", "JJ", "I", FormNone, 1, Long, 0, 0},
	OpFcmpl:           {"fcmpl", "FF", "I", FormNone, 1, Float, 0, 0},
	OpFcmpg:           {"fcmpg", "FF", "I", FormNone, 1, Float, 0, 0},
	OpDcmpl:           {"dcmpl", "DD", "I", FormNone, 1, Double, 0, 0},
	OpDcmpg:           {"dcmpg", "DD", "I", FormNone, 1, Double, 0, 0},
	OpIfeq:            {"ifeq", "I", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfne:            {"ifne", "I", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIflt:            {"iflt", "I", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfge:            {"ifge", "I", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfgt:            {"ifgt", "I", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfle:            {"ifle", "I", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfIcmpeq:        {"if_icmpeq", "II", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfIcmpne:        {"if_icmpne", "II", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfIcmplt:        {"if_icmplt", "II", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfIcmpge:        {"if_icmpge", "II", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfIcmpgt:        {"if_icmpgt", "II", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfIcmple:        {"if_icmple", "II", "", FormBranch, 3, Int, 0, FlagBranches},
	OpIfAcmpeq:        {"if_acmpeq", "LL", "", FormBranch, 3, Reference, 0, FlagBranches},
	OpIfAcmpne:        {"if_acmpne", "LL", "", FormBranch, 3, Reference, 0, FlagBranches},
	OpGoto:            {"goto", "", "", FormBranch, 3, Void, 0, FlagBranches | FlagStops},
	OpJsr:             {"jsr", "", "R", FormBranch, 3, Void, 0, FlagBranches | FlagStops},
	OpRet:             {"ret", "", "", FormLocal, 2, Void, 0, FlagStops},
	OpTableswitch:     {"tableswitch", "I", "", FormTableSwitch, 0, Void, 0, FlagSwitches | FlagStops},
	OpLookupswitch:    {"lookupswitch", "I", "", FormLookupSwitch, 0, Void, 0, FlagSwitches | FlagStops},
	OpIreturn:         {"ireturn", "I", "", FormNone, 1, Int, 0, FlagReturns | FlagStops | FlagThrows},
	OpLreturn:         {"lreturn", "J", "", FormNone, 1, Long, 0, FlagReturns | FlagStops | FlagThrows},
	OpFreturn:         {"freturn", "F", "", FormNone, 1, Float, 0, FlagReturns | FlagStops | FlagThrows},
	OpDreturn:         {"dreturn", "D", "", FormNone, 1, Double, 0, FlagReturns | FlagStops | FlagThrows},
	OpAreturn:         {"areturn", "L", "", FormNone, 1, Reference, 0, FlagReturns | FlagStops | FlagThrows},
	OpReturn:          {"return", "", "", FormNone, 1, Void, 0, FlagReturns | FlagStops | FlagThrows},
	OpGetstatic:       {"getstatic", "", "", FormPool, 3, Void, 0, FlagThrows | FlagVariable},
	OpPutstatic:       {"putstatic", "", "", FormPool, 3, Void, 0, FlagThrows | FlagVariable},
	OpGetfield:        {"getfield", "", "", FormPool, 3, Void, 0, FlagThrows | FlagVariable},
	OpPutfield:        {"putfield", "", "", FormPool, 3, Void, 0, FlagThrows | FlagVariable},
	OpInvokevirtual:   {"invokevirtual", "", "", FormPool, 3, Void, 0, FlagInvokes | FlagThrows | FlagVariable},
	OpInvokespecial:   {"invokespecial", "", "", FormPool, 3, Void, 0, FlagInvokes | FlagThrows | FlagVariable},
	OpInvokestatic:    {"invokestatic", "", "", FormPool, 3, Void, 0, FlagInvokes | FlagThrows | FlagVariable},
	OpInvokeinterface: {"invokeinterface", "", "", FormInterface, 5, Void, 0, FlagInvokes | FlagThrows | FlagVariable},
	OpInvokedynamic:   {"invokedynamic", "", "", FormCallSite, 5, Void, 0, FlagInvokes | FlagThrows | FlagVariable},
	OpNew:             {"new", "", "L", FormPool, 3, Void, 0, FlagThrows},
	OpNewarray:        {"newarray", "I", "L", FormArrayType, 2, Void, 0, FlagThrows},
	OpAnewarray:       {"anewarray", "I", "L", FormPool, 3, Void, 0, FlagThrows},
	OpArraylength:     {"arraylength", "L", "I", FormNone, 1, Void, 0, FlagThrows},
	OpAthrow:          {"athrow", "L", "", FormNone, 1, Void, 0, FlagStops | FlagThrows},
	OpCheckcast:       {"checkcast", "L", "L", FormPool, 3, Void, 0, FlagThrows},
	OpInstanceof:      {"instanceof", "L", "I", FormPool, 3, Void, 0, FlagThrows},
	OpMonitorenter:    {"monitorenter", "L", "", FormNone, 1, Void, 0, FlagThrows},
	OpMonitorexit:     {"monitorexit", "L", "", FormNone, 1, Void, 0, FlagThrows},
	OpWide:            {"wide", "", "", FormWide, 0, Void, 0, 0},
	OpMultianewarray:  {"multianewarray", "", "", FormMultiArray, 4, Void, 0, FlagThrows | FlagVariable},
	OpIfnull:          {"ifnull", "L", "", FormBranch, 3, Reference, 0, FlagBranches},
	OpIfnonnull:       {"ifnonnull", "L", "", FormBranch, 3, Reference, 0, FlagBranches},
	OpGotoW:           {"goto_w", "", "", FormFarBranch, 5, Void, 0, FlagBranches | FlagStops},
	OpJsrW:            {"jsr_w", "", "R", FormFarBranch, 5, Void, 0, FlagBranches | FlagStops},
}
