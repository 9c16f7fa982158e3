package locale

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

func words(values ...uint32) (data []byte) {
	for _, value := range values {
		data = binary.NativeEndian.AppendUint32(data, value)
	}
	return data
}

func ctypeData(codeset string) []byte {
	header := make([]uint32, 17)
	header[1], header[16] = 15, 17*4
	return append(words(header...), codeset+"\x00"...)
}

func TestFromEnvironment(t *testing.T) {
	locpath := t.TempDir()
	for name, codeset := range map[string]string{"de_DE.utf8": UTF8, "sr_RS@latin": UTF8, "xx_YY": "ISO-8859-1"} {
		if err := os.Mkdir(filepath.Join(locpath, name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(locpath, name, "LC_CTYPE"), ctypeData(codeset), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	us, german := Locale{Language: "en", Country: "US"}, Locale{Language: "de", Country: "DE"}
	invented := Locale{Language: "xx", Country: "YY"}
	for _, c := range []struct {
		env  map[string]string
		want Settings
	}{
		{nil, Settings{us, us, ASCII}},
		{map[string]string{"LANG": "C.UTF-8"}, Settings{Locale{Language: "en"}, Locale{Language: "en"}, UTF8}},
		{map[string]string{"LANG": "de_DE.UTF-8"}, Settings{german, german, UTF8}},
		{map[string]string{"LANG": "de_DE.UTF-8", "LC_ALL": "xx_YY"}, Settings{invented, invented, "ISO-8859-1"}},
		{map[string]string{"LANG": "de_DE.UTF-8", "LC_MESSAGES": "sr_RS@latin"}, Settings{Locale{"sr", "RS", "Latn", ""}, german, UTF8}},
		{map[string]string{"LANG": "de_DE.UTF-8", "LC_TIME": "zz_ZZ"}, Settings{us, us, ASCII}},
		{map[string]string{"LANG": "xx_YY.UTF-8"}, Settings{us, us, ASCII}},
	} {
		got := FromEnvironment(func(name string) string {
			if name == "LOCPATH" {
				return locpath
			}
			return c.env[name]
		})
		if got != c.want {
			t.Errorf("%v: got %v, want %v", c.env, got, c.want)
		}
	}
}

func TestArchive(t *testing.T) {
	archive := words(0xde020109, 0, 28, 1, 2, 52, 8)        // header
	archive = append(archive, words(0, 0, 0, 1, 52, 60)...) // an empty entry and a full one
	archive = append(archive, "fr_FR\x00\x00\x00"...)
	archive = append(archive, words(1, 68)...)
	archive = append(archive, ctypeData("ISO-8859-1")...)
	if got := codesetInArchive(bytes.NewReader(archive), "fr_FR"); got != "ISO-8859-1" {
		t.Errorf("fr_FR has %q", got)
	}
	for length := range len(archive) {
		if got := codesetInArchive(bytes.NewReader(archive[:length]), "fr"); got != "" {
			t.Errorf("fr has %q in the first %d bytes", got, length)
		}
	}
}
