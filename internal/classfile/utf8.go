package classfile

// DecodeUTF16 converts modified UTF-8 (JVMS 4.4.7) to UTF-16.
func DecodeUTF16(s string) []uint16 { return AppendUTF16(make([]uint16, 0, len(s)), s) }

// AppendUTF16 appends the UTF-16 form of a modified UTF-8 string to units. A
// byte that starts no complete sequence stands for itself.
func AppendUTF16(units []uint16, s string) []uint16 {
	for i := 0; i < len(s); {
		unit, size := uint16(s[i]), 1
		if unit >= 0x80 {
			unit, size = decodeUnit(s[i:])
		}
		units = append(units, unit)
		i += size
	}
	return units
}

func decodeUnit(s string) (unit uint16, size int) {
	switch c := uint16(s[0]); {
	case c>>5 == 0b110 && len(s) > 1 && s[1]>>6 == 0b10:
		return c&0x1f<<6 | uint16(s[1]&0x3f), 2
	case c>>4 == 0b1110 && len(s) > 2 && s[1]>>6 == 0b10 && s[2]>>6 == 0b10:
		return c&0x0f<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	default:
		return c, 1
	}
}

// EncodeUTF16 converts UTF-16 to modified UTF-8.
func EncodeUTF16(units []uint16) string {
	return string(AppendUTF8(make([]byte, 0, len(units)), units))
}

// AppendUTF8 appends the modified UTF-8 form of UTF-16 to out.
func AppendUTF8(out []byte, units []uint16) []byte {
	for _, u := range units {
		switch unitSize(u) {
		case 1:
			out = append(out, byte(u))
		case 2:
			out = append(out, 0xc0|byte(u>>6), 0x80|byte(u)&0x3f)
		default:
			out = append(out, 0xe0|byte(u>>12), 0x80|byte(u>>6)&0x3f, 0x80|byte(u)&0x3f)
		}
	}
	return out
}

func unitSize(u uint16) int {
	switch {
	case u != 0 && u < 0x80:
		return 1
	case u < 0x800:
		return 2
	}
	return 3
}

// validUTF8 reports whether s is modified UTF-8. The oldest class files may
// spell a character with more bytes than it needs.
func validUTF8(s string, overlong bool) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for s != "" {
		if len(s) >= 8 {
			// Subtracting one from a zero byte sets its high bit.
			word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
				uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
			if (word|(word-ones))&highs == 0 {
				s = s[8:]
				continue
			}
		}
		if s[0]-1 < 0x7f {
			s = s[1:]
			continue
		}
		unit, size := decodeUnit(s)
		if size == 1 || size != unitSize(unit) && !overlong {
			return false
		}
		s = s[size:]
	}
	return true
}
