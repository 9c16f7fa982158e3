package interop

import (
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/vm"
)

const (
	bigInteger = "java/math/BigInteger"
	bigDecimal = "java/math/BigDecimal"
)

func isBig(c *vm.Class) bool { return c.Name() == bigInteger || c.Name() == bigDecimal }

// rational returns nil for a bool, an infinity or a NaN.
func (n scalar) rational() *big.Rat {
	switch {
	case isSigned(n.kind):
		return new(big.Rat).SetInt64(int64(n.bits))
	case isUnsigned(n.kind):
		return new(big.Rat).SetUint64(n.bits)
	case isFloat(n.kind):
		return new(big.Rat).SetFloat64(n.float())
	}
	return nil
}

func (s *session) scalarToBig(n scalar, to *vm.Class) (vm.Value, error) {
	exact := n.rational()
	if exact == nil {
		return vm.Value{}, fmt.Errorf("%v does not convert to %s", n.native(), typeName(to))
	}
	x := script{t: s.t}
	return x.returns(newBig(&x, exact, to.Name()))
}

func powerOfTen(exponent int64) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(exponent), nil)
}

// newBig makes a BigInteger or a BigDecimal.
func newBig(x *script, n *big.Rat, class string) result {
	scale, terminates := n.FloatPrec()
	if !terminates || scale > 0 && class == bigInteger {
		return x.hold(0, fmt.Errorf("%s does not convert exactly to %s", n.RatString(), classfile.JavaName(class)))
	}
	unscaled := powerOfTen(int64(scale))
	unscaled.Quo(unscaled.Mul(unscaled, n.Num()), n.Denom())
	magnitude := x.hold(x.t.NewBytes(unscaled.Bytes()))
	integer := x.construct(bigInteger, "(I[B)V", vm.Int(int32(unscaled.Sign())), magnitude.arg())
	if class == bigInteger {
		return integer
	}
	return x.construct(bigDecimal, "(Ljava/math/BigInteger;I)V", integer.arg(), vm.Int(int32(scale)))
}

func readBigInteger(x *script, source result) *big.Int {
	array := x.call(source, "toByteArray", "()[B")
	n := new(big.Int)
	if x.err == nil {
		twosComplement := vm.Elements[byte](x.t, array.ref())
		if n.SetBytes(twosComplement); int8(twosComplement[0]) < 0 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
		}
	}
	return n
}

// largestScale keeps a few bytes such as 1E+2000000000 from costing gigabytes.
const largestScale = 1_000_000

func readBigDecimal(x *script, source result) *big.Rat {
	unscaled := readBigInteger(x, x.call(source, "unscaledValue", "()Ljava/math/BigInteger;"))
	switch scale := int64(x.call(source, "scale", "()I").Int()); {
	case max(scale, -scale) > largestScale:
		x.hold(0, fmt.Errorf("a BigDecimal's scale of %d is beyond %d", scale, largestScale))
		return new(big.Rat)
	case scale < 0:
		return new(big.Rat).SetInt(unscaled.Mul(unscaled, powerOfTen(-scale)))
	default:
		return new(big.Rat).SetFrac(unscaled, powerOfTen(scale))
	}
}

func scalarToBigGo(n scalar, into reflect.Value) (ok bool, err error) {
	exact := n.rational()
	if exact == nil || into.Type() != reflect.TypeFor[big.Int]() && into.Type() != reflect.TypeFor[big.Rat]() {
		return false, nil
	}
	return true, storeBig(exact, into)
}

// storeBig sets a big.Rat, a big.Int or a scalar.
func storeBig(n *big.Rat, into reflect.Value) error {
	f, isDouble := n.Float64()
	switch {
	case into.Type() == reflect.TypeFor[big.Rat]():
		into.Set(reflect.ValueOf(n).Elem())
	case into.Type() == reflect.TypeFor[big.Int]() && n.IsInt():
		into.Set(reflect.ValueOf(n.Num()).Elem())
	case isScalar(into.Kind()) && n.IsInt() && n.Num().IsInt64():
		return scalar{reflect.Int64, uint64(n.Num().Int64())}.store(into)
	case isScalar(into.Kind()) && n.IsInt() && n.Num().IsUint64():
		return scalar{reflect.Uint64, n.Num().Uint64()}.store(into)
	case isScalar(into.Kind()) && isDouble:
		return scalar{reflect.Float64, math.Float64bits(f)}.store(into)
	default:
		return fmt.Errorf("%.60s does not convert exactly to %s", n.RatString(), into.Type())
	}
	return nil
}
