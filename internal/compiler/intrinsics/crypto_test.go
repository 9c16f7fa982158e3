package intrinsics_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
)

const provider = "com/sun/crypto/provider/"

// number returns an array of digits, often all ones to stress the carries, and its value.
func (r *routine) number(digits int) (uint64, *big.Int) {
	values := random[int32](r, digits+1)
	for i, saturate := 0, r.IntN(3) == 0; saturate && i < digits; i++ {
		values[i] = -1
	}
	values[digits-1] |= 1
	array := machinetest.NewArray(r.Machine, "[I", values)
	return word(array), r.valueOf(array, digits)
}

func (r *routine) valueOf(array abi.Ref, digits int) *big.Int {
	data, _ := binary.Append(nil, binary.BigEndian, machinetest.Elements[int32](r.Machine, array)[:digits])
	return new(big.Int).SetBytes(data)
}

func TestMultiplication(t *testing.T) {
	for _, name := range []string{"implMultiplyToLen([II[II[I)[I", "implSquareToLen([II[II)[I"} {
		repeat(t, "java/math/BigInteger."+name, 300, func(r *routine) {
			m, n := 1+r.size()/4, 1+r.size()/4
			xArray, x := r.number(m)
			yArray, y := r.number(n)
			z, _ := r.number(2*m + n)
			args := []uint64{xArray, word(m), yArray, word(n), z}
			if name[4] == 'S' {
				args, y, n = []uint64{xArray, word(m), z, word(2 * m)}, x, m
			}
			after := machinetest.Elements[int32](r.Machine, abi.Ref(z))[m+n]
			r.expect(z, args...)
			if r.valueOf(abi.Ref(z), m+n).Cmp(x.Mul(x, y)) != 0 || machinetest.Elements[int32](r.Machine, abi.Ref(z))[m+n] != after {
				t.Fatalf("%s is wrong for %d and %d digits", name, m, n)
			}
			r.expectDone(false, xArray, 1<<20, yArray, 1, z) // no room on the stack
		})
	}
}

func TestMontgomery(t *testing.T) {
	for _, name := range []string{"Multiply([I[I[IIJ[I)[I", "Square([I[IIJ[I)[I"} {
		repeat(t, "java/math/BigInteger.implMontgomery"+name, 300, func(r *routine) {
			digits := 2 + 2*r.IntN(20)
			aArray, a := r.number(digits)
			bArray, b := r.number(digits)
			nArray, n := r.number(digits)
			inverse := -new(big.Int).ModInverse(n, new(big.Int).Lsh(big.NewInt(1), 64)).Uint64()
			args := []uint64{aArray, bArray, nArray, word(digits), inverse, bArray}
			if name[0] == 'S' {
				args, a = args[1:], b
			}
			r.expect(bArray, args...)
			got := r.valueOf(abi.Ref(bArray), digits)
			if got.Sub(got.Lsh(got, uint(32*digits)), a.Mul(a, b)).Mod(got, n).Sign() != 0 {
				t.Fatalf("%s is wrong for %d digits", name, digits)
			}
		})
	}
}

// times multiplies in the field of AES.
func times(a, b byte) (product byte) {
	for ; b != 0; a, b = a<<1^a>>7*0x1B, b>>1 {
		product ^= a * (b & 1)
	}
	return product
}

func substitute(word uint32) (result uint32) {
	for shift := 0; shift < 32; shift += 8 {
		inverse := byte(1)
		for range 254 {
			inverse = times(inverse, byte(word>>shift))
		}
		sum := byte(0x63)
		for i := range 5 {
			sum ^= bits.RotateLeft8(inverse, i)
		}
		result |= uint32(sum) << shift
	}
	return result
}

// roundKeys expands a key as FIPS 197 says, and orders it as AESCrypt does.
func roundKeys(key []byte, inverse bool) (w []uint32) {
	n, constant := len(key)/4, byte(1)
	for i := range 4 * (n + 7) {
		switch {
		case i < n:
			w = append(w, binary.BigEndian.Uint32(key[4*i:]))
		case i%n == 0:
			w = append(w, w[i-n]^substitute(bits.RotateLeft32(w[i-1], 8))^uint32(constant)<<24)
			constant = times(constant, 2)
		case n == 8 && i%n == 4:
			w = append(w, w[i-n]^substitute(w[i-1]))
		default:
			w = append(w, w[i-n]^w[i-1])
		}
	}
	if !inverse {
		return w
	}
	for i := 4; i < len(w)-4; i++ {
		var mixed uint32
		for j := range 16 {
			mixed ^= uint32(times(byte(w[i]>>(24-j%4*8)), "\x0e\x0b\x0d\x09"[(j-j/4)%4])) << (24 - j/4*8)
		}
		w[i] = mixed
	}
	rounds := slices.Collect(slices.Chunk(w, 4))
	slices.Reverse(rounds[1:])
	return slices.Concat(rounds...)
}

// object returns an instance of a class of the provider, with some fields set.
func (r *routine) object(class string, fields map[string]uint32) uint64 {
	object := r.NewObject(provider + class)
	for c := r.Class(provider + class); c != nil; c = c.Super() {
		for name, value := range fields {
			if field := c.FieldNamed(name); field != nil {
				*machinetest.Field[uint32](r.Machine, object, field.Offset) = value
			}
		}
	}
	return word(object)
}

func (r *routine) bytes(data []byte) uint32 {
	return uint32(machinetest.NewArray(r.Machine, "[B", data))
}

func (r *routine) newCipher(inverse bool) (uint64, cipher.Block) {
	key := random[byte](r, 16+8*r.IntN(3))
	block, err := aes.NewCipher(key)
	if err != nil {
		r.t.Fatal(err)
	}
	return r.object("AESCrypt", map[string]uint32{"K": uint32(machinetest.NewArray(r.Machine, "[I", roundKeys(key, inverse)))}), block
}

func (r *routine) expectBytes(array uint32, want []byte) {
	r.t.Helper()
	if got := machinetest.Elements[byte](r.Machine, abi.Ref(array)); !bytes.Equal(got, want) {
		r.t.Fatalf("%s: got %x, want %x", r.name, got, want)
	}
}

// expectStream feeds a mode some pieces in place, each a multiple of unit.
func (r *routine) expectStream(mode uint64, unit int, model func(dst, src []byte)) {
	r.t.Helper()
	for range 4 {
		data := random[byte](r, 1+r.size()/unit*unit)
		array := r.bytes(data)
		r.expect(word(len(data)-1), mode, word(array), 1, word(len(data)-1), word(array), 1)
		model(data[1:], data[1:])
		r.expectBytes(array, data)
	}
}

func TestAES(t *testing.T) {
	for i, direction := range [...]string{"Encrypt", "Decrypt"} {
		repeat(t, provider+"AESCrypt.impl"+direction+"Block([BI[BI)V", 10, func(r *routine) {
			object, block := r.newCipher(i == 1)
			data := random[byte](r, 16)
			in, out := r.bytes(data), r.bytes(data)
			r.expectDone(true, object, word(in), 0, word(out), 0)
			[...]func(dst, src []byte){block.Encrypt, block.Decrypt}[i](data, data)
			r.expectBytes(out, data)
			r.expectDone(false, object, word(in), 1, word(out), 0)
		})
		repeat(t, provider+"CipherBlockChaining.impl"+direction+"([BII[BI)I", 20, func(r *routine) {
			object, block := r.newCipher(i == 1)
			iv := random[byte](r, 16)
			model := [...]func(cipher.Block, []byte) cipher.BlockMode{cipher.NewCBCEncrypter, cipher.NewCBCDecrypter}[i](block, iv)
			r.expectStream(r.object("CipherBlockChaining", map[string]uint32{"embeddedCipher": uint32(object), "r": r.bytes(iv)}), 16, model.CryptBlocks)
			des := r.object("CipherBlockChaining", map[string]uint32{"embeddedCipher": uint32(r.object("DESCrypt", nil))})
			r.expectDone(false, des, word(r.bytes(iv)), 0, 8, word(r.bytes(iv)), 0)
		})
	}
	repeat(t, provider+"CounterMode.implCrypt([BII[BI)I", 30, func(r *routine) {
		object, block := r.newCipher(false)
		iv := slices.Concat(random[byte](r, 7), bytes.Repeat([]byte{0xFF}, 8), random[byte](r, 1))
		r.expectStream(r.object("CounterMode", map[string]uint32{
			"embeddedCipher": uint32(object), "counter": r.bytes(iv), "encryptedCounter": r.bytes(iv), "used": 16,
		}), 1, cipher.NewCTR(block, iv).XORKeyStream)
	})
}

// TestGHASH uses that the tag of an empty message is the hash of its additional data and their
// length, masked with the first counter block.
func TestGHASH(t *testing.T) {
	repeat(t, provider+"GHASH.processBlocks([BII[J[J)V", 50, func(r *routine) {
		_, block := r.newCipher(false)
		gcm, err := cipher.NewGCM(block)
		if err != nil {
			t.Fatal(err)
		}
		data, key, mask := random[byte](r, r.size()/16*16), make([]byte, 16), append(make([]byte, 15), 1)
		tag := gcm.Seal(nil, mask[:12], nil, data)
		block.Encrypt(key, key)
		block.Encrypt(mask, mask)
		longs := func(b []byte) abi.Ref {
			return machinetest.NewArray(r.Machine, "[J", []uint64{binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])})
		}
		state, length := longs(make([]byte, 16)), append(binary.BigEndian.AppendUint64(nil, uint64(8*len(data))), make([]byte, 8)...)
		for _, piece := range [][]byte{data, length} {
			r.expectDone(true, word(r.bytes(piece)), 0, word(len(piece)/16), word(state), word(longs(key)))
		}
		for i := range tag {
			tag[i] ^= mask[i]
		}
		if got, want := machinetest.Elements[uint64](r.Machine, state), machinetest.Elements[uint64](r.Machine, longs(tag)); !slices.Equal(got, want) {
			t.Fatalf("%d bytes hash to %x, want %x", len(data), got, want)
		}
	})
}
